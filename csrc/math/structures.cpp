#include "math/structures.h"

#include "common/collections.h"
#include "math/row.h"
#include "math/stacks.h"

namespace edgelayout::math {
namespace {

// All in em. A displayed fraction's parts are 0.5 from its bar if they are small letters.
constexpr float kMaxFractionGap = 0.85f, kMaxOverlineGap = 0.33f, kMaxAccentGap = 0.42f;
// How far a fraction's parts may be off its middle, and how much longer than both of them its bar may be.
constexpr float kMaxOffCentre = 0.2f, kMaxOverhang = 0.65f;
// From the middle of a bar to what it spans, TeX leaves 0.14.
constexpr float kTexOverlineGap = 0.155f;
// An equation editor draws a bar at one height, also over a small letter.
constexpr float kMaxEditorsOverlineGap = 0.52f;
constexpr float kLeastWordedWidth = 4, kMaxGapInPart = 0.65f;
constexpr float kMaxPartHeight = 7, kLeastDenominatorDrop = 0.87f, kMaxMarkStep = 0.45f, kRootSlack = 0.2f;

// An accent, a wide brace, an arrow that may be an accent, or a bar.
struct Mark {
  Box box;
  ItemId item;     // kNone for a bar
  float rank = 0;  // marks are joined in this order
};

struct Radical {
  Box box;  // none if a bar has no such sign
  float size;
  ItemId item;  // kNone if it is drawn
};

class Builder {
 public:
  explicit Builder(Sheet& sheet) : sheet_(sheet), tree_(sheet.tree) {}

  void run() {
    std::vector<Mark> accents, marks;
    for (ItemId id = 0; id < std::ssize(sheet_.items); ++id) {
      const Item& item = sheet_[id];
      if (!item.is_free()) continue;
      if (item.atom == Atom::kAccent) (item.is_sized ? marks : accents).push_back({item.box, id});
      if (is_one_of(item.code, U"→⟶")) marks.push_back({item.box, id});
      if (may_begin_stack(sheet_, item)) stacks_.push_back(id);
    }
    for (const Box& stroke : sheet_.drawings)
      if (may_rise_to_bar(stroke)) rises_.push_back(stroke);
    for (const Box& bar : std::exchange(sheet_.bars, {})) marks.push_back({bar, kNone});
    // Of two accents on one letter, the lower comes first. What lies within a mark is no wider than it.
    sort_by(accents, [](const Mark& mark) { return -mark.box.y0; });
    for (Mark& mark : marks) mark.rank = std::round(4 * (mark.box.width() + width_allowance(mark)));
    sort_by(marks, [](const Mark& mark) { return std::pair(mark.rank, mark.box.y0); });
    put_inner_first(marks);
    std::erase_if(accents, [&](const Mark& accent) { return join_accent(accent.item); });
    for (pending_ = marks; !pending_.empty();) {
      const Mark mark = pending_.front();
      pending_ = pending_.subspan(1);
      if (mark.item != kNone && !sheet_[mark.item].is_free()) continue;
      join_stacks_within(mark.box.grown(0.1f * sheet_.body_size, kMaxPartHeight / 2 * sheet_.body_size));
      if (mark.item != kNone) {
        join_wide_accent(mark.item);
      } else if (!join_root(mark.box) && !join_bar(mark.box)) {
        sheet_.bars.push_back(mark.box);
      }
    }
    // An accent can also stand over what a bar has joined.
    for (const Mark& accent : accents)
      if (sheet_[accent.item].is_free()) join_accent(accent.item);
    join_stacks_within({-kInfinity, -kInfinity, kInfinity, kInfinity});
  }

 private:
  // A root's bar can be just as long as a fraction's under it, and a hat longer than that of a fraction around it.
  float width_allowance(const Mark& mark) {
    constexpr float kAllowanceEm = 0.3f;
    if (mark.item == kNone) return radical_of(mark.box).box.valid() ? kAllowanceEm * sheet_.body_size : 0;
    const Item& item = sheet_[mark.item];
    return is_one_of(item.code, U"⏞⏟")  ? kAllowanceEm * item.size
           : item.atom == Atom::kAccent ? -kAllowanceEm * item.size
                                        : 0;
  }

