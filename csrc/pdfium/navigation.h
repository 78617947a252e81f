// What a file says about its own structure: links, bookmarks and tagged headings.
#pragma once

#include <string>

#include "content/content.h"
#include "pdfium/page.h"

namespace edgelayout::pdfium {

struct Bookmark {
  std::u32string text;
  int level, page;  // from 1 and from 0
};

struct TaggedHeading {
  int level;
  Box box;
};

// Only links to addresses; those within the file would cost a search of its names for each citation.
void read_links(Handle document, const Page& page, Content& content);
std::vector<Bookmark> read_bookmarks(Handle document);
std::vector<TaggedHeading> read_tagged_headings(const Page& page);

}  // namespace edgelayout::pdfium
