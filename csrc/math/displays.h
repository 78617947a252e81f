// Displayed formulas: which lines make one equation, and which glyphs are its number.
#pragma once

#include "math/found.h"

namespace edgelayout::math {

// Adds the equations, also those that could not be read. Returns for each line whether it is in one.
std::vector<bool> find_displays(Sheet& sheet, const std::vector<Line>& lines, std::vector<FoundFormula>& found);

}  // namespace edgelayout::math
