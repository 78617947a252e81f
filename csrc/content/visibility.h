// Which glyphs a reader can see, as far as boxes, colours and painting order tell.
#pragma once

#include <functional>

#include "content/content.h"

namespace edgelayout {

enum class Sight : uint8_t {
  kSeen,
  kLikelySeen,    // under something that may be transparent or have holes
  kLikelyHidden,  // under an opaque rectangle, or in the colour of its backdrop
  kHidden,
};

inline bool is_doubt(Sight sight) { return sight == Sight::kLikelySeen || sight == Sight::kLikelyHidden; }

// A shape on a scan, where the OCR layer has a glyph.
struct Patch {
  size_t glyph;
  Shape cover;
  bool has_picture_under;  // otherwise it is an image that may be the scan itself
};

struct Sights {
  std::vector<Sight> of_glyph;
  // For each glyph, whether it only stands for what a picture shows, so that the page looks the same without it.
  std::vector<bool> is_pictured;
  // For each glyph, whether something that is painted later could hide it.
  std::vector<bool> is_covered;
  std::vector<Patch> patches;
  // The glyphs that have an opaque image over them, other than a scan.
  std::vector<size_t> under_images{};
};

// A back end that can render may settle the doubts. `may_be_plain` says whether an image could be all one colour.
Sights find_sights(const Content& content, const std::function<bool(const Shape&)>& may_be_plain);

// Removes the glyphs that are hidden or likely so.
void drop_unseen(Content& content, const std::vector<Sight>& sights);

}  // namespace edgelayout
