#include "math/row.h"

#include "common/unicode.h"

namespace edgelayout::math {
namespace {

// All in em.
constexpr float kBaselineTolerance = 0.09f, kAxisTolerance = 0.16f;
// TeX puts 5/18 on both sides of a relation, and 4/18 on both sides of a binary operator.
constexpr float kLeastRelationGap = 0.23f, kLeastBinaryGap = 0.12f;
// The most that a slanted letter leaves after itself.
constexpr float kMaxItalicCorrection = 0.23f;
constexpr float kLeastSpace = 0.27f, kLeastQuad = 0.85f, kLeastDoubleQuad = 1.75f;
constexpr float kFractionMargin = 0.14f, kMaxSecondOrderRise = 0.45f;
constexpr int kMaxScriptDepth = 6;

// An item on the baseline, with the items that follow it off the baseline.
struct Unit {
  ItemId base;  // kNone before a script that has none
  std::span<const ItemId> scripts;
  float x0, x1;
};

class RowReader {
 public:
  RowReader(Sheet& sheet, ItemIds items, int depth)
      : sheet_(sheet), tree_(sheet.tree), items_(std::move(items)), depth_(depth) {}

  Row run() {
    if (items_.empty()) return {Tree::kEmpty, 0, 0};
    sheet_.spend(items_.size());
    sheet_.sort_across(items_);
    find_baseline();
    if (depth_ > kMaxScriptDepth || (depth_ && is_only_signs()) || !find_units())
      return {Tree::kUnexplained, baseline_, em_};
    nodes_.reserve(units_.size() + 2);
    for (size_t at = 0; at < units_.size();) at = add(at);
    return {tree_.add({Kind::kRow}, nodes_), baseline_, em_};
  }

 private:
  bool is_smallest(float size) const {
    return depth_ >= 2 || size < kSmallestOrderSize * sheet_.scope(sheet_[items_[0]]).size;
  }

  // Such a script is a sign of its line that was set off the baseline, or a bar that was typed.
  bool is_only_signs() const {
    return std::ranges::all_of(items_, [&](ItemId id) { return is_one_of(sheet_[id].code, U"(){},_"); });
  }

  // That of the first glyph of the main size. The baseline of a fence or a fraction is only estimated.
  void find_baseline() {
    em_ = sheet_.largest_size(items_);
    const Item* best = nullptr;
    for (const ItemId id : items_) {
      const Item& item = sheet_[id];
      if (item.is_smaller_than(em_)) continue;
      if (!best || best->may_enclose(item.baseline) || std::abs(item.baseline - best->baseline) < kAxisTolerance * em_)
        best = &item;
      if (best == &item && !item.is_sized && item.code) break;
    }
    baseline_ = best->baseline;
  }

  bool is_on_baseline(const Item& item, bool follows_script) const {
    if (item.may_enclose(baseline_) && !item.is_smaller_than(em_)) return true;
    const float offset = std::abs(item.baseline - baseline_) / em_;
    // An exponent within an index comes close to the baseline too.
    if (item.is_smaller_than(em_)) return offset < (item.is_sized ? kBaselineTolerance : 0.02f) && !follows_script;
    return offset < (item.is_sized || !item.code ? kAxisTolerance : kBaselineTolerance);
  }

  // False if glyphs are printed over each other, or one stands where no script does.
  bool find_units() {
    units_.reserve(items_.size());
    for (size_t at = 0; at < items_.size(); ++at) {
      const Item& item = sheet_[items_[at]];
      Unit* last = units_.empty() ? nullptr : &units_.back();
      if (item.is_prose) return false;
      if (is_on_baseline(item, last && !last->scripts.empty())) {
        if (last && last->base != kNone && overprints(sheet_[last->base], item)) return false;
        units_.push_back({items_[at], {}, item.box.x0, item.box.x1});
        continue;
      }
      if (!item.is_smaller_than(em_) && !is_smallest(em_) && !item.is_sized && item.code) return false;
      if (!last || (last->scripts.empty() && stands_off(sheet_[last->base], item)))
        last = &units_.emplace_back(Unit{kNone, {}, item.box.x0, item.box.x1});
      if (last->scripts.empty() && last->base != kNone && overprints(sheet_[last->base], item) &&
          sheet_[last->base].atom != Atom::kLarge)
        return false;
      last->scripts = std::span(items_).subspan(at - last->scripts.size(), last->scripts.size() + 1);
      last->x1 = std::max(last->x1, item.box.x1);
    }
    return true;
  }

