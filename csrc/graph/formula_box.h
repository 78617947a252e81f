// The box of a displayed formula, whose sums, roots and fences reach beyond the boxes of their lines.
#pragma once

#include "graph/decode.h"

namespace edgelayout {

// From top to bottom, what the fonts of the group's glyphs declare, but never into the text below it.
// `segments` are the graph's first nodes, and `extents` has one entry for each span.
Box formula_box(const Group& group, const Graph& graph, const std::vector<Segment>& segments,
                const std::vector<Extent>& extents);

}  // namespace edgelayout
