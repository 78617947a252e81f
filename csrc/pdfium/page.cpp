#include "pdfium/page.h"

#include "common/errors.h"
#include "navigation/display.h"

namespace edgelayout::pdfium {

Page::Page(Handle document, int index, float unit)
    : document(document), handle(FPDF_LoadPage(document, index), FPDF_ClosePage), index(index), unit(unit) {
  Rect crop;
  if (!handle || !FPDF_GetPageBoundingBox(handle.get(), &crop)) throw Damaged("it is missing from the file or damaged");
  const Display display(crop.box(), 90 * FPDFPage_GetRotation(handle.get()), unit);
  to_display = display.matrix, box = display.box;
  if (!(box.area() > 0 && std::isfinite(box.area()))) throw Damaged("it has no size");
}

Bitmap::Bitmap(const Box& area, float scale, uint32_t background) : area(area), scale(scale) {
  const double columns = std::max(1.0f, std::ceil(area.width() * scale));
  const double rows = std::max(1.0f, std::ceil(area.height() * scale));
  check_pixels(columns * rows);
  width = static_cast<int>(columns), height = static_cast<int>(rows);
  pixels.assign(static_cast<size_t>(columns * rows), background);
}

Owned Bitmap::target() {
  constexpr int kBgra = 4;
  return {FPDFBitmap_CreateEx(width, height, kBgra, pixels.data(), width * 4), FPDFBitmap_Destroy};
}

void Page::draw(Bitmap& bitmap, bool annotations) const {
  constexpr int kDrawAnnotations = 1;
  const float scale = bitmap.scale;
  // PDFium applies this after its own crop and rotation.
  const Matrix matrix{scale * unit, 0, 0, scale * unit, -bitmap.area.x0 * scale, -bitmap.area.y0 * scale};
  const Rect clip{0, 0, static_cast<float>(bitmap.width), static_cast<float>(bitmap.height)};
  FPDF_RenderPageBitmapWithMatrix(bitmap.target().get(), handle.get(), &matrix, &clip,
                                  annotations ? kDrawAnnotations : 0);
}

}  // namespace edgelayout::pdfium