  bool overprints(const Item& left, const Item& right) const {
    const bool may_overlap =
        left.code == right.code && (is_fence(left.atom) || left.atom == Atom::kLarge || left.atom == Atom::kRelation);
    return !may_overlap && right.middle() < left.box.x1 - 0.1f * em_ && right.box.x0 < left.middle();
  }

  // Whether the script belongs to what follows it.
  bool stands_off(const Item& base, const Item& script) const {
    const bool leans =
        base.atom == Atom::kLetter || base.atom == Atom::kLarge || base.atom == Atom::kWord || !base.code;
    // A fraction and a fence have a little room on both sides.
    const float room = (leans ? 2 * kMaxItalicCorrection : kLeastBinaryGap) +
                       (script.code && !is_fence(base.atom) ? 0 : kFractionMargin);
    return base.atom == Atom::kOpen || script.box.x0 - base.box.x1 > room * em_;
  }

  const Item* base(size_t at) const {
    return at < units_.size() && units_[at].base != kNone ? &sheet_[units_[at].base] : nullptr;
  }
  Atom atom(size_t at) const {
    return base(at) ? base(at)->atom : at < units_.size() ? Atom::kOrdinary : Atom::kUnknown;
  }
  char32_t bare_code(size_t at) const { return base(at) && units_[at].scripts.empty() ? base(at)->code : 0; }
  // In em; 0 at the row's ends.
  float gap_before(size_t at) const { return at && at < units_.size() ? (units_[at].x0 - units_[at - 1].x1) / em_ : 0; }
  // Without what a slanted letter may account for.
  float space_before(size_t at) const {
    const bool leans =
        at && (atom(at - 1) == Atom::kLetter || (base(at - 1) && base(at - 1)->alphabet == Alphabet::kItalic) ||
               !units_[at - 1].scripts.empty());
    return gap_before(at) - (leans ? kMaxItalicCorrection / 2 : 0);
  }
  bool ends_operand(size_t at) const {
    return at < units_.size() && (atom(at) <= Atom::kWord || atom(at) == Atom::kClose || atom(at) == Atom::kBar);
  }
  bool begins_operand(size_t at) const {
    return at < units_.size() && atom(at) != Atom::kClose && atom(at) != Atom::kPunctuation &&
           atom(at) != Atom::kRelation;
  }

  NodeId leaf(char32_t code, const Box& box, Atom atom, Alphabet alphabet = Alphabet::kItalic, bool is_wide = false) {
    return tree_.add({Kind::kSymbol, atom, alphabet, is_wide, code, box});
  }

  void spell(const Item& item, std::vector<NodeId>& letters) {
    for (const Placed& glyph : item.glyphs) {
      if (glyph.flags & kWordStart && &glyph != item.glyphs.data())
        letters.push_back(leaf(' ', Box::none(), Atom::kOrdinary));
      letters.push_back(leaf(glyph.code, {glyph.start, item.box.y0, glyph.end, item.box.y1}, Atom::kLetter));
    }
  }

  bool is_variables(const Item& word) const { return sheet_.has_text_variables && word.alphabet == Alphabet::kItalic; }

  // A word of a sentence has a word space beside it, which the name of an operator has not.
  bool is_text(size_t at) const {
    const Item* word = base(at);
    if (!word || word->atom != Atom::kWord) return false;
    if (!std::ranges::all_of(word->glyphs, [](const Placed& glyph) { return is_latin(glyph.code); })) return true;
    if (!units_[at].scripts.empty() || (word->alphabet != Alphabet::kUpright && word->glyphs.size() == 1)) return false;
    const bool is_spaced_before = at && space_before(at) > kLeastWordGapEm && !is_operator(atom(at - 1));
    const bool is_spaced_after = gap_before(at + 1) > kLeastWordGapEm && !is_operator(atom(at + 1));
    if (is_variables(*word) && word->glyphs.size() < 3) return is_spaced_after && (is_spaced_before || !at);
    const bool is_applied = at + 1 < units_.size() && gap_before(at + 1) < kLeastWordGapEm && begins_operand(at + 1) &&
                            bare_code(at + 1) != '.';
    return (is_spaced_after || (is_spaced_before && !is_applied)) && !is_function_name(sheet_.spelling(*word));
  }

