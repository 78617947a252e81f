#include "graph/graph.h"

#include "common/collections.h"

namespace edgelayout {
namespace {

constexpr float kBinEm = 0.4f;
constexpr int kMaxBins = 1024;

// Takes what lies in each direction to what lies above.
constexpr Matrix kViews[] = {{1, 0, 0, 1}, {1, 0, 0, -1}, {0, 1, 1, 0}, {0, -1, 1, 0}};

struct Nearest {
  int first = kNoNode, second = kNoNode;
};

// Sweeps down the page, and keeps for each narrow strip the last target that it has passed.
class Sweep {
 public:
  Sweep(const std::vector<Node>& nodes, int direction, const Box& page, float em)
      : view_(kViews[direction]), em_(em), sideways_(direction >= kLeft), order_(indices(nodes.size())) {
    const float width = view_(page).width();
    bins_ = bin_of(width / (kBinEm * em), kMaxBins) + 1, per_point_ = bins_ / width;
    queries_.reserve(nodes.size());
    for (const Node& node : nodes) queries_.push_back(seen(node.box));
    sort_by_float(order_, [&](int i) { return start(queries_[i]); });
  }

  // For each node, the nearest of `targets` in this direction. Invalid boxes are no targets.
  std::vector<Nearest> nearest(std::vector<Box> targets) const {
    std::vector<int> waiting;
    for (int i = 0; i < static_cast<int>(targets.size()); ++i)
      if (targets[i].valid()) targets[i] = seen(targets[i]), waiting.push_back(i);
    std::vector<Nearest> found(queries_.size());
    if (waiting.empty()) return found;
    sort_by_float(waiting, [&](int i) { return passed(targets[i]); });
    std::vector<int> skyline(bins_, kNoNode);
    auto next = waiting.begin();
    for (const int i : order_) {
      const Box& query = queries_[i];
      for (; next != waiting.end() && passed(targets[*next]) < start(query); ++next)
        std::fill(&skyline[bin(targets[*next].x0)], &skyline[bin(targets[*next].x1)] + 1, *next);
      float best = kInfinity, runner_up = kInfinity;
      for (int at = bin(query.x0), end = bin(query.x1), last = kNoNode; at <= end; last = skyline[at++]) {
        const int target = skyline[at];
        if (target == last || target == kNoNode || target == found[i].first) continue;
        // Of targets that are about as near, the one that shares most of the width wins.
        const float shared = (query & targets[target]).width() / (query.width() + 0.01f);
        const float cost = query.y0 - targets[target].y1 - 0.4f * em_ * shared;
        if (cost < best) {
          found[i] = {target, found[i].first}, runner_up = best, best = cost;
        } else if (cost < runner_up) {
          found[i].second = target, runner_up = cost;
        }
      }
    }
    return found;
  }

 private:
  // The boxes of adjacent lines overlap, so sideways only their middles count.
  Box seen(const Box& box) const {
    return view_(sideways_ ? box.grown(0, -std::min(0.3f * box.height(), 0.35f * em_)) : box);
  }
  int bin(float x) const { return bin_of(x * per_point_, bins_); }
  float start(const Box& box) const { return box.y0 + std::min(box.height(), em_) / 4; }
  float passed(const Box& box) const { return box.y1 - std::min(box.height(), em_) / 2; }

  Matrix view_;
  float em_, per_point_;
  bool sideways_;
  int bins_;
  std::vector<int> order_;
  std::vector<Box> queries_;
};

void link_by_rows(Graph& graph, std::vector<int> text) {
  const auto& nodes = graph.nodes;
  sort_by_float(text, [&](int i) { return nodes[i].baseline; });
  for (auto row = text.begin(), end = row; row != text.end(); row = end) {
    const float limit = nodes[*row].baseline + 0.45f * nodes[*row].style.size;
    end = std::find_if(row + 1, text.end(), [&](int i) { return nodes[i].baseline > limit; });
    if (end - row > 1) std::stable_sort(row, end, [&](int a, int b) { return nodes[a].box.x0 < nodes[b].box.x0; });
  }
  for (size_t i = 1; i < text.size(); ++i)
    graph.neighbours[text[i]][kPrevious] = text[i - 1], graph.neighbours[text[i - 1]][kNext] = text[i];
}

// There are at most a few hundred shapes, so this is linear in the nodes.
void link_shapes(Graph& graph, std::vector<int> shapes) {
  const auto& nodes = graph.nodes;
  sort_by(shapes, [&](int i) { return nodes[i].box.area(); });
  for (int i = 0; i < static_cast<int>(nodes.size()); ++i) {
    const Box& box = nodes[i].box;
    auto& slots = graph.neighbours[i];
    float nearest = kInfinity;
    for (const int shape : shapes) {
      const Box &other = nodes[shape].box, shared = box & other;
      if (other.contains(box.center()) && other.area() > box.area() && box.share_in(other) > 0.6f) {
        if (slots[kContainer] == kNoNode) slots[kContainer] = shape;
      } else if (shape != i && shape != slots[kShapeAbove] && shape != slots[kShapeBelow]) {
        const float distance = std::max(0.0f, -shared.width()) + std::max(0.0f, -shared.height());
        if (distance <= nearest) nearest = distance, slots[kNearShape] = shape;
      }
    }
  }
}

}  // namespace

Graph make_graph(std::vector<Node> all, const std::vector<Box>& rules, const Box& page, float body_size) {
  Graph graph{page, Box::none(), body_size, std::move(all), {}, {}};
  const auto& nodes = graph.nodes;
  const int count = static_cast<int>(nodes.size());
  graph.neighbours.resize(count), graph.rules.resize(count);
  std::vector<int> text, shapes;
  std::vector<Box> text_boxes(count, Box::none()), shape_boxes(text_boxes), row_boxes(text_boxes);
  for (int i = 0; i < count; ++i) {
    graph.neighbours[i].fill(kNoNode);
    const bool as_text = nodes[i].is_text();
    (as_text ? text : shapes).push_back(i);
    (as_text ? text_boxes : shape_boxes)[i] = nodes[i].box;
    if (as_text || nodes[i].counts[kImageCount] || nodes[i].counts[kMarkCount]) row_boxes[i] = nodes[i].box;
    if (as_text) graph.text |= nodes[i].box;
  }

  for (const int direction : {kAbove, kBelow, kLeft, kRight}) {
    const bool sideways = direction >= kLeft;
    std::vector<Box> across = rules;
    for (Box& rule : across)
      if ((rule.width() < rule.height()) != sideways) rule = Box::none();
    const Sweep sweep(nodes, direction, page, body_size);
    const auto near_text = sweep.nearest(sideways ? row_boxes : text_boxes),
               near_rule = sweep.nearest(std::move(across));
    for (int i = 0; i < count; ++i) {
      graph.neighbours[i][direction] = near_text[i].first;
      graph.rules[i][direction] = near_rule[i].first == kNoNode ? Box::none() : rules[near_rule[i].first];
    }
    if (sideways) continue;
    const auto near_shape = sweep.nearest(shape_boxes);
    for (int i = 0; i < count; ++i) {
      graph.neighbours[i][kAlsoAbove + direction] = near_text[i].second;
      graph.neighbours[i][kShapeAbove + direction] = near_shape[i].first;
    }
  }
  link_by_rows(graph, std::move(text));
  link_shapes(graph, std::move(shapes));
  return graph;
}

}  // namespace edgelayout
