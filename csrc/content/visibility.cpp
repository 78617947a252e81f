#include "content/visibility.h"

#include <deque>
#include <unordered_map>

#include "common/collections.h"
#include "content/ink.h"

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

// A curve drawn with a thinner pen than this, in points, leaves letters legible.
constexpr float kLeastCurveWidth = 4;

bool is_image(const Shape& shape) { return shape.flags & kImage; }
bool is_opaque(const Shape& shape) { return alpha(shape.color) >= kOpaque; }

// The shapes that could hide a glyph or lie behind it, by position and in painting order.
class Surfaces {
 public:
  explicit Surfaces(const Content& content) : grid_(content.page(), kIndexCells), cells_(grid_.size()) {
    for (const Shape& shape : content.shapes) {
      if (shape.line_width >= kLeastCover) add_stroke(shape);
      if (shape.flags & (kFilled | kImage) && std::min(shape.box.width(), shape.box.height()) >= kLeastCover)
        add(shape);
    }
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
  const Shape* topmost(Point point, const Span& span, Test test) const {
    const Shape* above = find(point, span, true, test);
    return above ? above : find(point, span, false, test);
  }

 private:
  void add(const Shape& shape) {
    grid_.each_cell(shape.box, [&](int cell) { cells_[cell].push_back(&shape); });
  }

  // A straight line fills a rectangle. Its caps, a frame and a curve fill some part of one, and stay kStroked.
  void add_stroke(const Shape& shape) {
    const float reach = shape.line_width / 2;
    const auto add_area = [&](const Box& box, uint32_t flags) {
      add(strokes_.emplace_back(Shape{box, shape.color, shape.order, flags}));
    };
    const auto [x0, y0, x1, y1] = shape.box;
    if (!(shape.flags & kRectangle)) {
      if (shape.line_width >= kLeastCurveWidth) add_area(shape.box.grown(reach, reach), kStroked);
    } else if (std::min(x1 - x0, y1 - y0) < 1 && !(shape.flags & kFilled)) {
      add_area(shape.box.grown(reach, reach), kStroked);
      add_area(x1 - x0 > y1 - y0 ? shape.box.grown(0, reach) : shape.box.grown(reach, 0), kFilled | kRectangle);
    } else {
      for (const Box& side : {Box{x0, y0, x1, y0}, Box{x0, y1, x1, y1}, Box{x0, y0, x0, y1}, Box{x1, y0, x1, y1}})
        add_area(side.grown(reach, reach), kStroked);
    }
  }

  std::deque<Shape> strokes_;
  Grid grid_;
  std::vector<std::vector<const Shape*>> cells_;
};

// Text without ink stands for what an image or outlines show, unless real text is in that place too.
void check_inkless(const Content& content, const Surfaces& surfaces, std::vector<Sight>& sights) {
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
    backed[glyph.span] += nullptr != surfaces.topmost(glyph.box.center(), span, [&](const Shape& shape) {
      return (shape.flags & (kFilled | kImage) && !(shape.flags & kRectangle)) ||
             (span.flags & kStencil && shape.order > span.order);
    });
    doubled[glyph.span] += inked[grid.cell(glyph.box.center())];
  }
  for (size_t i = 0; i < sights.size(); ++i) {
    const uint32_t span = content.glyphs[i].span;
    if (4 * backed[span] < glyphs[span] || 2 * doubled[span] > glyphs[span]) sights[i] = Sight::kHidden;
  }
}

bool covers(const Shape& shape, const Glyph& glyph, const Span& span) {
  return is_opaque(shape) && (glyph.box.share_in(shape.box) > 0.5f || core_of(glyph, span).share_in(shape.box) > 0.9f);
}

Sight sight_on_backdrop(const Glyph& glyph, const Span& span, const Surfaces& surfaces,
                        const std::function<bool(const Shape&)>& may_be_plain) {
  const Shape* backdrop = surfaces.find(glyph.box.center(), span, false, [&](const Shape& shape) {
    // The box of a curve says little about what is behind the glyph, unless the two have one colour.
    if (shape.flags == kStroked && contrast(shape.color, span.color) > kLeastContrast) return false;
    return glyph.box.share_in(shape.box) > 0.4f;
  });
  if (backdrop && is_image(*backdrop))
    return is_opaque(*backdrop) && may_be_plain(*backdrop) ? Sight::kLikelySeen : Sight::kSeen;
  if (backdrop && backdrop->flags & kShading) return Sight::kSeen;
  if (contrast(span.color, backdrop ? backdrop->color : kWhite) > kLeastContrast) return Sight::kSeen;
  const bool is_plain = !backdrop || (backdrop->flags & kRectangle && is_opaque(*backdrop));
  return is_plain ? Sight::kLikelyHidden : Sight::kLikelySeen;
}

