// What the text at a site looks like, whatever it says.
#pragma once

#include "tables/lattice.h"

namespace edgelayout::tables {

enum class Start : uint8_t { kLower, kUpper, kCaseless, kDigit, kBracket, kBullet, kMarker, kOther, kCount };
enum class End : uint8_t { kHyphen, kComma, kStop, kColon, kBracket, kDigit, kOpenWord, kOther, kCount };

struct Wording {
  Start start = Start::kCount;  // both are kCount where there is no text
  End end = End::kCount;
  int words = 0, characters = 0;
  int open_brackets = 0;                             // less those that it closes
  float digits = 0, capitals = 0;                    // as parts of its characters, and of its letters
  float bold = 0, italic = 0, code = 0, raised = 0;  // as parts of its characters
  float first_word_width = 0;
  bool is_number = false;                    // or what stands in the place of one, such as a dash
  bool has_year = false, is_figure = false;  // a figure is a number other than a year
  bool has_currency = false, has_percent = false, has_fraction = false;
  uint32_t hash = 0;
};

Wording wording_of(const Sheet& sheet, const Site& site);

}  // namespace edgelayout::tables
