// Browsers draw a list's bullets as small shapes, where other producers use a character.
#pragma once

#include "text/segments.h"

namespace edgelayout {

// Turns each such shape into a bullet at the start of its segment.
void read_drawn_bullets(Content& content, std::vector<Segment>& segments);

}  // namespace edgelayout
