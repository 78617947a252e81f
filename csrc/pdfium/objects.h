// The walk over a page's objects, through its forms, that yields spans and shapes.
#pragma once

#include <utility>

#include "content/content.h"
#include "pdfium/recent.h"

namespace edgelayout::pdfium {

// An object that paints. Its position among the page's objects is the `order` of its span or shapes.
struct Object {
  Handle handle;
  Box box;  // of its ink, clipped
  // The enclosing form and optional-content mark. Objects with equal pairs are switched on and off together.
  std::pair<Handle, Handle> layer;
  bool is_text, has_ink;
};

// Fills `content.spans` and `content.shapes`. Marks are only looked at if the document `has_layers`.
std::vector<Object> read_objects(const Page& page, bool has_layers, RecentFonts& fonts, Content& content);

}  // namespace edgelayout::pdfium
