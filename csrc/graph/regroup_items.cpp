#include "common/unicode.h"
#include "graph/regroup.h"
#include "text/markers.h"

namespace edgelayout {
namespace {

// Each answer is compared with the rest of its group. A page of them has fewer.
constexpr size_t kMaxSegments = 400;
// Of the size of the text above it.
constexpr float kMostNoteSize = 0.92f;

const Segment& first_of(const Grouping& page, const Row& row) { return page.segments[row.nodes[0]]; }
const Segment& last_of(const Grouping& page, const Row& row) { return page.segments[row.nodes.back()]; }

// Whether the first word of `next` would have fitted behind `row`, with text that may reach to `right`.
bool leaves_room(const Grouping& page, const Row& row, const Row& next, float right) {
  const Segment& start = first_of(page, next);
  const float word =
      is_cjk(start.glyphs[0].code) ? 2 * start.size : page.graph.nodes[next.nodes[0]].first_word_end - start.box.x0;
  return row.box.x1 + start.size + word < right;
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
  // Answers stand two to a line, so that a column of them skips.
  const auto leads_on = [&](size_t i) {
    if (i + 1 >= starts.size() || markers[i].series != markers[i + 1].series) return false;
    const int step = markers[i + 1].number - markers[i].number;
    return !markers[i].number || step == 1 || (step == 2 && starts.size() == rows.size());
  };
  std::vector<size_t> items;
  for (size_t i = 0; i < starts.size(); ++i)
    if ((i && leads_on(i - 1)) || leads_on(i)) items.push_back(starts[i]);
  return items;
}

// Whether nearly all that stands in a further column is an answer: a later one of a series, or one with a tick box.
bool has_answers_in_rows(const Grouping& page, const std::vector<Row>& rows) {
  const Nodes cells = page.later_cells(rows);
  const size_t answers = std::ranges::count_if(cells, [&](int i) {
    const Marker marker = read_marker(page.segments[i]);
    // "(3) (4)" are negative amounts, or the numbers of columns.
    const int rest = marker.is_alone ? page.beside(i, kRight) : i;
    if (!marker || rest == kNoNode || (marker.is_alone && read_marker(page.segments[rest]))) return false;
    const auto is_earlier = [&](int other) {
      const Marker before = read_marker(page.segments[other]);
      return before.series == marker.series && before.number < marker.number;
    };
    const auto row = std::ranges::find_if(rows, [&](const Row& r) { return std::ranges::count(r.nodes, i); });
    return marker.series == kTickBoxes ? !marker.is_alone : std::ranges::any_of(row->nodes, is_earlier);
  });
  return answers && 10 * answers >= 9 * cells.size();
}

// Each marker begins an item. Other text goes with the item to its left, or with the one that it hangs under.
void gather_answers(Grouping& page, const std::vector<Row>& rows) {
  std::vector<Nodes> items;
  size_t first_open = 0;
  for (const Row& row : rows) {
    const size_t first_of_row = items.size();
    for (const int i : row.nodes) {
      const Box& box = page.segments[i].box;
      auto item = items.end();
      // Tick boxes behind a question stay on its line.
      const Marker marker = read_marker(page.segments[i]);
      if (!marker || (marker.series == kTickBoxes && read_marker(page.segments[row.nodes[0]]).series != kTickBoxes))
        item = items.size() > first_of_row
                   ? items.end() - 1
                   : std::find_if(items.begin() + first_open, items.end(), [&](const Nodes& other) {
                       const Box& start = page.segments[other[0]].box;
                       return box.x0 > start.x0 - 1 && box.x0 < start.x0 + 4 * page.segments[i].size;
                     });
      item == items.end() ? items.push_back({i}) : item->push_back(i);
    }
    if (items.size() > first_of_row) first_open = first_of_row;
  }
  for (const Nodes& item : items) page.gather(item, read_marker(page.segments[item[0]]) ? page.list_item : page.text);
}

}  // namespace

void part_notes(Grouping& page) {
  for (size_t at = 0, count = page.groups.size(); at < count; ++at) {
    const Group& group = page.groups[at];
    if (group.label != page.text || group.nodes.size() < 2 || group.nodes.size() > kMaxSegments) continue;
    const Nodes nodes = page.plain_text(group);
    float body = 0;
    for (const int i : nodes) body = std::max(body, page.segments[i].size);
    const auto is_small = [&](int i) { return page.segments[i].size < kMostNoteSize * body; };
    if (std::ranges::none_of(nodes, is_small)) continue;
    const std::vector<Row> rows = page.rows(nodes);
    size_t first = rows.size();
    while (first && std::ranges::all_of(rows[first - 1].nodes, is_small)) --first;
    const auto has_small_number = [&](const Row& row) {
      const Placed& start = first_of(page, row).glyphs[0];
      return category(start.code) == Category::kDigit && start.size < kMostNoteSize * body;
    };
    // In a numbered listing, the line above has such a number too.
    if (first > 1 && first < rows.size() && has_small_number(rows[first]) && !has_small_number(rows[first - 1]))
      part_at(page, rows, {first}, page.text);
  }
}

void part_items(Grouping& page) {
  for (size_t at = 0, count = page.groups.size(); at < count; ++at) {
    const Group& group = page.groups[at];
    const bool is_table = group.label == page.table;
    if ((group.label != page.text && group.label != page.list_item && !is_table) || group.nodes.size() < 2) continue;
    const Nodes nodes = page.plain_text(group);
    const auto is_marked = [&](int i) { return static_cast<bool>(read_marker(page.segments[i])); };
    if (nodes.size() > kMaxSegments || std::ranges::count_if(nodes, is_marked) < 2 ||
        page.share(nodes, kMonospaceCount) > 0.7f)
      continue;
    const std::vector<Row> rows = page.rows(nodes);
    if (!page.is_ruled(rows) && has_answers_in_rows(page, rows)) {
      gather_answers(page, rows);
    } else if (!is_table) {
      part_at(page, rows, find_items(page, group, rows), page.list_item);
    }
  }
}

}  // namespace edgelayout
