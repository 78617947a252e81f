// A flattened form draws its tick boxes as shapes, and which of them are ticked is what it has to say.
#pragma once

#include "text/segments.h"

namespace edgelayout {

// Turns each such box, and the mark in it, into the glyph ☐ or ☒. If there were any, `segments` is out of date.
bool read_drawn_checkboxes(Content& content, const std::vector<Segment>& segments);

}  // namespace edgelayout
