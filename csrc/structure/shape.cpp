#include "structure/shape.h"

#include <utility>

#include "common/collections.h"
#include "common/unicode.h"

namespace edgelayout::structure {
namespace {

// Each stands for its class: a space, small and capital letters, digits, letters without case, and signs.
constexpr std::u32string_view kClasses = U" aA0x•§.,:;?!()[]-*\"/#";
static_assert(kClasses.size() + 1 == kCharacterClasses);
// Two or three digits number a section or a note. More are a year.
constexpr int kNumberRange = 1000;

// Chinese and Japanese have a wide form of each ASCII character.
char32_t narrowed(char32_t code) {
  return code == U'。' ? U'.' : code > 0xFF00 && code < 0xFF5F ? code - 0xFEE0 : code;
}

char32_t class_of(char32_t code) {
  if (is_bullet(code) || (code >= 0xE000 && code <= 0xF8FF)) return U'•';  // a symbol font's signs are for private use
  if (std::u32string_view(U"‐‑–—−").find(code) != kClasses.npos) return U'-';
  if (std::u32string_view(U"'‘’“”„«»").find(code) != kClasses.npos) return U'"';
  if (std::u32string_view(U"⁰¹²³⁴⁵⁶⁷⁸⁹").find(code) != kClasses.npos) return U'0';
  if (is_alphanumeric(code)) return U"Aax0"[static_cast<int>(category(code))];
  return kClasses.find(code) != kClasses.npos ? code : U'#';
}

int64_t class_number(char32_t code) { return kClasses.find(class_of(narrowed(code))) + 1; }

// "B." and "(b)" count as numbers do. Each case has a range of its own, above all numbers.
std::vector<int> leading_letter(std::u32string_view text) {
  if (text.size() < 3 || (text[1] != '.' && text[1] != ')') || text[2] != ' ') return {};
  if (text[0] >= 'a' && text[0] <= 'z') return {kNumberRange + static_cast<int>(text[0] - 'a')};
  if (text[0] >= 'A' && text[0] <= 'Z') return {2 * kNumberRange + static_cast<int>(text[0] - 'A')};
  return {};
}

std::vector<int> leading_number(std::u32string_view text) {
  if (text.starts_with('(') || text.starts_with('[')) text.remove_prefix(1);
  std::vector<int> parts = leading_letter(text);
  if (!parts.empty()) return parts;
  bool is_in_part = false;
  for (const char32_t wide : text) {
    const char32_t code = narrowed(wide);
    if (code >= '0' && code <= '9') {
      if (!std::exchange(is_in_part, true)) parts.push_back(0);
      if ((parts.back() = 10 * parts.back() + (code - '0')) >= kNumberRange) return {};
    } else if (code != '.' || !std::exchange(is_in_part, false)) {
      break;
    }
  }
  return parts;
}

int64_t first_word_hash(std::u32string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(U"0123456789. "), text.size()));
  uint32_t hash = kHashSeed;
  for (const char32_t code : text.substr(0, text.find(' '))) hash = hashed(hash, code | 0x20);  // blind to case
  return (hash >> 7) % kWordHashes;
}

}  // namespace

TextShape::TextShape(const Region& region)
    : word(first_word_hash(region.opening)), number(leading_number(region.opening)) {
  const std::u32string& text = region.opening;
  for (size_t at = 0; at < std::min<size_t>(kHead, text.size()); ++at) characters[at] = class_number(text[at]);
  std::ranges::transform(region.tail, characters.end() - region.tail.size(), class_number);
  is_closed = characters.back() == class_number('.');

  int capitals = 0, small = 0, small_starts = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_small = category(text[at]) == Category::kLower;
    capitals += category(text[at]) == Category::kUpper;
    small += is_small;
    small_starts += is_small && (at == 0 || text[at - 1] == ' ');
  }
  is_capitals = capitals > 0 && small == 0;
  is_title_case = small > 0 && capitals > 2 * small_starts;
}

bool TextShape::counts_like(const TextShape& other) const {
  return !number.empty() && !other.number.empty() && number[0] / kNumberRange == other.number[0] / kNumberRange;
}

bool TextShape::follows(const TextShape& other) const {
  if (number.empty() || other.number.empty() || number.size() > other.number.size() + 1) return false;
  const size_t last = number.size() - 1;
  const int before = last < other.number.size() ? other.number[last] : 0;
  return number[last] == before + 1 && std::equal(number.begin(), number.end() - 1, other.number.begin());
}

}  // namespace edgelayout::structure
