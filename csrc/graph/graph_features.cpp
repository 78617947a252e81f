#include "graph/graph_features.h"

#include <bit>
#include <stdexcept>
#include <unordered_map>

#include "common/collections.h"

namespace edgelayout {
namespace {

// log2 with straight lines between the powers of two. Quick, and the same on every platform.
float log2_linear(float value) { return static_cast<float>(std::bit_cast<int32_t>(value) - (127 << 23)) / (1 << 23); }
// Fine near zero, where alignment shows, and coarse far away.
float squash(float value) { return std::copysign(log2_linear(1 + 4 * std::abs(value)) / 4, value); }
float log_count(float count) { return log2_linear(1 + count) / 4; }
float log_ratio(float a, float b) { return squash(2 * log2_linear(a / b)); }

class Row {
 public:
  Row(float* out, int width) : at_(out), end_(out + width) {}
  template <class... Values>
  void add(Values... values) {
    if (end_ - at_ < static_cast<std::ptrdiff_t>(sizeof...(values))) throw std::logic_error("too many features");
    ((*at_++ = static_cast<float>(values)), ...);
  }
  void finish() const {
    if (at_ != end_) throw std::logic_error("too few features");
  }

 private:
  float *at_, *end_;
};

class Sorted {
 public:
  void add(float value) { values_.push_back(value); }
  void sort() { std::sort(values_.begin(), values_.end()); }
  float below(float value) const {
    // A binary search that has no branch to guess wrong.
    size_t first = 0, count = values_.size();
    for (; count > 1; count -= count / 2) first += values_[first + count / 2 - 1] < value ? count / 2 : 0;
    return static_cast<float>(first + (count && values_[first] < value));
  }
  float near(float value, float reach) const { return below(value + reach) - below(value - reach); }

 private:
  std::vector<float> values_;
};

// The usual distance between baselines, in multiples of the font size.
float usual_leading(const Graph& graph) {
  std::vector<float> leadings;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    const int below = graph.neighbours[i][kBelow];
    if (below == kNoNode || node.counts[kWordCount] < 4 || node.counts[kSegmentCount] > 1) continue;
    const float leading = (graph.nodes[below].baseline - node.baseline) / node.style.size;
    if (leading > 0.8f && leading < 2.8f) leadings.push_back(leading);
  }
  return leadings.empty() ? 1.2f : median(leadings);
}

struct PageSummary {
  explicit PageSummary(const Graph& graph) : text(graph.text), held(graph.nodes.size()), leading(usual_leading(graph)) {
    for (size_t i = 0; i < graph.nodes.size(); ++i) {
      const Node& node = graph.nodes[i];
      if (!node.is_text()) continue;
      const float count = node.counts[kGlyphCount];
      glyphs += count, ++lines;
      by_font[node.style.font] += count, by_color[node.color] += count, by_size[size_key(node)] += count;
      largest = std::max(largest, node.style.size), widest = std::max(widest, node.box.width());
      lefts.add(node.box.x0), rights.add(node.box.x1), middles.add(node.box.center().x);
      baselines.add(node.baseline), sizes.add(node.style.size);
      if (const int container = graph.neighbours[i][kContainer]; container != kNoNode) {
        for (int c = 0; c < kCounts; ++c) held[container].counts[c] += node.counts[c];
        held[container].style.size = graph.body_size;
      }
    }
    if (!lines) text = graph.page, glyphs = lines = 1, largest = widest = graph.body_size;
    for (Sorted* values : {&lefts, &rights, &middles, &baselines, &sizes}) values->sort();
  }
  static uint32_t size_key(const Node& node) { return std::bit_cast<uint32_t>(node.style.size) >> 19; }