  // Of two marks of one width with nothing between them, the lower is within the upper.
  void put_inner_first(std::vector<Mark>& marks) {
    const float em = sheet_.body_size;
    for (auto mark = marks.begin(); mark != marks.end(); ++mark)
      for (auto other = mark + 1; other != marks.end() && std::abs(other->box.y0 - mark->box.y0) < kMaxMarkStep * em &&
                                  other->rank <= mark->rank + 2;
           ++other) {
        sheet_.spend(1);
        if (other->box.y0 > mark->box.y0 && std::abs(other->box.x0 - mark->box.x0) < 0.1f * em)
          std::iter_swap(mark, other);
      }
  }

  // Limits come first, and then fences from right to left, which is from the inside out.
  void join_stacks_within(const Box& area) {
    sheet_.spend(stacks_.size());
    ItemIds within;
    for (const ItemId id : stacks_)
      if (const Item& item = sheet_[id];
          item.box.x0 >= area.x0 && item.box.x1 <= area.x1 && item.is_free() && area.contains(item.box.center()))
        within.push_back(id);
    sort_by(within, [&](ItemId id) {
      const Item& item = sheet_[id];
      return is_fence(item.atom) ? std::pair(item.box.height(), -item.box.x0)
                                 : std::pair(item.atom == Atom::kLarge ? -2.0f : -1.0f, item.box.x0);
    });
    for (const ItemId id : within)
      if (sheet_[id].is_free()) join_stack(sheet_, id, area.x1);
  }

  ItemId join(Node node, std::initializer_list<NodeId> children, float baseline, float size, const ItemIds& parts) {
    const Box box = node.box;
    const Item item{.box = box,
                    .baseline = baseline,
                    .size = size,
                    .is_math = sheet_.is_typeset,
                    .node = tree_.add(node, children)};
    return sheet_.join(item, parts);
  }

  bool join_accent(ItemId id) {
    const Item accent = sheet_[id];
    const float em = accent.size, centre = accent.middle();
    ItemId base = kNone;
    // An accent is moved to the right over a slanted letter.
    const auto distance = [&](ItemId at) {
      return std::abs(sheet_[at].middle() + 0.08f * em - centre) + std::abs(sheet_[at].box.y0 - accent.box.y1) +
             is_operator(sheet_[at].atom) * em;
    };
    for (const ItemId other :
         sheet_.find({centre - 0.15f * em, accent.box.y1, centre + 0.05f * em, accent.box.y1 + kMaxAccentGap * em})) {
      const Item& item = sheet_[other];
      if (item.atom != Atom::kAccent && !item.is_smaller_than(em) && item.box.y0 > accent.box.y0 - 0.2f * em &&
          (base == kNone || distance(other) < distance(base)))
        base = other;
    }
    if (base == kNone || accent.code == kStroke) return false;
    const Item letter = sheet_[base];
    if (accent.code == 0x307 && letter.code == '=') {
      sheet_.join({.box = Box::none(), .baseline = letter.baseline, .size = em, .code = U'≐', .atom = Atom::kRelation},
                  {base, id});
      return true;
    }
    Item item = letter;
    item.node = tree_.add({.kind = Kind::kAccent,
                           .atom = is_operator(letter.atom) ? letter.atom : Atom::kOrdinary,
                           .code = accent.code,
                           .box = accent.box},
                          {read_row(sheet_, {base}).node});
    item.code = 0, item.atom = tree_[item.node].atom;
    // "à" is a word, but no language puts these on a letter that stands alone.
    if (letter.atom == Atom::kWord && letter.glyphs.size() == 1 && sheet_.is_typeset && accent.code > 0x301)
      item.is_math = item.is_variable = true;
    Item& whole = sheet_[sheet_.join(item, {base, id})];
    whole.box.x0 = letter.box.x0, whole.box.x1 = letter.box.x1;
    return true;
  }

  // How far it is to the next bar that spans the mark. What lies beyond that is no part of it.
  float room_beside(const Box& mark, int side) {
    sheet_.spend(pending_.size() / 8);
    const float slack = 0.05f * sheet_.body_size;
    float room = kInfinity;
    for (const auto& [box, item, rank] : pending_)
      if (const float distance = side * (box.center().y - mark.center().y);
          item == kNone && distance > slack && box.x0 < mark.x0 + slack && box.x1 > mark.x1 - slack &&
          box.width() > mark.width() + slack)
        room = std::min(room, distance);
    return room;
  }

