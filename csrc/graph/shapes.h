// Images and paths merged into a few nodes: a chart of thousands of marks is one, and so is the ruling of a table.
#pragma once

#include "graph/node.h"

namespace edgelayout {

struct Drawing {
  std::vector<Node> nodes;      // from top to bottom
  std::vector<Box> rules;       // lines, and the edges of panels and frames, which all separate text
  std::vector<Shape> straight;  // rules and rectangles, white ones too, in painting order
};

Drawing merge_shapes(const Content& content, float body_size);

}  // namespace edgelayout
