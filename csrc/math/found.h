// A formula whose items are known.
#pragma once

#include "math/lines.h"

namespace edgelayout::math {

// The items of a formula that are in one line.
struct Part {
  const Line* line;
  std::span<const ItemId> items;
};

struct FoundFormula {
  std::vector<Part> parts;
  NodeId root = Tree::kUnexplained;
  bool is_displayed = false;
  ItemIds number{};  // the items of an equation's number
};

// Whether no glyph or shape that is no part of the formula lies within it, or clings to it.
bool stands_clear(Sheet& sheet, const FoundFormula& formula, const std::vector<bool>& is_stray);

}  // namespace edgelayout::math
