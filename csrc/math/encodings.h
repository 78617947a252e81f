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
  kNewTxSymbols,
  kNewTxExtension,
  kStMary,
  kAdventLetters,  // these three are TeX's, as the 3B2 system of the large publishers has them
  kAdventSymbols,
  kAdventExtension,
  kAdobeSymbol,
  kCambria,  // has no slots, but some producers give its glyphs' numbers as their characters
};

// Gives the glyphs of such fonts their characters.
void decode_fonts(Content& content);

}  // namespace edgelayout::math
