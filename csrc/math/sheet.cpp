#include "math/sheet.h"

#include <ranges>

#include "common/collections.h"
#include "math/faces.h"
#include "math/glyphs.h"

namespace edgelayout::math {
namespace {

constexpr int kMaxBands = 512;
// A dense page of mathematics takes some 200 steps for each item.
constexpr size_t kStepsPerItem = 3000;
// A segment of more glyphs than this, with none from a font for mathematics, is a line of prose.
constexpr size_t kMaxFragmentGlyphs = 24;
constexpr size_t kMaxSegmentsInBand = 100;
// Prose and code take these from the fonts for mathematics too.
constexpr std::u32string_view kSignsOfProse = U"•∗†‡§¶⋆±×◦·□■✓⟨⟩\u2329\u232A{}\\|";
// Fewer of TeX's operators are found on pages without formulas, as in "±" or "×".
constexpr int kLeastOperators = 4;
// Beyond those with which any experiment is reported, such as "=" and "≤".
constexpr size_t kLeastOperatorKinds = 2;
// In the size of the page's text. A fraction's bar is 0.04 thick, and a printer driver may round that up.
constexpr float kMaxBarEm = 0.13f, kLeastBarLengthEm = 0.12f;

struct Census {
  int operators = 0, variables = 0, latin_variables = 0;
  std::u32string kinds;  // of operators, up to `kLeastOperatorKinds`

