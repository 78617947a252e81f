// The graph of a page. Each node has the same numbered slots for neighbours, so the network gathers and never scatters.
#pragma once

#include "graph/node.h"

namespace edgelayout {

enum Slot {
  kAbove,  // the nearest text
  kBelow,
  kLeft,  // the nearest text, image or drawing
  kRight,
  kAlsoAbove,  // other text over the same width, such as a second column under a heading
  kAlsoBelow,
  kPrevious,  // in reading order as far as it is known here: by rows, from left to right
  kNext,
  kContainer,  // the smallest shape that the node lies in
  kShapeAbove,
  kShapeBelow,
  kNearShape,  // the nearest of the other shapes, in any direction
  kSlots,
};

constexpr int kNoNode = -1;

struct Graph {
  Box page, text;  // the second encloses all text
  float body_size;
  std::vector<Node> nodes;
  std::vector<std::array<int32_t, kSlots>> neighbours;
  std::vector<std::array<Box, 4>> rules;  // the nearest in the directions kAbove to kRight, or Box::none()
  bool has_margins = true;                // false for a part of a page, which has no headers or footers
};

// Takes O(n log n) for n nodes.
Graph make_graph(std::vector<Node> nodes, const std::vector<Box>& rules, const Box& page, float body_size);

// The space between `from` and `to`, which lies in that direction. Negative if they overlap.
inline float gap_towards(int direction, const Box& from, const Box& to) {
  const float gaps[] = {from.y0 - to.y1, to.y0 - from.y1, from.x0 - to.x1, to.x0 - from.x1};
  return gaps[direction];
}

}  // namespace edgelayout
