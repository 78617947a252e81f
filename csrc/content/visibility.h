// Which glyphs a reader can see, as far as boxes, colours and painting order tell.
#pragma once

#include "content/content.h"

namespace edgelayout {

enum class Sight : uint8_t {
  kSeen,
  kLikelySeen,    // under something that may be transparent or have holes
  kLikelyHidden,  // under an opaque rectangle, or in the colour of its backdrop
  kHidden,
};

inline bool is_doubt(Sight sight) { return sight == Sight::kLikelySeen || sight == Sight::kLikelyHidden; }

// One verdict for each glyph. A back end that can render may settle the doubts.
std::vector<Sight> judge_sight(const Content& content);

// Removes the glyphs that are hidden or likely so.
void drop_unseen(Content& content, const std::vector<Sight>& sights);

}  // namespace edgelayout
