// Text that lies across or beside the body without being part of it: watermarks and line numbers.
#pragma once

#include "text/segments.h"

namespace edgelayout {

// Takes them out of `segments`, so that they neither reach the model nor end up inside a paragraph.
std::vector<std::vector<Segment>> take_asides(const Content& content, std::vector<Segment>& segments, float body_size);

}  // namespace edgelayout
