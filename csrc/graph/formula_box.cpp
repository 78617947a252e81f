#include "graph/formula_box.h"

namespace edgelayout {
namespace {

// In a font with at least this descent, such as TeX's large operators, glyphs hang from their baseline.
constexpr float kHangingDescentEm = 1.2f;
constexpr float kMaxDescentEm = 3;
// If the glyphs fill less of the height that the model found, most of the formula is in an image behind them.
constexpr float kLeastHeightShare = 0.5f;

Box declared_box(const Segment& segment, const std::vector<Extent>& extents) {
  Box all = Box::none();
  for (const Placed& glyph : segment.glyphs) {
    const auto [ascent, descent] = extents[glyph.span];
    Box box = glyph.box;
    if (descent >= kHangingDescentEm) box.y0 = std::max(box.y0, glyph.origin.y - std::max(ascent, 0.0f) * glyph.size);
    if (descent > 0) box.y1 = std::max(box.y1, glyph.origin.y + std::min(descent, kMaxDescentEm) * glyph.size);
    all |= box;
  }
  return all;
}

}  // namespace

Box formula_box(const Group& group, const Graph& graph, const std::vector<Segment>& segments,
                const std::vector<Extent>& extents) {
  Box lines = Box::none(), declared = Box::none();
  float next_text = graph.page.y1;
  for (const int i : group.nodes) {
    const Node& node = graph.nodes[i];
    if (node.counts[kInvisibleCount]) return group.box;  // OCR's words say little of a formula's height
    lines |= node.box, declared |= node.is_text() ? declared_box(segments[i], extents) : node.box;
    const int below = graph.neighbours[i][kBelow];
    if (below != kNoNode && !std::ranges::binary_search(group.nodes, below))
      next_text = std::min(next_text, graph.nodes[below].box.y0);
  }
  if (!declared.valid() || declared.height() < kLeastHeightShare * group.box.height()) return group.box;
  return {group.box.x0, declared.y0, group.box.x1, std::max(lines.y1, std::min(declared.y1, next_text))};
}

}  // namespace edgelayout
