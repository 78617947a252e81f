// What a viewer shows of a page, as content or as pixels. All of it needs the lock.
#pragma once

#include "content/tag_tree.h"
#include "pdfium/annotations.h"
#include "pdfium/glyphs.h"
#include "pdfium/recent.h"

namespace edgelayout::pdfium {

struct ReadPage {
  Content content;
  std::vector<UnmappedFont> unmapped_fonts;
};

// Serves the pages of one open document.
class PageReader {
 public:
  PageReader(Handle document, bool has_layers)
      : has_layers_(has_layers), annotations_(document, has_layers), form_(document) {}

  ReadPage read(const Page& page, bool with_annotations, const TagTree* tags);
  Bitmap render(const Page& page, const Box& area, float scale);

 private:
  bool has_layers_;
  Annotations annotations_;
  Form form_;
  RecentFonts fonts_;
};

}  // namespace edgelayout::pdfium