  // What stands within the mark's width and next to it: the nearest item, and all that is level with that.
  // `side` is 1 for below, or -1.
  ItemIds gather(const Box& mark, int side, float max_gap, float slack = 0) {
    const float em = sheet_.body_size, edge = side > 0 ? mark.y1 : mark.y0;
    const auto gap = [&](ItemId id) { return side > 0 ? sheet_[id].box.y0 - edge : edge - sheet_[id].box.y1; };
    ItemIds found;
    float far = 0;
    for (float reach = 1.5f * em;; reach = far + em) {
      ItemIds near = sheet_.find(
          {mark.x0 - slack, std::min(edge, edge + side * reach), mark.x1 + slack, std::max(edge, edge + side * reach)});
      std::erase_if(near, [&](ItemId id) {
        const Item& item = sheet_[id];
        return item.middle() < mark.x0 - slack || item.middle() > mark.x1 + slack || gap(id) < -0.22f * item.size ||
               side * (item.box.center().y - edge) < 0;
      });
      if (!near.empty()) {
        const float room = room_beside(mark, side);
        std::erase_if(near, [&](ItemId id) { return side * (sheet_[id].box.center().y - edge) > room; });
      }
      sort_by(near, gap);
      found.clear(), far = 0;
      float size = 0;
      for (const ItemId id : near) {
        // An exponent that has an index under it is lifted clear of a small letter.
        const auto is_its_script = [&](ItemId other) {
          return sheet_[other].is_smaller_than(sheet_[id].size) &&
                 std::abs(sheet_[other].box.x0 - sheet_[id].box.x1) < 0.17f * em;
        };
        const bool is_smallest = sheet_[id].size < kSmallestOrderSize * em && size < kSmallestOrderSize * em;
        const bool is_lifted =
            is_smallest || sheet_[id].is_smaller_than(size) || std::ranges::any_of(found, is_its_script);
        const float reach_on = is_lifted ? 0.13f : -0.02f;
        if (found.empty() ? gap(id) > max_gap * std::max(sheet_[id].size, 0.7f * em) : gap(id) > far + reach_on * em)
          continue;
        size = std::max(size, sheet_[id].size);
        found.push_back(id), far = std::max(far, gap(id) + sheet_[id].box.height());
      }
      if (far < reach || far > kMaxPartHeight * em) return found;
    }
  }

  void join_wide_accent(ItemId id) {
    const Item mark = sheet_[id];
    const bool is_arrow = mark.atom == Atom::kRelation, is_brace = is_one_of(mark.code, U"⏞⏟");
    Box box = mark.box;
    if (is_arrow) box.y1 = mark.baseline - 0.05f * mark.size;
    // An accent can be narrower than what it spans, by a third on both sides.
    ItemIds parts = gather(box, mark.code == U'⏟' ? -1 : 1,
                           is_arrow   ? 0.2f
                           : is_brace ? 0.6f
                                      : kMaxAccentGap,
                           is_arrow ? 0 : (is_brace ? 0.1f : 0.05f) * mark.size);
    // An accent over a slanted letter reaches over the sign after it.
    sheet_.sort_across(parts);
    const auto count = [&](Atom atom) {
      return std::ranges::count(parts, atom, [&](ItemId at) { return sheet_[at].atom; });
    };
    if (!is_brace && parts.size() == 2 &&
        (count(Atom::kOpen) != count(Atom::kClose) || count(Atom::kPunctuation) || count(Atom::kBinary)) &&
        sheet_[parts[0]].atom <= Atom::kWord)
      parts.pop_back();
    if (parts.empty()) return;
    const Box content = sheet_.box_of(parts);
    if (is_arrow && (sheet_.largest_size(parts) < kLeastMainSize * mark.size ||
                     std::abs(content.center().x - mark.middle()) > 0.2f * mark.size))
      return;
    const Row row = read_row(sheet_, parts);
    parts.push_back(id);
    const ItemId whole = join({.kind = Kind::kAccent,
                               .is_wide = mark.is_wide || is_brace || is_arrow || parts.size() > 2,
                               .code = is_arrow ? kVector : mark.code,
                               .box = mark.box},
                              {row.node}, row.baseline, row.size, parts);
    if (is_brace) return join_stack(sheet_, whole, kInfinity);
    sheet_[whole].is_variable = true;
    if (!is_arrow) sheet_[whole].box.x0 = content.x0, sheet_[whole].box.x1 = content.x1;
  }

