// A page that PDFium has loaded, and its pixels. All of it needs the lock.
#pragma once

#include <cstdint>
#include <vector>

#include "pdfium/library.h"

namespace edgelayout::pdfium {

// An area of a page, at `scale` pixels a point.
struct Bitmap {
  Bitmap(const Box& area, float scale, uint32_t background);

  // For PDFium to draw on.
  Owned target();

  // Visits the index of each pixel that `box` touches.
  template <class Visit>
  void each_pixel(const Box& box, Visit visit) const {
    const int left = bin_of((box.x0 - area.x0) * scale, width), right = bin_of((box.x1 - area.x0) * scale, width);
    const int top = bin_of((box.y0 - area.y0) * scale, height), bottom = bin_of((box.y1 - area.y0) * scale, height);
    for (int y = top; y <= bottom; ++y)
      for (int x = left; x <= right; ++x) visit(static_cast<size_t>(y) * width + x);
  }

  Box area;
  float scale;
  int width, height;
  std::vector<uint32_t> pixels;  // 0xAARRGGBB
};

struct Page {
  // `unit` is the page's UserUnit, which PDFium does not read.
  Page(Handle document, int index, float unit);

  // Widgets are not among the `annotations` that this draws.
  void draw(Bitmap& bitmap, bool annotations) const;

  Handle document;
  Owned handle;
  int index;
  float unit;
  Box box;            // as displayed
  Matrix to_display;  // from the page's own space
};

}  // namespace edgelayout::pdfium
