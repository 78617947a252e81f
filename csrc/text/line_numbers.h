// The numbers that manuscripts, patents and court papers print beside their lines.
#pragma once

#include "text/segments.h"

namespace edgelayout {

// A patent's numbers stand in a gutter so narrow that they join the lines of both columns. Makes them lines of their
// own.
void free_gutter_numbers(std::vector<GlyphChain>& lines);

// Each column of them, by position in `segments`, which are in order from top to bottom.
std::vector<std::vector<int>> find_line_numbers(const std::vector<Segment>& segments, const Box& page);

}  // namespace edgelayout
