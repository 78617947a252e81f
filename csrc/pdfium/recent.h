// What is kept of the pages that were read last, to save parsing it again. All of it needs the lock.
#pragma once

#include <deque>

#include "page.h"

namespace edgelayout::pdfium {

// PDFium frees a font with the last object that uses it, and the glyphs that it has measured with it.
class RecentFonts {
 public:
  void keep(Handle document, Handle font);

 private:
  std::deque<std::pair<Handle, Owned>> users_;  // an empty text for each font, the latest last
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
