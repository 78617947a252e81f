#include "pdfium/flattened.h"

#include <cmath>

namespace edgelayout::pdfium {
namespace {

// The mean for a span. Other words in the same font and place reach about 0.5.
constexpr float kLeastSpanLikeness = 0.7f;
// In a span that matches, a glyph with less has been painted out or changed in the image.
constexpr float kLeastGlyphLikeness = 0.55f;

// How well the pixels within `box` are correlated, from 0 to 1. Light text on a dark ground does as well as dark text.
float correlation(const Bitmap& ink, const Bitmap& shown, const Box& box, ptrdiff_t shift) {
  double count = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
  ink.each_pixel(box, [&](size_t i) {
    const ptrdiff_t shifted = std::clamp<ptrdiff_t>(static_cast<ptrdiff_t>(i) + shift, 0, std::ssize(shown.pixels) - 1);
    const double cover = alpha(ink.pixels[i]), tone = color_distance(shown.pixels[shifted], kWhite);
    ++count, x += cover, y += tone, xx += cover * cover, yy += tone * tone, xy += cover * tone;
  });
  const double spread = (count * xx - x * x) * (count * yy - y * y);
  return spread > 0 ? static_cast<float>(std::abs(count * xy - x * y) / std::sqrt(spread)) : 0;
}

// PDFium snaps images and glyphs to whole pixels, so the two can lie a pixel apart.
float likeness(const Bitmap& ink, const Bitmap& shown, const Box& box) {
  float most = 0;
  for (const int down : {-1, 0, 1})
    for (const int right : {-1, 0, 1}) most = std::max(most, correlation(ink, shown, box, down * shown.width + right));
  return most;
}

}  // namespace

std::vector<size_t> find_flattened(const Content& content, const std::vector<size_t>& covered, const Bitmap& ink,
                                   const Bitmap& shown) {
  std::vector<float> of_glyph, surplus_of_span(content.spans.size());
  for (const size_t i : covered) {
    const Glyph& glyph = content.glyphs[i];
    of_glyph.push_back(likeness(ink, shown, glyph.box));
    surplus_of_span[glyph.span] += of_glyph.back() - kLeastSpanLikeness;
  }
  std::vector<size_t> found;
  for (size_t at = 0; at < covered.size(); ++at)
    if (surplus_of_span[content.glyphs[covered[at]].span] > 0 && of_glyph[at] > kLeastGlyphLikeness)
      found.push_back(covered[at]);
  if (found.size() < std::max(kLeastFlattenedGlyphs, covered.size() / 2)) found.clear();
  return found;
}

}  // namespace edgelayout::pdfium
