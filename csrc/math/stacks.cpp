#include "math/stacks.h"

#include "common/collections.h"
#include "math/row.h"

namespace edgelayout::math {
namespace {

// All in em.
constexpr float kMaxLimitGap = 0.5f, kMaxLabelGap = 0.9f, kMaxLimitWidth = 14, kMaxGapInLimit = 0.45f,
                kCentreTolerance = 0.13f;
// Limits that nearly touch are told apart only if they are centred this well.
constexpr float kExactTolerance = 0.04f;
// An operator of this height is displayed, and keeps other lines away.
constexpr float kLeastDisplayHeight = 1.25f;
// The lines of a limit are this far apart at most, in their own size.
constexpr float kMaxLimitLeading = 1.5f;
constexpr float kLeastLeading = 0.5f;
constexpr size_t kRecentScripts = 4;
constexpr float kLeastColumnGap = 0.6f, kLeastPlainColumnGap = 0.44f, kMaxGapInCases = 4;
// Between the baselines of a displayed binomial, and of a smaller one. The lines of a matrix are closer.
constexpr float kBinomialLeading = 1.363f, kLeastSmallBinomialLeading = 0.72f, kBinomialClearance = 0.28f;

bool is_brace(const Sheet& sheet, const Item& item) {
  return item.node != kNone && sheet.tree[item.node].kind == Kind::kAccent &&
         is_one_of(sheet.tree[item.node].code, U"⏞⏟");
}

// Whether a small item follows a larger one as its script does.
bool is_script(Sheet& sheet, const Item& item, float em) {
  for (const ItemId id : sheet.find({item.box.x0 - 0.24f * em, item.box.y0, item.box.x0 - 0.01f * em, item.box.y1})) {
    const Item& other = sheet[id];
    const float drop = (item.baseline - other.baseline) / em;
    const bool is_beside =
        other.is_sized || !other.code ? item.box.x0 - other.box.x1 < 0.06f * em : drop > -0.5f && drop < 0.35f;
    if (item.is_smaller_than(other.size) && (other.atom <= Atom::kLarge || other.atom == Atom::kClose) &&
        other.middle() < item.box.x0 && is_beside)
      return true;
  }
  return false;
}

// One line of a limit: small items beyond the edge of `base`, which are centred on it. `side` is 1 for below, or -1.
ItemIds limit_line(Sheet& sheet, const Box& base, float centre, float em, int side, bool is_integral, float max_gap) {
  const float tolerance = is_integral ? 3 * kCentreTolerance : kCentreTolerance;
  const float edge = side > 0 ? base.y1 : base.y0;
  const auto is_beyond = [&](const Item& item) {
    // An integral's scripts reach beyond its ends too.
    const float y = !is_integral ? item.box.center().y : side > 0 ? item.box.y0 : item.box.y1;
    return item.is_smaller_than(em) && side * (y - edge) > 0.05f * em && item.atom != Atom::kAccent;
  };
  const float far = edge + side * max_gap * em;
  const Item* seed = nullptr;
  for (const ItemId id :
       sheet.find({centre - 0.3f * em, std::min(edge, far), centre + 0.3f * em, std::max(edge, far)})) {
    const Item& item = sheet[id];
    if (is_beyond(item) &&
        (!seed || std::pair(-item.size, side * item.baseline) < std::pair(-seed->size, side * seed->baseline)))
      seed = &item;
  }
  if (!seed) return {};
  // An exponent within a limit pushes the limit's own line further off.
  const float further = edge + side * (max_gap + kMaxGapInLimit) * em;
  if (seed->size < kSmallestOrderSize * em)
    for (const ItemId id : sheet.find({centre - em, std::min(edge, further), centre + em, std::max(edge, further)}))
      if (const Item& item = sheet[id]; is_beyond(item) && seed->is_smaller_than(item.size) &&
                                        item.box.y0 < seed->box.y1 && item.box.y1 > seed->box.y0)
        seed = &item;
  const float reach = kMaxLimitWidth / 2 * em;
  ItemIds line = sheet.find(Box{centre - reach, seed->box.y0, centre + reach, seed->box.y1}.grown(0, 0.2f * em));
  const float baseline = seed->baseline, size = seed->size;
  std::erase_if(line, [&](ItemId id) {
    const Item& item = sheet[id];
    const bool is_same_order = !item.is_smaller_than(size) && size > kSmallestOrderSize * em;
    return !is_beyond(item) || std::abs(item.baseline - baseline) > (is_same_order ? 0.12f : 0.45f) * em;
  });
  sheet.sort_across(line);
  // The widest stretch that is centred. The limits of neighbours can be only a thin space away.
  size_t first = 0;
  while (first < line.size() && &sheet[line[first]] != seed) ++first;
  if (first == line.size()) return {};
  const size_t middle = first;
  while (first && sheet[line[first]].box.x0 - sheet[line[first - 1]].box.x1 < kMaxGapInLimit * em) --first;
  for (; first <= middle; ++first) {
    const float gap_before = first ? sheet[line[first]].box.x0 - sheet[line[first - 1]].box.x1 : kInfinity;
    float end = sheet[line[first]].box.x1;
    for (size_t last = first; last < line.size(); ++last) {
      end = std::max(end, sheet[line[last]].box.x1);
      const float gap = last + 1 < line.size() ? sheet[line[last + 1]].box.x0 - end : kInfinity;
      const float clearance = std::min(gap_before, gap) / em,
                  offset = std::abs((sheet[line[first]].box.x0 + end) / 2 - centre) / em;
      const bool is_exact = last > first + 1 && clearance > 0.02f && offset < kExactTolerance &&
                            std::max(gap_before, gap) > kMaxGapInLimit * em &&
                            sheet.scope(*seed).kind == LabelKind::kFormula;
      if (last >= middle && (clearance > 0.1f ? offset < tolerance : is_exact)) {
        if ((is_integral || base.height() < kLeastDisplayHeight * em) && is_script(sheet, sheet[line[first]], em))
          return {};
        return {line.begin() + first, line.begin() + last + 1};
      }
      if (gap > kMaxGapInLimit * em) break;
    }
  }
  return {};
}

NodeId limit(Sheet& sheet, const Item& base, int side, ItemIds& parts) {
  const bool is_integral = is_one_of(base.code, U"∫∬∭∮∯");
  // An integral's limits are moved along its slant.
  const float centre = base.middle() + (is_integral && side < 0 ? 0.3f * base.size : 0);
  std::vector<NodeId> lines;
  Box box = base.box;
  for (float baseline = 0;;) {
    const ItemIds line = limit_line(sheet, box, centre, base.size, side, is_integral,
                                    lines.empty() && is_brace(sheet, base) ? kMaxLabelGap : kMaxLimitGap);
    if (line.empty()) break;
    const Row row = read_row(sheet, line);
    if (!lines.empty() && std::abs(row.baseline - baseline) > kMaxLimitLeading * row.size) break;
    lines.insert(side > 0 ? lines.end() : lines.begin(), row.node);
    parts.insert(parts.end(), line.begin(), line.end());
    box |= sheet.box_of(line), baseline = row.baseline;
  }
  if (lines.size() < 2) return lines.empty() ? Tree::kEmpty : lines[0];
  for (NodeId& line : lines) line = sheet.tree.add({Kind::kRow}, {line});
  return sheet.tree.add({Kind::kStack}, lines);
}

bool join_limits(Sheet& sheet, ItemIds parts) {
  Item base = sheet[parts[0]];
  base.box = sheet.box_of(parts);
  const ItemIds own = parts;
  const NodeId lower = limit(sheet, base, 1, parts),
               upper = base.atom == Atom::kWord ? Tree::kEmpty : limit(sheet, base, -1, parts);
  if (parts.size() == own.size()) return false;
  Tree& tree = sheet.tree;
  const Node row = tree[read_row(sheet, {own[0]}).node];
  NodeId node = row.child_count ? tree.children(row)[0] : Tree::kUnexplained;
  if (base.atom == Atom::kWord) {
    std::vector<NodeId> letters;
    for (const ItemId id : own)
      for (const Placed& glyph : sheet[id].glyphs)
        letters.push_back(is_latin(glyph.code)
                              ? tree.add({.kind = Kind::kSymbol, .code = glyph.code, .box = sheet[id].box})
                              : Tree::kUnexplained);
    base.atom = Atom::kLarge, node = tree.add({Kind::kName, Atom::kLarge, Alphabet::kUpright}, letters);
  }
  base.node = tree.add({Kind::kLimits, base.atom}, {node, lower, upper}), base.code = 0, base.is_math = true;
  sheet.join(base, parts);
  return true;
}

// A limit is centred under both words of "lim sup".
void join_word_limits(Sheet& sheet, ItemId id) {
  const Item word = sheet[id];
  const float y = word.baseline - 0.1f * word.size;
  for (const ItemId other :
       sheet.find({word.box.x0 - kLeastWordGapEm * word.size, y, word.box.x0 - 0.01f * word.size, y}))
    if (sheet[other].atom == Atom::kWord && sheet[other].size == word.size && other != id &&
        join_limits(sheet, {other, id}))
      return;
  join_limits(sheet, {id});
}

// By the baselines of the largest items. A smaller one is in the line of the nearest item before it.
std::vector<ItemIds> split_lines(Sheet& sheet, const ItemIds& items) {
  const float em = sheet.largest_size(items);
  std::vector<float> baselines;
  for (const ItemId id : items) {
    const auto is_near = [&](float baseline) { return std::abs(baseline - sheet[id].baseline) < kLeastLeading * em; };
    if (!sheet[id].is_smaller_than(em) && std::ranges::none_of(baselines, is_near))
      baselines.push_back(sheet[id].baseline);
  }
  if (baselines.size() < 2) return {};
  sheet.spend(items.size() * baselines.size());
  std::ranges::sort(baselines);
  std::vector<ItemIds> lines(baselines.size());
  for (const ItemId id : items) {
    const Item& item = sheet[id];
    const auto distance = [&](size_t line) {
      const float offset = std::abs(item.baseline - baselines[line] + (item.is_smaller_than(em) ? 0.1f * em : 0));
      if (!item.is_smaller_than(em)) return offset;
      if (lines[line].empty()) return offset + em;
      const auto continues = [&](ItemId other) {
        return sheet[other].baseline == item.baseline && item.box.x0 - sheet[other].box.x1 < 0.1f * em;
      };
      if (std::any_of(lines[line].end() - std::min(lines[line].size(), kRecentScripts), lines[line].end(), continues))
        return 0.0f;
      const Item& last = sheet[lines[line].back()];
      return std::min(offset, std::max({last.box.y0 - item.baseline, item.baseline - last.box.y1, 0.0f}) + 0.3f * em) +
             std::clamp(item.box.x0 - last.box.x1, 0.0f, em);
    };
    size_t best = 0;
    for (size_t line = 1; line < lines.size(); ++line) best = distance(line) < distance(best) ? line : best;
    lines[best].push_back(id);
  }
  return lines;
}

// Columns begin after each strip that all lines leave empty.
NodeId table(Sheet& sheet, Kind kind, const std::vector<ItemIds>& lines, const ItemIds& items, float em) {
  std::vector<float> borders;
  bool follows_operator = false;
  float end = sheet[items[0]].box.x1;
  const float least_gap = sheet.largest_size(items) < kLeastMainSize * em ? 0.22f : kLeastColumnGap;
  for (const ItemId id : items) {
    const bool is_in_sum = is_operator(sheet[id].atom) || follows_operator;
    follows_operator = is_operator(sheet[id].atom) || sheet[id].atom == Atom::kPunctuation;
    if (sheet[id].box.x0 - end > std::min(least_gap, is_in_sum ? kInfinity : kLeastPlainColumnGap) * em &&
        (kind != Kind::kCases || borders.empty()))
      borders.push_back(sheet[id].box.x0);
    end = std::max(end, sheet[id].box.x1);
  }
  borders.push_back(kInfinity);
  sheet.spend(borders.size() * lines.size());
  std::vector<NodeId> rows;
  for (const ItemIds& line : lines) {
    std::vector<NodeId> cells;
    auto begin = line.begin();
    for (const float border : borders) {
      const auto next = std::find_if(begin, line.end(), [&](ItemId id) { return sheet[id].box.x0 >= border; });
      cells.push_back(read_row(sheet, {begin, next}).node), begin = next;
    }
    rows.push_back(sheet.tree.add({Kind::kRow}, cells));
  }
  return sheet.tree.add({kind}, rows);
}

bool is_binomial(Sheet& sheet, const std::vector<ItemIds>& lines, const Node& table, float em) {
  if (lines.size() != 2 || sheet.tree.child(table, 0).child_count != 1) return false;
  const Row upper = read_row(sheet, lines[0]), lower = read_row(sheet, lines[1]);
  const float leading = (lower.baseline - upper.baseline) / em;
  if (upper.size < kLeastMainSize * em) return leading > kLeastSmallBinomialLeading;
  // Tall parts are moved apart until they are clear of each other.
  const float clearance = (sheet.box_of(lines[1]).y0 - sheet.box_of(lines[0]).y1) / em;
  return leading > kBinomialLeading - 0.025f &&
         (leading < kBinomialLeading + 0.025f || std::abs(clearance - kBinomialClearance) < 0.14f);
}

// What follows a brace that has no partner, up to a wide gap or an equation's number.
void trim_cases(const Sheet& sheet, const Item& brace, ItemIds& items) {
  float end = brace.box.x1;
  for (size_t at = 0; at < items.size(); ++at) {
    const Item& item = sheet[items[at]];
    const float gap = (item.box.x0 - end) / brace.size;
    const bool is_on_axis = std::abs(item.baseline - brace.baseline) < 0.1f * brace.size;
    const bool is_foreign = item.group != brace.group && sheet.scope(item).box.x0 > end &&
                            sheet.scope(item).box.height() > 2 * brace.box.height();
    // The formula's own line goes on after the others have ended.
    const bool goes_on = at && is_on_axis && gap > (item.code == '(' ? 0.8f : 0.05f) &&
                         std::all_of(items.begin() + at, items.end(),
                                     [&](ItemId id) {
                                       return sheet[id].is_smaller_than(brace.size) ||
                                              std::abs(sheet[id].baseline - brace.baseline) < 0.1f * brace.size;
                                     }) &&
                         (item.code == '(' || std::none_of(items.begin(), items.begin() + at, [&](ItemId id) {
                            return std::abs(sheet[id].baseline - brace.baseline) < 0.1f * brace.size;
                          }));
    if ((gap > kMaxGapInCases && (item.group != brace.group || item.code == '(')) || (gap > 0.8f && is_foreign) ||
        goes_on)
      return items.resize(at);
    end = std::max(end, item.box.x1);
  }
}

void join_fenced(Sheet& sheet, ItemId id, float end) {
  const Item open = sheet[id];
  const float em = open.size;
  const auto is_as_tall = [&](const Item& item) {
    return item.is_sized && is_fence(item.atom) && std::abs(item.box.y0 - open.box.y0) < 0.1f * em &&
           std::abs(item.box.y1 - open.box.y1) < 0.1f * em;
  };
  ItemIds items = sheet.find({open.box.x1, open.box.y0, end, open.box.y1});
  std::erase_if(items, [&](ItemId other) {
    // A fence can be a little too short for the outermost scripts.
    const Item& item = sheet[other];
    const float y = item.box.center().y,
                slack = item.is_smaller_than(em) && open.box.height() > 2 * em ? 0.15f * em : 0;
    return other == id || item.middle() < open.box.x1 || y <= open.box.y0 - slack || y >= open.box.y1 + slack;
  });
  sheet.sort_across(items);
  int depth = 0;
  const auto closer = std::ranges::find_if(items, [&](ItemId other) {
    const Item& item = sheet[other];
    if (!is_as_tall(item) || (item.atom == Atom::kBar) != (open.atom == Atom::kBar)) return false;
    return (depth += item.atom == Atom::kOpen ? 1 : -1) < 0;
  });
  const ItemId close = closer == items.end() ? kNone : *closer;
  items.erase(closer, items.end());
  if (close == kNone && (open.code != '{' || open.box.height() < 1.7f * em || end < kInfinity)) return;
  if (close == kNone) sheet.spend(items.size() * items.size() / 8), trim_cases(sheet, open, items);
  // Bars on both sides of a matrix are not to be taken for the ends of two others.
  const std::vector<ItemIds> lines = split_lines(sheet, items);
  if (lines.empty() || std::ranges::any_of(items, [&](ItemId other) { return is_as_tall(sheet[other]); })) return;

  Tree& tree = sheet.tree;
  const NodeId content = table(sheet, close == kNone ? Kind::kCases : Kind::kMatrix, lines, items, em);
  const auto fence = [&](ItemId at) {
    return at == kNone
               ? Tree::kEmpty
               : tree.add({Kind::kSymbol, sheet[at].atom, Alphabet::kItalic, true, sheet[at].code, sheet[at].box});
  };
  NodeId node = tree.add({Kind::kFenced}, {fence(id), content, fence(close)});
  if (open.code == '(' && close != kNone && is_binomial(sheet, lines, Node(tree[content]), em))
    node = tree.add({.kind = Kind::kBinomial, .box = tree[node].box},
                    {read_row(sheet, lines[0]).node, read_row(sheet, lines[1]).node});
  items.insert(items.begin(), id);
  if (close != kNone) items.push_back(close);
  sheet.join(
      {.box = Box::none(), .baseline = open.baseline, .size = em, .is_math = true, .is_sized = true, .node = node},
      items);
}

}  // namespace

bool may_begin_stack(const Sheet& sheet, const Item& item) {
  if (item.atom == Atom::kWord) {
    const size_t length = item.glyphs.size();
    if (length < 2 || length > 7 || item.alphabet != Alphabet::kUpright) return false;
    const auto ends_with = [&](std::u32string_view name) {
      return length >= 3 && std::ranges::equal(item.glyphs.last(3), name, {}, &Placed::code);
    };
    return sheet.scope(item).kind == LabelKind::kFormula || ends_with(U"lim") || ends_with(U"max") ||
           ends_with(U"min") || ends_with(U"sup") || ends_with(U"inf");
  }
  if (is_fence(item.atom)) return item.is_sized && item.atom != Atom::kClose;
  return item.atom == Atom::kLarge || item.atom == Atom::kRelation || is_brace(sheet, item) ||
         is_one_of(item.code, U"⊕⊗∪∩×");
}

void join_stack(Sheet& sheet, ItemId id, float end) {
  const Atom atom = sheet[id].atom;
  is_fence(atom)        ? join_fenced(sheet, id, end)
  : atom == Atom::kWord ? join_word_limits(sheet, id)
                        : void(join_limits(sheet, {id}));
}

}  // namespace edgelayout::math
