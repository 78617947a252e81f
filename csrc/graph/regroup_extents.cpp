#include "common/collections.h"
#include "graph/regroup.h"

namespace edgelayout {
namespace {

// The sides or middles of two cells in one column are this close.
constexpr float kAlignedEm = 0.3f;
// The pieces of one table have this share of their cells in the same columns, and their left sides this close.
constexpr float kLeastAlignedShare = 0.7f, kSameSideEm = 1.5f;
// The rows of one table may always be this far apart.
constexpr float kLeastRowGapEm = 0.8f;
// A line of prose that fills this share of a table's width goes on in the next.
constexpr float kFullLineShare = 0.85f;
// Cells are compared with those of this many rows.
constexpr size_t kNearRows = 6;
// Each table is compared with every group.
constexpr size_t kMaxGroups = 400;

bool is_plain(const Grouping& page, const Group& group) {
  return !group.nodes.empty() && (group.label == page.text || group.label == page.list_item);
}

bool touches_grid(const Grouping& page, const Box& box) {
  return std::ranges::any_of(page.enclosures.grids, [&](const RuledGrid& grid) { return (grid.box & box).valid(); });
}

// What lies wholly among a table's cells.
void take_in_strays(Grouping& page, size_t at) {
  const Box box = page.groups[at].box, cells = page.extent(page.plain_text(page.groups[at]));
  Nodes nodes = page.groups[at].nodes;
  for (const Group& other : page.groups) {
    const bool may_be_cells = is_plain(page, other) || (other.label == page.table && &other != &page.groups[at]);
    if (may_be_cells && !other.is_entry && cells.valid() && page.extent(other.nodes).share_in(cells) > 0.9f)
      nodes.insert(nodes.end(), other.nodes.begin(), other.nodes.end());
  }
  if (nodes.size() == page.groups[at].nodes.size()) return;
  page.gather(std::move(nodes), page.table);
  page.groups.back().box |= box;
}

// Whether the first rows of `lower` stand in the columns of the last rows of `upper`.
bool share_columns(const Grouping& page, const std::vector<Row>& upper, const std::vector<Row>& lower) {
  const Nodes above = page.later_cells({upper.end() - std::min(upper.size(), kNearRows), upper.end()});
  const Nodes below = page.later_cells({lower.begin(), lower.begin() + std::min(lower.size(), kNearRows)});
  const auto is_aligned = [&](int i) {
    const Box& a = page.segments[i].box;
    return std::ranges::any_of(above, [&](int j) {
      const Box& b = page.segments[j].box;
      return std::min({std::abs(a.x0 - b.x0), std::abs(a.x1 - b.x1), std::abs(a.center().x - b.center().x)}) <
             kAlignedEm * page.segments[i].size;
    });
  };
  return !below.empty() && std::ranges::count_if(below, is_aligned) >= kLeastAlignedShare * below.size();
}

// The group right under a table, if it is more of its rows: as close as they are, in its columns, and with no header.
int find_further_rows(const Grouping& page, const Group& table) {
  const std::vector<Row> rows = page.rows(page.plain_text(table));
  if (rows.empty() || touches_grid(page, table.box)) return -1;
  const Box box = page.extent(table.nodes);
  const float em = page.segments[rows.back().nodes[0]].size;
  float widest_gap = kLeastRowGapEm * em;
  for (size_t i = 1; i < rows.size(); ++i) widest_gap = std::max(widest_gap, rows[i].box.y0 - rows[i - 1].box.y1);
  int next = -1;
  for (int at = 0; at < std::ssize(page.groups); ++at) {
    const Group& other = page.groups[at];
    if (other.nodes.empty() || other.box.center().y < rows.back().box.y1 || (other.box & box).width() <= 0) continue;
    if (&other != &table && (next < 0 || other.box.y0 < page.groups[next].box.y0)) next = at;
  }
  if (next < 0 || !(is_plain(page, page.groups[next]) || page.groups[next].label == page.table)) return -1;
  const Group& group = page.groups[next];
  const std::vector<Row> further = page.rows(page.plain_text(group));
  if (further.empty() || group.is_entry || touches_grid(page, group.box) || page.panel(group) != page.panel(table))
    return -1;
  const Row& first = further[0];
  const bool is_header = page.share(first.nodes, kBoldCount) > page.share(rows.back().nodes, kBoldCount) + 0.5f ||
                         page.share(first.nodes, kDigitCount) < page.share(rows.back().nodes, kDigitCount) / 4;
  const bool is_within = first.box.x0 > box.x0 - kSameSideEm * em && first.box.x1 < box.x1 + kSameSideEm * em;
  return first.box.y0 - rows.back().box.y1 < widest_gap + kAlignedEm * em && first.nodes.size() > 1 && is_within &&
                 !is_header && share_columns(page, rows, further)
             ? next
             : -1;
}

// The rows from `first` on that are prose: single lines at the table's left side and in no frame, as far as the last
// that runs into the second column and over half of the width. Short lines next to the cells are labels.
template <class Rows>
Nodes find_prose(const Grouping& page, const Box& table, Rows first, Rows last) {
  const auto slack = [&](const Row& row) { return kSameSideEm * page.segments[row.nodes[0]].size; };
  const auto is_single = [&](const Row& row) {
    const Box& frame = page.graph.rules[row.nodes[0]][kLeft];
    return row.nodes.size() == 1 && row.box.x0 < table.x0 + slack(row) && !touches_grid(page, row.box) &&
           !(frame.valid() && frame.x1 > table.x0 - slack(row));
  };
  const Rows cells = std::find_if_not(first, last, is_single);
  if (cells == first || last - cells < 2) return {};
  float second_column = kInfinity;
  for (const int i : page.later_cells({cells, last})) second_column = std::min(second_column, page.segments[i].box.x0);
  Rows end = first;
  for (Rows row = first; row != cells; ++row) {
    const bool is_long = row->box.x1 > second_column + slack(*row) && 2 * row->box.width() > table.width();
    const bool ends_paragraph = row != first && row == end && row->baseline > row[-1].baseline &&
                                row[-1].box.width() > kFullLineShare * table.width();
    if (is_long || ends_paragraph) end = row + 1;
  }
  Nodes nodes;
  for (; first != end; ++first) nodes.push_back(first->nodes[0]);
  std::ranges::sort(nodes);
  return nodes;
}

// What a table has under its last ruled grid, if that is in one column.
Nodes find_under_grid(const Grouping& page, const Box& table, const std::vector<Row>& rows) {
  float foot = -kInfinity;
  for (const RuledGrid& grid : page.enclosures.grids)
    if ((grid.box & table).area() > table.area() / 2) foot = std::max(foot, grid.box.y1);
  const auto under = std::ranges::find_if(rows, [&](const Row& row) { return row.box.center().y > foot; });
  if (under == rows.begin() || !page.later_cells({under, rows.end()}).empty()) return {};
  Nodes nodes;
  for (const Row& row : std::span(under, rows.end())) nodes.insert(nodes.end(), row.nodes.begin(), row.nodes.end());
  std::ranges::sort(nodes);
  return nodes;
}

}  // namespace

void join_table_pieces(Grouping& page) {
  if (page.groups.size() > kMaxGroups) return;
  // Each joining adds a group, which is then looked at in its turn, and empties two.
  for (size_t at = 0; at < page.groups.size(); ++at) {
    if (page.groups[at].label != page.table || page.groups[at].nodes.empty()) continue;
    if (const int next = find_further_rows(page, page.groups[at]); next >= 0) {
      const Box box = page.groups[at].box | page.groups[next].box;
      Nodes nodes = page.groups[at].nodes;
      nodes.insert(nodes.end(), page.groups[next].nodes.begin(), page.groups[next].nodes.end());
      page.gather(std::move(nodes), page.table);
      page.groups.back().box = box;
    } else {
      take_in_strays(page, at);
    }
  }
}

void take_prose_off_tables(Grouping& page) {
  for (size_t at = 0, count = page.groups.size(); at < count; ++at) {
    if (page.groups[at].label != page.table) continue;
    const Nodes nodes = page.plain_text(page.groups[at]);
    if (page.share(nodes, kDotCount) > kMostDotShare) continue;
    const std::vector<Row> rows = page.rows(nodes);
    const Box cells = page.extent(nodes);
    Box box = page.groups[at].box;
    const Nodes lead = find_prose(page, cells, rows.begin(), rows.end());
    Nodes notes = find_under_grid(page, cells, rows);
    if (notes.empty()) notes = find_prose(page, cells, rows.rbegin(), rows.rend());
    if (!lead.empty()) page.gather_paragraphs(lead, page.text), box.y0 = std::min(page.extent(lead).y1, box.y1);
    if (!notes.empty()) page.gather_paragraphs(notes, page.text), box.y1 = std::max(page.extent(notes).y0, box.y0);
    page.groups[at].box = box;
  }
}

}  // namespace edgelayout
