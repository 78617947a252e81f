// From a page's part of the structure tree to blocks and table cells, whoever reads the tree.
#pragma once

#include <optional>
#include <unordered_map>

#include "content/tags.h"

namespace edgelayout {

// For each page, PDFium passes over all children of the elements above it, and most trees have all paragraphs under
// one. At this length, that takes as long as the rest of a page's analysis. Longer files are read without their tags.
constexpr size_t kMaxTaggedPages = 500;
// PDFium gives no deeper elements.
constexpr int kMaxTagDepth = 32;

// The elements that have content on one page.
class TagSource {
 public:
  using Element = const void*;

  // An element, or the number of marked content. It is neither if it has nothing on this page.
  struct Child {
    Element element = nullptr;
    int mark = -1;
  };

  // Null stands for the root.
  virtual std::vector<Child> children(Element element) = 0;
  // With the file's role map applied.
  virtual std::string type(Element element) = 0;
  virtual std::u32string alt_text(Element element) = 0;
  virtual std::optional<float> attribute(Element element, const char* name) = 0;

 protected:
  ~TagSource() = default;
};

struct TagTree {
  Tags tags;  // without what the page's content tells: boxes, types and runs
  std::unordered_map<int, int> block_of_mark;
};

// Nothing if the tree has no content on the page.
std::optional<TagTree> flatten(TagSource& source);

}  // namespace edgelayout
