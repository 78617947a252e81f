#include "math/lines.h"

#include "common/collections.h"

namespace edgelayout::math {
namespace {

// All in em.
constexpr float kBaselineTolerance = 0.14f, kMaxScriptGap = 0.6f, kMaxCellGap = 0.5f;
// How far a script's baseline lies from that of an ordinary letter: usually, and at most for one of the second order.
constexpr float kUsualRise = 0.4f, kUsualDrop = 0.2f, kMaxRise = 0.8f, kMaxDrop = 0.55f;
// A script of a tall fence is looked for this far from its line.
constexpr int kScriptReach = 5;
constexpr size_t kRecentScripts = 3, kUsualItems = 48;
constexpr float kLeastParagraphWidth = 14;
constexpr int kMaxBands = 512;

struct OpenLine : Line {
  float end;
  ItemId base;        // the last item on the baseline
  bool has_baseline;  // it has more than floating fences
  bool is_formula;    // some of it is in a group that is one
};

class LineFinder {
 public:
  LineFinder(Sheet& sheet, float height)
      : sheet_(sheet),
        band_height_(std::max(sheet.body_size, height / kMaxBands)),
        bands_(bin_of(height / band_height_, kMaxBands) + 1) {}

  void add(ItemId id) {
    const Item& item = sheet_[id];
    int best = kNone;
    float least = kInfinity;
    const bool may_be_script = item.is_smaller_than(std::max(sheet_.scope(item).size, sheet_.body_size));
    const float reach = (may_be_script ? kScriptReach : 0.8f) * item.size;
    for (int at = band(item.baseline - reach), last = band(item.baseline + reach); at <= last; ++at) {
      sheet_.spend(bands_[at].size());
      for (const int line : bands_[at])
        if (const float own = cost(lines_[line], item); own < least) best = line, least = own;
    }
    if (best == kNone) {
      best = static_cast<int>(lines_.size());
      lines_.push_back({{{}, item.baseline, item.size}, item.box.x1, id, false, false});
      lines_.back().items.reserve(kUsualItems);
      bands_[band(item.baseline)].push_back(best);
    }
    OpenLine& line = lines_[best];
    line.items.push_back(id), line.end = std::max(line.end, item.box.x1);
    line.is_formula |= sheet_.scope(item).kind == LabelKind::kFormula;
    if (item.is_smaller_than(line.size)) return;
    line.base = id;
    const bool had_baseline = std::exchange(line.has_baseline, line.has_baseline || !item.is_floating);
    if ((item.is_sized || !item.code) && line.size > kLeastMainSize * item.size && (had_baseline || item.is_floating))
      return;
    if (band(item.baseline) != band(line.baseline)) bands_[band(item.baseline)].push_back(best);
    line.baseline = item.baseline, line.size = item.size;
  }

  std::vector<Line> finish() {
    std::vector<Line> lines;
    lines.reserve(lines_.size());
    for (OpenLine& line : lines_) {
      Tally<int> groups;
      for (const ItemId id : line.items) groups.add(sheet_[id].group, sheet_[id].box.width() + 0.01f);
      line.group = groups.most();
      lines.push_back(std::move(line));
    }
    sort_by(lines, [](const Line& line) { return line.baseline; });
    return lines;
  }

 private:
  int band(float y) const { return bin_of(y / band_height_, static_cast<int>(bands_.size())); }

  bool may_bridge(const OpenLine& line, const Item& item, float gap) {
    if (gap < kMaxCellGap) return true;
    const Item& last = sheet_[line.items.back()];
    const LabelKind kind = sheet_.scope(item).kind, last_kind = sheet_.scope(last).kind;
    if (kind == LabelKind::kFigure || last_kind == LabelKind::kFigure)
      return last.segment == item.segment && item.segment != kNone;
    if (item.group == last.group) return true;
    if (gap < kMaxWordGapEm && (item.is_math || last.is_math)) return true;
    if (is_running(kind) || is_running(last_kind) || !(line.is_formula || kind == LabelKind::kFormula)) return false;
    // A gutter is a gap that the paragraphs around it leave too.
    const Scope* column = column_of(sheet_, last.box);
    return !column || column->box.x1 > item.box.x0 - line.size / 2;
  }

