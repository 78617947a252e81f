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
// More dots than this are the leaders of a table of contents.
constexpr float kMostDotShare = 0.15f;
// Each lattice is compared with every segment.
constexpr size_t kMaxLattices = 64;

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

// The segments within a lattice, if they should be one table.
Nodes find_cells(const Grouping& page, const Lattice& lattice) {
  Nodes inside;
  float in_table = 0;
  for (int i = 0; i < std::ssize(page.segments); ++i) {
    if (page.owner(i) < 0 || !lattice.box.contains(page.segments[i].box.center())) continue;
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
        group.box.share_in(lattice.box.grown(page.graph.body_size, page.graph.body_size)) < 0.8f)
      return {};
    if (group.label == page.picture && is_drawing(page, group)) return {};
  }
  if (owners.size() == 1 && tables) return {};
  const bool is_dense = lattice.box.height() < kMostRowEm * page.graph.body_size * lattice.rows;
  const bool is_filled = std::ssize(inside) >= std::max(lattice.rows * lattice.columns / 2, 4);
  // Tables in a frame with a rule or two through it are not one table.
  if (tables > 1 && !is_dense) return {};
  return 2 * in_table > page.glyphs(inside) || (is_dense && is_filled) ? inside : Nodes();
}

void join_ruled_parts(Grouping& page, const Lattice& lattice) {
  Nodes cells = find_cells(page, lattice);
  if (cells.empty()) return;
  std::set<int> nodes(cells.begin(), cells.end()), owners;
  for (const int i : cells) owners.insert(page.owner(i));
  for (const int at : owners) nodes.insert(page.groups[at].nodes.begin(), page.groups[at].nodes.end());
  page.gather({nodes.begin(), nodes.end()}, page.table);
  page.groups.back().box |= lattice.box;
}

// Over a ruled grid, single lines that start where it starts or are centred on it. Over any table, "Table 3".
void take_off_title(Grouping& page, size_t at) {
  const Box box = page.groups[at].box;
  const Nodes nodes = page.plain_text(page.groups[at]);
  if (nodes.size() < 4) return;
  const auto& lattices = page.enclosures.lattices;
  const auto grid = std::ranges::find_if(lattices, [&](const Lattice& l) { return box.share_in(l.box) > 0.6f; });
  const auto names_table = [&](int i) { return is_caption(page.segments[i]); };
  const bool is_ruled = grid != lattices.end();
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
  const auto crosses = [&](const Lattice& lattice) { return (lattice.box & group.box).valid(); };
  const auto is_parted = [&](int i) {
    const Box &own = page.segments[i].box, &left = page.graph.rules[i][kLeft], &right = page.graph.rules[i][kRight];
    const float em = page.segments[i].size;
    return (left.valid() && left.x0 > group.box.x0 + em) || (right.valid() && right.x1 < group.box.x1 - em) ||
           own.x0 > group.box.center().x;
  };
  const Nodes nodes = page.plain_text(group);
  const auto& around = page.graph.rules[nodes[0]];
  const bool is_boxed = page.panel(group) || (around[kLeft].valid() && around[kRight].valid());
  return is_boxed && page.later_cells(rows).empty() && std::ranges::none_of(page.enclosures.lattices, crosses) &&
         std::ranges::none_of(nodes, is_parted) && page.share(nodes, kDotCount) < kMostDotShare;
}

struct KeyList {
  Nodes keys, meanings;  // in pairs, each on one line
};

