// All that is built up and down within a formula. Afterwards the free items only stand in lines, with scripts.
#pragma once

#include "math/sheet.h"

namespace edgelayout::math {

// Joins accents, fractions, roots and stacks with their parts, from the innermost outwards.
void join_structures(Sheet& sheet);

}  // namespace edgelayout::math
