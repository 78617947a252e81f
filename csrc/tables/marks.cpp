#include "tables/marks.h"

namespace edgelayout::tables {
namespace {

// A rule further from the first or the last line is not the table's.
constexpr float kMaxPaddingEm = 2.5f;
// An underline reaches no further past its text than a space, and lies no further under its middle than this.
constexpr float kUnderlineReachEm = 0.33f, kUnderlineDropEm = 0.65f;
// Text is centred on some lines or strips if its middle is this close to theirs.
constexpr float kCentredDownEm = 0.35f, kCentredAcrossEm = 1.2f;
// A heading is tried on no more strips than this, to each side.
constexpr int kMaxReach = 12;
// The lines of one cell are no further apart.
constexpr float kMaxLeadingEm = 1.45f;
// Tints are painted until they have covered each site this many times on average.
constexpr size_t kMaxCoats = 16;

float share_under(const Rule& rule, const Strip& strip) {
  const float shared = std::min(rule.end, strip.end) - std::max(rule.begin, strip.start);
  return std::clamp(shared / std::max(strip.end - strip.start, kGrazeEm), 0.0f, 1.0f);
}

// Whether the rule lies under words and their spaces alone.
bool mark_underline(const Lattice& lattice, Markings& marks, int line, const Rule& rule) {
  const int first = lattice.strip_at(rule.begin), last = lattice.strip_at(rule.end);
  float reach = rule.begin + kUnderlineReachEm;
  for (int s = std::max(first - 1, 0); s <= std::min(last + 1, lattice.width() - 1); ++s) {
    const Site& site = lattice.at(line, s);
    if (!site.has_text() || site.box.x0 > reach || rule.at > site.y + kUnderlineDropEm) continue;
    if (site.box.x1 + kUnderlineReachEm > rule.end) return marks.at(line, s).is_underlined = true;
    reach = std::max(reach, site.box.x1 + 2 * kUnderlineReachEm);
  }
  return false;
}

void mark_level_rules(const Lattice& lattice, Markings& marks) {
  const Ruling& ruling = lattice.sheet->ruling;
  for (int line = 0; line <= lattice.height(); ++line) {
    const float top = line ? lattice.lines[line - 1].y : lattice.box.y0 - kMaxPaddingEm;
    const float bottom = line < lattice.height() ? lattice.lines[line].y : lattice.box.y1 + kMaxPaddingEm;
    Leading& leading = marks.leadings[line];
    for (const Rule& rule : ruling.level.between(top, bottom)) {
      if (rule.end < lattice.box.x0 || rule.begin > lattice.box.x1) continue;
      if (line && mark_underline(lattice, marks, line - 1, rule)) continue;
      leading.rules += rule.at != leading.lowest_rule, leading.lowest_rule = rule.at;
      leading.thickness = std::max(leading.thickness, rule.thickness);
      leading.longest_rule = std::max(leading.longest_rule, rule.end - rule.begin);
      for (int first = lattice.strip_at(rule.begin), last = lattice.strip_at(rule.end), s = first; s <= last; ++s) {
        Marks& site = marks.at(line, s);
        const float share = share_under(rule, lattice.strips[s]);
        site.rule_above = std::max(site.rule_above, share);
        site.rule_runs_in |= s > first && share > 0 && share_under(rule, lattice.strips[s - 1]) > 0;
      }
    }
    for (const Rule& seam : ruling.level_seams.between(top, bottom))
      for (int s = lattice.strip_at(seam.begin), last = lattice.strip_at(seam.end); s <= last; ++s)
        marks.at(line, s).seam_above = std::max(marks.at(line, s).seam_above, share_under(seam, lattice.strips[s]));
  }
}

void mark_upright_rules(const Lattice& lattice, Markings& marks) {
  const Ruling& ruling = lattice.sheet->ruling;
  for (int s = 0; s < lattice.width(); ++s) {
    const Strip& strip = lattice.strips[s];
    const float low = std::min(strip.low, strip.x) - (s ? kGrazeEm : kMaxPaddingEm);
    const float high = std::max(strip.high, strip.x) + kGrazeEm;
    const auto mark = [&](const Rules& rules, bool Marks::* field) {
      for (const Rule& rule : rules.between(low, high))
        for (auto [line, end] = lattice.lines_within(rule.begin, rule.end); line < end; ++line)
          marks.at(line, s).*field = true;
    };
    mark(ruling.upright, &Marks::rule_left), mark(ruling.upright_seams, &Marks::seam_left);
  }
}

void mark_tints(const Lattice& lattice, Markings& marks) {
  size_t painted = 0;
  for (const Tint& tint : lattice.sheet->ruling.tints) {
    const int first = lattice.strip_at(tint.box.x0), last = lattice.strip_at(tint.box.x1);
    const auto [top, bottom] = lattice.lines_within(tint.box.y0, tint.box.y1);
    if ((painted += (last - first + 1) * (bottom - top)) > kMaxCoats * marks.sites.size()) return;
    for (int s = first; s <= last; ++s)
      if (const float x = (lattice.strips[s].start + lattice.strips[s].end) / 2; tint.box.x0 <= x && x <= tint.box.x1)
        for (int line = top; line < bottom; ++line) marks.at(line, s).tint = tint.color;
  }
}

void mark_cover(const Lattice& lattice, Markings& marks, int line) {
  for (int own = 0; own < lattice.width(); ++own)
    if (const Site& site = lattice.at(line, own); site.has_text())
      for (int s = site.first_strip; s <= site.last_strip; ++s) {
        marks.at(line, s).is_covered |= s != own;
        marks.at(line, s).is_crossed |= s > site.first_strip;
      }
}

void mark_centred_across(const Lattice& lattice, Markings& marks, int line, int own) {
  const Site& site = lattice.at(line, own);
  const auto is_free = [&](int s) {
    return s >= 0 && s < lattice.width() && std::abs(s - own) <= kMaxReach && !lattice.at(line, s).has_text() &&
           (!marks.at(line, s).is_covered || (site.first_strip <= s && s <= site.last_strip));
  };
  int left = own, right = own;
  while (is_free(left - 1) && !marks.at(line, left).rule_left) --left;
  while (is_free(right + 1) && !marks.at(line, right + 1).rule_left) ++right;
  std::pair best{own, own}, widest = best;
  float least_error = kCentredAcrossEm;
  for (int first = left; first <= own; ++first)
    for (int last = own; last <= right; ++last) {
      const float error = std::abs((lattice.strips[first].start + lattice.strips[last].end) / 2 - site.box.center().x);
      if (error < least_error) least_error = error, best = {first, last};
      if (error < kCentredAcrossEm && last - first > widest.second - widest.first) widest = {first, last};
    }
  for (int s = best.first + 1; s <= best.second; ++s) marks.at(line, s).in_best_centred = true;
  for (int s = widest.first + 1; s <= widest.second; ++s) marks.at(line, s).in_widest_centred = true;
}

// Each label takes the lines from the first that is still free to as far below it.
void mark_centred_down(const Lattice& lattice, Markings& marks, int strip) {
  const auto y = [&](int line) { return lattice.lines[line].y; };
  const auto is_open = [&](int line) { return line < lattice.height() && marks.at(line, strip).rule_above < 0.5f; };
  for (int line = 0, top = 0; line < lattice.height(); ++line) {
    if (!is_open(line)) top = line;
    if (!lattice.at(line, strip).has_text()) continue;
    int last = line;
    if (top < line)
      for (int next = line + 1; is_open(next) && y(next) - y(last) < kMaxLeadingEm; ++next)
        if (lattice.at(next, strip).has_text()) last = next;
    const float end = y(line) + y(last) - y(top);
    int bottom = last;
    while (y(bottom) < end - kCentredDownEm && is_open(bottom + 1) && !lattice.at(bottom + 1, strip).has_text())
      ++bottom;
    const bool is_centred = std::abs(y(bottom) - end) <= kCentredDownEm;
    for (int member = top + 1; is_centred && member <= bottom; ++member) marks.at(member, strip).in_centred_down = true;
    line = is_centred ? bottom : last, top = line + 1;
  }
}

}  // namespace

Markings::Markings(const Lattice& lattice)
    : width(lattice.width()), sites((lattice.height() + 1) * width), leadings(lattice.height() + 1) {
  mark_level_rules(lattice, *this), mark_upright_rules(lattice, *this), mark_tints(lattice, *this);
  for (int line = 0; line < lattice.height(); ++line) {
    mark_cover(lattice, *this, line);
    for (int strip = 0; strip < width; ++strip)
      if (lattice.at(line, strip).has_text()) mark_centred_across(lattice, *this, line, strip);
  }
  for (int strip = 0; strip < width; ++strip) mark_centred_down(lattice, *this, strip);
}

}  // namespace edgelayout::tables
