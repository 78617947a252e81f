#include "graph/decode.h"

#include "common/collections.h"
#include "graph/components.h"

namespace edgelayout {
namespace {

constexpr float kMaxMargin = 4, kMaxShrink = 0.3f;
// A group lies in another if this part of it does.
constexpr float kInside = 0.8f;
// Text on a photograph stays text if the model is this sure that it is no part of the picture.
constexpr float kLeastFigureShare = 0.01f;
// Below this, a picture is more often a backdrop or an ornament, and no text is lost with it.
constexpr float kLeastTextlessScore = 0.2f;
constexpr int kIndexCells = 32;

// Also turns NaN into 0.
float probability(float value) { return value > 0 ? std::min(value, 1.0f) : 0; }

Box with_margins(const Box& box, const float* margins, Point unit) {
  const auto margin = [&](int side, float length, float extent) {
    const float limit = std::min(kMaxShrink * extent, kMaxMargin * length);
    return std::isnan(margins[side]) ? 0 : std::min(std::max(margins[side] * length, -limit), kMaxMargin * length);
  };
  return {box.x0 - margin(0, unit.x, box.width()), box.y0 - margin(1, unit.y, box.height()),
          box.x1 + margin(2, unit.x, box.width()), box.y1 + margin(3, unit.y, box.height())};
}

// The label with the most votes among those that such a group can have.
void choose_label(Group& group, const Graph& graph, const std::vector<LabelKind>& kinds) {
  const bool has_text = graph.nodes[group.nodes[0]].is_text();
  float best = -1;
  for (int label = 0; label < static_cast<int>(kinds.size()); ++label) {
    const bool fits = has_text ? graph.has_margins || !is_running(kinds[label])
                               : kinds[label] == LabelKind::kFigure || kinds[label] == LabelKind::kFormula;
    if (const float score = fits ? group.shares[label] : -0.5f; score > best) best = score, group.label = label;
  }
  group.score = probability(best);
}

class Decoder {
 public:
  Decoder(const Graph& graph, const Prediction& prediction, const std::vector<LabelKind>& kinds)
      : graph_(graph), prediction_(prediction), kinds_(kinds), labels_(static_cast<int>(kinds.size())) {
    for (int i = 0; i < static_cast<int>(graph.nodes.size()); ++i)
      for (int slot = 0; slot < kSlots; ++slot)
        if (const int j = graph.neighbours[i][slot]; j != kNoNode && is_kept(i) && is_kept(j))
          links_.push_back({i, j, probability(prediction.links[i * kSlots + slot])});
  }

  std::vector<Group> run() const {
    std::vector<Group> groups;
    for (auto& nodes : find_components(static_cast<int>(graph_.nodes.size()), links_)) {
      if (!is_kept(nodes[0])) continue;
      Group group;
      group.nodes = std::move(nodes);
      vote(group);
      if (graph_.nodes[group.nodes[0]].is_text() || group.score >= kLeastTextlessScore)
        groups.push_back(std::move(group));
    }
    absorb_inner(groups);
    weigh_edges(groups);
    for (Group& group : groups) weigh_members(group);
    return groups;
  }

  void assess(std::vector<Group>& groups) const {
    for (Group& group : groups) {
      group.shares.assign(labels_ + 1, 0);
      if (group.nodes.empty()) continue;
      const int label = group.label;
      vote(group);
      group.label = label, group.score = group.shares[label];
    }
    weigh_edges(groups);
    for (Group& group : groups) weigh_members(group);
  }

 private:
  float share(int node, int label) const { return probability(prediction_.classes[node * (labels_ + 1) + label]); }
  bool is_kept(int node) const { return graph_.nodes[node].is_text() || share(node, labels_) < 0.5f; }

  // Each side is set by the nodes that lie on it, since only those were taught a margin there.
  Box region_box(const std::vector<int>& nodes) const {
    Box plain = Box::none();
    for (const int i : nodes) plain |= graph_.nodes[i].box;
    const float reach = 0.15f * graph_.body_size;
    float sums[4] = {}, counts[4] = {};
    for (const int i : nodes) {
      const Box& own = graph_.nodes[i].box;
      const Box wide = with_margins(own, &prediction_.margins[4 * i], margin_units(graph_.nodes[i]));
      const float inset[] = {own.x0 - plain.x0, own.y0 - plain.y0, plain.x1 - own.x1, plain.y1 - own.y1};
      const float sides[] = {wide.x0, wide.y0, wide.x1, wide.y1};
      for (int side = 0; side < 4; ++side)
        if (inset[side] <= reach) sums[side] += sides[side], ++counts[side];
    }
    return {sums[0] / counts[0], sums[1] / counts[1], sums[2] / counts[2], sums[3] / counts[3]};
  }

  void vote(Group& group) const {
    group.box = region_box(group.nodes);
    group.shares.assign(labels_ + 1, 0);
    float weights = 0;
    for (const int i : group.nodes) {
      const float weight = 1 + std::sqrt(graph_.nodes[i].box.area()) / graph_.body_size;
      for (int label = 0; label <= labels_; ++label) group.shares[label] += weight * share(i, label);
      weights += weight;
    }
    for (float& sum : group.shares) sum /= weights;
    choose_label(group, graph_, kinds_);
  }

  bool absorbs(const Group& outer, const Group& inner) const {
    const float inside = inner.box.share_in(outer.box);
    const LabelKind kind = kinds_[outer.label];
    if (is_running(kind)) return outer.label == inner.label && inside >= kInside;
    if (kind != LabelKind::kFigure)
      return inside >= kInside && kinds_[inner.label] != LabelKind::kFigure && inner.nodes.size() < 3;
    if (outer.label == inner.label) return inside >= 0.5f;
    return inside >= kInside && inner.shares[outer.label] >= kLeastFigureShare;
  }

