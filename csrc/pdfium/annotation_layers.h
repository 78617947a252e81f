// Which annotations lie on a layer that is switched off. PDFium draws them all, and has no call that tells.
#pragma once

#include <unordered_set>

#include "pdfium/saved_copy.h"

namespace edgelayout::pdfium {

class AnnotationLayers {
 public:
  // This passes over the whole file, so it is for documents in which an annotation has been seen to have a layer.
  explicit AnnotationLayers(Handle document);

  bool hides(int page, int annotation);

 private:
  void add_pages(const Value& node, int depth, std::unordered_set<const Value*>& seen);
  // `content` is a group, a membership dictionary or a visibility expression.
  bool is_on(const Value& content, int& budget);
  bool is_group_on(const Value& group);

  SavedCopy copy_;
  std::vector<const Value*> pages_;
};

}  // namespace edgelayout::pdfium
