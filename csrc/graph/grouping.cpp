#include "graph/grouping.h"

#include "common/collections.h"
#include "text/markers.h"

namespace edgelayout {
namespace {

// Baselines closer than this are one.
constexpr float kRowEm = 0.45f;
// Lines this much further apart than the closest, or this far at all, are in different paragraphs.
constexpr float kParagraphPitch = 1.3f, kMostPitchEm = 2.1f;

int find_label(const std::vector<std::string>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? Grouping::kNoLabel : static_cast<int>(found - names.begin());
}

}  // namespace

Grouping::Grouping(const Graph& graph, const std::vector<Segment>& segments, Enclosures enclosures,
                   std::vector<Group> groups, const std::vector<LabelKind>& kinds,
                   const std::vector<std::string>& names)
    : graph(graph),
      segments(segments),
      enclosures(std::move(enclosures)),
      groups(std::move(groups)),
      text(find_label(names, "text")),
      list_item(find_label(names, "list-item")),
      caption(find_label(names, "caption")),
      table(find_label(names, "table")),
      picture(find_label(names, "picture")),
      kinds_(kinds),
      owners_(graph.nodes.size(), -1) {
  note_owners();
}

void Grouping::note_owners() {
  for (int i = 0; i < std::ssize(groups); ++i)
    for (const int node : groups[i].nodes) owners_[node] = i;
}

Nodes Grouping::plain_text(const Group& group) const {
  Nodes nodes(group.nodes.begin(), std::ranges::lower_bound(group.nodes, std::ssize(segments)));
  const auto is_odd = [&](int i) {
    return segments[i].angle || segments[i].may_run_right_to_left || segments[i].glyphs.empty();
  };
  return std::ranges::any_of(nodes, is_odd) ? Nodes() : nodes;
}

std::vector<Row> Grouping::rows(const Nodes& nodes) const {
  std::vector<Row> rows;
  for (const int i : nodes) {
    const Segment& segment = segments[i];
    if (rows.empty() || segment.baseline - rows.back().baseline > kRowEm * std::max(segment.size, graph.body_size / 2))
      rows.push_back({{}, Box::none(), 0});
    rows.back().nodes.push_back(i), rows.back().box |= segment.box, rows.back().baseline = segment.baseline;
  }
  for (Row& row : rows) sort_by(row.nodes, [&](int i) { return segments[i].box.x0; });
  return rows;
}

Nodes Grouping::later_cells(const std::vector<Row>& rows) const {
  Nodes cells;
  for (const Row& row : rows)
    for (size_t i = 1; i < row.nodes.size(); ++i)
      if (!read_marker(segments[row.nodes[i - 1]]).is_alone) cells.push_back(row.nodes[i]);
  return cells;
}

bool Grouping::is_ruled(const std::vector<Row>& rows) const {
  for (size_t i = 0; i + 1 < rows.size(); ++i)
    for (const int node : rows[i].nodes) {
      const Box& rule = graph.rules[node][kBelow];
      if (rule.valid() && rule.y0 < rows[i + 1].box.center().y &&
          rule.width() > segments[node].box.width() + segments[node].size / 2)
        return true;
    }
  return false;
}

float Grouping::glyphs(const Nodes& nodes) const {
  float sum = 0;
  for (const int i : nodes) sum += graph.nodes[i].counts[kGlyphCount];
  return sum;
}

float Grouping::share(const Nodes& nodes, Count count) const {
  float sum = 0;
  for (const int i : nodes) sum += graph.nodes[i].counts[count];
  return sum / std::max(glyphs(nodes), 1.0f);
}

int Grouping::beside(int segment, Slot direction) const {
  const int other = graph.neighbours[segment][direction];
  if (other == kNoNode || other >= std::ssize(segments) || owners_[other] < 0 || segments[other].angle) return kNoNode;
  const float em = std::max(segments[segment].size, segments[other].size);
  return std::abs(segments[other].baseline - segments[segment].baseline) < kRowEm * em ? other : kNoNode;
}

bool Grouping::is_prose(const Group& group) const {
  constexpr float kLeastLineEm = 9, kLeastFill = 0.8f;
  if (group.nodes.size() < 2 || group.label == caption || kind(group) != LabelKind::kText) return false;
  const size_t full = std::ranges::count_if(group.nodes, [&](int i) {
    const Node& line = graph.nodes[i];
    return line.box.width() > std::max(kLeastFill * group.box.width(), kLeastLineEm * line.style.size);
  });
  return 3 * full >= 2 * (group.nodes.size() - 1);
}

int Grouping::panel(const Group& group) const {
  const auto end = std::ranges::lower_bound(group.nodes, std::ssize(segments));
  if (end != group.nodes.begin()) {
    const int first = enclosures.panel_of[group.nodes[0]];
    return std::all_of(group.nodes.begin(), end, [&](int i) { return enclosures.panel_of[i] == first; }) ? first : 0;
  }
  const auto& panels = enclosures.panels;
  const auto around = std::ranges::find_if(panels, [&](const Box& box) { return group.box.share_in(box) > 0.9f; });
  return around == panels.end() ? 0 : static_cast<int>(around - panels.begin()) + 1;
}

Box Grouping::extent(const Nodes& nodes) const {
  Box box = Box::none();
  for (const int i : nodes) box |= graph.nodes[i].box;
  return box;
}

// A part of a text keeps the margins that the model gave the whole, as far as a line can have them.
Box Grouping::box_for(const Nodes& part, const Group& whole) const {
  const Box own = extent(part), plain = extent(whole.nodes);
  if (kind(whole) == LabelKind::kFigure) return own;
  const float most = 0.25f * std::min(own.height(), own.width());
  const auto margin = [&](float value) { return std::clamp(value, -most, most); };
  return {own.x0 + margin(whole.box.x0 - plain.x0), own.y0 + margin(whole.box.y0 - plain.y0),
          own.x1 + margin(whole.box.x1 - plain.x1), own.y1 + margin(whole.box.y1 - plain.y1)};
}

void Grouping::gather(Nodes nodes, int label) {
  std::ranges::sort(nodes);
  std::vector<int> sources;
  for (const int i : nodes) sources.push_back(std::exchange(owners_[i], static_cast<int>(groups.size())));
  std::erase(sources, -1), std::ranges::sort(sources);
  sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
  Group made{.nodes = nodes, .box = extent(nodes), .label = label, .shares = {}};
  if (sources.size() == 1 && label != table) made.box = box_for(nodes, groups[sources[0]]);
  for (const int at : sources) {
    Group& source = groups[at];
    made.score += source.score / sources.size();
    Nodes rest;
    std::ranges::copy_if(source.nodes, std::back_inserter(rest), [&](int i) { return owners_[i] == at; });
    if (rest.empty() || rest[0] >= std::ssize(segments)) {
      emptied_.push_back(at);
      for (const int i : std::exchange(rest, {})) owners_[i] = -1;
    } else {
      source.box = box_for(rest, source);
    }
    source.nodes = std::move(rest);
  }
  groups.push_back(std::move(made));
}

void Grouping::gather_paragraphs(const Nodes& nodes, int label) {
  const std::vector<Row> all = rows(nodes);
  float least_pitch = kInfinity;
  for (size_t i = 1; i < all.size(); ++i) least_pitch = std::min(least_pitch, all[i].baseline - all[i - 1].baseline);
  Nodes paragraph;
  for (size_t i = 0; i < all.size(); ++i) {
    paragraph.insert(paragraph.end(), all[i].nodes.begin(), all[i].nodes.end());
    if (i + 1 < all.size()) {
      const float em = segments[all[i].nodes[0]].size, pitch = all[i + 1].baseline - all[i].baseline;
      const bool is_alike = std::abs(segments[all[i + 1].nodes[0]].size - em) < 0.1f * em &&
                            std::abs(share(all[i].nodes, kBoldCount) - share(all[i + 1].nodes, kBoldCount)) < 0.9f;
      if (is_alike && pitch < std::min(kParagraphPitch * std::max(least_pitch, em), kMostPitchEm * em)) continue;
    }
    gather(std::exchange(paragraph, {}), label);
  }
}

void Grouping::drop_emptied() {
  for (const int at : std::exchange(emptied_, {})) groups[at].label = kNoLabel;
  std::erase_if(groups, [](const Group& group) { return group.label == kNoLabel; });
  note_owners();
}

}  // namespace edgelayout