  Box text;
  float glyphs = 0, lines = 0, largest = 0, widest = 0;
  std::unordered_map<uint32_t, float> by_font, by_color, by_size;
  Sorted lefts, rights, middles, baselines, sizes;
  std::vector<Node> held;  // the text that lies in each shape
  float leading;
};

void add_position(Row& row, const Node& node, const Graph& graph, const PageSummary& page) {
  const Box &box = node.box, &sheet = graph.page, &text = page.text;
  const float em = graph.body_size;
  const auto across = [&](float x) { return 4 * x / sheet.x1 - 2; };
  const auto down = [&](float y) { return 4 * y / sheet.y1 - 2; };
  row.add(across(box.x0), across(box.x1), down(box.y0), down(box.y1), 2 * box.width() / sheet.x1,
          2 * box.height() / sheet.y1, squash(box.width() / em), squash(box.height() / em));
  row.add(squash(10 * box.y0 / sheet.y1), squash(10 - 10 * box.y1 / sheet.y1), squash((box.x0 - text.x0) / em),
          squash((text.x1 - box.x1) / em), squash((box.y0 - text.y0) / em), squash((text.y1 - box.y1) / em),
          squash(std::abs(box.center().x - text.center().x) / em),
          squash(std::abs(box.center().x - sheet.center().x) / em), std::min(2.0f, box.width() / (page.widest + 1)));
  row.add(log_count(page.lefts.near(box.x0, 0.1f * em)), log_count(page.rights.near(box.x1, 0.1f * em)),
          log_count(page.middles.near(box.center().x, 0.1f * em)),
          log_count(page.baselines.near(node.baseline, 0.3f * em)),
          log_count(page.baselines.below(node.baseline - 0.5f * em)),
          log_count(page.lines - page.baselines.below(node.baseline + 0.5f * em)));
}

void add_style(Row& row, const Node& node, const Graph& graph, PageSummary& page) {
  const float size = node.style.size;
  const bool text = node.is_text();
  int least = 255, most = 0;
  for (int i = 0; i < 3; ++i)
    least = std::min(least, channel(node.color, i)), most = std::max(most, channel(node.color, i));
  const auto share = [&](float glyphs) { return text ? std::sqrt(glyphs / page.glyphs) : 0; };
  row.add(text, log_ratio(size, graph.body_size), log_ratio(size, page.largest), log_ratio(size, graph.page.y1 / 80),
          log_count(page.lines - page.sizes.below(1.04f * size)), share(page.by_font[node.style.font]),
          share(page.by_color[node.color]), share(page.by_size[PageSummary::size_key(node)]), least / 255.0f,
          (most - least) / 255.0f);
  row.add(log_ratio(node.first.size, size), log_ratio(node.last.size, size), node.first.font != node.style.font,
          node.last.font != node.style.font, (node.first.flags & kBold) != 0, (node.first.flags & kItalic) != 0,
          (node.last.flags & kBold) != 0, node.starts_raised);
  const auto metric = [&](float length) { return text ? std::clamp(length / size, -2.0f, 2.0f) : 0; };
  row.add(3 * metric(node.baseline - node.box.y0 - 0.8f * size), 3 * metric(node.box.y1 - node.baseline - 0.2f * size),
          metric(node.widest_gap), metric(node.second_word_start - node.first_word_end),
          squash((node.first_word_end - node.box.x0) / size),
          2 * metric(node.box.width() / std::max(1.0f, node.counts[kGlyphCount])));
}

void add_counts(Row& row, const Node& node, const Node& held) {
  const auto& counts = node.counts;
  for (int i = kGlyphCount; i < kCounts; ++i) {
    if (i < kUpperCount || i >= kImageCount) {
      row.add(i < kImageCount ? log_count(counts[i]) : squash(counts[i]));
    } else {
      row.add(std::sqrt(counts[i] / std::max(1.0f, counts[i == kCapitalisedCount ? kWordCount : kGlyphCount])));
    }
  }
  const float segments = held.counts[kSegmentCount], glyphs = std::max(1.0f, held.counts[kGlyphCount]);
  row.add(
      log_count(segments), log_count(held.counts[kWordCount] / std::max(1.0f, segments)),
      held.counts[kDigitCount] / glyphs,
      std::min(1.0f, std::sqrt(held.counts[kGlyphCount] * held.style.size * held.style.size / (node.box.area() + 1))));
}

void add_rules(Row& row, const Node& node, const std::array<Box, 4>& rules, float em) {
  for (const int direction : {kAbove, kBelow, kLeft, kRight}) {
    const bool found = rules[direction].valid(), sideways = direction >= kLeft;
    const Box rule = sideways ? rules[direction].transposed() : rules[direction];
    const Box box = sideways ? node.box.transposed() : node.box;
    const auto distance = [&](float length) { return found ? squash(length / em) : 0; };
    row.add(found, distance(gap_towards(direction, node.box, rules[direction])), distance(box.x0 - rule.x0),
            distance(rule.x1 - box.x1));
  }
}

}  // namespace

