// The tags of a page, read from the file's own objects.
//
// PDFium would keep each element at a kilobyte or two until the file closes, and a page of tables has a thousand.
#pragma once

#include "content/tag_tree.h"
#include "syntax/store.h"

namespace edgelayout::navigation {

class StructureTree {
 public:
  // `page` is the number of an object. Nothing if the file is not tagged, or its tree has no content there.
  std::optional<TagTree> read(syntax::ObjectReader& reader, const syntax::Shared& catalog, uint64_t page);

 private:
  class Source;

  // The large objects at the top of the tree, which every page needs.
  std::unordered_map<uint64_t, syntax::Shared> kept_;
  size_t kept_values_ = 0;
};

}  // namespace edgelayout::navigation
