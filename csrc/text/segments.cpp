#include "text/segments.h"

#include "common/collections.h"
#include "common/unicode.h"
#include "text/line_numbers.h"
#include "text/ruby.h"
#include "text/words.h"

namespace edgelayout {
namespace {

// A gap this wide is a gutter or a cell border if it lines up with gaps in the lines around it.
constexpr float kNarrowGutterEm = 0.5f;
constexpr float kAlignedEm = 0.03f;
constexpr float kAlignedReachEm = 4.5f;
constexpr int kLeastAligned = 2;
constexpr float kStepEm = 0.12f;

constexpr float kLeastDropCapRatio = 1.8f;
// Each candidate is compared with every segment, and no real page has more.
constexpr int kMaxDropCaps = 64;

bool is_wide_gap(const Content& content, const GlyphChain& line, size_t i) {
  const Placed &last = line.glyphs[i - 1], &next = line.glyphs[i];
  // TeX sets the dots of leaders half an em apart, and aligns them from line to line.
  if (last.code == '.' && next.code == '.') return false;
  return next.flags & kWordStart && next.start - last.end > kNarrowGutterEm * line.size &&
         !is_seen_monospaced(content.span(next)) && !(i == 1 && is_bullet(last.code)) && !is_cjk(next.code);
}

// Text that belongs together shares a baseline. Columns, and the line numbers between them, seldom do.
bool is_step(const Placed& last, const Placed& next) {
  return std::abs(next.baseline - last.baseline) > kStepEm * next.size ||
         std::abs(next.size - last.size) > 0.2f * next.size;
}

// The places where text starts, or those where it ends.
class Edges {
 public:
  void add(float along, float baseline) { points_.push_back({along, baseline}); }
  void sort(float em) {
    step_ = kAlignedEm * em, reach_ = kAlignedReachEm * em;
    for (Point& point : points_) point.x = std::floor(point.x / step_);
    std::sort(points_.begin(), points_.end(), before);
  }
  bool is_shared(float along, float baseline) const {
    std::ptrdiff_t count = -1;  // itself
    for (const float shift : {-1.0f, 0.0f, 1.0f}) {
      const float x = std::floor(along / step_) + shift;
      count += std::lower_bound(points_.begin(), points_.end(), Point{x, baseline + reach_}, before) -
               std::lower_bound(points_.begin(), points_.end(), Point{x, baseline - reach_}, before);
    }
    return count >= kLeastAligned;
  }