void write_node_features(const Graph& graph, float* out) {
  PageSummary page(graph);
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    Row row(out + i * kNodeFeatures, kNodeFeatures);
    add_position(row, node, graph, page);
    add_style(row, node, graph, page);
    add_counts(row, node, page.held[i]);
    add_rules(row, node, graph.rules[i], graph.body_size);
    row.add(log_count(page.lines) - 1.5f, log_count(page.glyphs) - 2.5f, log_ratio(graph.page.x1, graph.page.y1),
            page.leading - 1.2f);
    // Waves over the page, by which attention can find what shares a column or a row.
    for (const float turns : {3 * node.box.x0 / graph.page.x1, 3 * node.box.x1 / graph.page.x1,
                              4 * node.box.center().y / graph.page.y1, 11 * node.box.center().y / graph.page.y1})
      for (const float phase : {0.0f, 0.25f}) row.add(4 * std::abs(turns + phase - std::round(turns + phase)) - 1);
    row.finish();
  }
}

void write_edge_features(const Graph& graph, float* out) {
  const float leading = usual_leading(graph);
  for (int i = 0; i < static_cast<int>(graph.nodes.size()); ++i) {
    for (int slot = 0; slot < kSlots; ++slot, out += kEdgeFeatures) {
      const int j = graph.neighbours[i][slot];
      if (j == kNoNode) {
        std::fill_n(out, kEdgeFeatures, 0.0f);
        continue;
      }
      const Node &from = graph.nodes[i], &to = graph.nodes[j];
      const Box &a = from.box, &b = to.box, shared = a & b;
      const bool downwards = b.center().y > a.center().y;
      const Node &upper = downwards ? from : to, &lower = downwards ? to : from;
      const float per_em = 2 / (from.style.size + to.style.size);
      const auto distance = [&](float length) { return squash(length * per_em); };
      const int direction = shared.height() * per_em > 0.4f && shared.width() < 0 ? (b.x0 > a.x0 ? kRight : kLeft)
                            : downwards                                           ? kBelow
                                                                                  : kAbove;
      const Box& rule = graph.rules[i][direction];
      const auto& back = graph.neighbours[j];
      Row row(out, kEdgeFeatures);
      row.add(1, distance(b.x0 - a.x0), distance(b.x1 - a.x1), distance(b.center().x - a.center().x),
              distance(b.y0 - a.y0), distance(b.y1 - a.y1), distance(-shared.width()), distance(-shared.height()),
              squash(3 * (std::abs(to.baseline - from.baseline) * per_em - leading)));
      row.add(std::max(0.0f, shared.width()) / (a.width() + 0.1f), std::max(0.0f, shared.width()) / (b.width() + 0.1f),
              std::abs(b.x0 - a.x0) * per_em < 0.1f, std::abs(b.x1 - a.x1) * per_em < 0.1f,
              std::abs(to.baseline - from.baseline) * per_em < 0.1f);
      row.add(distance(lower.box.x0 - upper.second_word_start),
              // Would the lower line's first word have fitted on the upper line?
              distance(lower.box.x1 - upper.box.x1 - (lower.first_word_end - lower.box.x0)));
      row.add(log_ratio(to.style.size, from.style.size), to.style.font == from.style.font,
              upper.last.font == lower.first.font, to.color == from.color, to.is_text());
      row.add(rule.valid() && gap_towards(direction, a, rule) <= gap_towards(direction, a, b) + 0.2f / per_em,
              back[kAbove] == i || back[kBelow] == i || back[kLeft] == i || back[kRight] == i,
              back[kContainer] == graph.neighbours[i][kContainer]);
      row.finish();
    }
  }
}

}  // namespace edgelayout