  // Returns the unit after the text.
  size_t add_text(size_t at) {
    std::vector<NodeId> letters;
    const auto add_space = [&](size_t before) {
      if (gap_before(before) > kLeastWordGapEm && (!letters.empty() || !is_operator(atom(before - 1))))
        letters.push_back(leaf(' ', Box::none(), Atom::kOrdinary));
    };
    const auto is_text_sign = [&](size_t i) { return is_one_of(bare_code(i), U".,-–’") && !base(i)->is_math; };
    do {
      if (gap_before(at) < kLeastQuad) add_space(at);
      spell(*base(at), letters);
    } while (units_[at++].scripts.empty() && gap_before(at) < kLeastQuad && (is_text(at) || is_text_sign(at)));
    if (gap_before(at) < kLeastQuad && !is_operator(atom(at))) add_space(at);
    const bool is_writable = std::ranges::all_of(letters, [&](NodeId id) {
      const char32_t code = tree_[id].code;
      return code < 0x100 || (code >= 0x300 && code <= 0x30C && code != 0x305 && code != 0x309) || code >> 8 == 4 ||
             is_one_of(code, U"–’") || is_cjk(code);
    });
    add_with_scripts(is_writable ? tree_.add({Kind::kText}, letters) : Tree::kUnexplained, units_[at - 1]);
    return at;
  }

  NodeId word(size_t at) {
    const Item& item = *base(at);
    if (item.glyphs.size() == 1)
      return leaf(item.code, item.box, item.atom == Atom::kDigit ? Atom::kDigit : Atom::kLetter,
                  item.atom == Atom::kDigit && item.alphabet == Alphabet::kItalic ? Alphabet::kUpright : item.alphabet);
    std::vector<NodeId> letters;
    spell(item, letters);
    if (item.atom == Atom::kDigit) return tree_.add({Kind::kNumber, Atom::kDigit, item.alphabet}, letters);
    if (is_variables(item)) return tree_.add({Kind::kRow}, letters);
    const bool is_applied =
        item.alphabet == Alphabet::kUpright &&
        ((begins_operand(at + 1) && !is_operator(atom(at + 1))) || is_function_name(sheet_.spelling(item)));
    return tree_.add({Kind::kName, is_applied ? Atom::kLarge : Atom::kOrdinary, item.alphabet}, letters);
  }

  // The spaces around a symbol tell what it is used as.
  NodeId symbol(size_t at) {
    const Item& item = *base(at);
    const bool is_between = at && ends_operand(at - 1) && begins_operand(at + 1);
    const float gaps = std::min(gap_before(at), gap_before(at + 1));
    char32_t code = item.code;
    if (is_one_of(code, U"-–‐")) code = U'−';
    if (code == U'’' || code == '\'') code = U'′';
    if (item.atom == Atom::kBar && !item.is_sized && is_between && !is_operator(atom(at + 1)) &&
        gaps > kLeastRelationGap)
      code = code == '|' ? U'∣' : U'∥';
    if (code == '\\' && is_between && (gaps > kLeastBinaryGap || depth_)) code = U'∖';
    Atom atom = symbol_of(code).atom;
    if (atom == Atom::kUnknown || atom >= Atom::kAccent || (item.atom == Atom::kUnknown && code == item.code))
      return Tree::kUnexplained;
    if (code == ':' && !depth_ && space_before(at) < kLeastBinaryGap && gap_before(at + 1) > kLeastWordGapEm)
      atom = Atom::kPunctuation;
    if (atom == Atom::kBinary && !is_between && !(at && at + 1 == units_.size() && ends_operand(at - 1)))
      atom = Atom::kOrdinary;
    return leaf(code, item.box, atom, atom == Atom::kLetter || atom == Atom::kDigit ? item.alphabet : Alphabet::kItalic,
                item.is_sized && atom == Atom::kRelation);
  }

