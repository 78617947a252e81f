#include "content/visibility.h"

#include "common/collections.h"

namespace edgelayout {
namespace {

constexpr int kIndexCells = 24, kInkCells = 256;
// Anything thinner neither hides a glyph nor lies behind one, in points.
constexpr float kLeastCover = 2;
// Type below this size, in points, is a speck at any zoom that a viewer offers.
constexpr float kLeastLegible = 0.2f;
constexpr int kOpaque = 250;
// Text under an image this large, as a part of the page, is the OCR layer of a scan.
constexpr float kScanArea = 0.5f;
// So it is if images lie over this part of all text: the scan came in strips, or fills only some of the page.
constexpr float kScanGlyphs = 0.8f;
// Bounds the work for one span where thousands of shapes are piled up.
constexpr size_t kMaxShapesTried = 512;

// The shapes that could hide a glyph or lie behind it, by position and in painting order.
class Surfaces {
 public:
  explicit Surfaces(const Content& content) : grid_(content.page(), kIndexCells), cells_(grid_.size()) {
    for (const Shape& shape : content.shapes)
      if (shape.flags & (kFilled | kImage) && std::min(shape.box.width(), shape.box.height()) >= kLeastCover)
        grid_.each_cell(shape.box, [&](int cell) { cells_[cell].push_back(&shape); });
  }

  // The topmost shape at `point` that passes `test`, among those painted after the span or among those before.
  template <class Test>
  const Shape* find(Point point, const Span& span, bool after, Test test) const {
    const auto& shapes = cells_[grid_.cell(point)];
    if (shapes.empty() || (after && shapes.back()->order < span.order)) return nullptr;
    const auto split =
        std::partition_point(shapes.begin(), shapes.end(), [&](const Shape* s) { return s->order < span.order; });
    const auto first = after ? split : shapes.begin();
    auto at = after ? shapes.end() : split;
    for (size_t tried = 0; at != first && tried < kMaxShapesTried; ++tried)
      if ((*--at)->box.contains(point) && test(**at)) return *at;
    return nullptr;
  }

  template <class Test>
  bool any(Point point, const Span& span, Test test) const {
    return find(point, span, false, test) || find(point, span, true, test);
  }

 private:
  Grid grid_;
  std::vector<std::vector<const Shape*>> cells_;
};

// Text without ink stands for what an image or outlines show, unless real text is in that place too.
void judge_inkless(const Content& content, const Surfaces& surfaces, std::vector<Sight>& sights) {
  const Grid grid(content.page(), kInkCells);
  std::vector<bool> inked(grid.size());
  for (size_t i = 0; i < sights.size(); ++i) {
    const Glyph& glyph = content.glyphs[i];
    if (sights[i] == Sight::kSeen && !(content.span(glyph).flags & kInvisible) && !(glyph.flags & kUnmapped))
      grid.each_cell(glyph.box.grown(0, -glyph.box.height() / 4), [&](int cell) { inked[cell] = true; });
  }
  // Whole spans are judged, so that no word loses some of its letters.
  std::vector<int> glyphs(content.spans.size()), backed(glyphs), doubled(glyphs);
  for (const Glyph& glyph : content.glyphs) {
    if (!(content.span(glyph).flags & kInvisible)) continue;
    ++glyphs[glyph.span];
    const Span& span = content.span(glyph);
    backed[glyph.span] += surfaces.any(glyph.box.center(), span, [&](const Shape& shape) {
      return !(shape.flags & kRectangle) || (span.flags & kStencil && shape.order > span.order);
    });
    doubled[glyph.span] += inked[grid.cell(glyph.box.center())];
  }
  for (size_t i = 0; i < sights.size(); ++i) {
    const uint32_t span = content.glyphs[i].span;
    if (4 * backed[span] < glyphs[span] || 2 * doubled[span] > glyphs[span]) sights[i] = Sight::kHidden;
  }
}

}  // namespace

std::vector<Sight> judge_sight(const Content& content) {
  const Surfaces surfaces(content);
  const auto is_image = [](const Shape& shape) { return (shape.flags & kImage) != 0; };
  std::vector<Sight> sights(content.glyphs.size(), Sight::kSeen);
  std::vector<size_t> under_images;
  bool has_inkless = false;
  for (size_t i = 0; i < sights.size(); ++i) {
    const Glyph& glyph = content.glyphs[i];
    const Span& span = content.span(glyph);
    const Point center = glyph.box.center();
    // A font's box can reach far beyond its ink, so the middle of a small letter counts too.
    const bool in_clip = span.clip.contains(center) ||
                         (span.angle == 0 && span.clip.contains({center.x, glyph.origin.y - 0.25f * span.size}));
    if (!in_clip || (span.size < kLeastLegible && !(span.flags & kType3))) {
      sights[i] = Sight::kHidden;
    } else if (span.flags & kInvisible) {
      has_inkless = true;
    } else if (const Shape* cover = surfaces.find(center, span, true, [&](const Shape& shape) {
                 return alpha(shape.color) >= kOpaque && glyph.box.share_in(shape.box) > 0.5f;
               })) {
      if (is_image(*cover)) under_images.push_back(i);
      if (!is_image(*cover) || cover->box.area() < kScanArea * content.page().area())
        sights[i] = cover->flags & kRectangle ? Sight::kLikelyHidden : Sight::kLikelySeen;
    } else {
      const Shape* backdrop =
          surfaces.find(center, span, false, [&](const Shape& shape) { return glyph.box.share_in(shape.box) > 0.4f; });
      if (backdrop && backdrop->flags & (kImage | kShading)) continue;
      if (color_distance(span.color, backdrop ? backdrop->color : kWhite) > kLeastContrast) continue;
      const bool is_plain = !backdrop || (backdrop->flags & kRectangle && alpha(backdrop->color) >= kOpaque);
      sights[i] = is_plain ? Sight::kLikelyHidden : Sight::kLikelySeen;
    }
  }
  if (under_images.size() >= kScanGlyphs * sights.size())
    for (const size_t i : under_images) sights[i] = Sight::kSeen;
  if (has_inkless) judge_inkless(content, surfaces, sights);
  return sights;
}

void drop_unseen(Content& content, const std::vector<Sight>& sights) {
  size_t kept = 0;
  for (size_t i = 0; i < sights.size(); ++i)
    if (sights[i] < Sight::kLikelyHidden) content.glyphs[kept++] = content.glyphs[i];
  content.glyphs.resize(kept);
}

}  // namespace edgelayout
