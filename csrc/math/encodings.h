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
  // The rest have no tables of slots. The glyphs of the first three are named after the keys that type them.
  kMathematicalPi,
  kGreekInOrder,
  kMtExtra,
  kCambria,  // some producers give its glyphs' numbers as their characters
};

// TeX's drivers keep a font's slots as its codes. Other producers number the glyphs anew.
inline bool keeps_slots(Encoding encoding) {
  return encoding > Encoding::kUnknown && encoding < Encoding::kAdventLetters;
}

// Gives the glyphs of such fonts their characters.
void decode_fonts(Content& content);

}  // namespace edgelayout::math
