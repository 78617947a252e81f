#include "text/checkboxes.h"

#include <optional>

#include "common/unicode.h"

namespace edgelayout {
namespace {

constexpr float kLeastSidePoints = 4.5f, kMostSidePoints = 24;
// Against the text on its line. A smaller square is a bullet.
constexpr float kLeastSideEm = 0.55f, kMostSideEm = 2.1f;
constexpr float kMostLabelGapEm = 2.5f;
// A tick made by hand, or made to look so, reaches this part of a side beyond its box.
constexpr float kOverhang = 0.45f;
// The keys of one legend stand within this many sides of each other, down or across.
constexpr float kLegendHeight = 4, kLegendWidth = 25;
// A cross is two strokes. More are hatching.
constexpr size_t kMostMarks = 2;
// A fill this close to white is the paper of a field, not the colour of a series.
constexpr int kMostPaperTint = 28;
// Each square is compared with every shape and segment. A page with more has a plot.
constexpr size_t kMaxSquares = 400, kMaxShapes = 5000;

constexpr uint32_t kEmpty = U'☐', kTicked = U'☒';
constexpr std::u32string_view kMarks = U"xX×✓✔✕✖✗✘√●•■", kBoxes = U"☐□❏❐❑❒◻";

struct Square {
  Box box;
  std::vector<size_t> shapes{}, marks{};  // those that draw it, and those drawn in it
  std::optional<uint32_t> outline{};      // its colour
  bool is_coloured = false, is_round = false, is_glyph = false;
  bool is_ticked = false, is_clear = true;  // clear of other text and shapes
  const Segment* label = nullptr;           // the nearest on its line
  float label_gap = kInfinity;
};

bool is_square(const Box& box) {
  const float longer = std::max(box.width(), box.height());
  return longer > kLeastSidePoints && longer < kMostSidePoints && std::min(box.width(), box.height()) > 0.78f * longer;
}

bool is_in(const Box& inner, const Box& outer, float part) {
  const Box room = outer.grown(part * outer.width(), part * outer.height());
  return room.contains({inner.x0, inner.y0}) && room.contains({inner.x1, inner.y1});
}

bool coincide(const Box& a, const Box& b) { return is_in(a, b, 0.15f) && is_in(b, a, 0.15f); }

// TeX and word processors draw a frame as four rules, one after the other.
std::optional<Box> frame_from(const std::vector<Shape>& shapes, size_t first) {
  if (first + 4 > shapes.size()) return {};
  Box frame = Box::none();
  for (size_t i = first; i < first + 4; ++i) frame |= shapes[i].box;
  if (!is_square(frame)) return {};
  unsigned sides = 0;
  for (size_t i = first; i < first + 4; ++i) {
    const Box& side = shapes[i].box;
    const bool is_level = side.width() > side.height();
    const Box along = is_level ? side : side.transposed(), whole = is_level ? frame : frame.transposed();
    if (along.width() < 0.7f * whole.width() || along.height() > 0.2f * whole.height()) return {};
    const float place = (along.center().y - whole.y0) / whole.height();
    sides |= (place < 0.2f ? 1u : place > 0.8f ? 2u : 0u) << 2 * is_level;
  }
  return sides == 15 ? std::optional(frame) : std::nullopt;
}

void add_shape(Square& square, const std::vector<Shape>& shapes, size_t index) {
  const Shape& shape = shapes[index];
  const bool is_paper = color_distance(shape.color, kWhite) <= kMostPaperTint;
  // A border is also drawn as a fill with a hole, or as a dark square under a slightly smaller light one.
  const bool hollows =
      square.is_coloured && shape.flags & kFilled && (is_paper || shape.order == shapes[square.shapes.back()].order);
  if (hollows) {
    square.outline = shapes[square.shapes.back()].color, square.is_coloured = false;
  } else if (shape.flags & kFilled && !(shape.flags & kHollow)) {
    square.is_coloured = !is_paper;
    if (shape.flags & kStroked) square.outline = kBlack;
  } else {
    square.outline = shape.color;
  }
  square.is_round |= (shape.flags & kRounded) != 0, square.is_ticked |= (shape.flags & kSlanted) != 0;
  square.shapes.push_back(index);
}

std::vector<Square> find_squares(const std::vector<Shape>& shapes) {
  std::vector<Square> squares;
  for (size_t i = 0; i < shapes.size() && squares.size() <= kMaxSquares; ++i) {
    const Shape& shape = shapes[i];
    if (shape.flags & (kImage | kShading) || shape.box.width() > kMostSidePoints) continue;
    if (shape.flags & (kRectangle | kRounded) && is_square(shape.box)) {
      const auto around =
          std::ranges::find_if(squares, [&](const Square& s) { return is_in(shape.box, s.box, 0.15f); });
      if (around == squares.end()) {
        add_shape(squares.emplace_back(shape.box), shapes, i);
      } else if (coincide(around->box, shape.box)) {
        add_shape(*around, shapes, i);
      }
    } else if (const auto frame = frame_from(shapes, i)) {
      squares.push_back({*frame, {i, i + 1, i + 2, i + 3}, {}, shape.color});
      i += 3;
    }
  }
  return squares;
}

// A box that is a character can still be ticked by a shape, or by another character.
void add_glyph_boxes(const Content& content, std::vector<Square>& squares) {
  for (const Glyph& glyph : content.glyphs) {
    if (glyph.code < U'□' || squares.size() > kMaxSquares || kBoxes.find(glyph.code) == kBoxes.npos) continue;
    const float em = content.span(glyph).size;
    const Box box{glyph.box.x0, glyph.origin.y - 0.8f * em, glyph.box.x1, glyph.origin.y + 0.1f * em};
    squares.push_back({.box = box, .outline = kBlack, .is_glyph = true});
  }
}

void look_at_shapes(Square& square, const std::vector<Shape>& shapes) {
  const Box near = square.box.grown(0.1f * square.box.width(), 0.1f * square.box.height());
  for (size_t i = 0; i < shapes.size(); ++i) {
    const Shape& shape = shapes[i];
    if (!(shape.box & near).valid() || std::ranges::count(square.shapes, i)) continue;
    const bool is_thick = std::min(shape.box.width(), shape.box.height()) > 0.2f * square.box.width();
    if (is_in(shape.box, square.box, kOverhang) && square.box.contains(shape.box.center()) && is_thick) {
      const bool is_paper = color_distance(shape.color, kWhite) <= kMostPaperTint && !(shape.flags & kImage);
      const bool is_behind = !square.shapes.empty() && i < square.shapes[0] && shape.flags & kRectangle;
      if (!is_behind && (!is_paper || square.is_coloured)) square.marks.push_back(i);
    } else if (!is_in(square.box, shape.box, 0)) {
      // The line of a plot runs through its markers, and the squares of a grid touch. A rule may pass by.
      square.is_clear &= !is_thick && !(shape.box & square.box.grown(-1, -1)).valid();
    }
  }
  square.is_ticked |= !square.marks.empty(), square.is_clear &= square.marks.size() <= kMostMarks;
}

Point middle_of(const Glyph& glyph, float em) { return {glyph.box.center().x, glyph.origin.y - 0.35f * em}; }

void look_at_text(Square& square, const std::vector<Segment>& segments) {
  const Box& box = square.box;
  for (const Segment& segment : segments) {
    if (segment.angle || segment.box.y1 < box.y0 || segment.box.y0 > box.y1) continue;
    for (const Placed& glyph : segment.glyphs) {
      if (box.contains(middle_of(glyph, glyph.size))) {
        const bool is_mark = kMarks.find(glyph.code) != kMarks.npos;
        square.is_ticked |= is_mark, square.is_clear &= is_mark || (square.is_glyph && !is_alphanumeric(glyph.code));
        continue;
      }
      const float gap = std::max(glyph.start - box.x1, box.x0 - glyph.end) / segment.size;
      if (gap < square.label_gap && is_alphanumeric(glyph.code)) square.label = &segment, square.label_gap = gap;
    }
  }
}

bool are_alike(const Square& a, const Square& b) {
  return &a != &b && !b.is_glyph && std::abs(a.box.width() - b.box.width()) < 0.15f * a.box.width();
}

bool is_checkbox(const Square& square, const std::vector<Square>& squares) {
  if (!square.is_clear || !square.label) return false;
  if (square.is_glyph) return square.is_ticked;
  const float side = square.box.width(), em = square.label->size;
  if (side < kLeastSideEm * em || side > kMostSideEm * em) return false;
  bool is_aligned = false, has_ticked = square.is_ticked, has_empty = !square.is_ticked;
  for (const Square& other : squares) {
    if (!are_alike(square, other)) continue;
    const float across = std::abs(other.box.x0 - square.box.x0) / side,
                down = std::abs(other.box.y0 - square.box.y0) / side;
    const bool is_near = (across < 0.2f && down < kLegendHeight) || (down < 0.2f && across < kLegendWidth);
    const bool are_empty = !square.is_ticked && !other.is_ticked && other.outline && square.outline;
    const bool is_key = (other.is_coloured && !other.is_ticked) || other.marks.size() > kMostMarks ||
                        (are_empty && contrast(*other.outline, *square.outline) > 4 * kLeastContrast);
    if (is_near && is_key) return false;
    is_aligned |= across < 0.2f || down < 0.2f;
    has_ticked |= other.is_ticked, has_empty |= !other.is_ticked && other.outline && !other.is_coloured;
  }
  // A ring may be a bullet, and a coloured square with a sign in it an icon, unless some are ticked and some not.
  if (square.is_round || square.is_coloured || !square.outline)
    return is_aligned && has_ticked && has_empty && (square.is_ticked || (square.outline && !square.is_coloured));
  return is_aligned || square.label_gap < kMostLabelGapEm;
}

// It stands on the line of its label, and in its size.
void add_glyph(const Square& square, Content& content) {
  const Segment& label = *square.label;
  Span span = content.span(label.glyphs.back());
  span.size = label.size, span.flags &= kEmbedded;
  const Box box{square.box.x0, label.box.y0, square.box.x1, label.box.y1};
  content.glyphs.push_back({square.is_ticked ? kTicked : kEmpty,
                            box,
                            {box.x0, label.baseline},
                            static_cast<uint32_t>(content.spans.size()),
                            kAfterSpace});
  content.spans.push_back(span), content.extents.push_back(content.extents[label.glyphs.back().span]);
}

}  // namespace

bool read_drawn_checkboxes(Content& content, const std::vector<Segment>& segments) {
  if (content.shapes.size() > kMaxShapes) return false;
  std::vector<Square> squares = find_squares(content.shapes);
  add_glyph_boxes(content, squares);
  if (squares.size() > kMaxSquares) return false;
  for (Square& square : squares) look_at_shapes(square, content.shapes), look_at_text(square, segments);
  bool found = false;
  for (const Square& square : squares) {
    if (!is_checkbox(square, squares)) continue;
    found = true;
    std::erase_if(content.glyphs, [&](const Glyph& glyph) {
      return !content.span(glyph).angle && square.box.contains(middle_of(glyph, content.span(glyph).size));
    });
    add_glyph(square, content);
    for (const auto& drawn : {square.shapes, square.marks})
      for (const size_t i : drawn) content.shapes[i].box = Box::none();
  }
  if (found) std::erase_if(content.shapes, [](const Shape& shape) { return !shape.box.valid(); });
  return found;
}

}  // namespace edgelayout
