#include "text/asides.h"

#include "common/collections.h"
#include "common/unicode.h"
#include "text/line_numbers.h"

namespace edgelayout {
namespace {

// Multiples of the body size.
constexpr float kLarge = 2, kHuge = 4;
// Ink that keeps less than this part of its darkness on white paper is faint.
constexpr float kFaint = 0.42f;
constexpr int kLeastTiles = 3;
// Each candidate is compared with every segment. Tiled watermarks come to a few dozen.
constexpr int kMaxCandidates = 256;

bool is_faint(uint32_t color) {
  const float light = (0.3f * channel(color, 2) + 0.59f * channel(color, 1) + 0.11f * channel(color, 0)) / 255;
  return (1 - light) * alpha(color) / 255 < kFaint;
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
    const bool large = mark.size >= kLarge * em, slanted = mark.angle % 90 != 0, faint = is_faint(span.color);
    bool is_watermark = large && slanted && faint;
    if (!is_watermark && large + slanted + faint == 2 && mark.glyphs.size() > 2 && ++tried <= kMaxCandidates)
      is_watermark = count_crossed(mark, segments) >= (slanted && faint ? 1 : 2) ||
                     (slanted && faint && count_copies(mark, segments) >= kLeastTiles) ||
                     (faint && mark.size >= kHuge * body_size && is_level_stamp(content, mark, span.color));
    if (is_watermark) found.push_back(i);
  }
  return found;
}

}  // namespace

std::vector<std::vector<Segment>> take_asides(const Content& content, std::vector<Segment>& segments, float body_size) {
  std::vector<std::vector<Segment>> asides;
  const auto take = [&](const std::vector<int>& members) {
    asides.emplace_back();
    for (const int i : members) asides.back().push_back(std::exchange(segments[i], {}));
  };
  const auto close_up = [&] { std::erase_if(segments, [](const Segment& segment) { return segment.glyphs.empty(); }); };
  for (const int i : find_watermarks(content, segments, body_size)) take({i});
  close_up();
  for (const auto& members : find_line_numbers(segments, content.page())) take(members);
  close_up();
  return asides;
}

}  // namespace edgelayout
