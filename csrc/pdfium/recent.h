// What is kept of the pages that were read last, to save parsing it again. All of it needs the lock.
#pragma once

#include <deque>

#include "pdfium/page.h"

namespace edgelayout::pdfium {

// PDFium frees a font with the last object that uses it, and the glyphs that it has measured with it.
class RecentFonts {
 public:
  void keep(Handle document, Handle font);

 private:
  struct Entry {
    Handle font;
    Owned user;  // an empty text
    size_t bytes;
  };
  std::deque<Entry> entries_;  // the latest last
  size_t bytes_ = 0;
};

}  // namespace edgelayout::pdfium
