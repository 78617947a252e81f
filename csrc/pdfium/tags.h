// Reading a page's part of the structure tree. It needs the lock.
#pragma once

#include <memory>

#include "content/tags.h"
#include "pdfium/objects.h"

namespace edgelayout::pdfium {

// Nothing if the tree has no content on this page, or the file is very long. `content` has the glyphs of `objects`.
std::shared_ptr<const Tags> read_tags(const Page& page, const std::vector<Object>& objects, const Content& content);

}  // namespace edgelayout::pdfium