 private:
  static bool before(Point a, Point b) { return std::pair(a.x, a.y) < std::pair(b.x, b.y); }
  std::vector<Point> points_;
  float step_ = 1, reach_ = 0;
};

Segment make_segment(std::vector<Placed> glyphs, int angle) {
  Segment segment{std::move(glyphs), Box::none(), angle, 0, 0};
  Tally<std::pair<float, float>> styles;
  Box box = Box::none();
  for (auto run = segment.glyphs.begin(), next = run; run != segment.glyphs.end(); run = next) {
    do box |= next->box;
    while (++next != segment.glyphs.end() && next->size == run->size && next->baseline == run->baseline);
    styles.add({run->size, run->baseline}, static_cast<float>(next - run));
  }
  segment.box = box;
  std::tie(segment.size, segment.baseline) = styles.most();
  return segment;
}

std::vector<Segment> split_at_gutters(const Content& content, std::vector<GlyphChain>& lines, float body_size) {
  Edges starts, ends;
  std::vector<std::vector<size_t>> gaps(lines.size());
  for (size_t n = 0; n < lines.size(); ++n) {
    const GlyphChain& line = lines[n];
    if (line.angle) continue;
    starts.add(line.glyphs[0].start, line.baseline), ends.add(line.end, line.baseline);
    for (size_t i = 1; i < line.glyphs.size(); ++i) {
      if (!is_wide_gap(content, line, i)) continue;
      gaps[n].push_back(i);
      starts.add(line.glyphs[i].start, line.baseline), ends.add(line.glyphs[i - 1].end, line.baseline);
    }
  }
  starts.sort(body_size), ends.sort(body_size);

  std::vector<Segment> segments;
  segments.reserve(lines.size());
  for (size_t n = 0; n < lines.size(); ++n) {
    GlyphChain& line = lines[n];
    for (auto at = gaps[n].rbegin(); at != gaps[n].rend(); ++at) {
      const auto next = line.glyphs.begin() + *at;
      if (!starts.is_shared(next->start, line.baseline) && !ends.is_shared(next[-1].end, line.baseline) &&
          !is_step(next[-1], *next))
        continue;
      segments.push_back(make_segment({next, line.glyphs.end()}, line.angle));
      line.glyphs.erase(next, line.glyphs.end());
    }
    segments.push_back(make_segment(std::move(line.glyphs), line.angle));
  }
  return segments;
}

// A drop capital joins the first of the lines that stand beside it.
void join_drop_caps(std::vector<Segment>& segments, float body_size) {
  int tried = 0;
  for (Segment& cap : segments) {
    if (cap.angle || cap.glyphs.empty() || cap.glyphs.size() > 3 || cap.size < kLeastDropCapRatio * body_size) continue;
    const auto is_capital = [](const Placed& glyph) { return category(glyph.code) == Category::kUpper; };
    if (std::count_if(cap.glyphs.begin(), cap.glyphs.end(), is_capital) != 1 || ++tried > kMaxDropCaps) continue;
    Segment *first = nullptr, *second = nullptr;
    for (Segment& line : segments) {
      const float gap = line.box.x0 - cap.box.x1;
      if (line.angle || line.glyphs.empty() || line.size * kLeastDropCapRatio > cap.size || gap > 1.2f * line.size ||
          gap < -0.3f * cap.size || line.baseline < cap.baseline - 0.72f * cap.size ||
          line.baseline > cap.baseline + 0.4f * line.size)
        continue;
      if (!first) {
        first = &line;
      } else if (!second) {
        second = &line;
      }
    }
    if (!first || !is_letter(first->glyphs[0].code)) continue;
    // A capital beside a capitalised word is the letter of an index or a section.
    if (first->glyphs.size() > 1 && is_capital(first->glyphs[0]) && category(first->glyphs[1].code) == Category::kLower)
      continue;
    // "A" and "I" can be whole words; then the file has a space, or the first line stands off further than the next.
    const uint32_t letter = cap.glyphs.back().code;
    const bool stands_off = second && first->box.x0 - second->box.x0 > kMaxWordGapEm / 6 * first->size;
    if (!((letter == 'A' || letter == 'I') && (first->glyphs[0].flags & kAfterSpace || stands_off)))
      first->glyphs[0].flags &= ~kWordStart;
    for (Placed& glyph : cap.glyphs) glyph.box.y0 = first->box.y0, glyph.box.y1 = first->box.y1;
    first->glyphs.insert(first->glyphs.begin(), cap.glyphs.begin(), cap.glyphs.end());
    first->box.x0 = cap.box.x0;
    cap.glyphs.clear();
  }
  std::erase_if(segments, [](const Segment& segment) { return segment.glyphs.empty(); });
}

}  // namespace

float find_body_size(const Content& content) {
  std::vector<std::pair<float, int>> sizes;
  for (auto run = content.glyphs.begin(), next = run; run != content.glyphs.end(); run = next) {
    const float size = content.span(*run).size;
    next = std::find_if(run + 1, content.glyphs.end(), [&](const Glyph& g) { return content.span(g).size != size; });
    sizes.emplace_back(size, static_cast<int>(next - run));
  }
  std::sort(sizes.begin(), sizes.end());
  size_t passed = 0;
  for (const auto& [size, count] : sizes)
    if (2 * (passed += count) >= content.glyphs.size()) return size;
  return std::max(content.width, content.height) / 80;  // 10 points on an ordinary sheet
}

std::vector<Segment> find_segments(const Content& content, float body_size) {
  std::vector<GlyphChain> lines = find_lines(content, body_size);
  for (GlyphChain& line : lines) mark_words(content, line);
  attach_ruby(lines);
  free_gutter_numbers(lines);
  std::vector<Segment> segments = split_at_gutters(content, lines, body_size);
  sort_by(segments, [](const Segment& s) { return std::pair(s.angle ? s.box.y1 : s.baseline, s.box.x0); });
  join_drop_caps(segments, body_size);
  for (Segment& segment : segments) segment.is_entry = content.span(segment.glyphs[0]).order == kOnTop;
  return segments;
}

}  // namespace edgelayout