  // Cells that the edges left out of their table, labels left out of their chart, exponents left out of their line.
  void absorb_inner(std::vector<Group>& groups) const {
    sort_by(groups, [](const Group& group) { return -group.box.area(); });
    const Grid grid(graph_.page, kIndexCells);
    std::vector<std::vector<int>> cells(grid.size());
    std::vector<Group> kept;
    for (Group& group : groups) {
      const auto& around = cells[grid.cell(group.box.center())];
      const auto outer = std::find_if(around.begin(), around.end(), [&](int i) { return absorbs(kept[i], group); });
      if (outer != around.end()) {
        kept[*outer].nodes.insert(kept[*outer].nodes.end(), group.nodes.begin(), group.nodes.end());
        kept[*outer].evidence[kAbsorbed] += group.nodes.size();
        continue;
      }
      for (const int i : around) {
        group.evidence[kOverlap] = std::max(group.evidence[kOverlap], group.box.share_in(kept[i].box));
        kept[i].evidence[kOverlap] = probability(kept[i].evidence[kOverlap] + kept[i].box.share_in(group.box));
      }
      grid.each_cell(group.box, [&](int cell) { cells[cell].push_back(static_cast<int>(kept.size())); });
      kept.push_back(std::move(group));
    }
    for (Group& group : kept) {
      if (!group.evidence[kAbsorbed]) continue;
      group.evidence[kAbsorbed] /= group.nodes.size();
      std::sort(group.nodes.begin(), group.nodes.end());
      group.box = region_box(group.nodes);
    }
    groups = std::move(kept);
  }

  // A region is only as sure as its edges: those within it should be positive, and those that leave it negative.
  void weigh_edges(std::vector<Group>& groups) const {
    std::vector<Group*> group_of(graph_.nodes.size());
    for (Group& group : groups) {
      group.evidence[kWeakestLink] = 1;
      for (const int i : group.nodes) group_of[i] = &group;
    }
    for (const auto& [a, b, same] : links_) {
      if (group_of[a] && group_of[a] == group_of[b]) {
        auto& evidence = group_of[a]->evidence;
        evidence[kInnerDoubt] += 1 - same, evidence[kWeakestLink] = std::min(evidence[kWeakestLink], same);
        continue;
      }
      for (Group* group : {group_of[a], group_of[b]})
        if (group) group->evidence[kLeak] = std::max(group->evidence[kLeak], same);
    }
    for (Group& group : groups) {
      auto& evidence = group.evidence;
      evidence[kInnerDoubt] =
          1 - std::exp(-evidence[kInnerDoubt] / std::sqrt(4.0f * std::max<size_t>(group.nodes.size(), 1)));
      group.score *= (1 - 0.8f * evidence[kLeak]) * (1 - evidence[kInnerDoubt]);
    }
  }

  void weigh_members(Group& group) const {
    group.evidence[kWeakestMember] = 1;
    float glyphs = 0;
    for (const int i : group.nodes) {
      glyphs += graph_.nodes[i].counts[kGlyphCount];
      group.evidence[kWeakestMember] = std::min(group.evidence[kWeakestMember], share(i, group.label));
      const Box &own = graph_.nodes[i].box, &box = group.box;
      const Point unit = margin_units(graph_.nodes[i]);
      const float reach[] = {(own.x0 - box.x0) / unit.x, (own.y0 - box.y0) / unit.y, (box.x1 - own.x1) / unit.x,
                             (box.y1 - own.y1) / unit.y};
      for (int side = 0; side < 4; ++side) {
        const float squashed = std::log(reach[side] + std::sqrt(reach[side] * reach[side] + 1)) / 2;
        const float error = prediction_.extents[4 * i + side] - squashed;
        if (std::isfinite(error)) group.evidence[kExtentError + side] += error / group.nodes.size();
      }
    }
    const auto scale = [](float value) { return std::log1p(value) / 4; };
    auto& evidence = group.evidence;
    evidence[kVote] = group.shares[group.label], evidence[kNoneVote] = group.shares[labels_];
    evidence[kWidth] = scale(group.box.width() / graph_.body_size);
    evidence[kHeight] = scale(group.box.height() / graph_.body_size);
    evidence[kGlyphs] = scale(glyphs), evidence[kNodes] = scale(group.nodes.size());
  }

  const Graph& graph_;
  const Prediction& prediction_;
  const std::vector<LabelKind>& kinds_;
  int labels_;
  std::vector<Link> links_;
};

}  // namespace

Point margin_units(const Node& node) {
  // The white border of an image grows with the image.
  const float part = node.is_text() ? 0 : 0.03f;
  return {node.style.size + part * node.box.width(), node.style.size + part * node.box.height()};
}

void assess(std::vector<Group>& groups, const Graph& graph, const Prediction& prediction,
            const std::vector<LabelKind>& kinds) {
  Decoder(graph, prediction, kinds).assess(groups);
}

void rescore(std::vector<Group>& groups, std::span<const float> scores, const Graph& graph) {
  for (size_t i = 0; i < groups.size(); ++i) groups[i].score = probability(scores[i]);
  std::erase_if(groups, [&](const Group& group) {
    return (group.nodes.empty() || !graph.nodes[group.nodes[0]].is_text()) && group.score < kLeastTextlessScore;
  });
}

std::vector<Group> decode(const Graph& graph, const Prediction& prediction, const std::vector<LabelKind>& kinds) {
  return Decoder(graph, prediction, kinds).run();
}

}  // namespace edgelayout
