// The lattice: a table's lines, cut into strips wherever a column might end. It is finer than the table's grid.
#pragma once

#include <memory>

#include "tables/phrases.h"

namespace edgelayout::tables {

struct Strip {
  // Its left border, which lies in the gap from `low` to `high`. The first strip's is the side of the table.
  float x, low, high;
  int crossings = 0;  // phrases that run across the border
  float ruled = 0;    // the part of the lines that have a rule on it
  // How far the text reaches that lies wholly within the strip.
  float start = kInfinity, end = -kInfinity;
};

// Where a line meets a strip. Each phrase is at one site, however far it reaches.
struct Site {
  int begin = 0, end = 0;  // its tokens
  Box box = Box::none();
  float y = 0;
  int first_strip = 0, last_strip = 0;  // that its text touches

  bool has_text() const { return end > begin; }
};

struct Lattice {
  // Of the sheet's lines from `first_line` up to `end_line`, of which there is one or more.
  Lattice(std::shared_ptr<const Sheet> sheet, int first_line, int end_line);

  int height() const { return static_cast<int>(lines.size()); }
  int width() const { return static_cast<int>(strips.size()); }
  const Site& at(int line, int strip) const { return sites[line * width() + strip]; }
  float right_of(int strip) const { return strip + 1 < width() ? strips[strip + 1].x : box.x1; }
  int strip_at(float x) const;
  // The lines whose middles lie from `top` to `bottom`: the first, and one past the last.
  std::pair<int, int> lines_within(float top, float bottom) const;

  std::shared_ptr<const Sheet> sheet;
  int first_line;
  std::span<const Line> lines;
  Box box = Box::none();  // around the text
  std::vector<Strip> strips;
  std::vector<Site> sites;  // line by line
};

// This bounds the work and the result on input that is no table.
constexpr int kMaxSites = 200'000;

}  // namespace edgelayout::tables
