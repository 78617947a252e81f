#include "graph/panels.h"

#include "common/collections.h"

namespace edgelayout {
namespace {

// In points: edges this close touch, and a shape this thin is a rule.
constexpr float kSeam = 1.5f, kMostRuleWidth = 3;
// Paler than this, a fill cannot be told from the paper.
constexpr int kLeastTint = 4;
// A box that holds more of the page's text than this is its backdrop.
constexpr float kMostPageShare = 0.7f;
// A title bar and a foot can have colours of their own. More stripes are the rows of a table.
constexpr int kMostStripes = 3;
// Rules and boxes are compared in pairs. A page with more has a drawing.
constexpr size_t kMaxShapes = 6000, kMaxRules = 400, kMaxBoxes = 300, kMaxComparisons = 500'000;

bool is_tint(uint32_t color) { return color_distance(color, kWhite) > kLeastTint; }

// Level rules, or transposed upright ones, with the pieces of each joined.
std::vector<Box> joined(std::vector<Box> pieces) {
  sort_by(pieces, [](const Box& piece) { return piece.center().y; });
  std::vector<Box> rules;
  for (auto begin = pieces.begin(), end = begin; begin != pieces.end(); begin = end) {
    while (end != pieces.end() && end->center().y - begin->center().y < kSeam / 2) ++end;
    std::sort(begin, end, [](const Box& a, const Box& b) { return a.x0 < b.x0; });
    for (auto piece = begin; piece != end; ++piece) {
      if (piece == begin || piece->x0 > rules.back().x1 + kSeam) rules.push_back(*piece);
      rules.back() |= *piece;
    }
  }
  return rules;
}

// The rules of one direction in a set that hangs together, seen as level ones.
struct Ruling {
  bool has_first = false, has_last = false;
  int inner = 0, through = 0;

