#include "content/markup.h"

#include "common/collections.h"

namespace edgelayout {

GlyphFinder::GlyphFinder(const Content& content) {
  for (const Glyph& glyph : content.glyphs) {
    const Point middle = core_of(glyph, content.span(glyph)).center();
    if (!std::isnan(middle.y)) downwards_.push_back(static_cast<int>(middles_.size()));
    middles_.push_back(middle);
  }
  sort_by_float(downwards_, [&](int i) { return middles_[i].y; });
}

std::vector<int> GlyphFinder::within(const Box& box) const {
  std::vector<int> found;
  auto at = std::partition_point(downwards_.begin(), downwards_.end(), [&](int i) { return middles_[i].y < box.y0; });
  for (; at != downwards_.end() && middles_[*at].y <= box.y1; ++at)
    if (box.contains(middles_[*at])) found.push_back(*at);
  return found;
}

void add_link(Content& content, const Box& rect, std::span<const Box> quads, const std::string& address) {
  // Each part has a copy of the address. No real link runs over more lines than this.
  constexpr size_t kMaxParts = 64;
  size_t parts = 0;
  for (const Box& quad : quads)
    if (quads.size() <= kMaxParts && quad.area() > 0 && rect.contains(quad.center()))
      content.links.push_back({quad, address, parts++ > 0});
  if (!parts) content.links.push_back({rect, address});
}

void strike_out(Content& content, std::span<const Box> boxes) {
  if (boxes.empty()) return;
  const GlyphFinder finder(content);
  for (const Box& box : boxes)
    for (const int i : finder.within(box)) content.glyphs[i].flags |= kStruckOut;
}

}  // namespace edgelayout
