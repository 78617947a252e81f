// Fonts for mathematics whose glyphs have no Unicode in the file, or a wrong one.
#pragma once

#include "content/content.h"

namespace edgelayout::math {

// Where a font keeps its glyphs.
enum class Encoding : uint8_t {
  kUnknown,
  kTexLetters,
  kTexSymbols,
  kTexExtension,
  kAmsA,
  kAmsB,
  kMathabxA,
  kMathabxB,
  kMathabxExtension,
  kLatexSymbols,
  kIntegrals,
  kTxSymbols,
  kAdventLetters,  // these three are TeX's, as the 3B2 system of the large publishers has them
  kAdventSymbols,
  kAdventExtension,
  kAdobeSymbol,
};

// Gives the glyphs of such fonts their characters.
void decode_fonts(Content& content);

}  // namespace edgelayout::math