  void add(const Placed& glyph, Face face) {
    const bool has_letters = face == Face::kLetters || face == Face::kBoldLetters;
    const Letter styled = face == Face::kOpenType || has_letters ? split_letter(glyph.code) : Letter{};
    variables += (has_letters && symbol_of(glyph.code).atom == Atom::kLetter) || styled.code;
    latin_variables += (has_letters && is_latin(glyph.code)) || is_latin(styled.code);
    const Atom atom = symbol_of(glyph.code).atom;
    const bool is_operator_font = face == Face::kSymbols || face == Face::kExtension || face == Face::kSigns;
    const bool is_built = face == Face::kPi && (atom == Atom::kLarge || atom == Atom::kPiece);
    const bool is_edited = face == Face::kEditor && atom != Atom::kUnknown;
    if (!(is_operator_font || is_built || is_edited) || is_one_of(glyph.code, kSignsOfProse)) return;
    ++operators;
    if (kinds.size() < kLeastOperatorKinds && !is_one_of(glyph.code, kinds) && !is_one_of(glyph.code, U"−=+<>≤≥∼≈()[]"))
      kinds += glyph.code;
  }
};

}  // namespace

Sheet::Sheet(const Content& content, const std::vector<Segment>& segments, const std::vector<Group>& groups,
             const std::vector<LabelKind>& kinds, float body)
    : body_size(body),
      band_height_(std::max(body, content.height / kMaxBands)),
      bands_(bin_of(content.height / band_height_, kMaxBands) + 1) {
  Census census;
  std::vector<uint32_t> flags(segments.size());  // all that a segment's fonts have
  for (size_t i = 0; i < segments.size(); ++i)
    for (const Placed& glyph : segments[i].glyphs) {
      const uint32_t own = content.span(glyph).flags;
      // TeX takes its Greek capitals from the font of its text.
      flags[i] |= is_capital_greek(glyph.code) ? static_cast<uint32_t>(Face::kPi) << kFaceShift : own;
      if (own >> kFaceShift) census.add(glyph, face_of(own));
    }
  has_text_variables = !census.latin_variables;
  is_typeset = census.latin_variables || census.variables + census.operators >= kLeastOperators;

  const auto is_display = [&](const Group& group) { return kinds.at(group.label) == LabelKind::kFormula; };
  is_mathematical =
      census.latin_variables ||
      (is_typeset && (census.kinds.size() >= kLeastOperatorKinds || std::ranges::count_if(groups, is_display) > 1));

  // A formula can begin or end in a segment of prose, as "= 0" does, if a tall part of it cuts its line.
  const auto has_math = [&](size_t at) {
    return flags[at] >> kFaceShift || (has_text_variables && flags[at] & kItalic);
  };
  std::vector<std::vector<Box>> surroundings(bands_.size());
  for (size_t at = 0; is_typeset && at < segments.size(); ++at)
    if (const Segment& segment = segments[at]; has_math(at))
      for (int row = band(segment.box.y0), last = band(segment.box.y1); row <= last; ++row)
        if (surroundings[row].size() < kMaxSegmentsInBand)
          surroundings[row].push_back(segment.box.grown(body, -segment.box.height() / 4));

  const GlyphReader reader(content);
  items.reserve(is_typeset ? content.glyphs.size() / 2 : 0);
  for (const Group& group : groups) {
    Scope& scope = scopes.emplace_back(Scope{kinds.at(group.label), group.box});
    const size_t first = items.size();
    for (const size_t node : group.nodes) {
      if (node >= segments.size() || segments[node].angle || segments[node].may_run_right_to_left) continue;
      const auto is_beside = [&](const Box& box) { return (box & segments[node].box).valid(); };
      const bool may_hold_math =
          has_math(node) || segments[node].glyphs.size() <= kMaxFragmentGlyphs ||
          (is_typeset && std::ranges::any_of(surroundings[band(segments[node].baseline)], is_beside));
      if (scope.kind != LabelKind::kFormula && !(is_typeset && may_hold_math)) {
        prose.push_back(segments[node].box);
        continue;
      }
      const size_t begin = items.size();
      reader.read(segments[node], items);
      for (Item& item : std::span(items).subspan(begin))
        item.segment = static_cast<int>(node), item.group = static_cast<int>(scopes.size()) - 1;
    }
    int italic = 0, bold = 0;
    bool has_words = false;
    for (const Item& item : std::span(items).subspan(first)) {
      const bool is_letters = item.atom == Atom::kLetter || item.atom == Atom::kWord || item.atom == Atom::kDigit;
      // A drop capital is no measure.
      if (is_letters && (item.size < 1.3f * body || item.size == segments[item.segment].size))
        scope.size = std::max(scope.size, item.size);
      if (item.atom != Atom::kWord || item.glyphs.size() < 3) continue;
      has_words = true;
      italic += item.alphabet == Alphabet::kItalic ? 1 : -1, bold += item.alphabet == Alphabet::kBold ? 1 : -1;
    }
    scope.is_italic = italic > 0, scope.is_bold = bold > 0;
    const bool is_fragment = items.size() - first < kMaxFragmentGlyphs && scope.size < 0.78f * body &&
                             (scope.kind == LabelKind::kFormula || (scope.kind == LabelKind::kText && !has_words));
    if (!scope.size || is_fragment) scope.size = body;
  }
  for (ItemId id = 0; id < std::ssize(items); ++id) settle(items[id]), index(id);
  budget_ = kStepsPerItem * items.size() + 100 * content.shapes.size();
  tree.reserve(2 * items.size());
  if (!items.empty()) read_shapes(content);
}

// What only the rest of the page tells of an item.
void Sheet::settle(Item& item) const {
  // Such glyphs come in one size of font for texts of several, or are scaled up.
  if (item.is_sized && item.atom != Atom::kAccent) {
    if ((item.is_floating ? item.box.height() : item.size) > 0.8f * scope(item).size) item.size = scope(item).size;
    item.baseline = item.box.center().y + kAxisEm * item.size;
  }
  if (item.atom == Atom::kLetter && !item.is_math && is_typeset)
    item.is_math = item.is_variable = item.code != U'μ' || item.has_ink;
  if (item.atom == Atom::kPiece && item.code == U'‾') item.baseline = item.box.y0;
}

void Sheet::read_shapes(const Content& content) {
  for (const Shape& shape : content.shapes) {
    const Box& box = shape.box;
    const bool is_thin = std::max(box.height(), shape.line_width) < kMaxBarEm * body_size;
    if (is_thin && box.width() > kLeastBarLengthEm * body_size && shape.color != kWhite) {
      bars.push_back(box);
    } else if (shape.color != kWhite) {
      drawings.push_back(box);
    }
  }
}

void Sheet::index(ItemId id) {
  constexpr size_t kUsualEntries = 96;
  const Box& box = items[id].box;
  for (int at = band(box.y0), last = band(box.y1); at <= last; ++at) {
    bands_[at].reserve(kUsualEntries);
    bands_[at].push_back({box.x0, box.x1, id});
  }
}

void Sheet::spend(size_t steps) {
  if (steps > budget_) throw TooCrowded();
  budget_ -= steps;
}

ItemIds Sheet::find(const Box& area) {
  ItemIds found;
  size_t steps = 0;
  for (int first = band(area.y0), last = band(area.y1), at = first; at <= last; ++at) {
    steps += bands_[at].size();
    for (const Entry& entry : bands_[at] | std::views::reverse) {
      if ((entry.x0 > area.x1) | (entry.x1 < area.x0)) continue;
      if (const Item& item = items[entry.item];
          item.is_free() && (item.box & area).valid() && std::max(first, band(item.box.y0)) == at)
        found.push_back(entry.item);
    }
  }
  spend(steps);
  return found;
}

ItemId Sheet::join(Item item, const ItemIds& parts) {
  const ItemId id = static_cast<ItemId>(items.size());
  item.glyphs = {}, item.group = items[parts[0]].group;
  for (const ItemId part_id : parts) {
    Item& part = items[part_id];
    part.whole = id, item.box |= part.box;
    item.is_math |= part.is_math, item.is_variable |= part.is_variable, item.is_prose |= part.is_prose;
    if (scope(part).kind == LabelKind::kFormula) item.group = part.group;
  }
  items.push_back(item);
  index(id);
  return id;
}

ItemId Sheet::join_unexplained(const ItemIds& parts) {
  const Item& first = items[parts[0]];
  return join(
      {.box = Box::none(), .baseline = first.baseline, .size = first.size, .is_math = true, .node = Tree::kUnexplained},
      parts);
}

Box Sheet::box_of(const ItemIds& ids) const {
  Box box = Box::none();
  for (const ItemId id : ids) box |= items[id].box;
  return box;
}

float Sheet::largest_size(const ItemIds& ids) const {
  float size = 0;
  for (const ItemId id : ids) size = std::max(size, items[id].size);
  return size;
}

void Sheet::sort_across(ItemIds& ids) const {
  const auto before = [&](ItemId a, ItemId b) { return std::pair(items[a].box.x0, a) < std::pair(items[b].box.x0, b); };
  if (!std::ranges::is_sorted(ids, before)) std::ranges::sort(ids, before);
}

std::u32string Sheet::spelling(const Item& item) const {
  std::u32string text;
  for (const Placed& glyph : item.glyphs) text += glyph.code;
  return text;
}

}  // namespace edgelayout::math
