// The free items in lines, each with its scripts. A line goes on across the pieces into which a page model cut it.
#pragma once

#include "math/sheet.h"

namespace edgelayout::math {

struct Line {
  ItemIds items;  // from left to right
  float baseline, size;
  int group = kNone;  // that of most of it
};

// From top to bottom. Every free item is in exactly one.
std::vector<Line> find_lines(Sheet& sheet);

// The nearest paragraph above or below a box, which shows the width of its column; or nothing.
const Scope* column_of(Sheet& sheet, const Box& box);

}  // namespace edgelayout::math
