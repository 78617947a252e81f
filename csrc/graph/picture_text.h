// The words of a diagram, label by label.
#pragma once

#include "text/text.h"

namespace edgelayout {

// A label of several lines, such as the text in a box of a flow chart, becomes one line. The rest is read by rows.
Text read_picture_text(const std::vector<const Segment*>& segments, const std::vector<Shape>& shapes);

}  // namespace edgelayout
