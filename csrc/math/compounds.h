// Symbols that are drawn with several glyphs: tall fences, wide braces, long arrows, struck relations and dots.
#pragma once

#include "math/sheet.h"

namespace edgelayout::math {

void join_compounds(Sheet& sheet);

}  // namespace edgelayout::math
