// Reading order: columns, bands of columns, and the areas that span them.
#pragma once

#include <vector>

#include "common/geometry.h"
#include "text/markers.h"

namespace edgelayout {

enum class LabelKind { kText, kHeading, kListItem, kFormula, kFigure, kHeader, kFooter };

inline bool is_running(LabelKind kind) { return kind == LabelKind::kHeader || kind == LabelKind::kFooter; }

struct Area {
  Box box;
  LabelKind kind;
  bool is_prose = false;  // several full lines, which may run on into the next column
  bool is_entry = false;  // a form's field with its label
  Marker marker{};
  int panel = 0;  // the number of the panel that it lies in, from 1
};

// Positions in `areas`, in the order in which they are read. Headers come first and footers last.
// The areas of one panel are read together.
std::vector<int> reading_order(std::vector<Area> areas, const std::vector<Box>& panels, float body_size,
                               bool right_to_left);

}  // namespace edgelayout
