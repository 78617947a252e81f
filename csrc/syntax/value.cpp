#include "syntax/value.h"

#include <charconv>

namespace edgelayout::syntax {
namespace {

constexpr int kMaxDepth = 64;  // as in PDFium
// The dictionaries and arrays of a small object then mostly need one allocation.
constexpr size_t kUsualItems = 12, kSmallObjectValues = 64;

bool is_octal(char c) { return c >= '0' && c <= '7'; }

std::string unescaped_string(std::string_view text) {
  constexpr std::string_view kEscapes = "nrtbf", kMeanings = "\n\r\t\b\f";
  if (text.find('\\') == text.npos) return std::string(text);
  std::string plain;
  for (size_t at = 0; at < text.size();) {
    const char first = text[at++];
    if (first != '\\' || at == text.size()) {
      plain += first;
    } else if (is_octal(text[at])) {
      int code = 0;
      for (const size_t end = std::min(at + 3, text.size()); at < end && is_octal(text[at]); ++at)
        code = 8 * code + (text[at] - '0');
      plain += static_cast<char>(code);
    } else if (const char second = text[at++]; second == '\r' || second == '\n') {
      at += second == '\r' && text.substr(at).starts_with('\n');
    } else {
      const size_t found = kEscapes.find(second);
      plain += found == kEscapes.npos ? second : kMeanings[found];
    }
  }
  return plain;
}

std::string from_hex(std::string_view text) {
  std::string plain;
  bool is_high = true;
  for (const char c : text) {
    const int digit = hex_digit(c);
    if (digit < 0) continue;
    if (is_high) {
      plain += static_cast<char>(16 * digit);
    } else {
      plain.back() = static_cast<char>(plain.back() | digit);
    }
    is_high = !is_high;
  }
  return plain;
}

bool ends_container(Token token) {
  return token.kind == Token::kEnd || token.kind == Token::kArrayEnd || token.kind == Token::kDictionaryEnd ||
         (token.kind == Token::kKeyword && token.text == "endobj");
}

void take(Tokens& tokens, Token token, int depth, size_t& count, Value& value) {
  check_values(++count);
  value.kind = token.kind == Token::kHexString ? Token::kString : token.kind;
  switch (token.kind) {
    case Token::kArray:
    case Token::kDictionary:
      if (count < kSmallObjectValues) value.items.reserve(kUsualItems);
      while (depth < kMaxDepth && !ends_container(token = tokens.next()))
        take(tokens, token, depth + 1, count, value.items.emplace_back());
      break;
    case Token::kString:
      value.text = unescaped_string(token.text);
      break;
    case Token::kHexString:
      value.text = from_hex(token.text);
      break;
    case Token::kName:
      value.text = token.text.find('#') == token.text.npos ? std::string(token.text) : unescaped_name(token.text);
      break;
    default:
      if (token.kind == Token::kNumber && tokens.take_reference()) {
        value.number = to_whole(token.text);
      } else {
        value.text = token.text;
      }
  }
}

}  // namespace

uint64_t to_whole(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

double to_real(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative || text.starts_with('+'));
  double number = static_cast<double>(to_whole(text)), unit = 1;
  if (const size_t point = text.find('.'); point != text.npos)
    for (const char digit : text.substr(point + 1)) number += (unit /= 10) * (digit - '0');
  return is_negative ? -number : number;
}

std::optional<float> Value::to_float() const {
  return kind == Token::kNumber ? std::optional(static_cast<float>(to_real(text))) : std::nullopt;
}

const Value* Value::find(std::string_view key) const {
  for (size_t i = 0; is_dictionary() && i + 1 < items.size(); i += 2)
    if (items[i].name() == key) return &items[i + 1];
  return nullptr;
}

Value take_value(Tokens& tokens, size_t& count) {
  Value value;
  size_t own = 0;
  take(tokens, tokens.next(), 0, own, value);
  count += own;
  return value;
}

}  // namespace edgelayout::syntax
