#include "content/inset.h"

namespace edgelayout {
namespace {

// Running lines and stamps lie within this part of the page from its edges, and are no reason to split it.
constexpr float kMargin = 0.1f;
constexpr int kLeastSideways = 60, kLeastUpright = 30;
// The turned labels of a chart or of a table's columns are shorter than this part of the page, or a single line.
constexpr float kLeastLength = 0.2f, kLeastDepthEm = 3;
constexpr float kRimEm = 1.5f;

}  // namespace

std::optional<Content> take_inset(Content& content) {
  const Box body = content.page().grown(-kMargin * content.width, -kMargin * content.height);
  const auto angle_of = [&](const Glyph& glyph) { return content.span(glyph).angle; };
  if (std::all_of(content.spans.begin(), content.spans.end(), [](const Span& span) { return span.angle == 0; }))
    return {};
  int counts[4] = {};
  for (const Glyph& glyph : content.glyphs)
    if (angle_of(glyph) % 90 == 0 && body.contains(glyph.box.center())) ++counts[angle_of(glyph) / 90];
  const int angle = counts[1] > counts[3] ? 90 : 270, sideways = counts[angle / 90];
  if (sideways < kLeastSideways || counts[0] < kLeastUpright) return {};

  Box area = Box::none();
  float em = 0;
  for (const Glyph& glyph : content.glyphs)
    if (angle_of(glyph) == angle && body.contains(glyph.box.center()))
      area |= glyph.box, em += content.span(glyph).size / sideways;
  const auto intruders = std::count_if(content.glyphs.begin(), content.glyphs.end(), [&](const Glyph& glyph) {
    return angle_of(glyph) != angle && area.contains(glyph.box.center());
  });
  if (area.height() < kLeastLength * content.height || area.width() < kLeastDepthEm * em || 20 * intruders > sideways)
    return {};

  // Its lines may run on into the margins.
  const Box strip{area.x0 - em, 0, area.x1 + em, content.height};
  Content inset{content.width, content.height, {}, content.spans, {}, content.links};
  std::erase_if(content.glyphs, [&](const Glyph& glyph) {
    const bool moves = angle_of(glyph) == angle && strip.contains(glyph.box.center());
    if (moves) inset.glyphs.push_back(glyph), area |= glyph.box;
    return moves;
  });
  std::erase_if(content.shapes, [&](const Shape& shape) {
    const bool moves = shape.box.share_in(area.grown(kRimEm * em, 4 * kRimEm * em)) > 0.8f;
    if (moves) inset.shapes.push_back(shape);
    return moves;
  });
  return inset;
}

}  // namespace edgelayout