  bool is_typed_letter(size_t at) const {
    return is_latin(bare_code(at)) && base(at)->atom == Atom::kLetter && base(at)->glyphs[0].code > 0xFF;
  }

  void add_space(size_t at) {
    if (!at) return;
    const float gap = gap_before(at);
    const bool is_own = !(ends_operand(at - 1) && begins_operand(at)) || is_operator(atom(at)) ||
                        atom(at) == Atom::kLarge || atom(at) == Atom::kBar || atom(at - 1) == Atom::kBar ||
                        tree_[nodes_.back()].kind == Kind::kText || is_text(at) || !base(at - 1) ||
                        !base(at - 1)->code || !base(at) || !base(at)->code || base(at)->is_sized ||
                        base(at - 1)->is_sized;
    // Justification can stretch the space beside an operator to a quad.
    const bool is_stretched = gap < kLeastQuad + kLeastSpace && (is_operator(atom(at)) || is_operator(atom(at - 1)));
    // In an equation editor, words are typed with the letters of variables.
    const bool parts_words =
        at > 1 && is_typed_letter(at - 2) && is_typed_letter(at - 1) && is_typed_letter(at) && gap > kLeastWordGapEm;
    const bool is_typed = parts_words || (base(at) && base(at)->follows_space && gap > kLeastBinaryGap);
    if ((gap > kLeastQuad && !is_stretched) || (!is_own && (is_typed || space_before(at) > kLeastSpace)))
      nodes_.push_back(tree_.add({.kind = Kind::kSpace,
                                  .atom = Atom::kPiece,
                                  .code = static_cast<char32_t>((gap > kLeastQuad) + (gap > kLeastDoubleQuad))}));
  }

  // Returns the next unit.
  size_t add(size_t at) {
    add_space(at);
    if (is_text(at)) return add_text(at);
    const Item* item = base(at);
    // ":=" is one relation.
    if (bare_code(at) == ':' && bare_code(at + 1) == '=' && gap_before(at + 1) < kLeastBinaryGap) {
      const NodeId pair[] = {leaf(':', item->box, Atom::kOrdinary), leaf('=', base(at + 1)->box, Atom::kOrdinary)};
      nodes_.push_back(tree_.add({Kind::kRow, Atom::kRelation}, pair));
      return at + 2;
    }
    // A script before nothing has lost its base.
    const bool has_base = item || (begins_operand(at + 1) && gap_before(at + 1) < kLeastSpace);
    NodeId node = !has_base                                                 ? Tree::kUnexplained
                  : !item                                                   ? Tree::kEmpty
                  : item->node != kNone                                     ? item->node
                  : item->atom == Atom::kWord || item->atom == Atom::kDigit ? word(at)
                                                                            : symbol(at);
    if (item && item->is_sized && is_fence(item->atom) && tree_[node].is_explained) node = pair_fence(at, node);
    add_with_scripts(node, units_[at]);
    return at + 1;
  }

  // A tall fence that closes one of its height takes in what lies between them.
  NodeId pair_fence(size_t at, NodeId node) {
    const Item& fence = *base(at);
    const auto opener = std::find_if(open_.rbegin(), open_.rend(), [&](const auto& open) {
      const Item& other = *base(open.first);
      return std::abs(other.box.height() - fence.box.height()) < 0.1f * em_ &&
             (other.atom == Atom::kBar) == (fence.atom == Atom::kBar) &&
             (fence.atom != Atom::kBar || other.code == fence.code);
    });
    sheet_.spend(open_.size());
    if (fence.atom == Atom::kOpen || opener == open_.rend() || (fence.atom == Atom::kBar && opener != open_.rbegin())) {
      if (fence.atom != Atom::kClose && units_[at].scripts.empty()) open_.emplace_back(at, nodes_.size());
      return node;
    }
    const Item& first = *base(opener->first);
    const size_t begin = opener->second;
    open_.erase(std::prev(opener.base()), open_.end());
    const NodeId content = tree_.add({Kind::kRow}, std::span(nodes_).subspan(begin + 1));
    nodes_.resize(begin);
    return tree_.add({Kind::kFenced}, {leaf(first.code, first.box, first.atom, Alphabet::kItalic, true), content,
                                       leaf(fence.code, fence.box, fence.atom, Alphabet::kItalic, true)});
  }