  bool may_rise_to_bar(const Box& stroke) const {
    const float em = sheet_.body_size;
    return stroke.height() > 0.5f * em && stroke.width() > kRootSlack * em && stroke.width() < em;
  }

  // Equation editors draw the sign with strokes: one up to the bar, one down before it, and a tick before that.
  Box drawn_radical(const Box& bar) {
    const float em = sheet_.body_size, slack = kRootSlack * em;
    const auto meets_bar = [&](const Box& stroke) {
      return std::abs(stroke.x1 - bar.x0) < slack && std::abs(stroke.y0 - bar.y0) < slack && may_rise_to_bar(stroke);
    };
    sheet_.spend(rises_.size() / 8);
    if (std::ranges::none_of(rises_, meets_bar)) return Box::none();
    sheet_.spend(sheet_.drawings.size() / 8);
    const auto rise = std::ranges::find_if(sheet_.drawings, meets_bar);
    if (rise == sheet_.drawings.end()) return Box::none();
    Box sign = *rise;
    const Box room{sign.x1 - 1.2f * em, sign.y0, sign.x1, sign.y1 + slack};
    bool has_fall = false;
    for (const Box& stroke : sheet_.drawings)
      if (&stroke != &*rise && (stroke & room).area() >= stroke.area() && room.contains(stroke.center()))
        sign |= stroke, has_fall |= stroke.y1 > rise->y1 - slack && stroke.x1 > rise->x0 - slack / 2;
    return has_fall ? sign : Box::none();
  }

  Radical radical_of(const Box& bar) {
    const float slack = kRootSlack * sheet_.body_size;
    for (const ItemId id : sheet_.find(Box::around({bar.x0, bar.y0}).grown(slack, slack)))
      if (const Item& sign = sheet_[id]; sign.atom == Atom::kRadical && std::abs(sign.box.y0 - bar.y0) <= slack &&
                                         std::abs(sign.box.x1 - bar.x0) <= slack)
        return {sign.box, sign.size, id};
    return {drawn_radical(bar), 0, kNone};
  }

  bool join_root(const Box& bar) {
    const float slack = kRootSlack * sheet_.body_size;
    const Radical sign = radical_of(bar);
    if (!sign.box.valid()) return false;
    const Box inside{bar.x0, bar.y1, bar.x1, sign.box.y1},
        crook{sign.box.x0, sign.box.y0 - slack, sign.box.x0 + 0.62f * sign.box.width(),
              sign.box.y0 + 0.55f * sign.box.height()};
    ItemIds parts = sheet_.find(inside), index = sheet_.find(crook);
    std::erase_if(parts, [&](ItemId id) { return id == sign.item || !inside.contains(sheet_[id].box.center()); });
    if (parts.empty()) return false;
    const Row radicand = read_row(sheet_, parts);
    std::erase_if(index, [&](ItemId id) {
      return sheet_[id].size > 0.8f * radicand.size || sheet_[id].box.x1 < sign.box.x0 + slack ||
             sheet_[id].baseline > sign.box.y1 - 0.3f * sign.box.height() || sheet_[id].baseline < sign.box.y0;
    });
    // A long index begins before the sign.
    for (size_t count = 0; count < index.size();) {
      count = index.size();
      const Box box = sheet_.box_of(index);
      for (const ItemId id : sheet_.find({box.x0 - slack / 2, box.y0, box.x0 - slack / 4, box.y1}))
        if (sheet_[id].size <= sheet_[index[0]].size && sheet_[id].box.x0 < box.x0) index.push_back(id);
    }
    const NodeId degree = read_row(sheet_, index).node;
    if (sign.item != kNone) parts.push_back(sign.item);
    std::erase_if(sheet_.drawings, [&](const Box& stroke) {
      return sign.item == kNone && (stroke & sign.box).area() >= stroke.area() && sign.box.contains(stroke.center());
    });
    parts.insert(parts.end(), index.begin(), index.end());
    sheet_[join({.kind = Kind::kRoot, .box = sign.box | bar}, {radicand.node, degree}, radicand.baseline,
                std::max(radicand.size, std::min(sign.size, radicand.size / 0.65f) * sheet_[parts[0]].is_sized), parts)]
        .is_math = true;
    return true;
  }

