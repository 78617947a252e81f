// The shapes of a scanned page. Its OCR layer gives the text, but drawings and ruling exist only as pixels.
#pragma once

#include "content/content.h"

namespace edgelayout {

// Pixels on the long side of the page: enough to keep a thin rule, and few enough to be quick.
constexpr int kInkPixels = 800;

// Whether images cover the page, and its text is an OCR layer or so little that it could be a stamp.
bool may_be_scan(const Content& content);

// Under an OCR layer, adds a shape for each rule and each blot of ink that is not text. Otherwise, notes whether
// the ink is print. Text that is blacked out is removed. `rgb` shows the whole page, row by row.
void add_ink(const uint8_t* rgb, int rows, int columns, Content& content);

}  // namespace edgelayout
