#include "math/displays.h"

#include "math/inline.h"
#include "math/row.h"

namespace edgelayout::math {
namespace {

// All in em. TeX leaves at least half a quad before a number.
constexpr float kLeastNumberGap = 0.45f, kLeastLabelGap = 1.5f;
constexpr float kMaxLineGap = 1.6f, kLeastIndent = 2, kAlignedTolerance = 0.15f;
constexpr float kMaxOffCentre = 0.6f, kLeastLeading = 0.95f;
constexpr size_t kMaxNumberItems = 9;
// A line without a relation needs this many to pass for an equation.
constexpr size_t kLeastItems = 5;
// A line with more words than this, which also take more than half of it, is prose.
constexpr int kMaxWords = 3;

struct DisplayLine {
  Part part;  // without the number
  std::span<const ItemId> number;
  Box box;
};

// Such as "(3)", "(A.2b)" or "(∗)".
bool is_number(const Sheet& sheet, std::span<const ItemId> items, float gap) {
  if (items.size() < 3 || items.size() > kMaxNumberItems || sheet[items.front()].code != '(' ||
      sheet[items.back()].code != ')')
    return false;
  for (const ItemId id : items.subspan(1, items.size() - 2)) {
    const Item& item = sheet[id];
    const bool is_label = item.atom == Atom::kWord && item.glyphs.size() <= 4 &&
                          std::ranges::all_of(item.glyphs, is_latin, &Placed::code) && sheet.spelling(item) != U"mod";
    if (item.glyphs.empty() || !(item.atom == Atom::kDigit || is_label || is_one_of(item.code, U".-–′∗†‡⋆")))
      return false;
  }
  return gap > (sheet[items[1]].atom == Atom::kDigit ? kLeastNumberGap : kLeastLabelGap);
}

DisplayLine without_number(const Sheet& sheet, const Line& line) {
  std::span<const ItemId> items = line.items, number;
  const auto gap_before = [&](size_t at) {
    return at && at < items.size() ? (sheet[items[at]].box.x0 - sheet[items[at - 1]].box.x1) / line.size : kInfinity;
  };
  for (size_t count = 3; count <= std::min(kMaxNumberItems, items.size()) && number.empty(); ++count) {
    // Some authors lead up to a number with dots.
    if (const size_t dots = items.size() - count - 1; dots < items.size() && sheet[items[dots]].code == U'…' &&
                                                      gap_before(dots) > kLeastLabelGap &&
                                                      is_number(sheet, items.last(count), kInfinity)) {
      number = items.subspan(dots), items = items.first(dots);
    } else if (is_number(sheet, items.last(count), gap_before(items.size() - count))) {
      number = items.last(count), items = items.first(items.size() - count);
    } else if (is_number(sheet, items.first(count), gap_before(count))) {
      number = items.first(count), items = items.subspan(count);
    }
  }
  Box box = Box::none();
  for (const ItemId id : items.empty() ? number : items) box |= sheet[id].box;
  return {{&line, items}, number, box};
}

bool is_prose(const Sheet& sheet, const DisplayLine& line) {
  float words = 0;
  for (const ItemId id : line.part.items) words += sheet[id].atom == Atom::kWord ? sheet[id].box.width() : 0;
  return count_prose_words(sheet, *line.part.line) > kMaxWords && 2 * words > line.box.width();
}

// Whether no text is level with the line in its column. That of a segment without mathematics is not among the items.
bool stands_alone(Sheet& sheet, const DisplayLine& line, const Scope& column) {
  const Line& whole = *line.part.line;
  const Box row{column.box.x0, whole.baseline - kAxisEm * whole.size, column.box.x1, whole.baseline};
  sheet.spend(sheet.prose.size() / 4);
  return std::ranges::none_of(sheet.prose, [&](const Box& box) { return (box & row).valid(); }) &&
         std::ranges::all_of(sheet.find(row), [&](ItemId id) { return std::ranges::count(whole.items, id); });
}

// Whether a line that the page model took for text is set apart as an equation is.
bool is_set_apart(Sheet& sheet, const DisplayLine& line) {
  const Line& whole = *line.part.line;
  const Scope& scope = sheet.scopes[whole.group];
  const auto has = [&](auto test) {
    return std::ranges::any_of(line.part.items, [&](ItemId id) { return test(sheet[id]); });
  };
  if ((scope.kind != LabelKind::kText && scope.kind != LabelKind::kListItem) ||
      whole.size < kLeastMainSize * scope.size || !has([](const Item& item) { return item.is_variable; }))
    return false;
  const int words = count_prose_words(sheet, whole);
  if (words > kMaxWords || (words > 1 && sheet[line.part.items[0]].atom == Atom::kWord)) return false;
  const bool has_relation = has([](const Item& item) { return item.atom == Atom::kRelation; });
  const bool is_alone = scope.kind == LabelKind::kText && scope.box.height() < line.box.height() + whole.size;
  if (!has_relation && line.part.items.size() < kLeastItems) return false;
  const Scope* column = column_of(sheet, line.box);
  if (!column || (!is_alone && !stands_alone(sheet, line, *column))) return false;
  const float left = (line.box.x0 - column->box.x0) / whole.size, right = (column->box.x1 - line.box.x1) / whole.size;
  if (!line.number.empty() && left > 1 && right > 2 * kLeastLabelGap)
    return sheet.box_of({line.number.begin(), line.number.end()}).x1 > column->box.x1 - whole.size;
  if (std::abs(left - right) < kMaxOffCentre && left > (is_alone ? 0.3f : kLeastIndent)) return true;
  return is_alone && has_relation && words <= 1 && left > kLeastIndent && right > 1;
}

class Equation {
 public:
  Equation(Sheet& sheet, const DisplayLine& first) : sheet_(sheet) { add(first); }

