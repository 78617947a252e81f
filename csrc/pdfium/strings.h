// PDFium speaks UTF-16.
#pragma once

#include <cstdint>
#include <string>

namespace edgelayout::pdfium {

inline bool is_high_surrogate(uint32_t unit) { return unit >> 10 == 0xD800 >> 10; }
inline bool is_low_surrogate(uint32_t unit) { return unit >> 10 == 0xDC00 >> 10; }
inline uint32_t join_surrogates(uint32_t high, uint32_t low) {
  return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF);
}

// Up to the first zero.
inline std::u32string from_utf16(const std::u16string& units) {
  std::u32string text;
  for (size_t i = 0; i < units.size() && units[i]; ++i) {
    const bool pair = is_high_surrogate(units[i]) && is_low_surrogate(units[i + 1]);
    text += pair ? join_surrogates(units[i], units[i + 1]) : units[i];
    i += pair;
  }
  return text;
}

// Calls one of the functions that end in a buffer and its size, and give the size needed.
template <class Getter, class... Arguments>
std::u16string units_from(Getter get, Arguments... arguments) {
  std::u16string units(get(arguments..., nullptr, 0) / 2, 0);
  get(arguments..., units.data(), static_cast<unsigned long>(2 * units.size()));
  return units;
}

template <class Getter, class... Arguments>
std::u32string string_from(Getter get, Arguments... arguments) {
  return from_utf16(units_from(get, arguments...));
}

}  // namespace edgelayout::pdfium
