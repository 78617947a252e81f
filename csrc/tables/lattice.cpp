#include "tables/lattice.h"

#include "common/collections.h"
#include "common/unicode.h"

namespace edgelayout::tables {
namespace {

constexpr int kMaxStrips = 1000;
// The sides of words in one column are this close, and a space between two cells is this near to their gap.
constexpr float kAlignedEm = 0.06f, kNearGapEm = 0.3f;
// A long label can push a figure this far into its column.
constexpr float kPushedFigureEm = 1.2f;
// A line with this many phrases is a row of cells, and not a title or a note.
constexpr size_t kLeastCrowdedPhrases = 3;

// What no border should cut: a box's width, less what a rule may graze.
std::pair<float, float> core(const Box& box) {
  const float graze = box.width() > 2 * kGrazeEm ? kGrazeEm : 0;
  return {box.x0 + graze, box.x1 - graze};
}

int count_below(const std::vector<float>& sorted, float x) {
  return static_cast<int>(std::ranges::lower_bound(sorted, x) - sorted.begin());
}

// A strip begins at each upright rule, and wherever some phrase ends and the next one to the right starts.
std::vector<Strip> find_strips(const Lattice& lattice) {
  std::vector<float> starts, ends;
  for (const Line& line : lattice.lines)
    for (const Phrase& phrase : line.phrases) {
      const auto [start, end] = core(phrase.box);
      starts.push_back(start), ends.push_back(end);
    }
  std::ranges::sort(starts), std::ranges::sort(ends);

  std::vector<Strip> strips;
  std::vector<float> ruled;
  // A look-up gives a bounded number of rules, so it takes several to cross a large table.
  for (float x = ends.front(); x < starts.back();) {
    const auto rules = lattice.sheet->ruling.upright.between(x, starts.back());
    if (rules.empty()) break;
    for (const Rule& rule : rules) {
      const auto [first, end] = lattice.lines_within(rule.begin, rule.end);
      if (first == end) continue;
      if (ruled.empty() || ruled.back() != rule.at) {
        const int crossings = std::max(count_below(starts, rule.at) - count_below(ends, rule.at), 0);
        ruled.push_back(rule.at), strips.push_back({rule.at, rule.at, rule.at, crossings});
      }
      strips.back().ruled += static_cast<float>(end - first) / lattice.height();
    }
    x = rules.back().at;
  }
  for (int started = 0, ended = 0; started < std::ssize(starts); ++started) {
    const int before = ended;
    while (ended < std::ssize(ends) && ends[ended] < starts[started]) ++ended;
    if (ended == before) continue;
    const float low = ends[ended - 1], high = starts[started];
    if (count_below(ruled, low) == count_below(ruled, high))
      strips.push_back({(low + high) / 2, low + kGrazeEm, high - kGrazeEm, std::max(started - ended, 0)});
  }

  const size_t most = std::clamp(kMaxSites / lattice.height(), 1, kMaxStrips) - 1;
  if (strips.size() > most) {
    sort_by(strips, [](const Strip& s) { return std::tuple(-s.ruled, s.crossings, s.low - s.high); });
    strips.resize(most);
  }
  sort_by(strips, [](const Strip& strip) { return strip.x; });
  strips.insert(strips.begin(), {lattice.box.x0, lattice.box.x0, lattice.box.x0});
  return strips;
}

// Cells in a crowded table may stand no further apart than words do. The network can join them again.
bool may_part(const Lattice& lattice, const Line& line, const Token& left, const Token& right) {
  const int from = lattice.strip_at(left.box.center().x), to = lattice.strip_at(right.box.center().x);
  if (to <= from || right.box.x0 <= left.box.x1) return false;
  const Strip& strip = lattice.strips[to];
  const float reach = category(right.text[0]) == Category::kDigit ? kPushedFigureEm : kNearGapEm;
  if (right.box.x0 < strip.low - kNearGapEm || left.box.x1 > strip.high + reach) return false;
  const auto is_flush = [&](int step) {
    const Line* other = &line + step;
    if (other < lattice.lines.data() || other >= lattice.lines.data() + lattice.height()) return false;
    const auto next = std::ranges::lower_bound(other->phrases, right.box.x0 - kAlignedEm, {},
                                               [](const Phrase& phrase) { return phrase.box.x0; });
    return next != other->phrases.end() && next->box.x0 < right.box.x0 + kAlignedEm;
  };
  return is_flush(-1) || is_flush(1) || std::abs(right.box.x0 - strip.high) < kAlignedEm ||
         (line.phrases.size() >= kLeastCrowdedPhrases && category(right.text[0]) != Category::kLower &&
          category(left.text.back()) != Category::kCurrency && is_alphanumeric(right.text[0]));
}

// At the strip that holds most of it, but never left of the phrase before, whose strip is `least`.
int place(Lattice& lattice, int line, const Phrase& phrase, int least) {
  const auto [start, end] = core(phrase.box);
  const int first = lattice.strip_at(start), last = lattice.strip_at(end);
  int best = first;
  float most = -kInfinity;
  for (int strip = first; strip <= last; ++strip) {
    const float held = std::min(end, lattice.right_of(strip)) - std::max(start, lattice.strips[strip].x);
    if (held > most) most = held, best = strip;
  }
  best = std::max(best, least);
  Site& site = lattice.sites[line * lattice.width() + best];
  if (!site.has_text()) site = {phrase.begin, phrase.end, phrase.box, phrase.y, first, last};
  site.end = phrase.end, site.box |= phrase.box, site.last_strip = std::max({site.last_strip, last, best});
  if (first == last) {
    Strip& strip = lattice.strips[first];
    strip.start = std::min(strip.start, phrase.box.x0), strip.end = std::max(strip.end, phrase.box.x1);
  }
  return best;
}

}  // namespace

int Lattice::strip_at(float x) const {
  return static_cast<int>(std::ranges::lower_bound(strips.begin() + 1, strips.end(), x, {}, &Strip::x) -
                          strips.begin()) -
         1;
}

std::pair<int, int> Lattice::lines_within(float top, float bottom) const {
  return {static_cast<int>(std::ranges::lower_bound(lines, top, {}, &Line::y) - lines.begin()),
          static_cast<int>(std::ranges::upper_bound(lines, bottom, {}, &Line::y) - lines.begin())};
}

Lattice::Lattice(std::shared_ptr<const Sheet> whole, int first, int end_line)
    : sheet(std::move(whole)), first_line(first), lines(sheet->lines.begin() + first, sheet->lines.begin() + end_line) {
  for (const Line& line : lines)
    for (const Phrase& phrase : line.phrases) box |= phrase.box;
  strips = find_strips(*this);
  sites.resize(lines.size() * strips.size());
  for (int line = 0; line < height(); ++line) {
    int least = 0;
    for (const Phrase& phrase : lines[line].phrases) {
      int begin = phrase.begin;
      if (phrase.end - begin > 1 && strip_at(phrase.box.x0) != strip_at(phrase.box.x1))
        for (int token = begin + 1; token < phrase.end; ++token)
          if (may_part(*this, lines[line], sheet->tokens[token - 1], sheet->tokens[token]))
            least = place(*this, line, sheet->phrase(begin, token), least), begin = token;
      least = place(*this, line, begin == phrase.begin ? phrase : sheet->phrase(begin, phrase.end), least);
    }
  }
  for (int strip = 0; strip < width(); ++strip)
    if (strips[strip].start > strips[strip].end)
      strips[strip].start = strips[strip].x, strips[strip].end = right_of(strip);
}

}  // namespace edgelayout::tables
