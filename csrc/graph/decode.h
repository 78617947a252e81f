// From the network's answers about nodes and edges to groups of nodes with a label, a box and a score.
#pragma once

#include <span>

#include "graph/graph.h"
#include "graph/order.h"

namespace edgelayout {

struct Prediction {
  std::span<const float> classes;  // nodes x (labels + 1) probabilities; the last is "in no region"
  std::span<const float> links;    // nodes x kSlots probabilities that the neighbour is in the same region
  std::span<const float> margins;  // nodes x 4: how far the region reaches past each side, in margin_units()
  std::span<const float> extents;  // nodes x 4: the same for nodes anywhere in the region, coarsely: asinh / 2
};

// What speaks for or against a group. The second stage turns this into a calibrated score.
enum Evidence {
  kInnerDoubt,     // summed over the edges within it
  kWeakestLink,    // of those
  kLeak,           // the surest edge that leaves it
  kWeakestMember,  // the least probability of its label among its nodes
  kAbsorbed,       // the part of its nodes that no edge joined to it
  kOverlap,        // the part of its box that other groups share
  kVote,           // the mean probability of its label
  kNoneVote,       // and of "in no region"
  kWidth,          // these four as logarithms
  kHeight,
  kGlyphs,
  kNodes,
  kExtentError,  // for each side: how far its nodes expect the region to reach past the box
  kEvidences = kExtentError + 4,
};

// Some nodes that make up a region. One that was found in pixels may have none.
struct Group {
  std::vector<int> nodes;  // ascending, so text comes first
  Box box;
  int label = 0;
  float score = 0;
  std::vector<float> shares;  // the vote of its nodes, for each label and for "in no region"
  std::array<float, kEvidences> evidence{};
  bool is_entry = false;  // a form's field with its label
};

// The lengths in which a node's margins are given, across and down.
Point margin_units(const Node& node);

// Every text node is in exactly one group, whatever the prediction. `kinds` has one entry for each label.
std::vector<Group> decode(const Graph& graph, const Prediction& prediction, const std::vector<LabelKind>& kinds);

// What the prediction says of groups that another model made: their boxes, votes and evidence. Labels stay.
void assess(std::vector<Group>& groups, const Graph& graph, const Prediction& prediction,
            const std::vector<LabelKind>& kinds);

// Replaces the scores. Drops pictures without text that then score too low.
void rescore(std::vector<Group>& groups, std::span<const float> scores, const Graph& graph);

}  // namespace edgelayout
