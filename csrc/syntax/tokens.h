// The tokens of PDF's objects and content streams, cut as PDFium cuts them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace edgelayout::syntax {

enum CharacterClass : uint8_t { kRegular, kNumeric, kSpace, kDelimiter };

inline constexpr auto kCharacterClasses = [] {
  std::array<CharacterClass, 256> classes{};
  for (const uint8_t c : std::string_view("0123456789+-.")) classes[c] = kNumeric;
  for (const uint8_t c : std::string_view("()<>[]{}/%")) classes[c] = kDelimiter;
  for (const int c : {0, 9, 10, 12, 13, 32, 128, 255}) classes[c] = kSpace;
  return classes;
}();

inline CharacterClass class_of(char c) { return kCharacterClasses[static_cast<uint8_t>(c)]; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Or -1.
inline int hex_digit(char c) {
  const int lower = c | 0x20;
  return is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

// With each #20 and its like as one byte.
inline std::string unescaped_name(std::string_view name) {
  std::string plain;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_escape = name[i] == '#' && i + 2 < name.size();
    plain += is_escape ? static_cast<char>(hex_digit(name[i + 1]) * 16 + hex_digit(name[i + 2])) : name[i];
    i += 2 * is_escape;
  }
  return plain;
}

struct Token {
  enum Kind { kEnd, kNumber, kKeyword, kName, kString, kHexString, kArray, kArrayEnd, kDictionary, kDictionaryEnd };
  Kind kind = kEnd;
  std::string_view text;  // without a name's slash or a string's brackets
};

struct Tokens {
  std::string_view data;
  size_t at = 0;

  Token next() {
    while (at < data.size()) {
      const char first = data[at];
      const CharacterClass kind = class_of(first);
      if (kind < kSpace) return {kind == kNumeric ? Token::kNumber : Token::kKeyword, word()};
      ++at;
      if (kind == kSpace) continue;
      if (first == '/') return {Token::kName, word()};
      if (first == '(') return {Token::kString, string()};
      if (first == '[') return {Token::kArray, {}};
      if (first == ']') return {Token::kArrayEnd, {}};
      if (first == '<') return take('<') ? Token{Token::kDictionary, {}} : Token{Token::kHexString, hex_string()};
      if (first == '>' && take('>')) return {Token::kDictionaryEnd, {}};
      if (first == '%') at = std::min(data.find_first_of("\r\n", at), data.size());
    }
    return {};
  }

  // Most of a page's bytes are numbers, and skipping them in one run is far quicker than cutting them apart.
  void skip_numbers() {
    size_t end = at;
    while (end < data.size() && (class_of(data[end]) == kNumeric || class_of(data[end]) == kSpace)) ++end;
    at = end;
  }

  // After a number, takes the "0 R" that makes it a reference.
  bool take_reference() {
    Tokens ahead = *this;
    if (ahead.take_word(kNumeric).empty() || ahead.take_word(kRegular) != "R") return false;
    at = ahead.at;
    return true;
  }

  bool take(char c) { return at < data.size() && data[at] == c && ++at; }

 private:
  // The next token if it begins with a character of that class. It reads no string just to find that it does not.
  std::string_view take_word(CharacterClass wanted) {
    while (at < data.size() && (class_of(data[at]) == kSpace || data[at] == '%'))
      at = data[at] == '%' ? std::min(data.find_first_of("\r\n", at), data.size()) : at + 1;
    return at < data.size() && class_of(data[at]) == wanted ? word() : "";
  }

  std::string_view word() {
    size_t end = at;
    while (end < data.size() && class_of(data[end]) < kSpace) ++end;
    return up_to(end, 0);
  }

  std::string_view string() {
    size_t end = at;
    for (size_t depth = 1; end < data.size(); ++end) {
      if (data[end] == ')' && !--depth) break;
      depth += data[end] == '(';
      end += data[end] == '\\';
    }
    return up_to(end, 1);
  }

  std::string_view hex_string() { return up_to(std::min(data.find('>', at), data.size()), 1); }

  std::string_view up_to(size_t end, size_t closing_bytes) {
    const std::string_view text(data.data() + at, std::min(end, data.size()) - at);
    at = std::min(end + closing_bytes, data.size());
    return text;
  }
};

}  // namespace edgelayout::syntax
