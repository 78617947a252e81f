// What a parser notes for the sake of formulas: which font of mathematics a span has, and the ink of some glyphs.
#pragma once

#include <cstdint>
#include <string_view>

namespace edgelayout::math {

// The job of a font in a formula. It says what the font's letters mean, since files give them all as A to Z.
enum class Face : uint8_t {
  kText,
  kLetters,  // TeX's italic variables
  kBoldLetters,
  kSymbols,  // TeX's operators, with calligraphic capitals
  kBoldSymbols,
  kExtension,  // large operators, fences and their pieces
  kSigns,      // further operators, without an alphabet
  kBlackboard,
  kFraktur,
  kScript,
  kOpenType,  // Unicode's mathematical alphabets
  kPi,        // Greek and signs that prose uses too, such as Adobe's Symbol
  kEditor,    // the signs of LibreOffice's formulas, which its prose only takes bullets from
  kSans,      // a text font, whose letters are an alphabet of their own in a formula
};

// A face is kept in the span's flags, above those of SpanFlag, and the font's encoding above that.
constexpr int kFaceShift = 20, kEncodingShift = 24;
inline Face face_of(uint32_t span_flags) { return static_cast<Face>(span_flags >> kFaceShift & 15); }

// The flags for a font's name, which is in lower case and without the tag of its subset.
uint32_t face_flags(std::string_view name);

// Whether a formula would need the box of this glyph's ink. `code` may be the font's own.
bool needs_ink(uint32_t code, uint32_t span_flags);

}  // namespace edgelayout::math
