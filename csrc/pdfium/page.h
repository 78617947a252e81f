// A page that PDFium has loaded, and its pixels. All of it needs the lock.
#pragma once

#include <cstdint>
#include <vector>

#include "pdfium/library.h"

namespace edgelayout::pdfium {

struct Bitmap {
  int width = 0, height = 0;
  std::vector<uint32_t> pixels;  // 0xAARRGGBB
};

struct Page {
  // `unit` is the page's UserUnit, which PDFium does not read.
  Page(Handle document, int index, float unit);

  // Draws `area` at `scale` pixels a point, over `background`.
  Bitmap render(const Box& area, float scale, uint32_t background, bool annotations = false) const;

  Handle document;
  Owned handle;
  float unit;
  Box box;            // as displayed
  Matrix to_display;  // from the page's own space
};

}  // namespace edgelayout::pdfium
