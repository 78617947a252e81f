#include "content/blackout.h"

namespace edgelayout {
namespace {

// In levels of 255. Scanned black is dark grey, and its grain varies by this much.
constexpr int kMostScannedBlack = 75, kMostGrain = 40;
constexpr int kMidGrey = 128;
// No stroke of a letter fills a square of this side.
constexpr float kLeastWindowEm = 0.4f;
constexpr int kLeastWindowPixels = 3;
// White letters on black have blank gaps between them, but none this long.
constexpr float kLeastBarEm = 1.5f;
// Black print darkens less of its line than this.
constexpr float kMostPrintShare = 0.6f;

struct Tone {
  float dark_share = 0;
  bool is_black = false;  // all of it, and evenly
};

class Pixels {
 public:
  Pixels(const uint8_t* rgb, int rows, int columns, float scale)
      : rgb_(rgb), rows_(rows), columns_(columns), scale_(scale) {}

  bool is_black(Point point) const { return level(column(point.x), row(point.y)) <= kMostScannedBlack; }

  Tone tone(const Box& box) const {
    const int left = column(box.x0), right = column(box.x1), top = row(box.y0), bottom = row(box.y1);
    if (std::min(right - left, bottom - top) + 1 < kLeastWindowPixels) return {};
    int dark = 0, least = 255, most = 0;
    for (int y = top; y <= bottom; ++y)
      for (int x = left; x <= right; ++x) {
        const int value = level(x, y);
        dark += value < kMidGrey, least = std::min(least, value), most = std::max(most, value);
      }
    return {.dark_share = 1.0f * dark / ((right - left + 1) * (bottom - top + 1)),
            .is_black = most <= kMostScannedBlack && most - least <= kMostGrain};
  }

 private:
  int column(float x) const { return bin_of(x * scale_, columns_); }
  int row(float y) const { return bin_of(y * scale_, rows_); }
  int level(int x, int y) const {
    const uint8_t* pixel = rgb_ + 3 * (static_cast<size_t>(y) * columns_ + x);
    return std::max({pixel[0], pixel[1], pixel[2]});
  }

  const uint8_t* rgb_;
  int rows_, columns_;
  float scale_;
};

// The middle of a glyph. An OCR layer is not placed exactly enough to go by its edges.
Box window_of(const Glyph& glyph, const Span& span) {
  const float reach = kLeastWindowEm / 2 * span.size;
  return Box::around(core_of(glyph, span).center()).grown(reach, reach);
}

}  // namespace

void drop_blacked_out(const uint8_t* rgb, int rows, int columns, Content& content) {
  const Pixels pixels(rgb, rows, columns, columns / content.width);
  std::vector<Glyph>& glyphs = content.glyphs;
  const auto window = [&](size_t i) { return window_of(glyphs[i], content.span(glyphs[i])); };
  const auto is_black = [&](size_t i) {
    return pixels.is_black(window(i).center()) && pixels.tone(window(i)).is_black;
  };
  const auto follows = [&](size_t i) {
    const float gap = kLeastWindowEm * content.span(glyphs[i]).size;
    return (glyphs[i].box.grown(gap, gap) & glyphs[i - 1].box).valid() &&
           (content.span(glyphs[i]).angle % 180 || std::abs(glyphs[i].origin.y - glyphs[i - 1].origin.y) < gap);
  };
  const auto is_mostly_dark = [&](const Box& box) { return pixels.tone(box).dark_share > kMostPrintShare; };

  std::vector<bool> hidden(glyphs.size());
  for (size_t begin = 0, end; begin < glyphs.size(); begin = end) {
    end = begin + 1;
    if (!is_black(begin)) continue;
    Box bar = window(begin);
    for (; end < glyphs.size() && follows(end) && is_black(end); ++end) bar |= window(end);
    const Span& span = content.span(glyphs[begin]);
    const float reach = kLeastBarEm * span.size;
    const bool is_long = std::max(bar.width(), bar.height()) >= reach;
    const Box stretch = span.angle % 180 ? bar.grown(0, 2 * reach) : bar.grown(2 * reach, 0);
    if (!is_long && is_mostly_dark(stretch)) continue;
    // A tight box ends within the first and the last letter.
    const bool takes_first = begin && follows(begin) && is_mostly_dark(window(begin - 1));
    const bool takes_last = end < glyphs.size() && follows(end) && is_mostly_dark(window(end));
    std::fill(hidden.begin() + begin - takes_first, hidden.begin() + end + takes_last, true);
  }
  remove_glyphs(content, [&](size_t i) { return hidden[i]; });
}

}  // namespace edgelayout
