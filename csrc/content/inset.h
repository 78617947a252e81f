// A sideways table or passage on a page that also has upright text. Each of the two is analysed the right way up.
#pragma once

#include <optional>

#include "content/content.h"

namespace edgelayout {

// Moves the sideways part, with its shapes, out of `content` onto a page of its own of the same size.
std::optional<Content> take_inset(Content& content);

}  // namespace edgelayout
