#include "text/lines.h"

#include <map>
#include <span>

#include "common/collections.h"
#include "common/unicode.h"

namespace edgelayout {
namespace {

// Two spaces of a monospaced font are 1.2 em.
constexpr float kMaxMonospaceGapEm = 1.3f;
constexpr float kMaxBulletGapEm = 3.2f;
// Kerning and italic overhang reach this far into the next glyph; more is printing over it.
constexpr float kMaxOverlapEm = 0.4f;
// A second strike for fake bold or a shadow lies within this distance of the first.
constexpr float kOverstrikeEm = 0.12f;
// Second-order superscripts are half the size of their text. A drop capital is twice or more.
constexpr float kMaxSizeRatio = 2.05f;
// How many glyphs back a duplicate or the base of an accent is looked for.
constexpr int kLookBack = 48;
// Bounds the work where thousands of texts are printed on one spot.
constexpr size_t kMaxOpenLines = 32;
// A line that grows past a few words is most likely prose, and is given room for that at once.
constexpr size_t kLeastProseGlyphs = 16, kUsualLineGlyphs = 96;

constexpr uint32_t kLargeCircle = U'◯';

using Piece = std::span<const Placed>;

bool is_accent(const Placed& glyph) { return !(glyph.flags & kSameCluster) && edgelayout::is_accent(glyph.code); }

// A full-width comma or bracket fills half of its square, and its neighbour may be set into the other half.
float blank_em(uint32_t code) { return is_cjk(code) && category(code) == Category::kPunctuation ? 0.5f : 0; }

// Whether `next` directly continues `last`. Such pieces only save work: lines come out the same without them.
bool continues(const Placed& last, const Placed& next) {
  if (next.flags & kSameCluster) return true;
  if (is_accent(last) || is_accent(next)) return false;
  if (next.code >= 0x700 && category(next.code) == Category::kMark)
    return std::abs(next.baseline - last.baseline) < last.size && std::abs(next.start - last.end) < 2 * last.size;
  return std::abs(next.baseline - last.baseline) < 0.02f * last.size && next.size == last.size &&
         next.start - last.start > kOverstrikeEm * last.size && std::abs(next.start - last.end) < 0.1f * last.size;
}

bool is_repeat(const GlyphChain& line, const Placed& glyph, size_t count) {
  const float near = kOverstrikeEm * glyph.size;
  for (size_t i = count; i > 0 && count - i < kLookBack; --i) {
    const Placed& other = line.glyphs[i - 1];
    if (other.code == glyph.code && std::abs(other.start - glyph.start) < near &&
        std::abs(other.baseline - glyph.baseline) < near)
      return true;
  }
  return false;
}

// Letter-spacing widens a space on both sides. It shows as a gap between all of the line's last glyphs.
float letter_spacing(const GlyphChain& line) {
  constexpr size_t kPairs = 6;
  const std::vector<Placed>& glyphs = line.glyphs;
  if (glyphs.size() < 3 || !is_letter(glyphs[0].code) || !is_letter(glyphs[1].code)) return 0;
  float least = 0.6f * line.size;
  for (size_t i = glyphs.size() - std::min(glyphs.size() - 1, kPairs); i < glyphs.size(); ++i)
    least = std::min(least, glyphs[i].start - glyphs[i - 1].end);
  return std::max(least, 0.0f);
}

class LineFinder {
 public:
  LineFinder(const Content& content, int angle, float row_height, std::vector<GlyphChain>& lines)
      : content_(content), angle_(angle), row_height_(row_height), lines_(lines) {}

  void sweep(std::vector<Piece>& pieces) {
    float top = kInfinity, bottom = -kInfinity;
    for (const Piece& piece : pieces)
      top = std::min(top, piece[0].baseline), bottom = std::max(bottom, piece[0].baseline);
    top_ = top, row_height_ = std::max(row_height_, (bottom - top) / 4096);
    rows_.resize(bin_of((bottom - top) / row_height_, 4096) + 1);
    std::vector<int> order = indices(pieces.size());
    sort_by_float(order, [&](int i) { return pieces[i][0].baseline; });
    sort_by_float(order, [&](int i) { return pieces[i][0].start; });
    for (const int i : order) add(pieces[i]);
  }