// The lines of a text that begin at its left edge, and what stands beside them at one distance from that edge.
KeyList find_keys(const Grouping& page, const Group& group, const std::vector<Row>& rows) {
  KeyList list;
  size_t lines = 0;
  for (const Row& row : rows) {
    const int key = row.nodes[0], meaning = page.beside(key, kRight);
    const Segment& segment = page.segments[key];
    if (segment.box.x0 > group.box.x0 + 2 * segment.size) continue;
    ++lines;
    if (meaning == kNoNode || read_marker(segment) || page.groups[page.owner(meaning)].label != page.text) continue;
    const float x = page.segments[meaning].box.x0;
    if (x - segment.box.x0 > 16 * segment.size || page.enclosures.panel_of[key] != page.enclosures.panel_of[meaning])
      continue;
    if (!list.keys.empty() && std::abs(x - page.segments[list.meanings[0]].box.x0) > 0.3f * segment.size) continue;
    list.keys.push_back(key), list.meanings.push_back(meaning);
  }
  return 4 * list.keys.size() >= 3 * lines ? list : KeyList();
}

// Two lists side by side look alike, and a note in the margin stands beside lines that run on.
bool is_key_list(const Grouping& page, const KeyList& list) {
  const size_t count = list.keys.size();
  if (count < 2 || page.share(list.meanings, kMonospaceCount) > 0.7f) return false;
  const bool is_typed = page.share(list.keys, kMonospaceCount) > 0.4f;
  const auto ends_in_colon = [&](int i) { return page.segments[i].glyphs.back().code == ':'; };
  if (is_typed || std::ranges::all_of(list.keys, ends_in_colon))
    return count > 2 || page.owner(list.keys[0]) != page.owner(list.meanings[0]);
  const bool is_set_off = std::abs(page.share(list.keys, kBoldCount) - page.share(list.meanings, kBoldCount)) > 0.7f;
  if (count < 3 || page.glyphs(list.keys) > (is_set_off ? 1 : 0.4f) * page.glyphs(list.meanings)) return false;
  float right = 0;
  for (const int i : list.meanings) right = std::max(right, page.segments[i].box.x1);
  size_t ended = 0;
  for (const int i : std::span(list.meanings).subspan(1)) {
    const int above = page.graph.neighbours[i][kAbove];
    const Node& node = page.graph.nodes[i];
    ended += above == kNoNode ||
             page.graph.nodes[above].box.x1 + node.first_word_end - node.box.x0 + node.style.size < right;
  }
  return 2 * ended >= count - 1;
}

}  // namespace

void fit_tables_to_ruling(Grouping& page) {
  if (page.enclosures.lattices.size() > kMaxLattices) return;
  for (const Lattice& lattice : page.enclosures.lattices) join_ruled_parts(page, lattice);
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

void join_key_lists(Grouping& page) {
  DisjointSets lists(page.groups.size());
  std::vector<bool> is_listed(page.groups.size());
  for (int at = 0; at < std::ssize(page.groups); ++at) {
    const Group& group = page.groups[at];
    if (group.label != page.text || group.nodes.size() < 2) continue;
    const KeyList list = find_keys(page, group, page.rows(page.plain_text(group)));
    if (!is_key_list(page, list)) continue;
    is_listed[at] = true;
    for (const int i : list.meanings) lists.join(at, page.owner(i));
  }
  if (std::ranges::count(is_listed, true) == 0) return;
  // The model may have cut the keys elsewhere than the meanings.
  for (int i = 0; i < std::ssize(page.segments); ++i) {
    const int at = page.owner(i), key = at < 0 ? kNoNode : page.beside(i, kLeft);
    if (key == kNoNode || page.groups[page.owner(key)].label != page.text) continue;
    const int root = lists.find(at);
    if (is_listed[root] && std::abs(page.segments[key].box.x0 - page.groups[root].box.x0) < page.segments[key].size)
      lists.join(root, page.owner(key));
  }
  for (const auto& members : lists.sets()) {
    if (std::ranges::none_of(members, [&](int at) { return is_listed[at]; })) continue;
    Nodes nodes;
    for (const int at : members) nodes.insert(nodes.end(), page.groups[at].nodes.begin(), page.groups[at].nodes.end());
    page.gather(nodes, page.table);
  }
}

}  // namespace edgelayout
