// Glyphs from PDFium's text page, with its habits undone.
#pragma once

#include <set>
#include <string>

#include "pdfium/objects.h"

namespace edgelayout::pdfium {

// Replaces `content.glyphs`.
void read_glyphs(const Page& page, const std::vector<Object>& objects, Content& content);

struct UnmappedFont {
  uint32_t id, flags;
  std::string header;        // the plain-text part of a Type 1 program, which names its glyphs
  std::set<uint32_t> codes;  // those on the page that lack a meaning
};

std::vector<UnmappedFont> find_unmapped_fonts(const std::vector<Object>& objects, const Content& content);

}  // namespace edgelayout::pdfium
