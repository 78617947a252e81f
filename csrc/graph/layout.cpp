#include "graph/layout.h"

#include "common/errors.h"
#include "common/unicode.h"
#include "content/inset.h"
#include "content/repair.h"
#include "graph/formula_box.h"
#include "graph/picture_text.h"
#include "graph/regroup.h"
#include "graph/shapes.h"
#include "text/bullets.h"
#include "text/checkboxes.h"
#include "text/overprints.h"
#include "text/strikes.h"
#include "text/styles.h"

namespace edgelayout {
namespace {

// Images that cover this part of the page can be a scan of it.
constexpr float kScanArea = 0.5f;
// Stamps that archives and scanners add stay within this part of the page from its edges.
constexpr float kStampMargin = 0.12f;
// A few words turned into outlines have this many curved shapes.
constexpr float kLeastOutlines = 20;
// Where a font's map to Unicode misses a glyph in most words, what it does give is wrong too.
constexpr int kLeastHoles = 30, kMostGlyphsPerHole = 15;
// A box around a line of text, with some room in it, is this high.
constexpr float kLeastPanelEm = 2;

bool lacks_text_layer(const Content& content, const std::vector<Segment>& segments, const std::vector<Node>& shapes) {
  const Box body = content.page().grown(-kStampMargin * content.width, -kStampMargin * content.height);
  int known = 0, unknown = 0, known_in_body = 0, holes = 0;
  uint32_t last = 0;
  for (const Segment& segment : segments)
    for (const Placed& glyph : segment.glyphs) {
      ++(glyph.code == kReplacement ? unknown : known);
      // A formula's signs and a row of leader dots are no holes in words.
      holes += glyph.code == kReplacement && is_letter(last) && !(content.span(glyph).flags & kMathFont);
      last = glyph.code;
      known_in_body += glyph.code != kReplacement && body.contains(glyph.box.center());
    }
  const bool is_garbled = holes >= kLeastHoles && holes * kMostGlyphsPerHole > known;
  if (unknown > known || is_garbled || content.shows_print) return true;
  if (known_in_body) return false;
  float image_area = 0, mark_area = 0, marks = 0;
  for (const Node& shape : shapes) {
    if (shape.counts[kImageCount]) image_area += shape.box.area();
    if (shape.counts[kMarkCount]) mark_area += shape.box.area(), marks += shape.counts[kMarkCount];
  }
  const float page_area = content.page().area();
  if (known) return image_area >= kScanArea * page_area || marks >= 20 * std::max<float>(known, kLeastOutlines);
  return image_area > 0.01f * page_area || marks >= kLeastOutlines || mark_area > 0.01f * page_area;
}

Area to_area(const Grouping& page, const Group& group) {
  Area area{group.box, page.kind(group), page.is_prose(group), group.is_entry};
  if (is_running(area.kind)) return area;
  area.panel = page.panel(group);
  // A line that is marked in colour has no box of its own.
  if (area.panel && page.enclosures.panels[area.panel - 1].height() < kLeastPanelEm * page.graph.body_size)
    area.panel = 0;
  if (area.kind == LabelKind::kFigure || group.nodes.empty() || group.nodes[0] >= std::ssize(page.segments))
    return area;
  // A marker that stands apart can sit a little lower than its text.
  const int left = page.beside(group.nodes[0], kLeft);
  area.marker = read_marker(page.segments[std::ranges::binary_search(group.nodes, left) ? left : group.nodes[0]]);
  return area;
}

// By position among the groups, or -1. Rising numbers within a table are one of its columns, and count no lines.
int table_around(const Grouping& page, const Box& numbers) {
  const auto table = std::ranges::find_if(
      page.groups, [&](const Group& group) { return group.label == page.table && numbers.share_in(group.box) > 0.8f; });
  return table == page.groups.end() ? -1 : static_cast<int>(table - page.groups.begin());
}

// A box that lies within a table or a picture, or that a region runs out of, holds nothing together.
void drop_broken_panels(const Grouping& page, std::span<Area> areas) {
  const std::vector<Group>& groups = page.groups;
  std::vector<bool> is_broken(page.enclosures.panels.size() + 1);
  for (size_t at = 0; at < groups.size(); ++at)
    for (const int i : groups[at].nodes)
      if (i < std::ssize(page.segments) && !areas[at].panel && !is_running(areas[at].kind))
        is_broken[page.enclosures.panel_of[i]] = true;
  for (Area& area : areas)
    if (is_broken[area.panel]) area.panel = 0;
}

}  // namespace

Layout::Layout(Content parsed, bool is_inset) : content(std::move(parsed)), displayed(content.page()) {
  if (!is_inset) {
    repair(content);
    if (auto sideways = take_inset(content)) inset = std::make_unique<Layout>(std::move(*sideways), true);
  }
  turn = turn_upright(content);
  const float body_size = find_body_size(content);
  segments = find_segments(content, body_size);
  check_segments(segments.size());
  if (read_drawn_checkboxes(content, segments)) segments = find_segments(content, body_size);
  read_drawn_bullets(content, segments);
  mark_strikes(content, segments);
  mark_styles(content, segments);
  overprints = take_overprints(content, segments, body_size);
  Drawing drawing = merge_shapes(content, body_size);
  needs_ocr = lacks_text_layer(content, segments, drawing.nodes);

  std::vector<Node> nodes;
  nodes.reserve(segments.size() + drawing.nodes.size());
  for (const Segment& segment : segments) nodes.push_back(make_node(content, segment));
  nodes.insert(nodes.end(), drawing.nodes.begin(), drawing.nodes.end());
  graph = make_graph(std::move(nodes), drawing.rules, content.page(), body_size);
  graph.has_margins = !is_inset;
  rules = std::move(drawing.rules), straight_shapes = std::move(drawing.straight);
  content.glyphs = std::vector<Glyph>();
}

Box Layout::turn_back(const Box& box) const {
  // A turn's inverse is its transpose.
  const Box shifted{box.x0 - turn.e, box.y0 - turn.f, box.x1 - turn.e, box.y1 - turn.f};
  return Matrix{turn.a, turn.c, turn.b, turn.d}(shifted).within(displayed);
}

std::vector<Region> Layout::finish(const std::vector<Segment>& written, const std::vector<Group>& drafted,
                                   const std::vector<LabelKind>& kinds, const std::vector<std::string>& names) const {
  Grouping page(graph, written, find_enclosures(content.shapes, written, graph.body_size), drafted, kinds, names);
  regroup(page);
  std::vector<Region> found;
  std::vector<Area> areas;
  std::vector<const Segment*> all;
  std::vector<std::vector<const Segment*>> given_back(page.groups.size());
  for (const auto& overprint : overprints) {
    std::vector<const Segment*> members;
    Box box = Box::none();
    for (const Segment& segment : overprint.segments) members.push_back(&segment), box |= segment.box;
    if (const int table = overprint.label == kLineNumbers ? table_around(page, box) : -1; table >= 0) {
      std::ranges::copy(members, std::back_inserter(given_back[table]));
      continue;
    }
    found.push_back({overprint.label, 0.5f, box, read_text(members), {}});
    areas.push_back({box, LabelKind::kHeader});
  }
  for (const Group& group : page.groups) {
    std::vector<const Segment*> members = std::move(given_back[&group - page.groups.data()]);
    for (const size_t node : group.nodes)
      if (node < written.size()) members.push_back(&written[node]), all.push_back(&written[node]);
    const LabelKind kind = kinds.at(group.label);
    const Box box = kind == LabelKind::kFormula ? formula_box(group, graph, written, content.extents) : group.box;
    found.push_back({group.label,
                     group.score,
                     box,
                     group.label == page.picture ? read_picture_text(members, content.shapes)
                                                 : read_text(members, kind == LabelKind::kFigure),
                     {}});
    areas.push_back(to_area(page, group));
  }
  drop_broken_panels(page, std::span(areas).last(page.groups.size()));

  std::vector<Region> ordered;
  for (const int i : reading_order(areas, page.enclosures.panels, graph.body_size, is_mostly_right_to_left(all))) {
    Region& region = ordered.emplace_back(std::move(found[i]));
    region.panel = areas[i].panel;
    if (region.text.words.size() > 1 && region.label >= 0 && kinds[region.label] == LabelKind::kFigure) {
      const Box around = region.box.grown(graph.body_size, graph.body_size);
      for (const Box& rule : rules)
        if ((rule & around).valid()) region.rules.push_back(turn_back(rule));
      for (const Shape& shape : straight_shapes)
        if ((shape.box & around).valid()) region.shapes.emplace_back(shape).box = turn_back(shape.box);
    }
    // The turn took this direction to level.
    region.text.angle = (region.text.angle + (turn.a ? (turn.a > 0 ? 0 : 180) : turn.c > 0 ? 90 : 270)) % 360;
    region.box = turn_back(region.box);
    for (Word& word : region.text.words) word.box = turn_back(word.box);
  }
  return ordered;
}

std::vector<Text> Layout::read_all() const {
  std::vector<Text> texts;
  const auto read = [&](const std::vector<Segment>& part) {
    std::vector<const Segment*> members;
    for (const Segment& segment : part) members.push_back(&segment);
    for (Word& word : texts.emplace_back(read_text(members)).words) word.box = turn_back(word.box);
  };
  for (const Overprint& overprint : overprints) read(overprint.segments);
  read(segments);
  if (inset) std::ranges::move(inset->read_all(), std::back_inserter(texts));
  return texts;
}

void insert_inset(std::vector<Region>& regions, std::vector<Region> inset, const std::vector<LabelKind>& kinds) {
  Box area = Box::none();
  for (const Region& region : inset) area |= region.box;
  const auto follows = [&](const Region& region) {
    const LabelKind kind = region.label < 0 ? LabelKind::kHeader : kinds[region.label];
    return kind == LabelKind::kFooter ||
           (kind != LabelKind::kHeader && region.box.y0 >= area.y0 && region.box.x1 > area.x0);
  };
  regions.insert(std::ranges::find_if(regions, follows), std::move_iterator(inset.begin()),
                 std::move_iterator(inset.end()));
}

}  // namespace edgelayout