  bool is_above(const DisplayLine& line) const {
    const bool is_same_group = lines_.back().part.line->group == line.part.line->group;
    const bool overlaps = line.box.x0 < box_.x1 + 3 * line.part.line->size && line.box.x1 > box_.x0;
    return is_same_group || (overlaps && line.box.y0 - box_.y1 < kMaxLineGap * line.part.line->size);
  }

  // Each number has an equation of its own. Otherwise, lines belong together if one goes on with the other.
  bool takes(const DisplayLine& line) const {
    if (!line.number.empty() && !number_.empty()) return false;
    const Part& last = lines_.back().part;
    const bool is_same_group = last.line->group == line.part.line->group;
    if (line.part.items.empty() || last.items.empty()) return is_same_group || line.box.y0 < box_.y1;
    const Item &first = sheet_[line.part.items[0]], &end = sheet_[last.items.back()];
    if (is_operator(first.atom) || (is_operator(end.atom) && !end.is_smaller_than(last.line->size))) return true;
    return is_same_group && lines_.back().number.empty();
  }

  void add(const DisplayLine& line) {
    if (!line.number.empty()) number_ = line.number;
    // A number between two lines stands for both.
    if (lines_.empty() || !line.part.items.empty()) lines_.push_back(line), box_ |= line.box;
  }

  FoundFormula finish() {
    std::erase_if(lines_, [](const DisplayLine& line) { return line.part.items.empty(); });
    FoundFormula formula{.parts = {}, .is_displayed = true, .number = {number_.begin(), number_.end()}};
    for (const DisplayLine& line : lines_) formula.parts.push_back(line.part);
    if (is_mathematics()) formula.root = lines_.size() == 1 ? read(lines_[0].part.items) : aligned();
    return formula;
  }

 private:
  NodeId read(std::span<const ItemId> items) { return read_row(sheet_, {items.begin(), items.end()}).node; }

