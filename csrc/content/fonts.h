// A font's style, from what every parser can tell about it.
#pragma once

#include <cstdint>
#include <string_view>

#include "content/content.h"

namespace edgelayout {

struct Font {
  uint32_t id;     // equal for subsets of one font
  uint32_t flags;  // SpanFlag
};

// `descriptor_flags` is /Flags of the font descriptor, or 0. Weights are left out: producers fill them at random.
Font describe_font(std::string_view name, int descriptor_flags);

// Of Helvetica, Times or Courier, for files that do not embed them. Parsers would measure a stand-in.
const Extent* standard_extent(uint32_t font_id);

}  // namespace edgelayout
