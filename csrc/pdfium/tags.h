// A page's tags, and what each of them holds. All of it needs the lock.
#pragma once

#include <memory>

#include "content/tag_tree.h"
#include "pdfium/objects.h"

namespace edgelayout::pdfium {

// For a file whose own objects cannot be read. Otherwise `navigation::StructureTree` gives the same, and is quicker.
std::optional<TagTree> read_tag_tree(const Page& page);

// `content` has the glyphs of `objects`.
std::shared_ptr<const Tags> place_tags(const TagTree& tree, const Page& page, const std::vector<Object>& objects,
                                       const Content& content);

}  // namespace edgelayout::pdfium
