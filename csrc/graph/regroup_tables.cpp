#include <set>

#include "common/collections.h"
#include "common/unicode.h"
#include "graph/regroup.h"
#include "text/markers.h"

namespace edgelayout {
namespace {

constexpr float kLeastMonospaceShare = 0.9f;
// Prose and figures have almost none of these; code has one in every ten or twenty characters.
constexpr std::u32string_view kCodeSigns = U"{}[]<>=_\\#;", kPrompts = U"$#>%";
constexpr float kLeastSignShare = 0.02f;
// The lines of a grid that the model took for something else are no higher than this on average.
constexpr float kMostRowEm = 5;
constexpr float kMostCaptionGapEm = 5;
// So many figures in rows and columns are a table, whatever the model says.
constexpr int kLeastFigureRows = 5, kLeastFigureColumns = 4;
constexpr size_t kMaxSegments = 3000;
// Each grid is compared with every segment.
constexpr size_t kMaxGrids = 64;

bool starts_with(const Segment& segment, std::u32string_view word) {
  const auto folded = [](const Placed& glyph) { return glyph.code < 0x80 ? glyph.code | 0x20 : glyph.code; };
  return segment.glyphs.size() > word.size() &&
         std::ranges::equal(word, std::span(segment.glyphs).first(word.size()), {}, {}, folded);
}

// "Table 3", in the languages that the model knows best.
bool is_caption(const Segment& segment) {
  for (const std::u32string_view word :
       {U"table", U"tabelle", U"tableau", U"tabla", U"tabela", U"tabella", U"exhibit", U"Таблица", U"表", U"표"})
    if (starts_with(segment, word) && category(segment.glyphs[word.size()].code) == Category::kDigit) return true;
  return false;
}

bool is_drawing(const Grouping& page, const Group& group) {
  return std::ranges::any_of(group.nodes, [&](int i) {
    return page.graph.nodes[i].counts[kImageCount] + page.graph.nodes[i].counts[kMarkCount] > 0;
  });
}

// The segments within a grid, if they should be one table.
Nodes find_cells(const Grouping& page, const RuledGrid& grid) {
  Nodes inside;
  float in_table = 0;
  for (int i = 0; i < std::ssize(page.segments); ++i) {
    if (page.owner(i) < 0 || !grid.box.contains(page.segments[i].box.center())) continue;
    inside.push_back(i);
    in_table += (page.groups[page.owner(i)].label == page.table) * page.graph.nodes[i].counts[kGlyphCount];
  }
  std::set<int> owners;
  for (const int i : inside) owners.insert(page.owner(i));
  size_t tables = 0;
  for (const int at : owners) {
    const Group& group = page.groups[at];
    tables += group.label == page.table;
    if (group.label != page.table &&
        group.box.share_in(grid.box.grown(page.graph.body_size, page.graph.body_size)) < 0.8f)
      return {};
    if (group.label == page.picture && is_drawing(page, group)) return {};
  }
  if (owners.size() == 1 && tables) return {};
  const bool is_dense = grid.box.height() < kMostRowEm * page.graph.body_size * grid.rows;
  const bool is_filled = std::ssize(inside) >= std::max(grid.rows * grid.columns / 2, 4);
  // Tables in a frame with a rule or two through it are not one table.
  if (tables > 1 && !is_dense) return {};
  return 2 * in_table > page.glyphs(inside) || (is_dense && is_filled) ? inside : Nodes();
}

void join_ruled_parts(Grouping& page, const RuledGrid& grid) {
  Nodes cells = find_cells(page, grid);
  if (cells.empty()) return;
  std::set<int> nodes(cells.begin(), cells.end()), owners;
  for (const int i : cells) owners.insert(page.owner(i));
  for (const int at : owners) nodes.insert(page.groups[at].nodes.begin(), page.groups[at].nodes.end());
  page.gather({nodes.begin(), nodes.end()}, page.table);
  page.groups.back().box |= grid.box;
}

// Over a ruled grid, single lines that start where it starts or are centred on it. Over any table, "Table 3".
void take_off_title(Grouping& page, size_t at) {
  const Box box = page.groups[at].box;
  const Nodes nodes = page.plain_text(page.groups[at]);
  if (nodes.size() < 4) return;
  const auto& grids = page.enclosures.grids;
  const auto grid = std::ranges::find_if(grids, [&](const RuledGrid& l) { return box.share_in(l.box) > 0.6f; });
  const auto names_table = [&](int i) { return is_caption(page.segments[i]); };
  const bool is_ruled = grid != grids.end();
  const bool is_named = names_table(nodes[0]) && std::ranges::count_if(nodes, names_table) == 1;
  if (is_ruled ? page.segments[nodes[0]].baseline > grid->box.y0 : !is_named) return;
  Nodes title;
  for (const Row& row : page.rows(nodes)) {
    if (is_ruled ? row.baseline > grid->box.y0 : !title.empty()) break;
    const float em = page.segments[row.nodes[0]].size;
    const bool is_placed =
        !is_ruled || row.box.x0 < grid->box.x0 + em || std::abs(row.box.center().x - grid->box.center().x) < em;
    if (row.nodes.size() > 1u + (is_named && is_ruled) || !is_placed) break;
    title.insert(title.end(), row.nodes.begin(), row.nodes.end());
  }
  if (title.empty() || title.size() == nodes.size()) return;
  page.gather(title, is_named && page.caption != Grouping::kNoLabel ? page.caption : page.text);
  page.groups[at].box.y0 = std::max(page.groups[at].box.y0, std::min(page.groups.back().box.y1, box.y1));
  page.groups[at].box.y1 = std::max(page.groups[at].box.y1, page.groups[at].box.y0);
}

bool is_listing(const Grouping& page, const Nodes& nodes, const std::vector<Row>& rows) {
  if (page.share(nodes, kMonospaceCount) < kLeastMonospaceShare) return false;
  const auto has_prompt = [&](int i) {
    const std::vector<Placed>& glyphs = page.segments[i].glyphs;
    return glyphs.size() > 2 && kPrompts.find(glyphs[0].code) != kPrompts.npos && glyphs[1].flags & kWordStart &&
           category(glyphs[1].code) != Category::kDigit;
  };
  float signs = 0;
  for (const int i : nodes)
    for (const Placed& glyph : page.segments[i].glyphs) signs += kCodeSigns.find(glyph.code) != kCodeSigns.npos;
  if (has_prompt(rows[0].nodes[0])) return true;
  // A typewriter's tables are ruled with signs.
  if (page.share(indices(page.segments.size()), kMonospaceCount) >= kLeastMonospaceShare) return false;
  // Beside other code, a table in the same font is what a program printed.
  const Style& own = page.graph.nodes[nodes[0]].style;
  const auto is_other_code = [&](const Node& node) {
    return node.style.font == own.font && node.counts[kWordCount] > 1 &&
           (node.box.y1 < rows[0].box.y0 || node.box.y0 > rows.back().box.y1);
  };
  return signs >= kLeastSignShare * page.glyphs(nodes) || std::ranges::any_of(page.graph.nodes, is_other_code);
}

// Text in a frame or on a tint, with nothing in it that parts columns.
bool is_boxed_text(const Grouping& page, const Group& group, const std::vector<Row>& rows) {
  const auto crosses = [&](const RuledGrid& grid) { return (grid.box & group.box).valid(); };
  const auto is_parted = [&](int i) {
    const Box &own = page.segments[i].box, &left = page.graph.rules[i][kLeft], &right = page.graph.rules[i][kRight];
    const float em = page.segments[i].size;
    return (left.valid() && left.x0 > group.box.x0 + em) || (right.valid() && right.x1 < group.box.x1 - em) ||
           own.x0 > group.box.center().x;
  };
  const Nodes nodes = page.plain_text(group);
  const auto& around = page.graph.rules[nodes[0]];
  const bool is_boxed = page.panel(group) || (around[kLeft].valid() && around[kRight].valid());
  return is_boxed && page.later_cells(rows).empty() && std::ranges::none_of(page.enclosures.grids, crosses) &&
         std::ranges::none_of(nodes, is_parted) && page.share(nodes, kDotCount) < kMostDotShare;
}

// The segments between the rule under a caption and the last rule of the same length, with no prose among them.
Nodes find_ruled_body(const Grouping& page, int caption) {
  const Box& top = page.graph.rules[caption][kBelow];
  const float em = page.graph.body_size;
  if (!top.valid() || top.y0 - page.segments[caption].box.y1 > kMostCaptionGapEm * em || top.width() < 10 * em)
    return {};
  Nodes body;
  size_t closed = 0;
  for (int i = caption + 1; i < std::ssize(page.segments); ++i) {
    const Box& box = page.segments[i].box;
    if (page.owner(i) < 0 || box.center().y < top.y0 || (box & top).width() < 0) continue;
    const Group& group = page.groups[page.owner(i)];
    if (page.kind(group) == LabelKind::kFigure || is_caption(page.segments[i]) || page.is_prose(group) ||
        box.x0 < top.x0 - em || box.x1 > top.x1 + em)
      break;
    body.push_back(i);
    const Box& below = page.graph.rules[i][kBelow];
    if (std::abs(below.x0 - top.x0) + std::abs(below.x1 - top.x1) < em && below.y0 - box.y1 < 2 * em)
      closed = body.size();
  }
  body.resize(closed);
  return page.rows(body).size() > 2 && page.share(body, kMonospaceCount) < kLeastMonospaceShare ? body : Nodes();
}

// The longest stretch of a text whose rows have several cells each, if most of them are figures.
Nodes find_rows_of_figures(const Grouping& page, const Nodes& nodes) {
  Nodes best, stretch, between;
  int full = 0, most = 0, skipped = 0;
  for (const Row& row : page.rows(nodes)) {
    between.insert(between.end(), row.nodes.begin(), row.nodes.end());
    if (row.nodes.size() >= kLeastFigureColumns) {
      stretch.insert(stretch.end(), between.begin(), between.end()), between.clear(), skipped = 0;
      if (++full > most) most = full, best = stretch;
    } else if (!full || ++skipped > 2) {
      stretch.clear(), between.clear(), full = 0;
    }
  }
  const size_t figures = std::ranges::count_if(best, [&](int i) { return page.share({i}, kDigitCount) > 0.5f; });
  return most >= kLeastFigureRows && 2 * figures > best.size() ? best : Nodes();
}

}  // namespace

void fit_tables_to_ruling(Grouping& page) {
  if (page.enclosures.grids.size() > kMaxGrids) return;
  for (const RuledGrid& grid : page.enclosures.grids) join_ruled_parts(page, grid);
  for (size_t at = 0, count = page.groups.size(); at < count; ++at)
    if (page.groups[at].label == page.table) take_off_title(page, at);
}

void dissolve_false_tables(Grouping& page) {
  for (size_t at = 0, count = page.groups.size(); at < count; ++at) {
    const Group& group = page.groups[at];
    const bool is_table = group.label == page.table;
    if (!is_table && (group.label != page.picture || is_drawing(page, group))) continue;
    const Nodes nodes = page.plain_text(group);
    const std::vector<Row> rows = page.rows(nodes);
    if (rows.empty() || page.is_ruled(rows)) continue;
    if (is_listing(page, nodes, rows)) {
      page.gather(nodes, page.text);
    } else if (is_table && is_boxed_text(page, group, rows)) {
      page.gather_paragraphs(nodes, page.text);
    }
  }
}

void find_missed_tables(Grouping& page) {
  for (size_t at = 0, count = page.groups.size(); at < count; ++at) {
    const Nodes nodes = page.kind(page.groups[at]) == LabelKind::kFigure ? Nodes() : page.plain_text(page.groups[at]);
    if (nodes.empty()) continue;
    if (is_caption(page.segments[nodes[0]])) {
      if (const Nodes body = find_ruled_body(page, nodes.back()); !body.empty()) {
        const Box top = page.graph.rules[nodes.back()][kBelow];
        page.gather(body, page.table);
        page.groups.back().box |= top;
      }
    } else if (page.groups[at].label == page.text && nodes.size() >= kLeastFigureRows * kLeastFigureColumns &&
               nodes.size() < kMaxSegments) {
      const Nodes figures = find_rows_of_figures(page, nodes);
      if (figures.empty() || is_listing(page, nodes, page.rows(nodes))) continue;
      page.gather(figures, page.table);
      page.gather_paragraphs(page.plain_text(page.groups[at]), page.text);
    }
  }
}

}  // namespace edgelayout
