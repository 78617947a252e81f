#include <map>

#include "common/unicode.h"
#include "graph/regroup.h"
#include "text/markers.h"

namespace edgelayout {
namespace {

// A box with this many rows of several cells each holds a table of its own.
constexpr int kLeastTableRows = 4;
// A label has few words, and stands this close to the left of its value, or over it.
constexpr float kMostLabelGlyphs = 60, kMostLabelGapEm = 20, kMostLabelRiseEm = 2.6f;

bool holds_table(const std::vector<Row>& rows) {
  return std::ranges::count_if(rows, [](const Row& row) { return row.nodes.size() > 1; }) >= kLeastTableRows;
}

// The cells of a table can be boxes too, but then some have a single line, and the heading is boxed like the rest.
bool are_cards(const Grouping& page, const std::map<int, Nodes>& parts) {
  size_t cards = 0, single = 0;
  float boxed = 0, loose = 0;
  for (const auto& [panel, nodes] : parts) {
    (panel ? boxed : loose) += page.glyphs(nodes);
    if (panel) ++(page.rows(nodes).size() > 1 ? cards : single);
  }
  return cards > 1 && 5 * single <= cards && loose < 0.15f * boxed;
}

// Whether a part begins in lower case, right under a line of the part before it.
bool has_one_sentence(const Grouping& page, const Nodes& a, const Nodes& b) {
  const auto goes_on = [&](const Nodes& upper, const Nodes& lower) {
    return category(page.segments[lower[0]].glyphs[0].code) == Category::kLower &&
           page.graph.neighbours[lower[0]][kAbove] == upper.back();
  };
  return goes_on(a, b) || goes_on(b, a);
}

// A paragraph can have one line marked in colour. It is parted only at a box of several lines, or two side by side.
bool runs_across(const Grouping& page, const std::map<int, Nodes>& parts) {
  const auto box = [&](const auto& part) -> const Box& { return page.enclosures.panels[part.first - 1]; };
  const auto &last = *parts.rbegin(), &other = *std::next(parts.rbegin());
  // Text that overflows its box goes on under it.
  const Box& rest = page.segments[other.second[0]].box;
  if (!other.first && rest.y1 > box(last).y1 && rest.x0 > box(last).x0 && rest.x1 < box(last).x1) return false;
  if (other.first && (box(last) & box(other)).grown(0, 1).valid()) return false;
  // The edge of a backdrop can lie between two lines, and single words of a sentence can be framed.
  if (has_one_sentence(page, last.second, other.second)) return false;
  const bool is_mostly_loose = parts.contains(0) && page.glyphs(parts.at(0)) > 2 * page.glyphs(last.second);
  return box(last).height() > 3 * page.segments[last.second[0]].size ||
         (other.first && !is_mostly_loose && (box(last) & box(other)).width() < 0);
}

// The top line of a card at the head of the page looks like a running header.
void keep_in_cards(Grouping& page) {
  const std::vector<Box>& panels = page.enclosures.panels;
  for (Group& group : page.groups) {
    const int panel = is_running(page.kind(group)) && !group.nodes.empty() ? page.panel(group) : 0;
    if (!panel) continue;
    const Box& own = panels[panel - 1];
    const auto is_alike = [&](const Box& box) {
      return std::abs(box.width() - own.width()) + std::abs(box.height() - own.height()) < page.graph.body_size;
    };
    if (own.height() > 2.5f * group.box.height() && std::ranges::count_if(panels, is_alike) > 2)
      group.label = page.text;
  }
}

bool is_box_sign(const Segment& segment) { return read_marker(segment).series == kTickBoxes; }

// A flattened form keeps no fields, but each value has a frame of one line to itself.
std::vector<bool> find_entries(const Grouping& page) {
  const std::vector<int>& panel_of = page.enclosures.panel_of;
  std::vector<int> members(page.enclosures.panels.size() + 1);
  for (const int panel : panel_of) ++members[panel];
  std::vector<bool> is_entry(page.segments.size());
  for (size_t i = 0; i < is_entry.size(); ++i) {
    const Segment& segment = page.segments[i];
    if (page.owner(static_cast<int>(i)) < 0 || segment.angle) continue;
    is_entry[i] = segment.is_entry && !is_box_sign(segment);
    if (!panel_of[i] || members[panel_of[i]] > 1) continue;
    const Box& box = page.enclosures.panels[panel_of[i] - 1];
    const bool has_room = box.x1 - segment.box.x1 > 2 * (segment.box.x0 - box.x0) + segment.size;
    is_entry[i] = is_entry[i] || (has_room && box.height() < 3 * segment.size && page.beside(i, kLeft) != kNoNode);
  }
  return is_entry;
}

int find_label(const Grouping& page, int entry, const std::vector<bool>& is_entry) {
  const Segment& value = page.segments[entry];
  const auto can_be = [&](int i) {
    if (i == kNoNode || i >= std::ssize(is_entry) || is_entry[i] || page.owner(i) < 0) return false;
    // Where the label has a frame like the value's, both are cells of a table.
    if (!value.is_entry && page.enclosures.panel_of[i]) return false;
    const Node& label = page.graph.nodes[i];
    return !page.segments[i].angle && label.counts[kGlyphCount] < kMostLabelGlyphs &&
           label.counts[kUpperCount] + label.counts[kLowerCount] + label.counts[kCaselessCount] > 0;
  };
  if (const int left = page.beside(entry, kLeft);
      can_be(left) && value.box.x0 - page.segments[left].box.x1 < kMostLabelGapEm * page.segments[left].size)
    return left;
  const int above = page.graph.neighbours[entry][kAbove], below = page.graph.neighbours[entry][kBelow];
  // Over several values, it is the heading of a column.
  if (!can_be(above) || (below != kNoNode && below < std::ssize(is_entry) && is_entry[below])) return kNoNode;
  const Segment& label = page.segments[above];
  const bool is_over = std::abs(label.box.x0 - value.box.x0) < label.size &&
                       value.baseline - label.baseline < kMostLabelRiseEm * label.size;
  return is_over ? above : kNoNode;
}

// The lines of one field.
Nodes whole_value(const Grouping& page, int first) {
  Nodes nodes{first};
  for (int next; (next = page.graph.neighbours[nodes.back()][kBelow]) > nodes.back(); nodes.push_back(next))
    if (next >= std::ssize(page.segments) || page.owner(next) < 0 || !page.segments[next].is_entry ||
        page.segments[next].glyphs[0].span != page.segments[first].glyphs[0].span)
      break;
  return nodes;
}

}  // namespace

void part_cards(Grouping& page) {
  if (page.enclosures.panels.empty()) return;
  for (size_t at = 0, count = page.groups.size(); at < count; ++at) {
    const int label = page.groups[at].label;
    const LabelKind kind = page.kind(page.groups[at]);
    if (label == page.picture || is_running(kind)) continue;
    std::map<int, Nodes> parts;
    for (const int i : page.plain_text(page.groups[at])) parts[page.enclosures.panel_of[i]].push_back(i);
    if (kind == LabelKind::kFormula) {
      // Boxes with arrows between them are a diagram.
      if (page.picture != Grouping::kNoLabel && are_cards(page, parts)) page.groups[at].label = page.picture;
      continue;
    }
    if (parts.size() < 2 || !(label == page.table ? are_cards(page, parts) : runs_across(page, parts))) continue;
    for (const auto& [panel, nodes] : parts) {
      if (label != page.table || holds_table(page.rows(nodes))) {
        page.gather(nodes, label);
      } else {
        page.gather_paragraphs(nodes, page.text);
      }
    }
  }
  keep_in_cards(page);
}

void pair_entries(Grouping& page) {
  if (page.enclosures.panels.empty() && std::ranges::none_of(page.segments, &Segment::is_entry)) return;
  const std::vector<bool> is_entry = find_entries(page);
  const auto is_ruled = [&](int i) {
    return std::ranges::any_of(page.enclosures.grids,
                               [&](const RuledGrid& grid) { return grid.box.contains(page.segments[i].box.center()); });
  };
  std::vector<Nodes> pairs;
  std::vector<int> paired(page.groups.size());
  std::vector<bool> is_taken(is_entry.size());
  for (int i = 0; i < std::ssize(is_entry); ++i) {
    if (!is_entry[i] || is_taken[i] || is_ruled(i)) continue;
    const int label = find_label(page, i, is_entry), next = page.beside(i, kRight);
    // Values side by side are a row of a table.
    if (label == kNoNode || is_taken[label] || (next != kNoNode && is_entry[next] && page.beside(label, kRight) == i))
      continue;
    Nodes& pair = pairs.emplace_back(whole_value(page, i));
    pair.push_back(label);
    for (const int node : pair) is_taken[node] = true, ++paired[page.owner(node)];
  }
  // A blank in a sentence stays in it, and so does a single field in a table or a picture.
  std::erase_if(pairs, [&](const Nodes& pair) {
    return std::ranges::any_of(pair, [&](int i) {
      const Group& group = page.groups[page.owner(i)];
      const float least = group.label == page.picture ? 0.8f : 0.33f;
      return paired[page.owner(i)] < least * page.plain_text(group).size();
    });
  });
  for (const Nodes& pair : pairs) page.gather(pair, page.text), page.groups.back().is_entry = true;
  // What is left of a table are the labels of empty fields.
  for (size_t at = 0; at < paired.size(); ++at) {
    const Nodes rest = paired[at] && page.groups[at].label == page.table ? page.plain_text(page.groups[at]) : Nodes();
    if (std::ranges::any_of(rest, [&](int i) { return is_entry[i]; })) continue;
    for (const Row& row : page.rows(rest)) page.gather(row.nodes, page.text);
  }
}

}  // namespace edgelayout