 private:
  int row(float baseline) const { return bin_of((baseline - top_) / row_height_, static_cast<int>(rows_.size())); }

  bool accepts(const GlyphChain& line, const Piece& piece) const {
    const Placed &first = piece[0], &last = line.glyphs.back();
    const float small = std::min(line.size, first.size), large = std::max(line.size, first.size);
    const float shared = std::min(line.baseline + 0.2f * line.size, first.baseline + 0.2f * first.size) -
                         std::max(line.baseline - 0.75f * line.size, first.baseline - 0.75f * first.size);
    if (shared < 0.45f * small || large > kMaxSizeRatio * small) return false;
    const float gap = first.start - line.end;
    if (gap < -(kMaxOverlapEm + blank_em(last.code) + blank_em(first.code)) * small)
      return last.code == '_' || first.start > last.end - kMaxOverlapEm * small ||  // a value written on a blank
             is_accent(first) || is_accent(last) || is_repeat(line, first, line.glyphs.size()) ||
             piece.size() == 1 ||                                                // the stroke of a "not equal" sign
             (last.size < 0.85f * line.size && first.size < 0.85f * line.size);  // an index under an exponent
    if (line.glyphs.size() == 1 && is_bullet(last.code)) return gap <= kMaxBulletGapEm * first.size;
    const bool monospace = is_seen_monospaced(content_.span(first)) && is_seen_monospaced(content_.span(last));
    const float widest = (monospace ? kMaxMonospaceGapEm : kMaxWordGapEm) * (small + large) / 2;
    return gap <= widest || gap <= widest + 2 * letter_spacing(line);
  }

  void add(const Piece& piece) {
    const Placed& first = piece[0];
    int best = -1;
    float best_distance = kInfinity;
    for (int r = row(first.baseline - first.size), last = row(first.baseline + first.size); r <= last; ++r) {
      std::vector<int>& open = rows_[r];
      std::erase_if(open, [&](int id) {
        const GlyphChain& line = lines_[id];
        return row(line.baseline) != r || first.start - line.end > kMaxBulletGapEm * kMaxSizeRatio * line.size;
      });
      for (size_t i = open.size() - std::min(open.size(), kMaxOpenLines); i < open.size(); ++i) {
        const GlyphChain& line = lines_[open[i]];
        const float distance = std::abs(line.baseline - first.baseline) + 0.1f * std::abs(first.start - line.end);
        if (distance < best_distance && accepts(line, piece)) best = open[i], best_distance = distance;
      }
    }
    if (best < 0) {
      best = static_cast<int>(lines_.size());
      lines_.push_back({{}, angle_, first.end, first.baseline, first.size});
      rows_[row(first.baseline)].push_back(best);
    }
    GlyphChain& line = lines_[best];
    const size_t before = line.glyphs.size();
    if (before >= kLeastProseGlyphs || !before) line.glyphs.reserve(before ? kUsualLineGlyphs : piece.size());
    for (const Placed& glyph : piece) {
      if (before && glyph.start < line.end - kOverstrikeEm * glyph.size && is_repeat(line, glyph, before)) continue;
      line.glyphs.push_back(glyph);
    }
    for (size_t i = before; i < line.glyphs.size(); ++i) line.end = std::max(line.end, line.glyphs[i].end);
    if (first.size < 0.85f * line.size || is_accent(first)) return;
    if (row(first.baseline) != row(line.baseline)) rows_[row(first.baseline)].push_back(best);
    line.baseline = first.baseline, line.size = first.size;
  }

