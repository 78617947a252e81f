#include "syntax/text_string.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "pdfium/strings.h"

namespace edgelayout::syntax {
namespace {

// Where PDFDocEncoding differs from Latin-1: from 0x18 on, and from 0x80 on.
constexpr uint8_t kFirstAccent = 0x18, kFirstSign = 0x80;
constexpr std::u32string_view kAccents = U"\u02D8\u02C7\u02C6\u02D9\u02DD\u02DB\u02DA\u02DC";
constexpr std::u32string_view kSigns =
    U"\u2022\u2020\u2021\u2026\u2014\u2013\u0192\u2044\u2039\u203A\u2212\u2030\u201E\u201C\u201D\u2018"
    U"\u2019\u201A\u2122\uFB01\uFB02\u0141\u0152\u0160\u0178\u017D\u0131\u0142\u0153\u0161\u017E \u20AC";
constexpr char32_t kEscape = 0x1B, kLastCode = 0x10FFFF, kReplacement = 0xFFFD;

std::u32string from_pdf_doc_encoding(std::string_view bytes) {
  std::u32string text;
  text.reserve(bytes.size());
  for (const uint8_t byte : bytes) {
    const auto accent = static_cast<size_t>(byte - kFirstAccent), sign = static_cast<size_t>(byte - kFirstSign);
    text += accent < kAccents.size() ? kAccents[accent] : sign < kSigns.size() ? kSigns[sign] : char32_t{byte};
  }
  return text;
}

std::u32string from_utf16_bytes(std::string_view bytes, bool is_big_endian) {
  std::u16string units;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const uint8_t high = bytes[at + !is_big_endian], low = bytes[at + is_big_endian];
    units += high || low ? static_cast<char16_t>(high << 8 | low) : u' ';
  }
  return pdfium::from_utf16(units);
}

std::u32string from_utf8(std::string_view bytes) {
  std::u32string text;
  for (const uint8_t byte : bytes) {
    const int ones = std::countl_one(byte);
    if (ones != 1) {
      text += static_cast<char32_t>(byte & 0x7F >> ones);
    } else if (!text.empty()) {
      const char32_t code = text.back() << 6 | (byte & 0x3F);
      text.back() = code > kLastCode ? kReplacement : code;
    }
  }
  return text;
}

// A language is named between two escapes.
std::u32string without_languages(std::u32string text) {
  bool is_inside = false;
  size_t kept = 0;
  for (const char32_t code : text) {
    is_inside ^= code == kEscape;
    if (!is_inside && code != kEscape) text[kept++] = code;
  }
  text.resize(kept);
  return text;
}

}  // namespace

std::u32string decode_text(std::string_view bytes) {
  if (bytes.starts_with("\xFE\xFF") || bytes.starts_with("\xFF\xFE"))
    return without_languages(from_utf16_bytes(bytes.substr(2), bytes[0] == '\xFE'));
  if (bytes.starts_with("\xEF\xBB\xBF")) return without_languages(from_utf8(bytes.substr(3)));
  return from_pdf_doc_encoding(bytes);
}

}  // namespace edgelayout::syntax
