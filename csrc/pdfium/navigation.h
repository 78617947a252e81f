// What a file says about its own structure: its links and bookmarks.
#pragma once

#include <string>

#include "navigation/destinations.h"
#include "pdfium/page.h"

namespace edgelayout::pdfium {

// Only links to addresses.
void read_links(Handle document, const Page& page, Content& content);
// These two are for files whose objects only PDFium can read. `navigation::Navigator` is far quicker.
void read_internal_links(const Page& page, Content& content);
std::vector<Bookmark> read_bookmarks(Handle document, size_t most);

}  // namespace edgelayout::pdfium
