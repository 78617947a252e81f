// Reading order: columns, bands of columns, and the blocks that span them.
#pragma once

#include <vector>

#include "common/geometry.h"

namespace edgelayout {

enum class Role { kText, kHeading, kListItem, kFormula, kFigure, kHeader, kFooter };

inline bool is_furniture(Role role) { return role == Role::kHeader || role == Role::kFooter; }

struct Block {
  Box box;
  Role role;
};

// Positions in `blocks`, in the order in which they are read. Headers come first and footers last.
std::vector<int> reading_order(std::vector<Block> blocks, float body_size, bool right_to_left);

}  // namespace edgelayout
