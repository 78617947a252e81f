#include "graph/formula_box.h"

#include "text/styles.h"

namespace edgelayout {
namespace {

// In a font with at least this descent, such as TeX's large operators, glyphs hang from their baseline.
constexpr float kHangingDescentEm = 1.2f;
constexpr float kMaxDescentEm = 3;
// If the glyphs fill less of the height that the model found, most of the formula is in an image behind them.
constexpr float kLeastHeightShare = 0.5f;

// Around the ink of a formula that was read, in em.
constexpr float kRimEm = 0.1f;

bool is_read(const Segment& segment) { return text_style(segment.glyphs[0]) >= kFirstFormula; }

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
  Box read = Box::none();
  float next_text = graph.page.y1;
  for (const int i : group.nodes) {
    const Node& node = graph.nodes[i];
    if (node.is_text() && is_read(segments[i])) {
      read |= segments[i].box.grown(0, kRimEm * segments[i].size);
      continue;
    }
    if (node.counts[kInvisibleCount]) return group.box;  // OCR's words say little of a formula's height
    lines |= node.box, declared |= node.is_text() ? declared_box(segments[i], extents) : node.box;
    const int below = graph.neighbours[i][kBelow];
    if (below != kNoNode && !std::ranges::binary_search(group.nodes, below))
      next_text = std::min(next_text, graph.nodes[below].box.y0);
  }
  if (read.valid()) {
    read |= lines;
    return {std::min(group.box.x0, read.x0), read.y0, std::max(group.box.x1, read.x1), read.y1};
  }
  if (!declared.valid() || declared.height() < kLeastHeightShare * group.box.height()) return group.box;
  return {group.box.x0, declared.y0, group.box.x1, std::max(lines.y1, std::min(declared.y1, next_text))};
}

}  // namespace edgelayout
