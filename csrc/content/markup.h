// What annotations say about the glyphs under them.
#pragma once

#include <span>

#include "content/content.h"

namespace edgelayout {

// Finds glyphs by position. It is out of date once glyphs are added or removed.
class GlyphFinder {
 public:
  explicit GlyphFinder(const Content& content);

  // The indices of the glyphs whose middle is in `box`.
  std::vector<int> within(const Box& box) const;

 private:
  std::vector<Point> middles_;
  std::vector<int> downwards_;
};

// A link covers the boxes of its QuadPoints, one for each line. Without any inside its Rect, it covers the Rect.
void add_link(Content& content, const Box& rect, std::span<const Box> quads, const std::string& address);

// Sets kStruckOut on the glyphs in the boxes of StrikeOut annotations.
void strike_out(Content& content, std::span<const Box> boxes);

}  // namespace edgelayout
