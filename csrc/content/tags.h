// What a tagged file's structure tree says of one page, flattened to blocks and table cells.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/geometry.h"

namespace edgelayout {

constexpr int kUntagged = -1;

enum class TagRole { kParagraph, kHeading, kItem, kNote, kCaption, kContentsEntry, kFigure };

// A paragraph, or anything else that the tree does not divide into paragraphs.
struct TagBlock {
  TagRole role;
  int level;  // of a heading or an item, from 1; 0 if the tags give none
  int cell;   // the innermost one that it lies in
  std::u32string alt_text{};
  Box box = Box::none();  // of all that it draws
  float size = 0;         // these two are those of most of its text
  uint32_t font = 0;
};

struct TagCell {
  int table, row;  // rows count through the page; those of one table follow each other
  int row_span, column_span;
  bool is_header;
};

// Glyphs of one block that follow each other on a line.
struct TagRun {
  Box box;
  int block;
};

// Blocks and cells are in the tree's order, and are named by their positions.
struct Tags {
  std::vector<TagBlock> blocks;
  std::vector<TagCell> cells;
  std::vector<TagRun> runs;
};

// For each word, the block that it belongs to, or `kUntagged`.
std::vector<int> blocks_of_words(const Tags& tags, const std::vector<Box>& words, const Box& page);

}  // namespace edgelayout
