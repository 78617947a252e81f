#include "graph/picture_text.h"

#include <span>

#include "common/collections.h"
#include "common/unicode.h"

namespace edgelayout {
namespace {

using Segments = std::vector<const Segment*>;

// Segments are compared in pairs, and with every shape. A picture with more is a map or a plot.
constexpr size_t kMaxSegments = 200, kMaxShapes = 2000;
// The lines of a label are set as closely as those of a paragraph, or a little wider where a box holds them together.
constexpr float kMostPitchEm = 1.45f, kMostBoxedPitchEm = 2.2f;
// More lines than this without a box are a legend, or the names along an axis.
constexpr size_t kMostLooseLines = 4;

struct Label {
  Segments lines;
  Box box;
  const Shape* frame;
};

// The smallest shape around it. One that has text side by side in it is a chart or a lane, and no box for a label.
std::vector<const Shape*> find_frames(const Segments& segments, const std::vector<Shape>& shapes) {
  std::vector<const Shape*> frames(segments.size());
  for (size_t i = 0; i < segments.size() && shapes.size() <= kMaxShapes; ++i) {
    const Box& box = segments[i]->box;
    for (const Shape& shape : shapes)
      if (shape.box.contains(box.center()) && shape.box.height() > 2 * segments[i]->size &&
          box.share_in(shape.box) > 0.85f && (!frames[i] || shape.box.area() < frames[i]->box.area()))
        frames[i] = &shape;
  }
  for (size_t i = 0; i < segments.size(); ++i)
    for (size_t j = 0; j < i && frames[i]; ++j)
      if (const Shape* frame = frames[i]; frames[j] == frame && (segments[i]->box & segments[j]->box).width() < 0)
        std::ranges::replace(frames, frame, nullptr);
  return frames;
}

bool has_words(const Segment& segment) {
  return std::ranges::count_if(segment.glyphs, [](const Placed& glyph) { return is_letter(glyph.code); }) > 1;
}

bool goes_on(const Label& label, const Segment& next, const Shape* frame) {
  const Segment& last = *label.lines.back();
  const float em = std::max(last.size, next.size), pitch = (next.baseline - last.baseline) / em;
  if (last.angle || next.angle || frame != label.frame || pitch < 0.6f || (last.box & next.box).width() < 0)
    return false;
  if (frame) return pitch < kMostBoxedPitchEm;
  if (pitch > kMostPitchEm || !has_words(last) || !has_words(next)) return false;
  const bool is_centred = std::abs(last.box.center().x - next.box.center().x) < 0.25f * em &&
                          std::abs(last.box.x0 - next.box.x0) > 0.1f * em;
  return is_centred || (category(next.glyphs[0].code) == Category::kLower && std::abs(last.box.x0 - next.box.x0) < em);
}

std::vector<Label> find_labels(Segments segments, const std::vector<Shape>& shapes) {
  sort_by(segments, [](const Segment* segment) { return segment->baseline; });
  const std::vector<const Shape*> frames = find_frames(segments, shapes);
  std::vector<Label> stacks, labels;
  for (size_t i = 0; i < segments.size(); ++i) {
    const auto stack =
        std::ranges::find_if(stacks, [&](const Label& s) { return goes_on(s, *segments[i], frames[i]); });
    Label& label = stack == stacks.end() ? stacks.emplace_back(Segments(), Box::none(), frames[i]) : *stack;
    label.lines.push_back(segments[i]), label.box |= segments[i]->box;
  }
  for (const Label& stack : stacks) {
    if (stack.frame || stack.lines.size() <= kMostLooseLines) {
      labels.push_back(stack);
    } else {
      for (const Segment* line : stack.lines) labels.push_back({{line}, line->box, nullptr});
    }
  }
  return labels;
}

void append_line(Text& text, Text line, bool as_one_line) {
  if (line.words.empty()) return;
  if (as_one_line) {
    std::ranges::replace(line.characters, U'\n', U' ');
    for (Word& word : std::span(line.words).subspan(1)) word.before = std::min(word.before, Break::kSegment);
  }
  if (!text.words.empty()) text.characters += U'\n', text.styles += U'\0';
  text.characters += line.characters, text.styles += line.styles;
  text.words.insert(text.words.end(), line.words.begin(), line.words.end());
}

}  // namespace

Text read_picture_text(const Segments& segments, const std::vector<Shape>& shapes) {
  Text text = read_text(segments, true);
  if (segments.size() < 2 || segments.size() > kMaxSegments) return text;
  std::vector<Label> labels = find_labels(segments, shapes);
  if (labels.size() == segments.size()) return text;
  text.characters.clear(), text.styles.clear(), text.words.clear();
  const float way = is_mostly_right_to_left(segments) ? -1 : 1;
  const auto has_lines = [](const Label& label) { return label.lines.size() > 1; };
  sort_by(labels, [](const Label& label) { return std::pair(label.lines[0]->angle != 0, label.box.center().y); });
  for (auto row = labels.begin(), end = row; row != labels.end(); row = end) {
    for (float bottom = row->box.y1; ++end != labels.end() && !end->lines[0]->angle == !row->lines[0]->angle &&
                                     std::min(end->box.center().y, end->box.y0 + end->lines[0]->size / 2) < bottom;)
      bottom = std::min(bottom, end->box.y1);
    std::sort(row, end, [&](const Label& a, const Label& b) { return way * a.box.x0 < way * b.box.x0; });
    if (std::any_of(row, end, has_lines)) {
      for (const Label& label : std::span(row, end)) append_line(text, read_text(label.lines, true), true);
    } else {
      Segments line;
      for (const Label& label : std::span(row, end)) line.push_back(label.lines[0]);
      append_line(text, read_text(line, true), false);
    }
  }
  return text;
}

}  // namespace edgelayout