  // The page model also takes code, sums of money and chemical reactions for formulas.
  bool is_mathematics() const {
    // Lines this close are the parts of a fraction or a matrix that was not recognised.
    const auto is_crowded = [](const DisplayLine& upper, const DisplayLine& lower) {
      return lower.part.line->baseline - upper.part.line->baseline < kLeastLeading * upper.part.line->size;
    };
    if (std::ranges::adjacent_find(lines_, is_crowded) != lines_.end()) return false;
    // The square at the end of a proof stands alone too.
    if (lines_.size() == 1 && lines_[0].part.items.size() == 1 &&
        sheet_[lines_[0].part.items[0]].atom == Atom::kOrdinary && sheet_[lines_[0].part.items[0]].code)
      return false;
    bool has_variable = false, has_structure = false;
    for (const DisplayLine& line : lines_) {
      // A line of small type is a limit or an index that has lost its base.
      if (line.part.line->size < kLeastMainSize * sheet_.scopes[line.part.line->group].size) return false;
      for (const ItemId id : line.part.items) {
        const Item& item = sheet_[id];
        const bool is_italic_letter =
            item.atom == Atom::kWord && item.alphabet == Alphabet::kItalic && item.glyphs.size() <= 2;
        has_variable |= item.is_variable || is_italic_letter || item.atom == Atom::kLetter ||
                        (sheet_.is_typeset && item.is_math && !count_prose_words(sheet_, *line.part.line)) ||
                        (item.node != kNone && item.is_math);
        has_structure |= item.atom == Atom::kRelation || item.is_math || !item.code;
      }
    }
    return has_variable && has_structure;
  }

  // The lines meet at the first relation of the first, if the others have one under it or begin after it.
  NodeId aligned() {
    const auto is_relation = [&](ItemId id) {
      return sheet_[id].atom == Atom::kRelation && !sheet_[id].is_smaller_than(lines_[0].part.line->size);
    };
    const std::span<const ItemId> top = lines_[0].part.items;
    const auto relation = std::ranges::find_if(top, is_relation);
    const float tolerance = kAlignedTolerance * lines_[0].part.line->size;
    const auto split = [&](const DisplayLine& line, float x) {
      return std::ranges::find_if(line.part.items, [&](ItemId id) { return sheet_[id].box.x0 > x - tolerance; });
    };
    float x = relation == top.end() ? -kInfinity : sheet_[*relation].box.x0;
    for (const DisplayLine& line : lines_)
      if (const auto at = split(line, x);
          at != line.part.items.begin() && (at == line.part.items.end() || !is_relation(*at)))
        x = -kInfinity;
    std::vector<NodeId> rows;
    for (const DisplayLine& line : lines_) {
      const auto at = split(line, x);
      const NodeId left = read({line.part.items.begin(), at}), right = read({at, line.part.items.end()});
      rows.push_back(sheet_.tree.add({Kind::kRow}, {left, right}));
    }
    return sheet_.tree.add({Kind::kAligned}, rows);
  }

  Sheet& sheet_;
  std::vector<DisplayLine> lines_;
  std::span<const ItemId> number_;
  Box box_ = Box::none();
};

}  // namespace

std::vector<bool> find_displays(Sheet& sheet, const std::vector<Line>& lines, std::vector<FoundFormula>& found) {
  // Lines come from top to bottom, so only the last few equations can go on, one in each column.
  constexpr size_t kMaxOpen = 4;
  std::vector<bool> is_taken(lines.size());
  std::vector<Equation> equations;
  for (size_t at = 0; at < lines.size(); ++at) {
    const DisplayLine line = without_number(sheet, lines[at]);
    if (sheet.scopes[lines[at].group].kind == LabelKind::kFormula ? is_prose(sheet, line) : !is_set_apart(sheet, line))
      continue;
    is_taken[at] = true;
    const auto last = equations.rbegin() + std::min(kMaxOpen, equations.size());
    const auto above =
        std::find_if(equations.rbegin(), last, [&](const Equation& equation) { return equation.is_above(line); });
    above != last && above->takes(line) ? above->add(line) : void(equations.emplace_back(sheet, line));
  }
  for (Equation& equation : equations)
    if (FoundFormula formula = equation.finish(); !formula.parts.empty()) found.push_back(std::move(formula));
  return is_taken;
}

}  // namespace edgelayout::math
