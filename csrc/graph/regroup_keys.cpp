#include "common/collections.h"
#include "graph/regroup.h"
#include "text/markers.h"

namespace edgelayout {
namespace {

// From the start of a key to the start of its meaning. Further off is another column of the page.
constexpr float kMostKeyEm = 16;
// A meaning this long may be a line of running text.
constexpr float kLeastProseEm = 25;
// Each line is compared with every meaning. A page of keys has fewer.
constexpr size_t kMaxSegments = 300;

bool is_text(const Grouping& page, int segment) {
  const int label = page.groups[page.owner(segment)].label;
  return label == page.text || label == page.list_item;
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
    if (meaning == kNoNode || read_marker(segment) || !is_text(page, meaning) || read_marker(page.segments[meaning]))
      continue;
    const float x = page.segments[meaning].box.x0;
    if (x - segment.box.x0 > kMostKeyEm * segment.size ||
        page.enclosures.panel_of[key] != page.enclosures.panel_of[meaning])
      continue;
    if (!list.keys.empty() && std::abs(x - page.segments[list.meanings[0]].box.x0) > 0.3f * segment.size) continue;
    list.keys.push_back(key), list.meanings.push_back(meaning);
  }
  return 4 * list.keys.size() >= 3 * lines ? list : KeyList();
}

// Whether a line only goes on from the one above it, which had no room for its first word.
bool runs_on(const Grouping& page, int line, float right) {
  const int above = page.graph.neighbours[line][kAbove];
  if (above == kNoNode) return false;
  const Node& node = page.graph.nodes[line];
  return page.graph.nodes[above].box.x1 + node.first_word_end - node.box.x0 + node.style.size >= right;
}

// Two lists side by side look alike, and a note in the margin stands beside lines that run on.
bool is_key_list(const Grouping& page, const KeyList& list) {
  const size_t count = list.keys.size();
  if (count < 2 || page.share(list.meanings, kMonospaceCount) > 0.7f) return false;
  const bool is_typed = page.share(list.keys, kMonospaceCount) > 0.4f;
  const auto ends_in_colon = [&](int i) { return page.segments[i].glyphs.back().code == ':'; };
  float right = 0;
  for (const int i : list.meanings) right = std::max(right, page.segments[i].box.x1);
  const auto is_wrapped = [&](int i) {
    const int above = page.graph.neighbours[i][kAbove];
    return above != kNoNode && page.owner(above) == page.owner(i) && runs_on(page, i, right) &&
           page.segments[above].box.width() > kLeastProseEm * page.segments[i].size;
  };
  if (2 * static_cast<size_t>(std::ranges::count_if(list.meanings, is_wrapped)) >= count) return false;
  if (is_typed || std::ranges::all_of(list.keys, ends_in_colon))
    return count > 2 || page.owner(list.keys[0]) != page.owner(list.meanings[0]);
  const auto is_amount = [&](int i) {
    return page.graph.nodes[i].counts[kDigitCount] && page.graph.nodes[i].counts[kWordCount] < 4;
  };
  if (count > 2 && std::ranges::all_of(list.meanings, is_amount) && !page.share(list.keys, kDigitCount)) return true;
  const bool is_set_off = std::abs(page.share(list.keys, kBoldCount) - page.share(list.meanings, kBoldCount)) > 0.7f;
  if (count < 3 || page.glyphs(list.keys) > (is_set_off ? 1 : 0.4f) * page.glyphs(list.meanings)) return false;
  const size_t ended =
      std::ranges::count_if(std::span(list.meanings).subspan(1), [&](int i) { return !runs_on(page, i, right); });
  return 2 * ended >= count - 1;
}

// The keys' whole text, and their meanings from the first on, with the lines that these run on to.
Nodes members(const Grouping& page, const Group& group, const KeyList& list) {
  Nodes nodes = group.nodes;
  const Box& first = page.segments[list.meanings[0]].box;
  for (const int meaning : list.meanings) nodes.push_back(meaning);
  const int last = page.owner(list.meanings.back());
  for (int i = list.meanings[0]; i < std::ssize(page.segments); ++i) {
    const int at = page.owner(i);
    const Box& box = page.segments[i].box;
    if (box.y0 > std::max(group.box.y1, page.groups[last].box.y1)) break;
    if (at < 0 || box.x0 < first.x0 - page.segments[i].size) continue;
    if (std::ranges::none_of(list.meanings, [&](int meaning) { return page.owner(meaning) == at; })) continue;
    nodes.push_back(i);
    // The model may have cut the keys elsewhere than the meanings.
    const int key = page.beside(i, kLeft);
    if (key != kNoNode && is_text(page, key) && page.segments[key].box.x0 > group.box.x0 - page.segments[key].size)
      nodes.push_back(key);
  }
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

}  // namespace

void join_key_lists(Grouping& page) {
  for (size_t at = 0, count = page.groups.size(); at < count; ++at) {
    const Group& group = page.groups[at];
    if (group.nodes.size() < 2 || group.nodes.size() > kMaxSegments ||
        (group.label != page.text && group.label != page.list_item) || page.is_prose(group))
      continue;
    const KeyList list = find_keys(page, group, page.rows(page.plain_text(group)));
    if (is_key_list(page, list)) page.gather(members(page, group, list), page.table);
  }
}

}  // namespace edgelayout
