#include "text/words.h"

#include "common/collections.h"
#include "common/unicode.h"

namespace edgelayout {
namespace {

// A justified space is seldom tighter than 0.17 em, and kerning opens a pair by less than 0.12.
constexpr float kTightestSpaceEm = 0.17f, kWordGapEm = 0.14f;
// Some publishers squeeze the spaces of a line further. So many gaps of this width show it.
constexpr float kSqueezedGapEm = 0.09f;
constexpr int kLeastSqueezedGaps = 4;
// Where the file has a space, any visible gap confirms it. Some producers put one behind each ligature, with none.
constexpr float kConfirmedGapEm = 0.04f;
// An italic f leans over most of the space behind it, and the box of a slanted letter over all of it and more.
constexpr float kConfirmedItalicGapEm = -0.3f;
// Justification and the join with Latin letters open up to half an em between ideographs.
constexpr float kIdeographGapEm = 0.6f;
// Accounts hang the closing bracket of a negative amount in a narrow column of its own.
constexpr float kHangingBracketGapEm = 0.4f;
constexpr size_t kLeastSpacedGlyphs = 4;

// The extra space between the letters of glyphs [begin, end), in em. 0 for ordinary text.
float tracking(const std::vector<Placed>& glyphs, const std::vector<float>& gaps, size_t begin, size_t end) {
  const auto is_open = [](float gap) { return gap > kConfirmedGapEm; };
  const size_t count = end - begin, open = std::count_if(&gaps[begin] + 1, &gaps[begin] + count, is_open);
  if (count < kLeastSpacedGlyphs || 10 * open < 7 * (count - 1)) return 0;
  std::vector<float> between_letters;
  for (size_t i = begin + 1; i < end; ++i)
    if (is_letter(glyphs[i - 1].code) && is_letter(glyphs[i].code) && !(glyphs[i].flags & kAfterSpace))
      between_letters.push_back(gaps[i]);
  // Digits and signs with even gaps are a row of numbers or a formula.
  return 3 * between_letters.size() >= count - 1 ? std::max(0.0f, median(between_letters)) : 0;
}

// The gap from which a word begins. A line that was squeezed to fit has several gaps that are too wide for kerning, and
// none as wide as a space should be.
float least_word_gap(const std::vector<Placed>& glyphs, const std::vector<float>& gaps) {
  int squeezed = 0;
  for (size_t i = 1; i < glyphs.size(); ++i) {
    if (glyphs[i].flags & kAfterSpace) return kWordGapEm;
    if (gaps[i] <= kSqueezedGapEm || !is_letter(glyphs[i - 1].code) || !is_letter(glyphs[i].code)) continue;
    if (gaps[i] > kTightestSpaceEm) return kWordGapEm;
    ++squeezed;
  }
  return squeezed >= kLeastSqueezedGaps ? kSqueezedGapEm : kWordGapEm;
}

// Some words of an ordinary line can be letter-spaced, for emphasis or by typing spaces. They show as a row of
// one-letter words, in which the narrowest gaps are those within a word.
void join_spaced_letters(const Content& content, std::vector<Placed>& glyphs, const std::vector<float>& gaps) {
  const auto stands_alone = [&](size_t i) {
    const bool ends = i + 1 == glyphs.size() || glyphs[i + 1].flags & kWordStart;
    return glyphs[i].flags & kWordStart && ends && category(glyphs[i].code) <= Category::kLower &&
           glyphs[i].code < 0x2000 && !(content.span(glyphs[i]).flags & (kMathFont | kItalic));
  };
  for (size_t begin = 0, end; begin < glyphs.size(); begin = end + 1) {
    for (end = begin; end < glyphs.size() && stands_alone(end);) ++end;
    if (end - begin <= kLeastSpacedGlyphs) continue;
    const float least = *std::min_element(&gaps[begin] + 1, &gaps[begin] + (end - begin));
    size_t typed = 0, in_order = 0, capitals = 0;
    for (size_t i = begin + 1; i < end; ++i) {
      typed += (glyphs[i].flags & kAfterSpace) != 0, in_order += glyphs[i].code == glyphs[i - 1].code + 1;
      capitals += category(glyphs[i].code) == Category::kUpper;
    }
    // "A B C D E" are choices, and small letters with real spaces are a list of letters.
    if (2 * in_order >= end - begin - 1 || (typed == end - begin - 1 && capitals < typed)) continue;
    for (size_t i = begin + 1; i < end; ++i)
      if (gaps[i] < least + kWordGapEm) glyphs[i].flags &= ~kWordStart;
  }
}

}  // namespace

void mark_words(const Content& content, GlyphChain& line) {
  std::vector<Placed>& glyphs = line.glyphs;
  std::vector<float> gaps(glyphs.size());
  float reach = glyphs[0].end;
  for (size_t i = 1; i < glyphs.size(); ++i) {
    gaps[i] = (glyphs[i].start - reach) / std::max(glyphs[i - 1].size, glyphs[i].size);
    const bool fills_blank = glyphs[i - 1].code == '_' && glyphs[i].code != '_' && gaps[i] < -1;
    if (fills_blank) gaps[i] = 1;
    reach = fills_blank ? glyphs[i].end : std::max(reach, glyphs[i].end);
  }
  glyphs[0].flags |= kWordStart;
  const float word_gap = least_word_gap(glyphs, gaps);
  for (size_t begin = 0, end; begin < glyphs.size(); begin = end) {
    const Span& style = content.span(glyphs[begin]);
    for (end = begin + 1; end < glyphs.size() && content.span(glyphs[end]).font == style.font;) ++end;
    const float extra = style.flags & kMathFont ? 0 : tracking(glyphs, gaps, begin, end);
    for (size_t i = std::max<size_t>(begin, 1); i < end; ++i) {
      const Placed& last = glyphs[i - 1];
      Placed& glyph = glyphs[i];
      // Right-to-left text is read the other way, so there the space is noted on the glyph to its left.
      const bool spaced = (is_right_to_left(last.code) ? last.flags : glyph.flags) & kAfterSpace;
      float least = extra > 0 || style.flags & kMathFont ? kWordGapEm + extra : word_gap;
      if (glyph.flags & kSameCluster) {
        least = glyph.flags & kAfterSpace ? -kInfinity : kInfinity;
      } else if (is_cjk(glyph.code) || is_cjk(last.code)) {
        least = spaced ? kWordGapEm : kIdeographGapEm + extra;
      } else if (spaced && last.code >= 0x900 && category(last.code) == Category::kMark) {
        least = -kInfinity;  // a vowel sign can hang over the whole space
      } else if (spaced && content.span(last).flags & kInvisible && glyph.span != last.span) {
        least = -kInfinity;  // OCR knows where a word begins, and only guesses how wide it is
      } else if (spaced) {
        const bool leans = content.span(last).flags & (kItalic | kInvisible) || last.code == 'f';
        least = leans && !(last.flags & kSameCluster && gaps[i] < 0.01f) ? kConfirmedItalicGapEm : kConfirmedGapEm;
      } else if (glyph.code == ')' && category(last.code) == Category::kDigit) {
        least = kHangingBracketGapEm + extra;
      } else if (glyph.flags & kAfterGap && extra == 0) {
        least = content.span(last).flags & kItalic || last.code == 'f' ? 0 : 2 * kConfirmedGapEm;
      }
      if (gaps[i] > least) glyph.flags |= kWordStart;
    }
  }
  join_spaced_letters(content, glyphs, gaps);
}

}  // namespace edgelayout