  // The size of what stands beside the bar with its axis on it; 0 if nothing does.
  float size_on_axis(const Box& bar, float least, bool counts_fences = true) {
    const float y = bar.center().y, reach = 0.7f * sheet_.body_size;
    float size = 0, nearest = kInfinity;
    for (const ItemId id : sheet_.find({bar.x0 - reach, y, bar.x1 + reach, y})) {
      const Item& item = sheet_[id];
      const float gap = std::max(bar.x0 - item.box.x1, item.box.x0 - bar.x1);
      if (gap > -0.1f * item.size && gap < nearest && !item.is_smaller_than(least) &&
          (counts_fences || !is_fence(item.atom)) &&
          std::abs(item.baseline - kAxisEm * item.size - y) < 0.07f * item.size)
        size = item.size, nearest = gap;
    }
    return size;
  }

  // Whether the line of `row` goes on right beside the bar, as that of a numerator or a denominator does not.
  bool goes_on(const Box& bar, const Row& row) {
    const float y = row.baseline - 0.1f * row.size, reach = 0.6f * row.size;
    return std::ranges::any_of(sheet_.find({bar.x0 - reach, y, bar.x1 + reach, y}), [&](ItemId id) {
      const Item& item = sheet_[id];
      const bool is_outside = item.middle() < bar.x0 || item.middle() > bar.x1;
      return is_outside && !item.is_sized && !item.is_smaller_than(row.size) &&
             std::abs(item.baseline - row.baseline) < 0.05f * row.size;
    });
  }

  // As the rows above and below a table's rule have.
  bool has_cells(ItemIds row) const {
    sheet_.sort_across(row);
    const auto is_apart = [&](ItemId a, ItemId b) {
      return sheet_[b].box.x0 - sheet_[a].box.x1 > kMaxWordGapEm * sheet_[b].size;
    };
    return std::ranges::adjacent_find(row, is_apart) != row.end();
  }

  // A numerator or a denominator of words can have several lines, each centred, with nothing beside them.
  NodeId with_further_lines(const Row& first, const Box& bar, Box box, int side, ItemIds& parts) {
    const float em = first.size;
    std::vector<NodeId> lines{first.node};
    while (bar.width() > kLeastWordedWidth * em) {
      const float edge = side > 0 ? box.y1 : box.y0;
      const ItemIds line = gather({bar.x0, edge, bar.x1, edge}, side, kMaxGapInPart, em);
      box = sheet_.box_of(line);
      const auto is_math = [&](ItemId id) { return sheet_[id].is_math && !sheet_[id].is_smaller_than(em); };
      if (2 * std::ranges::count_if(line, is_math) <= std::ssize(line) ||
          box.width() > bar.width() + kMaxOffCentre * em ||
          std::abs(box.center().x - bar.center().x) > kMaxOffCentre * em ||
          std::ranges::any_of(line, [&](ItemId id) { return is_operator(sheet_[id].atom); }))
        break;
      lines.insert(side > 0 ? lines.end() : lines.begin(), read_row(sheet_, line).node);
      parts.insert(parts.end(), line.begin(), line.end());
    }
    if (lines.size() == 1) return first.node;
    for (NodeId& line : lines) line = tree_.add({Kind::kRow}, {line});
    return tree_.add({Kind::kMatrix}, lines);
  }