  const Content& content_;
  int angle_;
  float row_height_, top_ = 0;
  std::vector<GlyphChain>& lines_;
  std::vector<std::vector<int>> rows_;  // lines that can still grow, by baseline
};

void attach_accents(std::vector<Placed>& glyphs) {
  if (std::none_of(glyphs.begin(), glyphs.end(), is_accent)) return;
  const int count = static_cast<int>(glyphs.size());
  std::vector<int> base = indices(count);
  for (int i = 0; i < count; ++i) {
    Placed& accent = glyphs[i];
    if (!is_accent(accent)) continue;
    const bool is_spacing = category(accent.code) != Category::kMark;
    const float middle = (accent.start + accent.end) / 2;
    float nearest = kInfinity;
    for (int j = std::max(0, i - kLookBack); j < std::min(count, i + 4); ++j) {
      const Placed& letter = glyphs[j];
      if (is_accent(letter) ||
          (is_spacing && !(is_letter(letter.code) && letter.start < middle && middle < letter.end)))
        continue;
      // A mark without width stands at the end of its letter, which is also the start of the next.
      const float aim = middle - (is_right_to_left(letter.code) ? -0.05f : 0.05f) * letter.size;
      const float distance = std::max({letter.start - aim, aim - letter.end, 0.0f});
      if (distance <= nearest) nearest = distance, base[i] = j;
    }
    if (base[i] == i) continue;
    Placed& letter = glyphs[base[i]];
    if (letter.code == U'ı') letter.code = 'i';
    letter.flags |= base[i] > i ? accent.flags & (kAfterSpace | kAfterGap) : 0;
    accent.code = combining_accent(accent.code), accent.flags = kSameCluster;
    accent.box = letter.box, accent.start = letter.start, accent.end = letter.end;
  }
  std::vector<int> order = indices(count);
  sort_by(order, [&](int i) { return std::pair(base[i], base[i] != i); });
  std::vector<Placed> sorted;
  for (const int i : order) sorted.push_back(glyphs[i]);
  glyphs = std::move(sorted);
}

// TeX prints © and ® as a letter within a circle.
void close_circles(std::vector<Placed>& glyphs) {
  for (size_t i = 0; i + 1 < glyphs.size(); ++i) {
    Placed& circle = glyphs[i];
    const Placed& letter = glyphs[i + 1];
    if (circle.code != kLargeCircle || (letter.code != 'c' && letter.code != 'R') || letter.end > circle.end) continue;
    circle.code = letter.code == 'c' ? U'©' : U'®';
    circle.flags = (circle.flags | letter.flags) & (kAfterSpace | kAfterGap);
    glyphs.erase(glyphs.begin() + i + 1);
  }
}

}  // namespace

std::vector<GlyphChain> find_lines(const Content& content, float body_size) {
  std::map<int, std::vector<Placed>> by_angle;
  by_angle[0].reserve(content.glyphs.size());
  std::vector<Placed>* placed = nullptr;
  Matrix level;
  int angle = -1;
  bool has_accents = false, has_circles = false;
  for (const Glyph& glyph : content.glyphs) {
    const Span& span = content.span(glyph);
    if (span.angle != angle) angle = span.angle, level = Matrix::levelling(angle), placed = &by_angle[angle];
    const Point origin = level(glyph.origin);
    const float end = angle == 0        ? glyph.box.x1
                      : angle % 90 == 0 ? level(glyph.box).x1
                                        : 2 * level(glyph.box.center()).x - origin.x;
    placed->push_back({glyph, origin.x, std::max(end, origin.x), origin.y, span.size});
    has_accents |= edgelayout::is_accent(glyph.code), has_circles |= glyph.code == kLargeCircle;
  }

  std::vector<GlyphChain> lines;
  for (const auto& [direction, glyphs] : by_angle) {
    std::vector<Piece> pieces;
    for (size_t begin = 0, end; begin < glyphs.size(); begin = end) {
      for (end = begin + 1; end < glyphs.size() && continues(glyphs[end - 1], glyphs[end]);) ++end;
      pieces.emplace_back(&glyphs[begin], end - begin);
    }
    if (!pieces.empty()) LineFinder(content, direction, body_size, lines).sweep(pieces);
  }
  if (has_accents)
    for (GlyphChain& line : lines) attach_accents(line.glyphs);
  if (has_circles)
    for (GlyphChain& line : lines) close_circles(line.glyphs);
  return lines;
}

}  // namespace edgelayout
