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

// A page's tags are asked for when its regions are known, by which time the rest of its batch has been read.
class RecentPages {
 public:
  void keep(int index, Page page, size_t objects);
  const Page* find(int index) const;

 private:
  struct Entry {
    int index;
    Page page;
    size_t objects;
  };
  std::deque<Entry> entries_;
  size_t objects_ = 0;
};

}  // namespace edgelayout::pdfium
