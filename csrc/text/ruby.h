// Ruby: the small readings that Japanese and Chinese set over, or beside, their ideographs.
#pragma once

#include "text/lines.h"

namespace edgelayout {

// Puts each reading in brackets behind the word that it belongs to. The lines' words must have been marked.
void attach_ruby(std::vector<GlyphChain>& lines);

}  // namespace edgelayout
