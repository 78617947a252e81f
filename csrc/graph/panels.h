// What a page's shapes enclose: boxes with text in them, and ruled grids.
#pragma once

#include "text/segments.h"

namespace edgelayout {

// Rules that cross each other, with at least two rows and two columns between them.
struct RuledGrid {
  Box box;
  int rows, columns;  // parted by rules that run through most of it
};

struct Enclosures {
  std::vector<Box> panels;    // framed or tinted, standing free, and none within another
  std::vector<int> panel_of;  // for each segment, its position in `panels` plus 1, or 0
  std::vector<RuledGrid> grids;
};

// A backdrop of the page is no panel, nor is the tint of a table's cell.
Enclosures find_enclosures(const std::vector<Shape>& shapes, const std::vector<Segment>& segments, float body_size);

}  // namespace edgelayout
