// A page's groups while they are corrected by what the model does not see whole: boxes, ruling, fields and numbering.
#pragma once

#include <string>

#include "graph/decode.h"
#include "graph/panels.h"

namespace edgelayout {

using Nodes = std::vector<int>;

// The segments of a group that share a baseline, from left to right.
struct Row {
  Nodes nodes;
  Box box;
  float baseline;
};

class Grouping {
 public:
  static constexpr int kNoLabel = -1;

  // `kinds` and `names` have one entry for each label.
  Grouping(const Graph& graph, const std::vector<Segment>& segments, Enclosures enclosures, std::vector<Group> groups,
           const std::vector<LabelKind>& kinds, const std::vector<std::string>& names);

  LabelKind kind(const Group& group) const { return kinds_[group.label]; }
  // The group that a segment is in, by position in `groups`, or -1.
  int owner(int segment) const { return owners_[segment]; }
  // Its segments, if it has some and they all run level and from left to right.
  Nodes plain_text(const Group& group) const;
  std::vector<Row> rows(const Nodes& nodes) const;
  // The segments that begin a further column of their row. What follows a bare marker does not.
  Nodes later_cells(const std::vector<Row>& rows) const;
  // Whether a rule runs between two of the rows. An underline is none.
  bool is_ruled(const std::vector<Row>& rows) const;
  Box extent(const Nodes& nodes) const;
  float glyphs(const Nodes& nodes) const;
  // The part of their glyphs that are counted there.
  float share(const Nodes& nodes, Count count) const;
  // The next segment on its line in that direction, or kNoNode.
  int beside(int segment, Slot direction) const;
  // Whether it is a text whose lines fill its width, and have several words.
  bool is_prose(const Group& group) const;
  // The number of the panel that holds all of the group, or 0.
  int panel(const Group& group) const;

  // Takes the nodes out of their groups and makes a new one of them. References to groups do not survive it.
  void gather(Nodes nodes, int label);
  // The same, with a group for each stretch of rows that no gap and no change of style parts.
  void gather_paragraphs(const Nodes& nodes, int label);
  // Removes the groups that have given up all of their text.
  void drop_emptied();

  const Graph& graph;
  const std::vector<Segment>& segments;
  const Enclosures enclosures;
  std::vector<Group> groups;
  const int text, list_item, caption, table, picture;  // labels, or kNoLabel

 private:
  void note_owners();
  Box box_for(const Nodes& part, const Group& whole) const;

  const std::vector<LabelKind>& kinds_;
  std::vector<int> owners_;
  std::vector<int> emptied_;
};

}  // namespace edgelayout
