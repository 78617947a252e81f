#include "text/ruby.h"

#include <map>

#include "common/collections.h"
#include "common/unicode.h"

namespace edgelayout {
namespace {

// Ruby is half the size of its text, give or take.
constexpr float kLeastSizeRatio = 0.25f, kMostSizeRatio = 0.68f;
// Its baseline lies just over the ideographs, which are 0.88 em high.
constexpr float kLeastRiseEm = 0.7f, kMostRiseEm = 1.45f;
// A long reading overhangs its neighbours by a quarter of their width, and a short one covers half of its own.
constexpr float kLeastCoverEm = 0.4f;
// Each reading is compared with every line, and no real page has more.
constexpr size_t kMaxComparisons = 2'000'000;
constexpr uint32_t kOpening = U'（', kClosing = U'）';

// Kana, or Bopomofo with its tones.
bool is_phonetic(const Placed& glyph) {
  return (glyph.code >= 0x3041 && glyph.code <= 0x312F) || (glyph.code >= 0x2C7 && glyph.code <= 0x2D9);
}

bool takes_ruby(const Placed& glyph) { return is_alphanumeric(glyph.code) && !is_phonetic(glyph); }

// Glyphs of ruby, and the first and last glyph of the line under them.
struct Reading {
  std::vector<Placed> glyphs;
  size_t first = 0, last = 0;
};

float overlap(const Placed& glyph, float start, float end) {
  return std::min(glyph.end, end) - std::max(glyph.start, start);
}

bool stands_over(const GlyphChain& ruby, const GlyphChain& line) {
  const float ratio = ruby.size / line.size, rise = (line.baseline - ruby.baseline) / line.size;
  return ruby.angle == line.angle && ratio > kLeastSizeRatio && ratio < kMostSizeRatio && rise > kLeastRiseEm &&
         rise < kMostRiseEm &&
         std::ranges::any_of(
             line.glyphs,
             [&](const Placed& glyph) {
               return is_cjk(glyph.code) && takes_ruby(glyph) &&
                      overlap(glyph, ruby.glyphs[0].start, ruby.end) > -ruby.size;
             });
}

void find_base(Reading& reading, const GlyphChain& line) {
  const float start = reading.glyphs[0].start, end = reading.glyphs.back().end;
  float most = -kInfinity;
  for (size_t i = 0; i < line.glyphs.size(); ++i) {
    if (!takes_ruby(line.glyphs[i])) continue;
    const float covered = overlap(line.glyphs[i], start, end);
    const float enough = kLeastCoverEm * (line.glyphs[i].end - line.glyphs[i].start);
    if (covered >= enough && most >= enough) reading.last = i;
    if (covered > most && most < enough) reading.first = reading.last = i, most = covered;
  }
}

// What one operator draws without a gap is one reading. Readings that are set letter by letter make up a word.
std::vector<Reading> find_readings(std::vector<Placed> ruby, const GlyphChain& line) {
  sort_by(ruby, [](const Placed& glyph) { return glyph.start; });
  std::vector<Reading> readings;
  bool was_single = false;
  for (auto begin = ruby.begin(), end = begin; begin != ruby.end(); begin = end) {
    while (++end != ruby.end() && end->span == begin->span && end->start - end[-1].end < 0.2f * end->size) continue;
    Reading piece{{begin, end}};
    find_base(piece, line);
    const bool is_single = piece.first == piece.last;
    // A reading that is shorter than its word is spread out, and can pass over an ideograph.
    const bool is_spread = end - begin == 1 && was_single && piece.first && takes_ruby(line.glyphs[piece.first - 1]) &&
                           readings.back().glyphs.size() == 1;
    if (!readings.empty() && piece.first <= readings.back().last + (is_single || was_single) + is_spread) {
      readings.back().glyphs.insert(readings.back().glyphs.end(), begin, end);
      readings.back().last = std::max(readings.back().last, piece.last);
    } else {
      readings.push_back(std::move(piece));
    }
    was_single = is_single;
  }
  return readings;
}

void insert_readings(const std::vector<Reading>& readings, GlyphChain& line) {
  std::vector<Placed>& glyphs = line.glyphs;
  for (auto reading = readings.rbegin(); reading != readings.rend(); ++reading) {
    // A word is spread out to the length of its reading, and those gaps are no spaces.
    for (size_t i = std::max<size_t>(reading->first, 1); i < std::min(reading->last + 2, glyphs.size()); ++i)
      if (is_cjk(glyphs[i].code) && !(glyphs[i].flags & kAfterSpace)) glyphs[i].flags &= ~kWordStart;
    Placed inserted = glyphs[reading->last];
    inserted.flags = 0, inserted.start = inserted.end;
    std::vector<Placed> bracketed(reading->glyphs.size() + 2, inserted);
    bracketed.front().code = kOpening, bracketed.back().code = kClosing;
    for (size_t i = 0; i < reading->glyphs.size(); ++i) bracketed[i + 1].code = reading->glyphs[i].code;
    glyphs.insert(glyphs.begin() + reading->last + 1, bracketed.begin(), bracketed.end());
  }
}

// A reading that is much longer than its word opens gaps that part the line.
void rejoin_under(const GlyphChain& ruby, GlyphChain& line, std::vector<GlyphChain>& lines) {
  for (GlyphChain& other : lines) {
    if (&other == &line || other.glyphs.empty() || other.angle != line.angle ||
        std::abs(other.baseline - line.baseline) > 0.1f * line.size)
      continue;
    const bool is_after = other.end > line.end;
    const float start = is_after ? line.end : other.end, end = (is_after ? other : line).glyphs[0].start;
    if (start > end || start < ruby.glyphs[0].start - ruby.size || end > ruby.end + ruby.size) continue;
    line.glyphs.insert(is_after ? line.glyphs.end() : line.glyphs.begin(), other.glyphs.begin(), other.glyphs.end());
    line.end = std::max(line.end, other.end), other.glyphs.clear();
  }
}

}  // namespace

void attach_ruby(std::vector<GlyphChain>& lines) {
  std::vector<GlyphChain*> candidates;
  for (GlyphChain& line : lines)
    if (std::ranges::all_of(line.glyphs, is_phonetic)) candidates.push_back(&line);
  if (candidates.empty() || candidates.size() * lines.size() > kMaxComparisons) return;
  const auto line_under = [&](const GlyphChain& ruby) {
    if (ruby.glyphs.empty()) return lines.end();
    return std::ranges::find_if(lines, [&](const GlyphChain& line) { return stands_over(ruby, line); });
  };
  for (const GlyphChain* ruby : candidates)
    if (const auto line = line_under(*ruby); line != lines.end()) rejoin_under(*ruby, *line, lines);
  std::map<GlyphChain*, std::vector<Placed>> ruby_of;
  for (GlyphChain* ruby : candidates) {
    const auto line = line_under(*ruby);
    if (line != lines.end()) std::ranges::copy(std::exchange(ruby->glyphs, {}), std::back_inserter(ruby_of[&*line]));
  }
  for (auto& [line, ruby] : ruby_of) insert_readings(find_readings(std::move(ruby), *line), *line);
  std::erase_if(lines, [](const GlyphChain& line) { return line.glyphs.empty(); });
}

}  // namespace edgelayout