  Ruling(const std::vector<Box>& rules, const Box& box, float em) {
    float last_through = box.y0;
    for (const Box& rule : rules) {
      const float y = rule.center().y, reach = rule.width() / box.width();
      if (y - box.y0 < em / 2) {
        has_first |= reach > 0.9f;
      } else if (box.y1 - y < em / 2) {
        has_last |= reach > 0.9f;
      } else {
        ++inner;
        if (reach > 0.6f && y - last_through > em / 2) ++through, last_through = y;
      }
    }
  }
  bool is_closed() const { return has_first && has_last; }
};

struct Candidate {
  Box box;
  uint32_t color = 0;  // of a fill's last stripe
  int stripes = 1;
  bool is_rounded = false;  // and so whole in itself
  bool is_tiled = false;
};

void read_rules(const std::vector<Shape>& shapes, float em, std::vector<Candidate>& frames,
                std::vector<RuledGrid>& grids) {
  std::vector<Box> level, upright;
  for (const Shape& shape : shapes) {
    const Box& box = shape.box;
    if (shape.flags & kImage) continue;
    if (std::min(box.width(), box.height()) <= kMostRuleWidth) {
      if (!is_tint(shape.color) || std::max(box.width(), box.height()) <= kMostRuleWidth) continue;
      box.width() > box.height() ? level.push_back(box) : upright.push_back(box.transposed());
    } else if (shape.flags & kRectangle && shape.flags & kStroked && (shape.flags & kFilled || is_tint(shape.color))) {
      level.insert(level.end(), {{box.x0, box.y0, box.x1, box.y0}, {box.x0, box.y1, box.x1, box.y1}});
      upright.insert(upright.end(), {{box.y0, box.x0, box.y1, box.x0}, {box.y0, box.x1, box.y1, box.x1}});
    }
  }
  if (upright.empty()) return;
  level = joined(std::move(level)), upright = joined(std::move(upright));
  if (std::max(level.size(), upright.size()) > kMaxRules) return;
  const int levels = static_cast<int>(level.size());
  DisjointSets sets(level.size() + upright.size());
  for (int j = 0; j < std::ssize(upright); ++j)
    for (int i = 0; i < levels; ++i)
      if ((level[i] & upright[j].transposed().grown(kSeam, kSeam)).valid()) sets.join(i, levels + j);
  for (const auto& members : sets.sets()) {
    if (members.size() < 4) continue;
    std::vector<Box> own[2];
    Box box = Box::none();
    for (const int i : members) {
      own[i >= levels].push_back(i < levels ? level[i] : upright[i - levels]);
      box |= i < levels ? level[i] : upright[i - levels].transposed();
    }
    const Ruling across(own[0], box, em), down(own[1], box.transposed(), em);
    if (!across.is_closed()) continue;
    if (across.through && down.through) grids.push_back({box, across.through + 1, down.through + 1});
    if (down.is_closed() && !down.through && down.inner < 2 && across.inner < kMostStripes) frames.push_back({box});
  }
}

// Word processors tint a box line by line.
void add_fill(std::vector<Candidate>& fills, const Shape& shape) {
  const Box& box = shape.box;
  for (Candidate& fill : fills) {
    if (fill.color == shape.color && box.share_in(fill.box.grown(kSeam, kSeam)) > 0.99f) return;
    const bool is_in_line = std::abs(fill.box.x0 - box.x0) < kSeam && std::abs(fill.box.x1 - box.x1) < kSeam;
    if (is_in_line && !(fill.is_rounded && shape.flags & kRounded) && std::abs(box.y0 - fill.box.y1) < kSeam) {
      fill.box |= box, fill.stripes += fill.color != shape.color, fill.color = shape.color;
      return;
    }
  }
  fills.push_back({.box = box, .color = shape.color, .is_rounded = (shape.flags & kRounded) != 0});
}

std::vector<Candidate> find_fills(const std::vector<Shape>& shapes, float em) {
  std::vector<Candidate> fills;
  for (const Shape& shape : shapes) {
    const Box& box = shape.box;
    if (!(shape.flags & (kRectangle | kRounded | kShading)) || box.width() < 2 * em || box.height() < em / 2) continue;
    const auto shows_it = [&](const Candidate& ground) { return ground.box.contains(box.center()); };
    if (shape.flags & kRounded ||
        (shape.flags & kFilled && (is_tint(shape.color) || std::ranges::any_of(fills, shows_it))))
      add_fill(fills, shape);
    if (fills.size() > kMaxBoxes) return {};
  }
  for (Candidate& a : fills)
    for (Candidate& b : fills)
      if (!a.is_rounded && std::abs(a.box.x1 - b.box.x0) < kSeam &&
          std::abs(a.box.y0 - b.box.y0) + std::abs(a.box.y1 - b.box.y1) < kSeam)
        a.is_tiled = b.is_tiled = true;
  std::erase_if(fills, [](const Candidate& fill) { return fill.is_tiled || fill.stripes > kMostStripes; });
  return fills;
}

struct Panel {
  Box box;
  std::vector<int> members{};
  size_t glyphs = 0;
};

// Empty if text runs across its edge, which shows that it is an ornament.
Panel with_text(const Box& box, const std::vector<Segment>& segments) {
  Panel panel{box};
  size_t crossing = 0;
  for (int i = 0; i < std::ssize(segments); ++i) {
    const Box& text = segments[i].box;
    if (text.center().y < box.y0 || text.center().y > box.y1 || segments[i].glyphs.empty()) continue;
    const float inside = (text & box).width() / text.width();
    if (inside > 0.9f) panel.members.push_back(i), panel.glyphs += segments[i].glyphs.size();
    crossing += inside > 0.1f && inside <= 0.9f;
  }
  return 8 * crossing > panel.members.size() ? Panel{box} : panel;
}

// The ground under a set of cards has little text of its own.
bool is_ground(const Panel& panel, const std::vector<Panel>& panels) {
  size_t inner = 0, glyphs = 0;
  for (const Panel& other : panels)
    if (other.members.size() > 1 && other.glyphs < panel.glyphs && other.box.share_in(panel.box) > 0.9f)
      ++inner, glyphs += other.glyphs;
  return inner > 1 && 4 * glyphs > 3 * panel.glyphs;
}

}  // namespace

Enclosures find_enclosures(const std::vector<Shape>& shapes, const std::vector<Segment>& segments, float body_size) {
  Enclosures found{{}, std::vector<int>(segments.size()), {}};
  if (shapes.empty() || shapes.size() > kMaxShapes) return found;
  std::vector<Candidate> candidates = find_fills(shapes, body_size);
  read_rules(shapes, body_size, candidates, found.grids);
  if (candidates.size() * segments.size() > kMaxComparisons) return found;
  size_t glyphs = 0;
  for (const Segment& segment : segments) glyphs += segment.glyphs.size();
  std::vector<Panel> panels;
  for (const Candidate& candidate : candidates) {
    const auto holds_it = [&](const RuledGrid& grid) { return candidate.box.share_in(grid.box) > 0.9f; };
    if (std::ranges::any_of(found.grids, holds_it)) continue;
    Panel panel = with_text(candidate.box, segments);
    if (panel.glyphs && panel.glyphs <= kMostPageShare * glyphs) panels.push_back(std::move(panel));
  }
  if (panels.size() > kMaxBoxes) return found;
  sort_by(panels, [](const Panel& panel) { return -panel.box.area(); });
  for (const Panel& panel : panels) {
    if (std::ranges::any_of(panel.members, [&](int i) { return found.panel_of[i]; }) || is_ground(panel, panels))
      continue;
    found.panels.push_back(panel.box);
    for (const int i : panel.members) found.panel_of[i] = static_cast<int>(found.panels.size());
  }
  return found;
}

}  // namespace edgelayout
