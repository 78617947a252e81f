#include "pdfium/flattened.h"

#include <cmath>

#include "common/collections.h"

namespace edgelayout::pdfium {
namespace {

// The mean for a span. Other words in the same font and place reach about 0.5.
constexpr float kLeastSpanLikeness = 0.7f;
constexpr float kLeastGlyphLikeness = 0.55f;
// A changed glyph can be alike as a whole, but has a stroke too many or too few. In a square of this side, in em,
// hinting and compression change less than this share of the ink, and another digit changes more.
constexpr float kStrokeSide = 0.14f, kMostStrokeChange = 0.45f;
// A blurred image changes every glyph. It may then change one by twice the median, up to this.
constexpr float kMostBlurredStrokeChange = 0.7f;

// A linear fit of the shown pixels to a glyph's ink. Light text on a dark ground fits as well as dark text.
struct Fit {
  ptrdiff_t shift = 0;  // from the index of an ink pixel to that of the shown one
  float likeness = 0;   // their correlation, from 0 to 1
  double ground = 0;    // the tone where there is no ink
  double slope = 0;     // the change of tone for each level of ink
};

int tone_at(const Bitmap& shown, size_t index, ptrdiff_t shift) {
  const ptrdiff_t last = std::ssize(shown.pixels) - 1;
  return color_distance(shown.pixels[std::clamp<ptrdiff_t>(static_cast<ptrdiff_t>(index) + shift, 0, last)], kWhite);
}

Fit fit_at(const Bitmap& ink, const Bitmap& shown, const Box& box, ptrdiff_t shift) {
  double count = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
  ink.each_pixel(box, [&](size_t i) {
    const double cover = alpha(ink.pixels[i]), tone = tone_at(shown, i, shift);
    ++count, x += cover, y += tone, xx += cover * cover, yy += tone * tone, xy += cover * tone;
  });
  const double of_ink = count * xx - x * x, of_tone = count * yy - y * y, shared = count * xy - x * y;
  if (of_ink <= 0 || of_tone <= 0) return {};
  const double slope = shared / of_ink;
  return {shift, static_cast<float>(std::abs(shared) / std::sqrt(of_ink * of_tone)), (y - slope * x) / count, slope};
}

// Drivers and PDFium snap images and glyphs to pixels, so the two can lie a point apart. The search moves by each of
// the `steps` in turn, in pixels.
Fit best_fit(const Bitmap& ink, const Bitmap& shown, const Box& box, std::initializer_list<int> steps) {
  Fit best;
  for (const int step : steps) {
    const ptrdiff_t centre = best.shift;
    for (const int down : {-step, 0, step})
      for (const int right : {-step, 0, step})
        if (const Fit fit = fit_at(ink, shown, box, centre + down * shown.width + right); fit.likeness > best.likeness)
          best = fit;
  }
  return best;
}

// A glyph's box, less what lies above and below its ink: that may hold a table's rule or another line.
Box inked_part(const Bitmap& ink, const Box& box, const Span& span) {
  const float pixel = 1 / ink.scale;
  Box part = Box::none();
  ink.each_pixel(box, [&](size_t i) {
    const size_t column = i % ink.width, row = i / ink.width;
    const float x = ink.area.x0 + (column + 0.5f) * pixel, y = ink.area.y0 + (row + 0.5f) * pixel;
    if (alpha(ink.pixels[i]) > kLeastAlpha) part |= Box::around({x, y});
  });
  if (!part.valid()) return box;
  return span.angle % 180 == 0 ? Box{box.x0, part.y0 - pixel, box.x1, part.y1 + pixel}
                               : Box{part.x0 - pixel, box.y0, part.x1 + pixel, box.y1};
}

// The largest share of a small square in `box` that shows more ink, or less, than the fit expects.
float stroke_change(const Bitmap& ink, const Bitmap& shown, const Box& box, const Span& span, const Fit& fit) {
  constexpr int kStepsPerSide = 3;
  const float pixel = 1 / ink.scale, side = std::max(kStrokeSide * span.size, pixel);
  const float reach = side - pixel;  // a box touches one pixel more than it is wide
  const float step = std::max(side / kStepsPerSide, pixel);
  const int columns = static_cast<int>(box.width() / step), rows = static_cast<int>(box.height() / step);
  double most = 0;
  for (int row = 0; row <= rows; ++row)
    for (int column = 0; column <= columns; ++column) {
      const float x = box.x0 + column * step, y = box.y0 + row * step;
      double change = 0;
      ink.each_pixel(Box{x, y, x + reach, y + reach} & box, [&](size_t i) {
        change += (tone_at(shown, i, fit.shift) - fit.ground) / fit.slope - alpha(ink.pixels[i]);
      });
      most = std::max(most, std::abs(change));
    }
  return static_cast<float>(most / 255 / std::pow(side / pixel, 2));
}

bool are_enough(size_t alike, size_t covered) { return alike >= std::max(kLeastFlattenedGlyphs, covered / 2); }

}  // namespace

bool may_be_flattened(const Content& content, const std::vector<size_t>& covered, const Bitmap& ink,
                      const Bitmap& shown) {
  const auto is_alike = [&](size_t i) {
    return best_fit(ink, shown, content.glyphs[i].box, {1}).likeness > kLeastGlyphLikeness;
  };
  return are_enough(std::ranges::count_if(covered, is_alike), covered.size());
}

std::vector<size_t> find_flattened(const Content& content, const std::vector<size_t>& covered, const Bitmap& ink,
                                   const Bitmap& shown) {
  std::vector<float> surplus_of_span(content.spans.size()), changes;
  std::vector<size_t> alike;
  for (const size_t i : covered) {
    const Glyph& glyph = content.glyphs[i];
    const Span& span = content.span(glyph);
    const Box box = inked_part(ink, glyph.box, span) & ink.area;
    if (!box.valid()) continue;
    const Fit fit = best_fit(ink, shown, box, {3, 1});
    surplus_of_span[glyph.span] += fit.likeness - kLeastSpanLikeness;
    if (fit.likeness <= kLeastGlyphLikeness) continue;
    alike.push_back(i);
    changes.push_back(stroke_change(ink, shown, box, span, fit));
  }
  if (alike.empty()) return {};
  std::vector<float> reordered = changes;
  const float most_change = std::clamp(2 * median(reordered), kMostStrokeChange, kMostBlurredStrokeChange);
  std::vector<size_t> found;
  for (size_t at = 0; at < alike.size(); ++at)
    if (surplus_of_span[content.glyphs[alike[at]].span] > 0 && changes[at] <= most_change) found.push_back(alike[at]);
  if (!are_enough(found.size(), covered.size())) found.clear();
  return found;
}

}  // namespace edgelayout::pdfium
