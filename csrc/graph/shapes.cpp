#include "graph/shapes.h"

#include "common/collections.h"

namespace edgelayout {
namespace {

constexpr float kMaxRuleThicknessEm = 0.35f;
// A rectangle that could hold a line of text is a panel or a frame; a smaller one is a mark.
constexpr float kLeastPanelEm = 0.8f;
// Shapes that share a cell merge. On an ordinary sheet a cell is about 3 points.
constexpr int kCells = 256;
// With more nodes than this, the cells are made twice as large.
constexpr size_t kMaxNodes = 200;
// A shape this large, as a part of the page, may be a backdrop, and must not swallow what is drawn on it.
constexpr float kBackdropArea = 0.3f;
constexpr size_t kMaxBackdrops = 16;
// An image with sides this long is a picture of its own, even if another nearly touches it.
constexpr float kLeastPhotoEm = 4;
constexpr size_t kMaxPhotos = 48;
// Beyond this, rules are the hatching of a drawing.
constexpr size_t kMaxRules = 4000, kMaxStraight = 8000;

enum Layer { kImages, kPanels, kStrokes, kLayers };

struct Part {
  const Shape* shape;
  Count kind;
  bool alone, is_photo;
  Layer layer() const { return kind == kImageCount ? kImages : kind == kPanelCount ? kPanels : kStrokes; }
};

Count kind_of(const Shape& shape, float em) {
  const float width = shape.box.width(), height = shape.box.height(), thinner = std::min(width, height);
  if (thinner <= kMaxRuleThicknessEm * em && std::max(width, height) > std::max(3 * thinner, em / 2))
    return width > height ? kLevelRuleCount : kUprightRuleCount;
  if (shape.flags & kImage) return kImageCount;
  if (!(shape.flags & kRectangle) || thinner < kLeastPanelEm * em) return kMarkCount;
  return shape.flags & kFilled && color_distance(shape.color, kWhite) > kLeastContrast / 2 ? kPanelCount : kFrameCount;
}

std::array<Box, 4> sides(const Box& b) {
  return {{{b.x0, b.y0, b.x1, b.y0}, {b.x0, b.y1, b.x1, b.y1}, {b.x0, b.y0, b.x0, b.y1}, {b.x1, b.y0, b.x1, b.y1}}};
}

// Producers cut one image into pieces that share a whole side, or draw one over another.
bool are_tiles(const Box& a, const Box& b) {
  constexpr float kSeam = 0.3f;
  const auto same = [](float x, float y) { return std::abs(x - y) < kSeam; };
  const bool in_line = (same(a.x0, b.x0) && same(a.x1, b.x1)) || (same(a.y0, b.y0) && same(a.y1, b.y1));
  return (in_line && (a.grown(kSeam, kSeam) & b).valid()) || std::min(a.share_in(b), b.share_in(a)) > 0.7f;
}

std::vector<std::vector<int>> touching(const std::vector<Part>& parts, const Grid& grid) {
  DisjointSets sets(parts.size());
  std::vector<int> owners[kLayers], photos;
  for (int i = 0; i < static_cast<int>(parts.size()); ++i) {
    if (!parts[i].is_photo) continue;
    for (const int other : photos)
      if (are_tiles(parts[i].shape->box, parts[other].shape->box)) sets.join(other, i);
    photos.push_back(i);
  }
  for (int i = 0; i < static_cast<int>(parts.size()); ++i) {
    if (parts[i].alone || parts[i].is_photo) continue;
    std::vector<int>& owner = owners[parts[i].layer()];
    owner.resize(grid.size(), -1);
    int met = -1;
    const auto claim = [&](int cell) {
      if (owner[cell] >= 0 && owner[cell] != met) sets.join(met = owner[cell], i);
      owner[cell] = i;
    };
    const Box box = parts[i].shape->box.grown(0.5f, 0.5f);
    if (parts[i].kind != kFrameCount) {
      grid.each_cell(box, claim);
    } else {
      for (const Box& side : sides(box)) grid.each_cell(side.grown(1, 1), claim);
    }
  }
  return sets.sets();
}

}  // namespace

Drawing merge_shapes(const Content& content, float body_size) {
  const float page_area = content.page().area();
  Drawing drawing;
  std::vector<Part> parts;
  size_t backdrops = 0, photos = 0;
  for (const Shape& shape : content.shapes) {
    const Count kind = kind_of(shape, body_size);
    if (kind != kImageCount && shape.box.area() > 0.9f * page_area) continue;  // the colour or border of the page
    const bool is_straight = shape.flags & kRectangle || kind == kLevelRuleCount || kind == kUprightRuleCount;
    if (is_straight && !(shape.flags & kImage) && drawing.straight.size() < kMaxStraight)
      drawing.straight.push_back(shape);
    if (shape.flags & kFilled && !(shape.flags & kStroked) && color_distance(shape.color, kWhite) <= 2) continue;
    const bool large = kind != kFrameCount && shape.box.area() > kBackdropArea * page_area;
    if (large && ++backdrops > kMaxBackdrops) continue;
    const bool is_photo =
        kind == kImageCount && std::min(shape.box.width(), shape.box.height()) > kLeastPhotoEm * body_size;
    parts.push_back({&shape, kind, large, is_photo && ++photos <= kMaxPhotos});
    if (drawing.rules.size() >= kMaxRules) continue;
    if (kind == kLevelRuleCount || kind == kUprightRuleCount) drawing.rules.push_back(shape.box);
    if (kind == kPanelCount || kind == kFrameCount)
      for (const Box& side : sides(shape.box)) drawing.rules.push_back(side);
  }

  std::vector<std::vector<int>> groups;
  for (int cells = kCells; cells == kCells || groups.size() > kMaxNodes; cells /= 2)
    groups = touching(parts, Grid(content.page(), cells));
  for (const auto& members : groups) {
    Node& node = drawing.nodes.emplace_back();
    float largest = -1;
    for (const int i : members) {
      const Shape& shape = *parts[i].shape;
      node.box |= shape.box, ++node.counts[parts[i].kind];
      if (shape.box.area() > largest) largest = shape.box.area(), node.color = shape.color;
    }
    node.baseline = node.box.y1;
    node.first_word_end = node.second_word_start = node.box.x0;
    node.style.size = node.first.size = node.last.size = body_size;
  }
  sort_by(drawing.nodes, [](const Node& node) { return std::pair(node.box.y0, node.box.x0); });
  return drawing;
}

}  // namespace edgelayout
