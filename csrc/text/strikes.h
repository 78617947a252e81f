// Text with a line drawn through it.
#pragma once

#include "text/segments.h"

namespace edgelayout {

// Sets kStruckOut. A strike begins and ends with its words, which a rule or a grid line that crosses text does not.
void mark_strikes(const Content& content, std::vector<Segment>& segments);

}  // namespace edgelayout
