// Where words begin. Many PDFs have no space characters, so gaps decide, and spaces only lower the bar.
#pragma once

#include "text/lines.h"

namespace edgelayout {

// Sets kWordStart.
void mark_words(const Content& content, GlyphChain& line);

}  // namespace edgelayout
