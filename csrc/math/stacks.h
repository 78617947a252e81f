// What stands over something else with no rule between: limits, matrices, cases and binomials.
#pragma once

#include "math/sheet.h"

namespace edgelayout::math {

// Whether the item is one that can have limits, or a fence that can hold several lines.
bool may_begin_stack(const Sheet& sheet, const Item& item);

// Joins the item with its limits or its lines, if it has any. A fence's partner must lie left of `end`.
void join_stack(Sheet& sheet, ItemId id, float end);

}  // namespace edgelayout::math