  float cost(const OpenLine& line, const Item& item) {
    const float em = std::max(line.size, item.size), gap = (item.box.x0 - line.end) / em,
                drop = (item.baseline - line.baseline) / em;
    const bool is_smaller = item.is_smaller_than(line.size), is_larger = line.size < kLeastMainSize * item.size;
    const bool is_enclosed =
        line.has_baseline ? item.may_enclose(line.baseline) : sheet_[line.base].may_enclose(item.baseline);
    if (is_enclosed && !is_smaller && gap < kMaxCellGap) return std::max(gap, 0.0f) + std::abs(drop) / 2;
    if (std::abs(drop) < (is_smaller || is_larger ? 0.02f : kBaselineTolerance))
      return may_bridge(line, item, gap) ? std::min(std::max(gap, 0.0f), 0.9f) + std::abs(drop) + 0.001f * gap
                                         : kInfinity;
    // What began as a line of its own was a script before its base.
    if (is_larger)
      return gap < 0.15f && gap > -0.1f && drop < 0.55f && drop > -0.35f && line.items.size() < 8 ? 1 : kInfinity;
    if (!is_smaller || gap > kMaxScriptGap) return kInfinity;
    const Item &base = sheet_[line.base], &last = sheet_[line.items.back()];
    const float top = (base.box.y0 - line.baseline) / em, bottom = (base.box.y1 - line.baseline) / em;
    const bool is_in_reach = drop > std::min(-kMaxRise, top - 0.15f) && drop < std::max(kMaxDrop, bottom + 0.3f);
    // The scripts of scripts go on from there.
    const bool goes_on = std::any_of(line.items.end() - std::min<size_t>(line.items.size(), kRecentScripts),
                                     line.items.end(), [&](ItemId id) {
                                       const Item& script = sheet_[id];
                                       return script.is_smaller_than(line.size) && item.size <= script.size &&
                                              std::abs(item.box.x0 - script.box.x1) < 0.15f * em &&
                                              std::abs(item.baseline - script.baseline) < 0.33f * em;
                                     });
    if (!(is_in_reach || goes_on) || item.box.x0 < base.box.x0) return kInfinity;
    float distance = std::min(std::abs(drop - std::min(-kUsualRise, top + 0.27f)),
                              std::abs(drop - std::max(kUsualDrop, bottom + 0.05f)));
    if (&last != &base) distance = std::min(distance, std::abs(item.baseline - last.baseline) / em);
    return std::max(gap, 0.0f) + distance + (item.box.x0 < base.middle() ? 0.5f : 0);
  }

  Sheet& sheet_;
  float band_height_;
  std::vector<std::vector<int>> bands_;  // lines, by baseline
  std::vector<OpenLine> lines_;
};

}  // namespace

const Scope* column_of(Sheet& sheet, const Box& box) {
  sheet.spend(sheet.scopes.size());
  const Scope* nearest = nullptr;
  float least = kInfinity;
  for (const Scope& scope : sheet.scopes) {
    const bool is_paragraph = (scope.kind == LabelKind::kText || scope.kind == LabelKind::kListItem) &&
                              scope.box.width() > kLeastParagraphWidth * sheet.body_size;
    if (!is_paragraph || scope.box.x1 < box.x0 || scope.box.x0 > box.x1) continue;
    // One of a single line may end early.
    const float distance = std::max({scope.box.y0 - box.y1, box.y0 - scope.box.y1, 0.0f}) +
                           (scope.box.height() < 1.8f * sheet.body_size ? 20 * sheet.body_size : 0);
    if (distance < least) nearest = &scope, least = distance;
  }
  return nearest;
}

std::vector<Line> find_lines(Sheet& sheet) {
  ItemIds free;
  free.reserve(sheet.items.size());
  float height = 0;
  for (ItemId id = 0; id < std::ssize(sheet.items); ++id)
    if (sheet[id].is_free()) free.push_back(id), height = std::max(height, sheet[id].baseline);
  sort_by_float(free, [&](ItemId id) { return sheet[id].box.x0; });
  LineFinder finder(sheet, height);
  for (const ItemId id : free) finder.add(id);
  return finder.finish();
}

}  // namespace edgelayout::math
