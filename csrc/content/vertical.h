// Vertical Chinese and Japanese, whose upright glyphs step downwards.
#pragma once

#include "content/content.h"

namespace edgelayout {

// To later stages it becomes text turned clockwise, whose lines also run down and follow each other to the left.
void find_vertical_writing(Content& content);

}  // namespace edgelayout
