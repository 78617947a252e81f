// Corrections of the model's groups. Each acts only on evidence that a reader could point to.
#pragma once

#include "graph/grouping.h"

namespace edgelayout {

// More dots than this are the leaders of a table of contents.
constexpr float kMostDotShare = 0.15f;

// A ruled grid is one table: all of it, and without the title over it. (regroup_tables.cpp)
void fit_tables_to_ruling(Grouping& page);
// Neither a listing nor a single box of text is a table.
void dissolve_false_tables(Grouping& page);
// Rules under a table's caption, or many rows of figures, are one.
void find_missed_tables(Grouping& page);

// Rows that the model has parted from their table, and text among its cells, belong to it. (regroup_extents.cpp)
void join_table_pieces(Grouping& page);
// The sentence that leads to a table does not, nor do the notes under it.
void take_prose_off_tables(Grouping& page);

// A column of keys and the column of their meanings are one table. (regroup_keys.cpp)
void join_key_lists(Grouping& page);

// No region runs from one card into the next. (regroup_boxes.cpp)
void part_cards(Grouping& page);
// What was filled into a form follows its label.
void pair_entries(Grouping& page);

// Each marker of a series begins an item, also where several stand on one line. (regroup_items.cpp)
void part_items(Grouping& page);
// A footnote that stands close under a paragraph is no part of it.
void part_notes(Grouping& page);

// A model with classes of its own keeps its groups.
inline void regroup(Grouping& page) {
  if (page.text == Grouping::kNoLabel || page.table == Grouping::kNoLabel || page.list_item == Grouping::kNoLabel)
    return;
  for (const auto correct : {fit_tables_to_ruling, part_cards, pair_entries, dissolve_false_tables, find_missed_tables,
                             join_key_lists, join_table_pieces, take_prose_off_tables, part_items, part_notes})
    correct(page);
  page.drop_emptied();
}

}  // namespace edgelayout
