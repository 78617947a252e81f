// The connected components that are left when the edges predicted as negative are dropped.
#pragma once

#include <vector>

namespace edgelayout {

struct Link {
  int a, b;
  float probability;  // that both are in one region
};

// Two parts join while the mean of all links between them is positive, the surest first. So one wrong edge does
// not join two paragraphs, as it would in plain connected components.
std::vector<std::vector<int>> find_components(int node_count, const std::vector<Link>& links);

}  // namespace edgelayout
