// What is drawn in a table: rules, tints, and the seams between tints.
#pragma once

#include <span>

#include "tables/printed.h"

namespace edgelayout::tables {

struct Rule {
  float at;  // y if it is level, x if it is upright
  float begin, end;
  float thickness;
};

// The rules of one direction, with their pieces joined, sorted by `at`.
class Rules {
 public:
  Rules() = default;
  explicit Rules(std::vector<Rule> pieces);

  std::span<const Rule> between(float low, float high) const;
  // Whether a rule between `low` and `high` passes through `along`.
  bool divide(float low, float high, float along) const;

 private:
  std::vector<Rule> all_;
};

struct Tint {
  Box box;
  uint32_t color;
};

struct Ruling {
  Ruling(const std::vector<Shape>& shapes, const Frame& frame);

  Rules level, upright;
  // The sides of tints, and rules in the colour of a tint or of the paper. They may not show, but often lie on borders.
  Rules level_seams, upright_seams;
  std::vector<Tint> tints;  // in painting order
};

// From 0 for white to 1 for black.
float darkness(uint32_t color);

}  // namespace edgelayout::tables
