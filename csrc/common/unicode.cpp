#include "common/unicode.h"

#include <algorithm>
#include <string_view>

namespace edgelayout {
namespace {

struct Range {
  uint32_t first;
  Character character;
};

constexpr Range kRanges[] = {
#include "unicode_table.inc"
};

}  // namespace

Character look_up_character(uint32_t code) {
  const auto before = [](uint32_t value, const Range& range) { return value < range.first; };
  return (std::upper_bound(std::begin(kRanges), std::end(kRanges), code, before) - 1)->character;
}

const std::array<Character, 0x700> kCommonCharacters = [] {
  std::array<Character, 0x700> table;
  for (uint32_t code = 0; code < table.size(); ++code) table[code] = look_up_character(code);
  return table;
}();

std::vector<CodeRange> right_to_left_ranges() {
  std::vector<CodeRange> ranges;
  for (const Range* range = kRanges; range + 1 < std::end(kRanges); ++range) {
    if (range->character.direction != Direction::kRightToLeft) continue;
    if (ranges.empty() || ranges.back().last + 1 != range->first) ranges.push_back({range->first, 0});
    ranges.back().last = range[1].first - 1;
  }
  return ranges;
}

bool is_bullet(uint32_t code) {
  return code > 0x7F && (kBullets.find(code) != kBullets.npos || kTicks.find(code) != kTicks.npos);
}

uint32_t combining_accent(uint32_t code) {
  constexpr std::u32string_view kSpacing = U"`´ˆ˜¯ˉ˘˙¨˚˝ˇ¸˛";
  constexpr std::u32string_view kCombining =
      U"\u0300\u0301\u0302\u0303\u0304\u0304\u0306\u0307\u0308\u030A\u030B\u030C\u0327\u0328";
  if (code == 0x20D7) return code;  // the arrow over a vector
  // Latin accents, and the vowel points of Hebrew and Arabic. Marks of other scripts follow their letter in the file.
  if (code >= 0x300) return code < 0x700 && category(code) == Category::kMark ? code : 0;
  const size_t at = kSpacing.find(code);
  return at == kSpacing.npos ? 0 : kCombining[at];
}

}  // namespace edgelayout
