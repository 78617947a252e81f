// From the network's answers on a lattice to the table's cells.
#pragma once

#include <array>

#include "tables/lattice.h"

namespace edgelayout::tables {

// All are log odds.
struct SiteOdds {
  float joins_left, joins_above;  // if a column or a row begins here, one cell lies on both sides
};
struct LineOdds {
  float begins_row, is_header, begins_table;
};
struct Odds {
  std::span<const SiteOdds> sites;
  std::span<const LineOdds> lines;
  std::span<const float> begins_column;  // for each strip
};

// A printed line of a cell, in the table's frame.
struct CellLine {
  Box box;
  float first_word_end, second_word_start;
};

struct Cell {
  int row, column, row_span = 1, column_span = 1;
  std::u32string text{};    // a space between words, and a line feed between lines
  std::u32string styles{};  // empty if all are plain
  Box box = Box::none();    // on the displayed page
  std::vector<int> words{};
  std::vector<CellLine> lines{};  // none if there is only one
};

struct CellGrid {
  std::vector<Cell> cells;   // row by row, covering each position once
  std::vector<float> edges;  // of the columns, in the table's frame
  int header_rows = 0;
};

// The tables that are stacked in this one, or nothing if it is one table.
std::vector<Lattice> stacked_tables(const Lattice& lattice, std::span<const LineOdds> lines);

CellGrid decode(const Lattice& lattice, const Odds& odds);

}  // namespace edgelayout::tables
