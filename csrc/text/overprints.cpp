#include "text/overprints.h"

#include "common/collections.h"
#include "common/unicode.h"
#include "text/line_numbers.h"

namespace edgelayout {
namespace {

// Multiples of the body size.
constexpr float kLarge = 2, kHuge = 4;
// Ink that differs from its ground by less than this part of black on white is faint.
constexpr float kFaint = 0.42f;
constexpr int kLeastTiles = 3;
// Each candidate is compared with every segment. Tiled watermarks come to a few dozen.
constexpr int kMaxCandidates = 512;

// The last thing that was painted under all of the mark.
const Shape* find_ground(const Content& content, const Segment& mark) {
  const uint32_t order = content.span(mark.glyphs[0]).order;
  for (auto shape = content.shapes.rbegin(); shape != content.shapes.rend(); ++shape)
    if (shape->order < order && shape->flags & (kFilled | kImage) && mark.box.share_in(shape->box) > 0.7f)
      return &*shape;
  return nullptr;
}

// White or yellow letters on a brochure's artwork are light, but they are not faint.
bool is_faint(const Content& content, const Segment& mark) {
  const uint32_t color = content.span(mark.glyphs[0]).color;
  const auto is_faint_on = [&](uint32_t ground) {
    return color_distance(color, ground) * alpha(color) < kFaint * 255 * 255;
  };
  if (!is_faint_on(kWhite)) return false;
  const Shape* ground = find_ground(content, mark);
  if (!ground || !(ground->flags & (kImage | kShading))) return is_faint_on(ground ? ground->color : kWhite);
  // An image can be a dark photograph or a scan of white paper, on which nobody would stamp in opaque white.
  return alpha(color) < 255 || color_distance(color, kWhite) > 3 * kLeastContrast;
}

// How many other segments have a glyph under the letters of `mark`.
int count_crossed(const Segment& mark, const std::vector<Segment>& segments) {
  const Matrix level = Matrix::levelling(mark.angle);
  const Box letters{mark.glyphs[0].start, mark.baseline - 0.7f * mark.size, mark.glyphs.back().end, mark.baseline};
  return static_cast<int>(std::count_if(segments.begin(), segments.end(), [&](const Segment& other) {
    if (other.angle % 90 || (other.angle == mark.angle && other.size * kLarge > mark.size)) return false;
    return (other.box & mark.box).valid() &&
           std::any_of(other.glyphs.begin(), other.glyphs.end(),
                       [&](const Placed& glyph) { return letters.contains(level(glyph.box.center())); });
  }));
}

int count_copies(const Segment& mark, const std::vector<Segment>& segments) {
  return static_cast<int>(std::count_if(segments.begin(), segments.end(), [&](const Segment& other) {
    return other.angle == mark.angle && std::ranges::equal(other.glyphs, mark.glyphs, {}, &Placed::code, &Placed::code);
  }));
}

// Pale level capitals are a heading if they are white, and so on a dark ground, or stand at the head of the page.
bool is_level_stamp(const Content& content, const Segment& mark, uint32_t color) {
  const Box middle = content.page().grown(-0.35f * content.width, -0.2f * content.height);
  const auto is_small = [](const Placed& glyph) { return category(glyph.code) == Category::kLower; };
  return middle.contains(mark.box.center()) && color_distance(color, kWhite) + 255 - alpha(color) > kLeastContrast &&
         std::none_of(mark.glyphs.begin(), mark.glyphs.end(), is_small);
}

std::vector<int> find_watermarks(const Content& content, const std::vector<Segment>& segments, float body_size) {
  std::vector<int> found;
  int tried = 0;
  for (int i = 0; i < static_cast<int>(segments.size()); ++i) {
    const Segment& mark = segments[i];
    const Span& span = content.span(mark.glyphs[0]);
    // Alone on a scan, a watermark is the body size itself.
    const float em = std::min(body_size, std::max(content.width, content.height) / 50);
    const bool large = mark.size >= kLarge * em, slanted = mark.angle % 90 != 0;
    if (!(large || slanted) || ++tried > kMaxCandidates) continue;
    const bool faint = is_faint(content, mark);
    bool is_watermark = large && slanted && faint;
    if (large + slanted + faint == 2 && mark.glyphs.size() > 2)
      is_watermark = count_crossed(mark, segments) >= (slanted && faint ? 1 : 2) ||
                     (slanted && faint && count_copies(mark, segments) >= kLeastTiles) ||
                     (faint && mark.size >= kHuge * body_size && is_level_stamp(content, mark, span.color));
    if (is_watermark) found.push_back(i);
  }
  return found;
}

}  // namespace

std::vector<Overprint> take_overprints(const Content& content, std::vector<Segment>& segments, float body_size) {
  std::vector<Overprint> overprints;
  const auto take = [&](int label, const std::vector<int>& members) {
    overprints.push_back({label, {}});
    for (const int i : members) overprints.back().segments.push_back(std::exchange(segments[i], {}));
  };
  const auto close_up = [&] { std::erase_if(segments, [](const Segment& segment) { return segment.glyphs.empty(); }); };
  for (const int i : find_watermarks(content, segments, body_size)) take(kWatermark, {i});
  close_up();
  for (const auto& members : find_line_numbers(segments, content.page())) take(kLineNumbers, members);
  close_up();
  return overprints;
}

}  // namespace edgelayout
