#include "common/unicode.h"
#include "graph/regroup.h"
#include "text/markers.h"

namespace edgelayout {
namespace {

// Each list is compared with every group for the room that it has.
constexpr size_t kMaxGroups = 1000;
// Lines that fill no more than this part of their room were not broken for want of it.
constexpr float kMostFill = 0.7f;
constexpr size_t kLeastLines = 3;
// A word no longer than this, in small letters, leads on to the next: "of", "and", "für".
constexpr int kMostLinkLetters = 3;

const Segment& first_of(const Grouping& page, const Row& row) { return page.segments[row.nodes[0]]; }
const Segment& last_of(const Grouping& page, const Row& row) { return page.segments[row.nodes.back()]; }

// Whether the first word of `next` would have fitted behind `row`, with text that may reach to `right`.
bool leaves_room(const Grouping& page, const Row& row, const Row& next, float right) {
  const Segment& start = first_of(page, next);
  const float word =
      is_cjk(start.glyphs[0].code) ? 2 * start.size : page.graph.nodes[next.nodes[0]].first_word_end - start.box.x0;
  return row.box.x1 + start.size + word < right;
}

bool runs_on(const Grouping& page, const Row& row, const Row& next) {
  const std::vector<Placed>& glyphs = last_of(page, row).glyphs;
  const uint32_t start = first_of(page, next).glyphs[0].code;
  if (std::u32string_view(U",-‐–&/(、，").find(glyphs.back().code) != std::u32string_view::npos || start == '(')
    return true;
  int letters = 0;
  for (auto glyph = glyphs.rbegin(); glyph != glyphs.rend() && category(glyph->code) == Category::kLower; ++glyph)
    if (++letters > 1 && letters <= kMostLinkLetters && glyph->flags & kWordStart) return true;
  // An address begins with a small letter, and is a word by itself.
  const Node& node = page.graph.nodes[next.nodes[0]];
  const bool is_address =
      node.counts[kWordCount] == 1 && node.counts[kDotCount] && first_of(page, next).glyphs.back().code != '.';
  return category(start) == Category::kLower && !is_address;
}

// How far to the right a group's lines could have gone: to the edge of its box, or to what stands beside it.
float find_room(const Grouping& page, const Group& group) {
  const int panel = page.panel(group);
  const Box& sheet = page.graph.page;
  float right = std::max(page.graph.text.x1, sheet.x1 - page.graph.text.x0), column = 0;
  if (panel) right = page.enclosures.panels[panel - 1].x1 - (group.box.x0 - page.enclosures.panels[panel - 1].x0);
  for (const Group& other : page.groups) {
    if (other.nodes.empty() || &other == &group) continue;
    const bool is_beside = other.box.y0 < group.box.y1 && other.box.y1 > group.box.y0;
    if (is_beside && other.box.x0 > group.box.center().x) right = std::min(right, other.box.x0);
    // Paragraphs over or under it show the width of its column.
    const bool is_in_line = std::abs(other.box.x0 - group.box.x0) < 4 * page.graph.body_size;
    if (is_in_line && other.label == page.text && other.nodes.size() > 1 &&
        page.glyphs(other.nodes) > 35 * other.nodes.size())
      column = std::max(column, other.box.x1);
  }
  return column ? std::min(right, column) : right;
}

// The rows at which a line begins that its author began.
std::vector<size_t> find_typed_breaks(const Grouping& page, const Group& group, const std::vector<Row>& rows) {
  std::vector<size_t> breaks;
  for (size_t i = 1; i < rows.size(); ++i)
    if (!runs_on(page, rows[i - 1], rows[i])) breaks.push_back(i);
  const auto are_most = [&] { return breaks.size() + 1 >= kLeastLines && 4 * breaks.size() >= 3 * (rows.size() - 1); };
  if (!are_most()) return {};
  const float room = find_room(page, group), left = group.box.x0;
  const bool has_room = group.box.width() < kMostFill * (room - left);
  std::erase_if(breaks, [&](size_t i) {
    // Without capitals, only the lines' own lengths can tell.
    const bool is_caseless = category(first_of(page, rows[i]).glyphs[0].code) == Category::kLetter;
    const bool is_full = is_caseless && group.box.x1 - rows[i - 1].box.x1 < 2 * first_of(page, rows[i]).size &&
                         page.glyphs(rows[i - 1].nodes) > 12;
    return is_full || !leaves_room(page, rows[i - 1], rows[i], has_room ? room : group.box.x1);
  });
  const auto is_flush = [&](const Row& row) { return row.box.x0 < left + 3 * first_of(page, row).size; };
  return are_most() && std::ranges::all_of(rows, is_flush) ? breaks : std::vector<size_t>();
}

// Each stretch of rows from one break to the next becomes a group. What comes before the first stays.
void part_at(Grouping& page, const std::vector<Row>& rows, const std::vector<size_t>& breaks, int label) {
  for (size_t at = 0; at < breaks.size(); ++at) {
    Nodes nodes;
    for (size_t i = breaks[at]; i < (at + 1 < breaks.size() ? breaks[at + 1] : rows.size()); ++i)
      nodes.insert(nodes.end(), rows[i].nodes.begin(), rows[i].nodes.end());
    page.gather(nodes, label);
  }
}

bool ends_clause(const Segment& segment) {
  return std::u32string_view(U".:;?!。：；").find(segment.glyphs.back().code) != std::u32string_view::npos;
}

// The rows that begin with markers of one series, where the line before has come to an end.
std::vector<size_t> find_items(const Grouping& page, const Group& group, const std::vector<Row>& rows) {
  std::vector<size_t> starts;
  std::vector<Marker> markers;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Marker marker = read_marker(first_of(page, rows[i]));
    if (!marker) continue;
    const bool is_short =
        group.box.width() < 25 * first_of(page, rows[i]).size && !starts.empty() && starts.back() + 1 == i;
    if (!i || !marker.number || is_short || ends_clause(last_of(page, rows[i - 1])) ||
        leaves_room(page, rows[i - 1], rows[i], group.box.x1))
      starts.push_back(i), markers.push_back(marker);
  }
  // Answers stand two to a line, so that a column of them skips. Initials skip further.
  const auto are_next = [](const Marker& a, const Marker& b) {
    return a.series == b.series && (!a.number || b.number == a.number + 1 || b.number == a.number + 2);
  };
  std::vector<size_t> items;
  for (size_t i = 0; i < starts.size(); ++i)
    if ((i && are_next(markers[i - 1], markers[i])) || (i + 1 < starts.size() && are_next(markers[i], markers[i + 1])))
      items.push_back(starts[i]);
  return items;
}

// The rows of a group that may be parted.
std::vector<Row> prose_rows(const Grouping& page, const Group& group) {
  if (group.nodes.size() < 2 || page.share(group.nodes, kMonospaceCount) > 0.7f) return {};
  return page.rows(page.plain_text(group));
}

}  // namespace

void part_items(Grouping& page) {
  for (size_t at = 0, count = page.groups.size(); at < count; ++at) {
    const Group& group = page.groups[at];
    if (group.label != page.text && group.label != page.list_item) continue;
    const std::vector<Row> rows = prose_rows(page, group);
    part_at(page, rows, find_items(page, group, rows), page.list_item);
  }
}

void part_short_lines(Grouping& page) {
  if (page.groups.size() > kMaxGroups) return;
  for (size_t at = 0, count = page.groups.size(); at < count; ++at) {
    if (page.groups[at].label != page.text || page.groups[at].nodes.size() < kLeastLines) continue;
    const std::vector<Row> rows = prose_rows(page, page.groups[at]);
    part_at(page, rows, find_typed_breaks(page, page.groups[at], rows), page.text);
  }
}

}  // namespace edgelayout
