// From the order in which a line is seen to the order in which it is read.
#pragma once

#include <vector>

#include "content/content.h"

namespace edgelayout {

// The inverse of the Unicode bidirectional algorithm, for a line without embeddings. Spaces are glyphs here.
void to_logical_order(std::vector<Glyph>& line, bool right_to_left);

}  // namespace edgelayout
