// A table as the page has it, and in its own frame.
#pragma once

#include <string>

#include "content/content.h"

namespace edgelayout::tables {

struct PrintedTable {
  std::u32string text;     // with one space between words
  std::u32string styles;   // a TextStyle for each character
  std::vector<Box> boxes;  // of each word, on the displayed page
  std::vector<int> segments;
  std::vector<Shape> shapes;
  int quarter_turns;  // by which the text runs clockwise from level
  float font_size;
  bool is_right_to_left;
};

// The table's own coordinates: in ems, with text that runs from left to right and lines that go down. A right-to-left
// table is mirrored, so that its first column is the one that is read first.
struct Frame {
  explicit Frame(const PrintedTable& table);
  Box operator()(const Box& displayed) const { return matrix(displayed); }

  float em;  // in points
  Matrix matrix;
};

}  // namespace edgelayout::tables