  bool join_fraction(const Box& bar, ItemIds above, const ItemIds& below) {
    const Box upper = sheet_.box_of(above), lower = sheet_.box_of(below);
    const float size = std::max(sheet_.largest_size(above), sheet_.largest_size(below));
    const auto is_centred = [&](const Box& part) {
      return std::abs(part.center().x - bar.center().x) < kMaxOffCentre * size &&
             part.width() < bar.width() + 0.25f * size;
    };
    if (!is_centred(upper) || !is_centred(lower) ||
        bar.width() - std::max(upper.width(), lower.width()) > kMaxOverhang * size)
      return false;
    if (sheet_.scope(sheet_[below[0]]).kind != LabelKind::kFormula && (has_cells(above) || has_cells(below)))
      return false;
    Row numerator = read_row(sheet_, above), denominator = read_row(sheet_, below);
    float outer = size_on_axis(bar, size);
    const bool denominator_is_small = denominator.size < kLeastMainSize * sheet_.scope(sheet_[below[0]]).size;
    // Under an overline, as in a matrix, a letter stands closer than a denominator of its size does.
    const bool is_overline =
        !denominator_is_small && denominator.baseline - bar.y1 < kLeastDenominatorDrop * denominator.size;
    const bool is_close = outer ? lower.y0 - bar.center().y < kTexOverlineGap * size && !size_on_axis(bar, size, false)
                                : lower.y0 - bar.y1 < kLeastWordGapEm * size;
    if (is_overline && is_close && sheet_.is_typeset) return false;
    if (!outer && numerator.size < kLeastMainSize * denominator.size) return false;
    const bool is_tight = lower.y0 - bar.y1 < 0.2f * size || bar.y0 - upper.y1 < 0.2f * size;
    if (!outer && is_tight && goes_on(bar, numerator) &&
        (goes_on(bar, denominator) || sheet_.scope(sheet_[above[0]]).kind != LabelKind::kFormula))
      return false;
    if (!outer && sheet_.scope(sheet_[above[0]]).kind != LabelKind::kFormula &&
        !sheet_[above[0]].is_smaller_than(sheet_.scope(sheet_[above[0]]).size) && goes_on(bar, numerator))
      return false;
    // Without a neighbour, its parts tell: they are of the text's size, or one order smaller than the fraction.
    const float text = std::max(size, sheet_.scope(sheet_[below[0]]).size);
    if (!outer) outer = size > kSmallestOrderSize * text ? text : 0.7f * text;
    above.insert(above.end(), below.begin(), below.end());
    numerator.node = with_further_lines(numerator, bar, upper, -1, above);
    denominator.node = with_further_lines(denominator, bar, lower, 1, above);
    join({.kind = Kind::kFraction, .box = bar}, {numerator.node, denominator.node}, bar.center().y + kAxisEm * outer,
         outer, above);
    return true;
  }

  // A rule under words is a link or an emphasis, and one over them belongs to a table or to the notes.
  bool join_line(const Box& bar, const ItemIds& parts, char32_t code, float max_gap = kMaxOverlineGap) {
    if (parts.empty()) return false;
    const Box box = sheet_.box_of(parts);
    const float em = sheet_.largest_size(parts), gap = code == kOverline ? box.y0 - bar.y1 : bar.y0 - box.y1;
    const auto is_math = [&](ItemId id) {
      const Item& item = sheet_[id];
      return item.is_variable ||
             (item.atom == Atom::kWord && (item.glyphs.size() == 1 || is_function_name(sheet_.spelling(item))));
    };
    const auto is_long_word = [&](ItemId id) { return sheet_[id].atom == Atom::kWord && sheet_[id].glyphs.size() > 4; };
    if (gap > max_gap * em || std::abs(box.width() - bar.width()) > 0.4f * em ||
        std::ranges::any_of(parts, is_long_word))
      return false;
    if (code == kUnderline && std::ranges::none_of(parts, is_math)) return false;
    const Row row = read_row(sheet_, parts);
    const ItemId whole = join({.kind = Kind::kAccent, .is_wide = true, .code = code, .box = bar}, {row.node},
                              row.baseline, row.size, parts);
    sheet_[whole].is_variable |=
        sheet_.is_typeset && code == kOverline && parts.size() == 1 && sheet_[parts[0]].atom == Atom::kWord;
    return true;
  }

  bool join_bar(const Box& bar) {
    const ItemIds above = gather(bar, -1, kMaxFractionGap), below = gather(bar, 1, kMaxFractionGap);
    return (!above.empty() && !below.empty() && join_fraction(bar, above, below)) || join_line(bar, below, kOverline) ||
           join_line(bar, above, kUnderline) ||
           (below.size() == 1 && sheet_[below[0]].alphabet == Alphabet::kItalic &&
            join_line(bar, below, kOverline, kMaxEditorsOverlineGap));
  }

  Sheet& sheet_;
  Tree& tree_;
  std::span<const Mark> pending_;  // the marks that are still to be joined
  ItemIds stacks_;                 // the items that may begin one
  std::vector<Box> rises_;         // the few of a plot's thousands of strokes that may be part of a radical sign
};

}  // namespace

void join_structures(Sheet& sheet) { Builder(sheet).run(); }

}  // namespace edgelayout::math
