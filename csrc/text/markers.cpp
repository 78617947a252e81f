#include "text/markers.h"

#include "common/collections.h"
#include "common/unicode.h"

namespace edgelayout {
namespace {

using Codes = std::u32string_view;

// "(10-12)" is the longest.
constexpr size_t kMostGlyphs = 7;
constexpr Codes kAlphabets[] = {
    U"abcdefghijklmnopqrstuvwxyz", U"ABCDEFGHIJKLMNOPQRSTUVWXYZ", U"абвгдежзик",          U"αβγδεζηθ",
    U"アイウエオカキクケコ",       U"가나다라마바사아자차",       U"一二三四五六七八九十"};
constexpr Codes kRoman[] = {U"i", U"ii", U"iii", U"iv", U"v", U"vi", U"vii", U"viii", U"ix", U"x"};
// Characters that are a whole marker: numbers and letters in circles or brackets.
constexpr CodeRange kEnclosed[] = {{U'①', U'⑳'}, {U'⑴', U'⒇'}, {U'Ⓐ', U'Ⓩ'}, {U'ⓐ', U'ⓩ'}, {U'❶', U'❿'}};

char32_t narrow(uint32_t code) { return code > 0xFF00 && code < 0xFF5F ? code - 0xFEE0 : code == U'−' ? '-' : code; }

Marker in_series(uint32_t series, Codes count) {
  if (count.empty()) return {};
  if (count.find_first_not_of(U"0123456789-") == count.npos) {
    const size_t begin = count.rfind('-') + 1;
    if (begin == 1 || begin == count.size() || count.size() - begin > 2) return {};
    int number = 0;
    for (const char32_t digit : count.substr(0, begin)) series = hashed(series, digit);
    for (const char32_t digit : count.substr(begin)) number = 10 * number + static_cast<int>(digit - '0');
    return {series, number};
  }
  if (const auto roman = std::ranges::find(kRoman, count); roman != std::end(kRoman))
    return {hashed(series, 'i'), static_cast<int>(roman - kRoman) + 1};
  for (const Codes alphabet : kAlphabets)
    if (const size_t at = alphabet.find(count[0]); count.size() == 1 && at != alphabet.npos)
      return {hashed(series, alphabet[0]), static_cast<int>(at) + 1};
  return {};
}

}  // namespace

Marker read_marker(const Segment& segment) {
  const std::vector<Placed>& glyphs = segment.glyphs;
  if (glyphs.empty()) return {};
  const uint32_t first = glyphs[0].code;
  const bool is_alone = glyphs.size() == 1;
  if (first == U'☐' || first == U'☑' || first == U'☒') return {kTickBoxes, 0, is_alone};
  if (is_bullet(first)) return {first, 0, is_alone};
  for (const auto [begin, end] : kEnclosed)
    if (first >= begin && first <= end) return {begin, static_cast<int>(first - begin) + 1, is_alone};
  const bool is_bracketed = narrow(first) == '(';
  char32_t count[kMostGlyphs];
  size_t length = 0;
  for (size_t i = is_bracketed; i < std::min(glyphs.size(), kMostGlyphs); ++i) {
    if (i && glyphs[i].flags & kWordStart && glyphs[i].code < 0xFF00) break;
    const char32_t code = narrow(glyphs[i].code);
    if (code != ')' && (code != '.' || is_bracketed)) {
      count[length++] = code;
      continue;
    }
    const bool is_last = i + 1 == glyphs.size();
    if (!is_last && !(glyphs[i + 1].flags & kWordStart) && !is_cjk(glyphs[i + 1].code)) break;
    Marker marker = in_series(hashed(hashed(kHashSeed, is_bracketed), code), {count, length});
    marker.is_alone = is_last && marker;
    return marker;
  }
  return {};
}

}  // namespace edgelayout
