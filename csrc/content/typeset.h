// Glyphs for text that has a box but no positions of its own, such as the value of a form field.
#pragma once

#include <string_view>

#include "content/content.h"

namespace edgelayout {

// Sets `text` in `box`, on top of everything else. It shrinks to fit.
void typeset(std::u32string_view text, const Box& box, int angle, Content& content);

}  // namespace edgelayout
