// A page on its way from content to regions.
#pragma once

#include <memory>

#include "graph/decode.h"
#include "text/overprints.h"
#include "text/text.h"

namespace edgelayout {

struct Region {
  int label;  // kWatermark or kLineNumbers for what the model was not asked about
  float score;
  Box box;
  Text text;
  std::vector<Box> rules;       // of a table or a picture
  std::vector<Shape> shapes{};  // its rules and rectangles, in painting order
  int panel = 0;                // regions in one drawn box share its number, from 1; 0 for none
};

// Everything in it is on the page turned upright; only finished regions are turned back.
struct Layout {
  explicit Layout(Content parsed, bool is_inset = false);

  // Regions in reading order, on the page as it is displayed. `kinds` and `names` have one entry for each label.
  // `written` is `segments`, or a copy of them in which formulas have their readable text.
  std::vector<Region> finish(const std::vector<Segment>& written, const std::vector<Group>& groups,
                             const std::vector<LabelKind>& kinds, const std::vector<std::string>& names = {}) const;

  // All words, on the page as it is displayed, before any model has grouped them.
  std::vector<Text> read_all() const;

  // A box of the graph on the page as it is displayed.
  Box turn_back(const Box& box) const;

  Content content;  // without its glyphs, which are in the segments
  Box displayed;
  Matrix turn;
  std::vector<Segment> segments;  // the first nodes of the graph; shapes follow
  std::vector<Overprint> overprints;
  std::vector<Box> rules;
  std::vector<Shape> straight_shapes;  // rules and rectangles, in painting order
  Graph graph;
  bool needs_ocr;
  std::unique_ptr<Layout> inset;  // a sideways part of the page
};

// A sideways part of a page is read before the first region that begins under its top, and not to its left.
void insert_inset(std::vector<Region>& regions, std::vector<Region> inset, const std::vector<LabelKind>& kinds);

}  // namespace edgelayout
