// The numbers that the network is given. Training and inference both get them from here.
#pragma once

#include "graph/graph.h"

namespace edgelayout {

// Raise this whenever a feature, a token, a slot or an output changes its meaning: models record and check it.
constexpr int kFeatureVersion = 1;

constexpr int kNodeFeatures = 106, kEdgeFeatures = 24;

// Writes nodes x kNodeFeatures values.
void write_node_features(const Graph& graph, float* out);
// Writes nodes x kSlots x kEdgeFeatures values. Those of an empty slot are zero; the first of any other is one.
void write_edge_features(const Graph& graph, float* out);

}  // namespace edgelayout
