// Reading order: columns, bands of columns, and the areas that span them.
#pragma once

#include <vector>

#include "common/geometry.h"

namespace edgelayout {

enum class LabelKind { kText, kHeading, kListItem, kFormula, kFigure, kHeader, kFooter };

inline bool is_running(LabelKind kind) { return kind == LabelKind::kHeader || kind == LabelKind::kFooter; }

struct Area {
  Box box;
  LabelKind kind;
};

// Positions in `areas`, in the order in which they are read. Headers come first and footers last.
std::vector<int> reading_order(std::vector<Area> areas, float body_size, bool right_to_left);

}  // namespace edgelayout
