#include "text/strikes.h"

#include "common/collections.h"
#include "common/unicode.h"

namespace edgelayout {
namespace {

// Above the baseline. A strike is at about 0.3 em, and a double one on both sides of that. An overline is above 0.5.
constexpr float kLeastRiseEm = 0.13f, kMostRiseEm = 0.48f;
constexpr float kMostThicknessEm = 0.22f;
// A strike can take in a space at each end, also a stretched or a monospaced one.
constexpr float kMostOverhangEm = 0.75f;
// A strike through one character fits it closely, unlike the error bar through a chart's marker.
constexpr float kMostLoneOverhangEm = 0.35f;
// Glyphs fill at least this part of a strike, even one that runs on over tabs.
constexpr float kLeastFill = 0.3f;
// In points: no strike is thicker, and the pieces of one line meet this closely.
constexpr float kMostThickness = 6, kSeam = 0.5f;
// Bounds the work for one segment in the hatching of a drawing.
constexpr int kMaxLinesTried = 256;

struct Stroke {
  float y, x0, x1, thickness;
  uint32_t color;
  std::vector<Placed*> crossed = {};
};

// From top to bottom. Producers draw one line in pieces: for each word, each font, or each cell of a table.
std::vector<Stroke> level_strokes(const Content& content) {
  std::vector<Stroke> pieces, strokes;
  for (const Shape& shape : content.shapes) {
    const float thickness = shape.box.height() + shape.line_width;
    if (thickness <= kMostThickness && shape.box.width() > shape.box.height() && shape.order != kOnTop)
      pieces.push_back({std::round(8 * shape.box.center().y) / 8, shape.box.x0, shape.box.x1, thickness, shape.color});
  }
  sort_by(pieces, [](const Stroke& piece) { return std::pair(piece.y, piece.x0); });
  for (const Stroke& piece : pieces) {
    if (!strokes.empty() && strokes.back().y == piece.y && piece.x0 <= strokes.back().x1 + kSeam) {
      strokes.back().x1 = std::max(strokes.back().x1, piece.x1);
    } else {
      strokes.push_back(piece);
    }
  }
  return strokes;
}

void note_crossed(const Content& content, Segment& segment, Stroke& stroke) {
  for (Placed& glyph : segment.glyphs) {
    const float middle = (glyph.start + glyph.end) / 2, rise = (glyph.baseline - stroke.y) / glyph.size;
    if (middle < stroke.x0 || middle > stroke.x1 || rise < kLeastRiseEm || rise > kMostRiseEm) continue;
    const bool shows = contrast(stroke.color, kWhite) > kLeastContrast || stroke.color == content.span(glyph).color;
    if (shows && stroke.thickness <= kMostThicknessEm * glyph.size) stroke.crossed.push_back(&glyph);
  }
}

bool is_strike(const Content& content, const Stroke& stroke) {
  float start = kInfinity, end = -kInfinity, filled = 0, em = 0;
  int letters = 0;
  for (const Placed* glyph : stroke.crossed) {
    start = std::min(start, glyph->start), end = std::max(end, glyph->end), em = std::max(em, glyph->size);
    filled += glyph->end - glyph->start;
    letters += is_alphanumeric(glyph->code) && !(content.span(*glyph).flags & kMathFont);
  }
  const bool is_lone = stroke.crossed.size() == 1;
  const float overhang = (is_lone ? kMostLoneOverhangEm : kMostOverhangEm) * em, length = stroke.x1 - stroke.x0;
  // A short bar through a letter makes another letter, such as Đ.
  if (!letters || length < 0.85f * (end - start) || filled < kLeastFill * length) return false;
  return start - stroke.x0 <= overhang && stroke.x1 - end <= overhang;
}

}  // namespace

void mark_strikes(const Content& content, std::vector<Segment>& segments) {
  std::vector<Stroke> strokes = level_strokes(content);
  for (Segment& segment : segments) {
    if (segment.angle) continue;
    auto stroke = std::ranges::lower_bound(strokes, segment.box.y0, {}, &Stroke::y);
    for (int tried = 0; stroke != strokes.end() && stroke->y < segment.baseline && tried < kMaxLinesTried;
         ++stroke, ++tried)
      if (stroke->x0 < segment.box.x1 && stroke->x1 > segment.box.x0) note_crossed(content, segment, *stroke);
  }
  for (const Stroke& stroke : strokes)
    if (is_strike(content, stroke))
      for (Placed* glyph : stroke.crossed) glyph->flags |= kStruckOut;
}

}  // namespace edgelayout
