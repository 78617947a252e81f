// A file's bookmarks, links and tags, read from its own objects.
//
// PDFium walks the tree of pages to find each destination's page, which takes seconds for a long manual. It also tells
// a page's size and rotation only once it has parsed the page's content.
#pragma once

#include "navigation/destinations.h"
#include "navigation/display.h"
#include "navigation/name_tree.h"
#include "navigation/structure_tree.h"

namespace edgelayout::navigation {

// For one thread at a time, but for what `Store` allows.
class Navigator {
 public:
  // `catalog` and `pages` are the numbers of objects.
  Navigator(syntax::Store& store, uint64_t catalog, std::vector<uint64_t> pages);

  // The first `most` that lead to a page.
  std::vector<Bookmark> bookmarks(size_t most);
  // Those within the file, and if asked, also those to addresses.
  void add_links(int page, Content& content, bool with_addresses);
  std::optional<TagTree> tag_tree(int page);

 private:
  using Reader = syntax::ObjectReader;
  using Shared = syntax::Shared;

  // What a page or a node above it says of the page's area, with what it inherits.
  struct Frame {
    Box media = Box::none(), crop = Box::none();
    std::optional<float> degrees;
  };

  // The array that a bookmark or a link leads to, by its Dest or by its action.
  Shared destination_of(Reader& reader, const Shared& holder);
  // As PDFium gives it, if the link leads to one.
  std::optional<std::string> address_of(Reader& reader, const Shared& link);
  // Or -1.
  int page_of(const Shared& destination) const;
  Point point_of(Reader& reader, const Shared& destination, int page);
  Frame frame_of(Reader& reader, const Shared& node, int depth);
  Display display_of(Reader& reader, int page);

  syntax::Store& store_;
  Shared catalog_;
  std::vector<uint64_t> pages_;
  std::unordered_map<uint64_t, int> page_indices_;
  std::unordered_map<int, Display> displays_;
  std::unordered_map<uint64_t, Frame> parents_;
  NameTree names_;
  StructureTree structure_;
};

}  // namespace edgelayout::navigation
