#include "structure/features.h"

#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "structure/shape.h"
#include "text/styles.h"

namespace edgelayout::structure {
namespace {

constexpr float kUsualSize = 10;  // in points, for pages without text
// The parts of one block have fewer regions than this between them.
constexpr int kSeamRegions = 40;
// Counts above this say no more.
constexpr int kMany = 20;

using Row = std::vector<float>;

template <class... Values>
void append(Row& row, Values... values) {
  (row.push_back(static_cast<float>(values)), ...);
}

float squashed(float value) { return std::asinh(std::clamp(value, -50.f, 50.f)) / 2; }
float count_feature(int count) { return std::log(std::clamp(count, 1, kMany)) / 2; }
bool is_heading(const Region& r) { return r.label == kSectionHeader || r.label == kTitle; }
bool is_prose(const Region& r) { return r.label == kText || r.label == kListItem; }
bool is_float(const Region& r) { return !is_prose(r) && !is_heading(r) && r.label != kFootnote && r.label != kFormula; }

float median(std::vector<float> values) {
  const auto middle = values.begin() + values.size() / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// How the pages around one page use a look: a font, size, weight, slant and case.
struct Usage {
  int count = 0;
  float prose = 0;  // characters of running text
  Row habits;       // the sum of its regions' habits
};

// What the pages around one page say.
struct Context {
  std::map<int, Usage> usages;  // by look
  std::unordered_map<int64_t, int> copies;
  std::set<float> heading_sizes;
  int body_look = 0;  // the one with the most running text
  float prose = 1, largest_size = 0, body_size = kUsualSize, body_left = 0, body_right = 0;
};

class Writer {
 public:
  explicit Writer(std::span<const Region> regions) : regions_(regions), shapes_(regions.begin(), regions.end()) {
    std::map<std::tuple<int64_t, float, uint32_t, bool>, int> looks;
    for (int at = 0; at < count(); ++at) {
      const Region& r = regions[at];
      const uint32_t emphasis = r.styles[1] & (kBoldText | kItalicText);
      const std::tuple look(r.font, std::round(2 * r.size), emphasis, shapes_[at].is_capitals);
      looks_.push_back(looks.try_emplace(look, looks.size()).first->second);
    }
    for (int at = 0; at < count(); ++at) habits_.push_back(habits_of(at));
  }

  Features write() const {
    Features features;
    Context context;
    for (int at = 0; at < count(); ++at) {
      const Region& region = regions_[at];
      if (at == 0 || region.page != regions_[at - 1].page) context = context_of(region.page);
      for (const float weight : {1.f, region.score})
        for (int label = 0; label < kLabels; ++label) append(features.labels, weight * (label == region.label));
      append_values(features.values, at, context);
      const TextShape& shape = shapes_[at];
      features.characters.insert(features.characters.end(), shape.characters.begin(), shape.characters.end());
      features.words.push_back(shape.word);
      features.earlier.push_back(earlier(at, context.body_size));
      append_seam(features.seams, at, features.earlier.back());
    }
    return features;
  }

 private:
  int count() const { return regions_.size(); }
  float em(int at) const { return regions_[at].size >= 1 ? regions_[at].size : kUsualSize; }
  // The neighbour at that distance, or the region itself if there is none.
  int beside(int at, int step) const { return std::clamp(at + step, 0, count() - 1); }

  float gap(int at, int other) const {
    const Region &a = regions_[std::min(at, other)], &b = regions_[std::max(at, other)];
    return a.page == b.page && at != other ? squashed((b.box.y0 - a.box.y1) / em(at)) : 0;
  }

  // Whether its number goes on from, or into, that of the nearest numbered region of its size.
  bool is_in_sequence(int at, int step) const {
    if (shapes_[at].number.empty()) return false;
    for (int other = at + step; other >= 0 && other < count() && std::abs(other - at) < kSeamRegions; other += step) {
      if (std::abs(regions_[other].page - regions_[at].page) > kSeamPages) break;
      if (looks_[other] != looks_[at] || !shapes_[at].counts_like(shapes_[other])) continue;
      return step < 0 ? shapes_[at].follows(shapes_[other]) : shapes_[other].follows(shapes_[at]);
    }
    return false;
  }

  // What the network sees both of a region and, as a mean, of the others in its look.
  Row habits_of(int at) const {
    const Region& r = regions_[at];
    const TextShape& shape = shapes_[at];
    Row row(kLabels, 0);
    row[r.label] = 1;
    append(row, std::log1p(r.length) / 4, std::log1p(r.line_breaks), squashed((r.start - r.box.x0) / em(at)),
           squashed((r.box.x1 - r.end) / em(at)), gap(at, beside(at, -1)), gap(at, beside(at, 1)),
           !shape.number.empty(), shape.number.size() > 1, is_in_sequence(at, -1), shape.is_closed, shape.is_title_case,
           r.panel != 0, looks_[beside(at, 1)] == looks_[at]);
    return row;
  }

  Context context_of(int page) const {
    const auto first_on = [&](int number) {
      return std::ranges::lower_bound(regions_, number, {}, &Region::page) - regions_.begin();
    };
    const int begin = first_on(page - kPagesBefore), end = first_on(page + kPagesAfter + 1);
    Context context;
    for (int at = begin; at < end; ++at) {
      const Region& r = regions_[at];
      Usage& usage = context.usages[looks_[at]];
      const float prose = r.length * (is_prose(r) ? 1 : 0.01f);
      ++usage.count, usage.prose += prose, context.prose += prose;
      usage.habits.resize(habits_[at].size());
      std::ranges::transform(usage.habits, habits_[at], usage.habits.begin(), std::plus());
      if (at == begin || usage.prose > context.usages[context.body_look].prose) context.body_look = looks_[at];
      ++context.copies[r.text_hash];
      context.largest_size = std::max(context.largest_size, r.size);
      if (is_heading(r)) context.heading_sizes.insert(std::round(r.size));
    }
    std::vector<float> lefts, rights;
    for (int at = begin; at < end; ++at) {
      if (looks_[at] != context.body_look) continue;
      lefts.push_back(regions_[at].box.x0), rights.push_back(regions_[at].box.x1);
      context.body_size = em(at);
    }
    context.body_left = median(std::move(lefts)), context.body_right = median(std::move(rights));
    return context;
  }

  void append_relation(Row& row, int at, int other) const {
    const Region &a = regions_[at], &b = regions_[other];
    for (const float apart : {a.box.x0 - b.box.x0, a.box.x1 - b.box.x1, a.start - b.box.x0})
      append(row, squashed(apart / em(at)));
    append(row, gap(at, other), 3 * std::log(em(at) / em(other)), a.page == b.page, looks_[at] == looks_[other],
           at == other, a.panel != b.panel, shapes_[std::max(at, other)].follows(shapes_[std::min(at, other)]));
  }

  void append_values(Row& row, int at, const Context& context) const {
    const Region& r = regions_[at];
    const Usage& usage = context.usages.at(looks_[at]);
    const float body = context.body_size, width = r.page_size.x, height = r.page_size.y;
    row.insert(row.end(), habits_[at].begin() + kLabels, habits_[at].end());
    for (size_t n = 0; n < usage.habits.size(); ++n) append(row, (usage.habits[n] - habits_[at][n]) / usage.count);
    append_relation(row, at, beside(at, -1));
    append_relation(row, at, beside(at, 1));
    for (const uint32_t style : r.styles)
      for (const uint32_t bit : {kBoldText, kItalicText, kCodeText, kSuperscript}) append(row, (style & bit) > 0);
    const auto larger =
        std::distance(context.heading_sizes.upper_bound(std::round(r.size)), context.heading_sizes.end());
    append(row, shapes_[at].is_capitals, is_in_sequence(at, 1), looks_[at] == context.body_look,
           2 * std::log(em(at) / body), std::log(body / kUsualSize), r.size == context.largest_size,
           std::min<float>(larger, 4) / 2, count_feature(context.copies.at(r.text_hash)), count_feature(usage.count),
           usage.prose / context.prose);
    append(row, r.page_index == 0, r.page_index == 1, width > height, r.box.x0 / width, r.box.x1 / width,
           r.box.y0 / height, r.box.y1 / height);
    for (const float apart : {r.box.x0 - context.body_left, context.body_right - r.box.x1, r.box.x0 + r.box.x1 - width})
      append(row, squashed(apart / body));
  }

  // The last text in the same size. Floats, notes and asides may lie between, but no heading or body text.
  int earlier(int at, float body_size) const {
    const Region& region = regions_[at];
    const bool is_note = region.label == kFootnote;
    for (int row = at - 1; row >= 0 && at - row < kSeamRegions; --row) {
      const Region& other = regions_[row];
      if (region.page - other.page > kSeamPages) break;
      if (is_float(other) || (other.label == kFootnote && !is_note) || (other.panel && !region.panel)) continue;
      if (std::abs(other.size - region.size) <= kSizeTolerance * region.size) return row;
      if (is_heading(other) || (other.size == body_size && !is_note)) break;
    }
    return at;
  }

  void append_seam(Row& row, int at, int other) const {
    const auto between = regions_.subspan(other, at - other).subspan(other < at);
    append_relation(row, at, other);
    append(row, std::log1p(at - other), std::log1p(std::ranges::count_if(between, is_prose)),
           squashed((regions_[at].box.width() - regions_[other].box.width()) / em(at)));
  }

  std::span<const Region> regions_;
  std::vector<TextShape> shapes_;
  std::vector<int> looks_;
  std::vector<Row> habits_;
};

}  // namespace

Features features_of(std::span<const Region> regions) { return Writer(regions).write(); }

}  // namespace edgelayout::structure
