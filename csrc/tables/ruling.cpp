#include "tables/ruling.h"

#include "common/collections.h"

namespace edgelayout::tables {
namespace {

constexpr float kMaxThicknessEm = 0.35f, kLeastLengthEm = 0.4f;
// Pieces of one rule, and the two strokes of a double rule, lie this close side by side.
constexpr float kSameRuleEm = 0.3f;
// Pieces of one rule stop short of each other where another rule crosses.
constexpr float kMaxBreakEm = 0.25f;
// A rectangle with no side longer than this is a tick box or a bullet.
constexpr float kMaxMarkEm = 1.4f;
// A cell's margin lies between these.
constexpr float kLeastMarginEm = 0.1f, kMaxMarginEm = 1.2f;
// Each tint is compared with this many that were painted before it.
constexpr size_t kTintMemory = 24;
// A look-up passes over no more rules than this, which keeps hatching from making the work quadratic.
constexpr size_t kMaxRulesBetween = 256;
// A rule in the colour of a darker tint still shows on the rest of the table.
constexpr float kMaxHidingDarkness = 0.3f;
constexpr size_t kMaxHidingColors = 8;

struct Pieces {
  std::vector<Rule> level, upright;

  void add_line(const Box& b, float line_width) {
    if (b.width() > b.height()) {
      level.push_back({b.center().y, b.x0, b.x1, std::max(b.height(), line_width)});
    } else {
      upright.push_back({b.center().x, b.y0, b.y1, std::max(b.width(), line_width)});
    }
  }
  void add_sides(const Box& b, float line_width) {
    for (const float y : {b.y0, b.y1}) level.push_back({y, b.x0, b.x1, line_width});
    for (const float x : {b.x0, b.x1}) upright.push_back({x, b.y0, b.y1, line_width});
  }
};

bool is_thin(const Box& box) { return std::min(box.width(), box.height()) <= kMaxThicknessEm; }

// Word processors shade a cell, and then each line of it again within the margins.
bool shades_a_line(const Tint& tint, const std::vector<Tint>& earlier) {
  return std::any_of(earlier.end() - std::min(earlier.size(), kTintMemory), earlier.end(), [&](const Tint& cell) {
    const Box &inner = tint.box, &outer = cell.box;
    const float margin = std::max(inner.x0 - outer.x0, outer.x1 - inner.x1);
    return kLeastMarginEm < margin && margin < kMaxMarginEm && cell.color == tint.color &&
           std::min({inner.x0 - outer.x0, inner.y0 - outer.y0, outer.x1 - inner.x1, outer.y1 - inner.y1}) >
               -kLeastMarginEm;
  });
}

}  // namespace

float darkness(uint32_t color) {
  return 1 - (0.3f * channel(color, 2) + 0.59f * channel(color, 1) + 0.11f * channel(color, 0)) / 255;
}

Rules::Rules(std::vector<Rule> pieces) {
  std::ranges::sort(pieces, {}, &Rule::at);
  for (auto first = pieces.begin(), last = first; first != pieces.end(); first = last) {
    const float at = first->at;
    last = std::find_if(first, pieces.end(), [&](const Rule& piece) { return piece.at - at > kSameRuleEm; });
    std::ranges::sort(first, last, {}, &Rule::begin);
    for (auto piece = first; piece != last; ++piece) {
      if (piece == first || piece->begin > all_.back().end + kMaxBreakEm)
        all_.push_back({at, piece->begin, piece->end, 0});
      Rule& rule = all_.back();
      rule.end = std::max(rule.end, piece->end);
      rule.thickness = std::max(rule.thickness, piece->thickness);
    }
  }
  // The dots of a dotted rule have been joined by now.
  std::erase_if(all_, [](const Rule& rule) { return rule.end - rule.begin < kLeastLengthEm; });
}

std::span<const Rule> Rules::between(float low, float high) const {
  const auto first = std::ranges::upper_bound(all_, low, {}, &Rule::at);
  const auto limit = first + std::min<size_t>(all_.end() - first, kMaxRulesBetween);
  return {first, std::find_if(first, limit, [&](const Rule& rule) { return rule.at > high; })};
}

bool Rules::divide(float low, float high, float along) const {
  return std::ranges::any_of(between(low, high), [&](const Rule& r) { return r.begin <= along && along <= r.end; });
}

Ruling::Ruling(const std::vector<Shape>& shapes, const Frame& frame) {
  Pieces rules, seams;
  std::vector<uint32_t> hiding{kWhite};
  const auto is_hidden = [&](uint32_t color) {
    return std::ranges::any_of(hiding,
                               [&](uint32_t other) { return color_distance(color, other) < kLeastContrast / 2; });
  };
  for (const Shape& shape : shapes) {
    const Tint tint{frame(shape.box), shape.color};
    if (is_thin(tint.box) || std::max(tint.box.width(), tint.box.height()) <= kMaxMarkEm) continue;
    if (shape.flags & kStroked) rules.add_sides(tint.box, shape.line_width / frame.em);
    if (!(shape.flags & kFilled) || shades_a_line(tint, tints)) continue;
    tints.push_back(tint), seams.add_sides(tint.box, 0);
    if (hiding.size() < kMaxHidingColors && darkness(tint.color) < kMaxHidingDarkness && !is_hidden(tint.color))
      hiding.push_back(tint.color);
  }
  for (const Shape& shape : shapes)
    if (const Box box = frame(shape.box); is_thin(box))
      (is_hidden(shape.color) ? seams : rules).add_line(box, shape.line_width / frame.em);
  level = Rules(std::move(rules.level)), upright = Rules(std::move(rules.upright));
  level_seams = Rules(std::move(seams.level)), upright_seams = Rules(std::move(seams.upright));
}

}  // namespace edgelayout::tables
