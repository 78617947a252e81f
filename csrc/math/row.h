// Items that stand side by side, with their scripts, as a tree.
#pragma once

#include "math/sheet.h"

namespace edgelayout::math {

struct Row {
  NodeId node;  // a row, or Tree::kUnexplained
  float baseline, size;
};

// The items need not be in order.
Row read_row(Sheet& sheet, ItemIds items);

}  // namespace edgelayout::math
