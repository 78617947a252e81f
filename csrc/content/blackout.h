// Text that the page's pixels show to be blacked out, whatever did it: a shape, an annotation, or a pen before
// scanning.
#pragma once

#include "content/content.h"

namespace edgelayout {

// Removes the glyphs in whose place there is only black. `rgb` shows the whole page, row by row.
void drop_blacked_out(const uint8_t* rgb, int rows, int columns, Content& content);

}  // namespace edgelayout