  // Scripts of the first order are above or below the baseline. Each smaller one goes with the nearest before it.
  void add_with_scripts(NodeId node, const Unit& unit) {
    const bool may_stagger = unit.base == kNone || sheet_[unit.base].atom != Atom::kLarge;
    float size = 0;
    for (const ItemId id : unit.scripts) size = std::max(size, sheet_[id].size);
    struct Side {
      ItemIds items;
      float baseline = 0, end = -kInfinity;
    } sides[2];  // lower, upper
    const auto flush = [&] {
      const NodeId lower = RowReader(sheet_, std::move(sides[0].items), depth_ + 1).run().node;
      const NodeId upper = RowReader(sheet_, std::move(sides[1].items), depth_ + 1).run().node;
      // Scripts on an operator that has limits are parts of those limits, in an order that was not understood.
      const bool is_sound = tree_[node].kind != Kind::kLimits || tree_[node].atom != Atom::kLarge;
      nodes_.push_back(is_sound ? tree_.add({Kind::kScripts, tree_[node].atom}, {node, lower, upper})
                                : Tree::kUnexplained);
      sides[0] = sides[1] = {}, node = Tree::kEmpty;
    };
    for (const ItemId id : unit.scripts) {
      const Item& item = sheet_[id];
      bool is_upper = item.baseline < baseline_;
      // The parts of a fraction in a script's script get no smaller, so only its place tells its order.
      const auto is_script_of = [&](const Side& side) {
        const float offset = std::abs(item.baseline - side.baseline) / em_, gap = (item.box.x0 - side.end) / em_;
        return gap > -0.02f && gap < 2 * kFractionMargin && offset > kAxisTolerance && offset < kMaxSecondOrderRise;
      };
      const bool is_nested =
          item.node != kNone && tree_[item.node].kind == Kind::kFraction && std::ranges::any_of(sides, is_script_of);
      const bool is_first_order = !item.is_smaller_than(size) && !is_nested;
      if (!is_first_order && !(sides[0].items.empty() && sides[1].items.empty())) {
        const auto distance = [&](const Side& side) {
          return std::abs(item.baseline - side.baseline) + std::max(item.box.x0 - side.end, 0.0f);
        };
        if (std::min(distance(sides[0]), distance(sides[1])) < 0.6f * em_)
          is_upper = distance(sides[1]) < distance(sides[0]);
      }
      Side &side = sides[is_upper], &other = sides[!is_upper];
      // The indices of a tensor follow each other.
      const bool follows = !other.items.empty() && item.box.x0 > other.end - 0.02f * em_ &&
                           item.box.x0 > side.end + kMaxItalicCorrection * em_ &&
                           item.box.x0 > sheet_[other.items[0]].box.x0 + kLeastSpace * em_ &&
                           (&other != &sides[0] || other.items.size() > 1 || item.box.x0 < other.end + 0.07f * em_);
      // In {x^a}^b, the second exponent stands higher than the first.
      const bool steps = !side.items.empty() && !is_smallest(size) && depth_ < 1 && item.code && !item.is_sized &&
                         std::abs(item.baseline - side.baseline) > kBaselineTolerance * size;
      if (((follows && may_stagger) || steps) && is_first_order) flush();
      if (is_first_order || side.items.empty()) side.baseline = item.baseline;
      side.items.push_back(id), side.end = std::max(side.end, item.box.x1);
    }
    unit.scripts.empty() ? nodes_.push_back(node) : flush();
  }

  Sheet& sheet_;
  Tree& tree_;
  ItemIds items_;
  int depth_;
  float baseline_ = 0, em_ = 0;
  std::vector<Unit> units_;
  std::vector<NodeId> nodes_;
  std::vector<std::pair<size_t, size_t>>
      open_;  // the tall fences that wait for their partner: unit and position in `nodes_`
};

}  // namespace

Row read_row(Sheet& sheet, ItemIds items) { return RowReader(sheet, std::move(items), 0).run(); }

}  // namespace edgelayout::math
