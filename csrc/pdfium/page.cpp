#include "pdfium/page.h"

#include "common/errors.h"

namespace edgelayout::pdfium {

Page::Page(Handle document, int index, float unit)
    : document(document), handle(FPDF_LoadPage(document, index), FPDF_ClosePage), unit(unit) {
  Rect crop;
  if (!handle || !FPDF_GetPageBoundingBox(handle.get(), &crop)) throw Damaged("it is missing from the file or damaged");
  to_display = Matrix{unit, 0, 0, -unit, 0, 0}.then(Matrix::levelling(-90 * FPDFPage_GetRotation(handle.get())));
  const Box turned = to_display(crop.box());
  to_display.e = -turned.x0, to_display.f = -turned.y0;
  box = {0, 0, turned.width(), turned.height()};
  if (!(box.area() > 0 && std::isfinite(box.area()))) throw Damaged("it has no size");
}

Bitmap Page::render(const Box& area, float scale, uint32_t background, bool annotations) const {
  constexpr int kBgra = 4, kDrawAnnotations = 1;
  const double width = std::max(1.0f, std::ceil(area.width() * scale));
  const double height = std::max(1.0f, std::ceil(area.height() * scale));
  check_pixels(width * height);
  Bitmap bitmap{static_cast<int>(width), static_cast<int>(height), {}};
  bitmap.pixels.assign(static_cast<size_t>(width * height), background);
  const Owned target(FPDFBitmap_CreateEx(bitmap.width, bitmap.height, kBgra, bitmap.pixels.data(), bitmap.width * 4),
                     FPDFBitmap_Destroy);
  // PDFium applies this after its own crop and rotation.
  const Matrix matrix{scale * unit, 0, 0, scale * unit, -area.x0 * scale, -area.y0 * scale};
  const Rect clip{0, 0, static_cast<float>(width), static_cast<float>(height)};
  FPDF_RenderPageBitmapWithMatrix(target.get(), handle.get(), &matrix, &clip, annotations ? kDrawAnnotations : 0);
  return bitmap;
}

}  // namespace edgelayout::pdfium
