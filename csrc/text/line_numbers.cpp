#include "text/line_numbers.h"

#include <span>

#include "common/collections.h"
#include "common/unicode.h"

namespace edgelayout {
namespace {

constexpr size_t kLeastProseGlyphs = 20;
constexpr float kRoomEm = 2;
constexpr float kMaxGapShare = 0.12f;  // of the page's width, between the numbers and their text
// A table of numbers starts a series everywhere; only the latest few can go on, and only the first few are examined.
constexpr size_t kMaxOpenSeries = 16, kMaxSeries = 64;

// Of the numbers in a patent's gutter: the white beside them, the height of the lines that they count, and how many.
constexpr float kLeastGutterGapEm = 0.33f, kLeastLeadingEm = 0.8f, kMostLeadingEm = 2.6f;
constexpr int kLeastFifths = 5;
constexpr size_t kMaxFifths = 200;

struct Series {
  std::vector<int> members;
  int first, value, step;
};

// The value of glyphs that are one whole number, or 0.
int number_of(std::span<const Placed> glyphs) {
  int value = 0;
  if (glyphs.size() > 4) return 0;
  for (const Placed& glyph : glyphs) {
    if (glyph.code < '0' || glyph.code > '9') return 0;
    value = 10 * value + static_cast<int>(glyph.code - '0');
  }
  return value;
}

// As an entry of a table of contents does, which is not the rest of a sentence even if it begins with a small letter.
bool ends_in_leader(const Segment& segment) {
  constexpr size_t kLeastDots = 4;
  return segment.glyphs.size() >= kLeastDots && std::all_of(segment.glyphs.end() - kLeastDots, segment.glyphs.end(),
                                                            [](const Placed& g) { return g.code == '.'; });
}

std::vector<Series> find_series(const std::vector<Segment>& segments) {
  std::vector<Series> all_series;
  for (int i = 0; i < static_cast<int>(segments.size()); ++i) {
    const int value = segments[i].angle ? 0 : number_of(segments[i].glyphs);
    if (!value) continue;
    const Box& box = segments[i].box;
    const auto oldest = all_series.rbegin() + std::min(all_series.size(), kMaxOpenSeries);
    const auto series = std::find_if(all_series.rbegin(), oldest, [&](const Series& r) {
      const Box& last = segments[r.members.back()].box;
      const int step = value - r.value;
      // A number may be missing where OCR overlooked it.
      const bool follows = r.step ? step > 0 && step % r.step == 0 && step <= 3 * r.step
                                  : step == 1 || ((step == 5 || step == 10) && value % 5 == 0);
      return follows && last.x0 < box.x1 && box.x0 < last.x1;
    });
    if (series == oldest) {
      all_series.push_back({{i}, value, value, 0});
    } else {
      series->members.push_back(i), series->step = std::gcd(series->step, value - series->value), series->value = value;
    }
  }
  std::erase_if(all_series, [](const Series& series) { return !series.step; });
  all_series.resize(std::min(all_series.size(), kMaxSeries));
  return all_series;
}

// Whether evenly rising numbers count the lines of running text, and not the rows of a table or the items of a list.
bool counts_lines(const Series& series, const std::vector<Segment>& segments, const Box& page) {
  const int count = static_cast<int>(series.members.size()), numbered = series.value - series.first + 1;
  const float em = segments[series.members[0]].size;
  Box column = Box::none();
  for (const int i : series.members) column |= segments[i].box;
  // Every fifth line of a patent is numbered, also beside its drawings. No table or axis is so tall and so sparse.
  const float leading = column.height() / (numbered * em);
  if (series.step == 5 && numbered > 35 && leading > 0.9f && leading < kMostLeadingEm) return true;

  // A manuscript seldom gets as far as the years, and misses no number.
  if (series.step == 1 && (count < numbered - 1 || (series.first >= 1900 && series.first <= 2100 && count < 20)))
    return false;

  // The page numbers of a short table of contents rise too, but they skip.
  if (series.step == 1 && count < numbered && count < 10) return false;

  // The text that they number is the nearest column of prose.
  std::vector<const Segment*> beside;
  Box text = Box::none();
  float nearest = kInfinity;
  for (const Segment& segment : segments) {
    const float middle = segment.box.center().y;
    if (middle < column.y0 || middle > column.y1) continue;
    beside.push_back(&segment);
    const float distance = -(segment.box & column).width() - 0.05f * segment.box.width();
    if (segment.glyphs.size() >= kLeastProseGlyphs && distance < nearest) nearest = distance, text = segment.box;
  }
  // On the right, the text may be ragged.
  if (std::max(text.x0 - column.x1, (column.x0 - text.x1) / 2) > kMaxGapShare * page.width()) return false;
  // They stand alone, with white space on both sides. The cells of a table have neighbours.
  const Box room = column.grown(kRoomEm * em, 0) | Box::around({text.x0 > column.x0 ? text.x0 : text.x1, column.y0});
  int lines = 0, prose = 0, continued = 0, crossing = -count;
  for (const Segment* segment : beside) {
    const bool is_apart = segment->box.x1 < text.x0 || segment->box.x0 > text.x1;
    crossing += (segment->box & (is_apart && segment->glyphs.size() < kLeastProseGlyphs ? room : column)).valid();
    if (is_apart) continue;
    const Category first = category(segment->glyphs[0].code);
    const bool is_prose = segment->glyphs.size() >= kLeastProseGlyphs;
    const bool may_go_on = (first == Category::kLower || first == Category::kLetter) && !ends_in_leader(*segment);
    ++lines, prose += is_prose, continued += is_prose && may_go_on;
  }
  // Items and references with a number each run over more lines than they have numbers.
  if (!prose || 10 * crossing > lines || (series.step == 1 && 4 * prose > 5 * count)) return false;
  // A court's paper numbers every line of the sheet, written on or not.
  if (series.step == 1 && count >= 20 && column.height() > 0.7f * page.height() && lines < 0.9f * count) return true;
  if (2 * prose < lines || 2 * prose < numbered || 2 * lines > 3 * numbered) return false;
  // The shorter the series, the more of its lines have to go on from the line before.
  return numbered >= 6 ? 4 * continued >= prose : count >= 3 && 2 * continued >= prose && continued < prose;
}

// A multiple of five, with more than a space on both sides.
struct Fifth {
  size_t line, begin, end;
  int value;
  float middle, baseline, size;
};

std::vector<Fifth> find_fifths(const std::vector<GlyphChain>& lines) {
  std::vector<Fifth> fifths;
  for (size_t n = 0; n < lines.size() && fifths.size() < kMaxFifths; ++n) {
    const std::vector<Placed>& glyphs = lines[n].glyphs;
    const auto is_gap = [&](size_t i) {
      return i == 0 || i == glyphs.size() || glyphs[i].start - glyphs[i - 1].end > kLeastGutterGapEm * lines[n].size;
    };
    for (size_t end = 1; end <= glyphs.size() && !lines[n].angle; ++end) {
      if ((glyphs[end - 1].code != '0' && glyphs[end - 1].code != '5') || !is_gap(end)) continue;
      const size_t begin = end - 1 - !is_gap(end - 1);
      if (const int value = number_of(std::span(glyphs).subspan(begin, end - begin)); value && is_gap(begin))
        fifths.push_back(
            {n, begin, end, value, (glyphs[begin].start + glyphs[end - 1].end) / 2, lines[n].baseline, lines[n].size});
    }
  }
  return fifths;
}

// Whether enough others stand under and over it, each as many lines away as their values differ.
bool is_in_series(const Fifth& own, const std::vector<Fifth>& fifths) {
  return kLeastFifths <= std::ranges::count_if(fifths, [&](const Fifth& other) {
           if (other.value == own.value || std::abs(other.middle - own.middle) > own.size / 2) return false;
           const float leading = (other.baseline - own.baseline) / (other.value - own.value) / own.size;
           return leading > kLeastLeadingEm && leading < kMostLeadingEm;
         });
}

}  // namespace

void free_gutter_numbers(std::vector<GlyphChain>& lines) {
  const std::vector<Fifth> fifths = find_fifths(lines);
  for (auto fifth = fifths.rbegin(); fifth != fifths.rend(); ++fifth) {
    if (!is_in_series(*fifth, fifths)) continue;
    for (const size_t cut : {fifth->end, fifth->begin}) {
      GlyphChain& line = lines[fifth->line];
      if (cut == 0 || cut >= line.glyphs.size()) continue;
      GlyphChain rest{{line.glyphs.begin() + cut, line.glyphs.end()}, 0, line.end, line.baseline, line.size};
      rest.glyphs[0].flags |= kWordStart;
      line.glyphs.resize(cut), line.end = line.glyphs.back().end;
      lines.push_back(std::move(rest));
    }
  }
}

std::vector<std::vector<int>> find_line_numbers(const std::vector<Segment>& segments, const Box& page) {
  std::vector<std::vector<int>> found;
  for (const Series& series : find_series(segments))
    if (counts_lines(series, segments, page)) found.push_back(series.members);
  return found;
}

}  // namespace edgelayout
