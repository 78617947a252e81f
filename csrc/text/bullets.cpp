#include "text/bullets.h"

#include "common/unicode.h"

namespace edgelayout {
namespace {

// A key in a chart's legend is larger.
constexpr float kLeastSideEm = 0.17f, kMostSideEm = 0.5f;
constexpr float kMostGapEm = 1.6f;
// A page with more small shapes than this has a plot, and comparing them all would take too long.
constexpr size_t kMaxDots = 150;
constexpr float kMaxDotPoints = 16;

}  // namespace

void read_drawn_bullets(Content& content, std::vector<Segment>& segments) {
  std::vector<Shape*> dots;
  for (Shape& shape : content.shapes) {
    const float width = shape.box.width(), height = shape.box.height();
    if (width > 1 && width < kMaxDotPoints && std::abs(width - height) < 0.15f * width) dots.push_back(&shape);
  }
  if (dots.empty() || dots.size() > kMaxDots) return;
  for (Segment& segment : segments) {
    const float em = segment.size;
    if (segment.angle || is_bullet(segment.glyphs[0].code)) continue;
    const Box room{segment.box.x0 - (kMostGapEm + kMostSideEm) * em, segment.baseline - 0.7f * em,
                   segment.box.x0 - 0.15f * em, segment.baseline + 0.05f * em};
    const auto found = std::find_if(dots.begin(), dots.end(), [&](const Shape* dot) {
      return dot->box.valid() && dot->box.share_in(room) > 0.95f && dot->box.width() > kLeastSideEm * em &&
             dot->box.width() < kMostSideEm * em;
    });
    if (found == dots.end()) continue;
    Placed bullet = segment.glyphs[0];
    bullet.code = kBullet, bullet.flags = kWordStart;
    bullet.start = bullet.origin.x = bullet.box.x0 = segment.box.x0 = (*found)->box.x0;
    bullet.end = bullet.box.x1 = (*found)->box.x1;
    segment.glyphs.insert(segment.glyphs.begin(), bullet);
    (*found)->box = Box::none();
  }
  std::erase_if(content.shapes, [](const Shape& shape) { return !shape.box.valid(); });
}

}  // namespace edgelayout