// Text that stands for a picture is hidden by what hides the picture, whether that comes before the text or after it.
void find_patches(const Content& content, const Surfaces& surfaces,
                  const std::function<bool(const Shape&)>& may_be_plain, Sights& sights) {
  const bool is_scan = may_be_scan(content);
  for (size_t i = 0; i < content.glyphs.size(); ++i) {
    if (!sights.is_pictured[i] || sights.of_glyph[i] != Sight::kSeen) continue;
    const Glyph& glyph = content.glyphs[i];
    const Span& span = content.span(glyph);
    const Point center = glyph.box.center();
    const Shape* top = surfaces.topmost(center, span, [&](const Shape& shape) { return covers(shape, glyph, span); });
    if (!top || span.flags & kStencil) continue;
    const bool has_picture_under =
        surfaces.topmost(center, span, [&](const Shape& shape) { return is_image(shape) && &shape != top; });
    if (!has_picture_under && (is_scan || !is_image(*top))) continue;
    if (is_image(*top) && !may_be_plain(*top)) continue;
    // Without rendering, a coloured box cannot be told from a highlighter.
    const bool is_black_or_white =
        std::min(contrast(top->color, kBlack), contrast(top->color, kWhite)) <= kLeastContrast;
    sights.of_glyph[i] = top->flags & kRectangle && is_black_or_white ? Sight::kLikelyHidden : Sight::kLikelySeen;
    sights.patches.push_back({i, *top, has_picture_under});
  }
}

// A large image is a scan of the text under it, unless more text is printed on it: then it is a cover's artwork.
bool is_large_scan(const Content& content, const Shape& image) {
  if (image.box.area() < kScanArea * content.page().area()) return false;
  int surplus_under = 0;
  for (const Glyph& glyph : content.glyphs)
    if (const Span& span = content.span(glyph); image.box.contains(glyph.box.center()))
      surplus_under += span.order < image.order || span.flags & kInvisible ? 1 : -1;
  return surplus_under >= 0;
}

}  // namespace

Sights find_sights(const Content& content, const std::function<bool(const Shape&)>& may_be_plain) {
  const Surfaces surfaces(content);
  const size_t count = content.glyphs.size();
  Sights all{std::vector<Sight>(count, Sight::kSeen), std::vector<bool>(count), std::vector<bool>(count), {}};
  std::vector<Sight>& sights = all.of_glyph;
  std::vector<std::pair<size_t, const Shape*>> under_images;
  bool has_inkless = false;
  for (size_t i = 0; i < count; ++i) {
    const Glyph& glyph = content.glyphs[i];
    const Span& span = content.span(glyph);
    const Point center = glyph.box.center();
    // A font's box can reach far beyond its ink, so the middle of a small letter counts too.
    const bool in_clip = span.clip.contains(center) ||
                         (span.angle == 0 && span.clip.contains({center.x, glyph.origin.y - 0.25f * span.size}));
    if (!in_clip || (span.size < kLeastLegible && !(span.flags & kType3))) {
      sights[i] = Sight::kHidden;
    } else if (span.flags & kInvisible) {
      has_inkless = all.is_pictured[i] = true;
    } else if (!surfaces.find(center, span, true, is_opaque)) {
      sights[i] = sight_on_backdrop(glyph, span, surfaces, may_be_plain);
    } else {
      all.is_covered[i] = true;
      const auto hides = [&](const Shape& shape) { return covers(shape, glyph, span); };
      const Shape* cover = surfaces.find(center, span, true, hides);
      // Several narrow shapes can cover what none of them does alone.
      sights[i] = cover ? (cover->flags & kRectangle ? Sight::kLikelyHidden : Sight::kLikelySeen)
                        : std::max(Sight::kLikelySeen, sight_on_backdrop(glyph, span, surfaces, may_be_plain));
      if (const Shape* image =
              surfaces.find(center, span, true, [](const Shape& shape) { return is_image(shape) && is_opaque(shape); }))
        under_images.emplace_back(i, image);
    }
  }
  std::unordered_map<const Shape*, bool> is_scan;
  for (const auto& [i, image] : under_images) {
    if (!is_scan.contains(image))
      is_scan[image] = under_images.size() >= kScanGlyphs * count || is_large_scan(content, *image);
    if (is_scan[image]) {
      sights[i] = Sight::kSeen, all.is_pictured[i] = true;
    } else {
      all.under_images.push_back(i);
    }
  }
  if (has_inkless) check_inkless(content, surfaces, sights);
  if (has_inkless || !under_images.empty()) find_patches(content, surfaces, may_be_plain, all);
  return all;
}

void drop_unseen(Content& content, const std::vector<Sight>& sights) {
  remove_glyphs(content, [&](size_t i) { return sights[i] >= Sight::kLikelyHidden; });
}

}  // namespace edgelayout
