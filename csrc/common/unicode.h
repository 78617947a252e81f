// What kind of character a code point is.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace edgelayout {

enum class Category : uint8_t {
  kUpper,
  kLower,
  kLetter,  // of a script without case
  kDigit,
  kPunctuation,
  kMathSymbol,
  kCurrency,
  kSymbol,
  kMark,
  kSpace,
  kControl,
  kFormat,
};

// Unicode's bidirectional classes, as far as a line without control characters needs them.
enum class Direction : uint8_t { kLeftToRight, kRightToLeft, kNumber, kNumberSeparator, kNumberAffix, kNeutral };

struct Character {
  Category category;
  Direction direction;
};

constexpr uint32_t kReplacement = 0xFFFD, kSoftHyphen = 0xAD, kBullet = 0x2022;

Character look_up_character(uint32_t code);
// Alphabets up to Arabic are asked for several times a glyph.
extern const std::array<Character, 0x700> kCommonCharacters;

inline Character character(uint32_t code) {
  return code < kCommonCharacters.size() ? kCommonCharacters[code] : look_up_character(code);
}
inline Category category(uint32_t code) { return character(code).category; }
inline bool is_letter(uint32_t code) { return category(code) <= Category::kLetter; }
inline bool is_alphanumeric(uint32_t code) { return category(code) <= Category::kDigit; }
inline bool is_right_to_left(uint32_t code) {
  return code >= 0x590 && character(code).direction == Direction::kRightToLeft;
}
struct CodeRange {
  char32_t first, last;
};

std::vector<CodeRange> right_to_left_ranges();

// Chinese and Japanese, which are written without spaces.
constexpr CodeRange kCjk[] = {{0x2E80, 0x312F}, {0x3190, 0x9FFF}, {0xF900, 0xFAFF},  {0xFE10, 0xFE1F},
                              {0xFE30, 0xFE4F}, {0xFF00, 0xFF9F}, {0x20000, 0x3FFFF}};
inline bool is_cjk(uint32_t code) {
  return code >= kCjk[0].first &&
         std::ranges::any_of(kCjk, [&](CodeRange r) { return r.first <= code && code <= r.last; });
}

// A tick can begin a list's item as a bullet does, but it has a meaning of its own.
constexpr std::u32string_view kBullets = U"•‣⁃·∙■□▪▫▶▸►◆◇○●◦★❖➢➣➤⮚⮞♦", kTicks = U"✓✔";
bool is_bullet(uint32_t code);

// The combining form of an accent, whether it is given as that or as a spacing character; 0 for anything else.
uint32_t combining_accent(uint32_t code);
inline bool is_accent(uint32_t code) { return (code >= 0xA8 || code == '`') && combining_accent(code); }

}  // namespace edgelayout
