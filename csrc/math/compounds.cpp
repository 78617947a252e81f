#include "math/compounds.h"

#include "common/collections.h"

namespace edgelayout::math {
namespace {

// An exponent is seldom longer than this.
constexpr float kScriptLengthEm = 9;

// The parts become one symbol, on the baseline of the first.
ItemId join_as(Sheet& sheet, char32_t code, const ItemIds& parts, bool is_sized = false) {
  const Item& first = sheet[parts[0]];
  return sheet.join({.box = Box::none(),
                     .baseline = first.baseline,
                     .size = first.size,
                     .code = code,
                     .atom = symbol_of(code).atom,
                     .is_math = true,
                     .is_sized = is_sized,
                     .has_ink = true},
                    parts);
}

// What the pieces make, from top to bottom; 0 if nothing.
char32_t assembled(const std::u32string& pieces) {
  constexpr struct {
    std::u32string_view top, bottom, middle;
    char32_t whole;
  } kAssemblies[] = {{U"⎛", U"⎝", U"⎜", '('},    {U"⎞", U"⎠", U"⎟", ')'},    {U"⎡", U"⎣", U"⎢", '['},
                     {U"⎤", U"⎦", U"⎥", ']'},    {U"⎡", U"⎢", U"⎢", U'⌈'},   {U"⎤", U"⎥", U"⎥", U'⌉'},
                     {U"⎢", U"⎣", U"⎢", U'⌊'},   {U"⎥", U"⎦", U"⎥", U'⌋'},   {U"⎧", U"⎩", U"⎨⎪", '{'},
                     {U"⎫", U"⎭", U"⎬⎪", '}'},   {U"⎾", U"⎷", U"⎹", U'√'},   {U"⌠", U"⌡", U"⎮", U'∫'},
                     {U"|⏐", U"|⏐", U"|⏐", '|'}, {U"‖║", U"‖║", U"‖║", U'‖'}};
  for (const auto& [top, bottom, middle, whole] : kAssemblies)
    if (is_one_of(pieces.front(), top) && is_one_of(pieces.back(), bottom) &&
        pieces.find_first_not_of(middle, 1) >= pieces.size() - 1)
      return whole;
  return 0;
}

bool is_upright_piece(const Item& item) {
  return item.atom == Atom::kBar ? item.has_ink : item.atom == Atom::kPiece && !is_one_of(item.code, U"╭╮╰╯─‾");
}

void join_upright_pieces(Sheet& sheet, ItemId start) {
  const Item first = sheet[start];
  const float slack = 0.08f * first.size;
  ItemIds parts{start};
  Box box = first.box;
  for (size_t count = 0; count < parts.size();) {
    count = parts.size();
    for (const ItemId id : sheet.find(box.grown(0, slack))) {
      const Item& other = sheet[id];
      const bool is_alike =
          is_upright_piece(other) && other.atom == first.atom && std::abs(other.box.x0 - first.box.x0) < slack;
      // The bars of two lines of text may touch, but pieces overlap or are set apart from any baseline.
      const bool is_bound = other.is_sized || (other.box & box).height() > slack;
      if (is_alike && is_bound && std::ranges::find(parts, id) == parts.end()) parts.push_back(id), box |= other.box;
    }
    sheet.spend(parts.size() * parts.size());
  }
  if (parts.size() == 1 && first.atom == Atom::kBar) return;
  sort_by(parts, [&](ItemId id) { return sheet[id].box.center().y; });
  std::u32string pieces;
  for (const ItemId id : parts) pieces += sheet[id].code;
  const char32_t code = pieces.size() > 1 ? assembled(pieces) : 0;
  Item& whole = sheet[code ? join_as(sheet, code, parts, true) : sheet.join_unexplained(parts)];
  whole.baseline = whole.box.center().y + kAxisEm * whole.size;
}

// TeX draws a wide brace as four tips and the rules between them.
void join_brace(Sheet& sheet, ItemId start) {
  const Item first = sheet[start];
  const bool is_under = first.code == U'╰';
  const float y = first.glyphs[0].baseline, slack = 0.3f * first.size;
  // The second half of a brace and the first of the next look like one that is turned over.
  const auto is_tip_before = [&](ItemId id) { return id != start && is_one_of(sheet[id].code, U"╮╯"); };
  if (std::ranges::any_of(sheet.find({first.box.x0 - slack / 3, y - slack, first.box.x0, y + slack}), is_tip_before))
    return;
  ItemIds parts = sheet.find({first.box.x0, y - slack, kInfinity, y + slack});
  std::erase_if(parts, [&](ItemId id) {
    return sheet[id].atom != Atom::kPiece || sheet[id].box.x0 < first.box.x0 || !is_one_of(sheet[id].code, U"╭╮╰╯─");
  });
  sheet.sort_across(parts);
  const auto last = std::ranges::find(parts, is_under ? U'╯' : U'╮', [&](ItemId id) { return sheet[id].code; });
  if (last == parts.end()) return;
  parts.erase(last + 1, parts.end());
  const Box box = sheet[join_as(sheet, is_under ? U'⏟' : U'⏞', parts, true)].box;
  sheet.spend(sheet.bars.size());
  std::erase_if(sheet.bars, [&](const Box& bar) { return box.contains(bar.center()); });
}

// Some publishers draw the bar of a root with glyphs.
void join_bar_pieces(Sheet& sheet, ItemId start) {
  const Item first = sheet[start];
  const float slack = 0.1f * first.size;
  ItemIds parts = sheet.find(first.box.grown(slack, slack));
  std::erase_if(parts, [&](ItemId id) { return sheet[id].atom != Atom::kRadical; });
  if (parts.size() != 1) return;
  Box bar = first.box;
  for (size_t count = 0; count < parts.size();) {
    count = parts.size();
    for (const ItemId id : sheet.find(bar.grown(slack, 0)))
      if (sheet[id].code == U'‾' && std::ranges::find(parts, id) == parts.end())
        parts.push_back(id), bar |= sheet[id].box;
    sheet.spend(parts.size() * parts.size());
  }
  const Box radical = sheet[parts[0]].box;
  sheet[join_as(sheet, U'√', parts, true)].box = radical;
  sheet.bars.push_back(bar);
}

// The item that `first` is printed over, or kNone.
template <class Test>
ItemId partner(Sheet& sheet, ItemId first, Point point, Test test) {
  for (const ItemId id : sheet.find(Box::around(point)))
    if (id != first && !sheet[id].is_smaller_than(sheet[first].size) && test(sheet[id])) return id;
  return kNone;
}

void join_stroke(Sheet& sheet, ItemId stroke) {
  const Item slash = sheet[stroke];
  const bool is_slash = slash.code == '/';
  const Point point{slash.middle(), slash.baseline - kAxisEm * slash.size};
  const auto is_struck = [&](const Item& item) {
    const bool is_slashed = item.is_variable && std::abs(item.middle() - slash.middle()) < 0.2f * slash.size;
    return item.code && (!is_slash || item.atom == Atom::kRelation || is_slashed) && item.atom != Atom::kAccent;
  };
  ItemId base = partner(sheet, stroke, point, is_struck);
  // A narrow bar lies left of the stroke's middle.
  if (base == kNone && !is_slash)
    base = partner(sheet, stroke, {slash.box.x0 + 0.05f * slash.size, point.y}, is_struck);
  if (base == kNone) return;
  if (const char32_t code = negated(sheet[base].code)) return void(join_as(sheet, code, {base, stroke}));
  Item item = sheet[base];
  if (item.atom != Atom::kRelation && item.atom != Atom::kLetter) return void(sheet.join_unexplained({base, stroke}));
  if (item.atom == Atom::kLetter) item.atom = Atom::kOrdinary;
  item.node =
      sheet.tree.add({.kind = Kind::kAccent, .atom = item.atom, .code = kStroke},
                     {sheet.tree.add({.kind = Kind::kSymbol,
                                      .alphabet = item.atom == Atom::kRelation ? Alphabet::kItalic : item.alphabet,
                                      .code = item.code,
                                      .box = item.box})});
  item.code = 0;
  sheet.join(item, {base, stroke});
}

// An arrow is lengthened by minus or equals signs that overlap it, and may have a bar or a hook at its tail.
void join_arrow(Sheet& sheet, ItemId head) {
  const Item first = sheet[head];
  const bool is_double = is_one_of(first.code, U"⇐⇒");
  const float em = first.size;
  ItemIds parts{head};
  Box box = first.box;
  for (size_t count = 0; count < parts.size();) {
    count = parts.size();
    for (const ItemId id : sheet.find(box.grown(0.03f * em, -0.1f * em))) {
      const Item& other = sheet[id];
      const bool is_tail = is_one_of(other.code, U"↦↪↩") && other.box.width() < 0.5f * em;
      const bool is_shaft =
          is_one_of(other.code, is_double ? U"=⇐⇒" : U"−←→") && (other.box & box).width() > 0.05f * em;
      if ((is_tail || is_shaft) && std::abs(other.baseline - first.baseline) < 0.05f * em &&
          std::ranges::find(parts, id) == parts.end())
        parts.push_back(id), box |= other.box;
    }
    sheet.spend(parts.size() * parts.size());
  }
  if (parts.size() == 1) return;
  const auto has = [&](std::u32string_view codes) {
    return std::ranges::any_of(parts, [&](ItemId id) { return is_one_of(sheet[id].code, codes); });
  };
  const int heads = has(U"←⇐") + 2 * has(U"→⇒");
  const char32_t code = has(U"↪↩")  ? (has(U"←") ? U'↩' : U'↪')
                        : has(U"↦") ? (has(U"−") ? U'⟼' : U'↦')
                                    : (is_double ? U"⟸⟹⟺" : U"⟵⟶⟷")[heads - 1];
  // That of \longrightarrow is 1.6 em long. Any other length is made to fit a label.
  Item& arrow = sheet[join_as(sheet, code, parts)];
  arrow.is_sized = is_one_of(code, U"⟵⟶") && (parts.size() != 2 || std::abs(box.width() - 1.611f * em) > 0.04f * em);
}

// An equals sign with a tilde over it, a bar or a colon against it.
void join_equals(Sheet& sheet, ItemId id) {
  const Item first = sheet[id];
  const float em = first.size;
  const Point point{first.code == U'∼' ? first.middle() : first.box.x1 + 0.05f * em, first.baseline - 0.1f * em};
  const ItemId equals = partner(sheet, id, point, [](const Item& item) { return item.code == '='; });
  if (equals == kNone || first.is_smaller_than(sheet[equals].size)) return;
  const float overlap = first.box.x1 - sheet[equals].box.x0;
  if (first.code == U'∼' && first.baseline - sheet[equals].baseline > -0.45f * em) {
    // The two are centred on the axis together.
    sheet[join_as(sheet, U'≅', {equals, id})].baseline -= 0.05f * em;
  } else if (first.code != U'∼' && overlap > 0.04f * em) {
    join_as(sheet, first.code == ':' ? U'≔' : U'⊧', {equals, id});
  }
}

// Three full stops, each under the last or down to its right.
void join_dots(Sheet& sheet, ItemId top) {
  const Item first = sheet[top];
  const float em = first.size;
  ItemIds parts =
      sheet.find({first.box.x0, first.baseline + 0.05f * em, first.box.x0 + 1.2f * em, first.baseline + 0.5f * em});
  std::erase_if(parts, [&](ItemId id) {
    return sheet[id].code != '.' || sheet[id].baseline < first.baseline + 0.2f * em ||
           sheet[id].baseline > first.baseline + em;
  });
  if (parts.size() != 2) return;
  sort_by(parts, [&](ItemId id) { return -sheet[id].baseline; });
  parts.push_back(top);
  join_as(sheet, sheet[parts[0]].box.x0 - first.box.x0 < 0.1f * em ? U'⋮' : U'⋱', parts);
}

// Three full stops or centred dots in a row. More than four are a leader.
void join_ellipsis(Sheet& sheet, ItemId id) {
  const Item first = sheet[id];
  const auto is_dot = [&](ItemId at) {
    if (at < 0 || at >= std::ssize(sheet.items)) return false;
    const Item& item = sheet[at];
    return item.code == first.code && item.baseline == first.baseline && item.is_free() &&
           std::abs(item.box.x0 - first.box.x0) < 0.75f * first.size * std::abs(at - id);
  };
  if (is_dot(id - 1) || !is_dot(id + 1) || !is_dot(id + 2) || (is_dot(id + 3) && is_dot(id + 4))) return;
  sheet[join_as(sheet, first.code == '.' ? U'…' : U'⋯', {id, id + 1, id + 2})].is_math = first.is_math;
}

// Word draws a long bar, and other editors a wide brace, with copies of one glyph that overlap.
void join_level_pieces(Sheet& sheet, ItemId start) {
  const Item first = sheet[start];
  const float slack = 0.03f * first.size;
  ItemIds parts{start};
  Box box = first.box;
  for (size_t count = 0; count < parts.size();) {
    count = parts.size();
    for (const ItemId id : sheet.find(box.grown(slack / 2, 0)))
      if (sheet[id].code == first.code && sheet[id].has_ink && std::abs(sheet[id].baseline - first.baseline) < slack &&
          std::ranges::find(parts, id) == parts.end())
        parts.push_back(id), box |= sheet[id].box;
    sheet.spend(parts.size() * parts.size());
  }
  if (parts.size() > 1) sheet[join_as(sheet, first.code, parts, true)].is_wide = true;
}

// TeX takes tall fences and large operators in an exponent from a font of the text's size. What stands on their axis
// shows the size of their row.
void size_by_neighbours(Sheet& sheet, ItemId id) {
  const Item sign = sheet[id];
  const float axis = sign.box.center().y, reach = 0.3f * sign.size;
  float size = 0;
  for (const ItemId other : sheet.find({sign.box.x0 - reach, axis - reach, sign.box.x1 + reach, axis + reach}))
    if (const Item& item = sheet[other];
        !item.is_sized && std::abs(item.baseline - kAxisEm * item.size - axis) < 0.04f * sign.size)
      size = std::max(size, item.size);
  if (!size || size > kLeastMainSize * sign.size) return;
  // If a line of the full size has that axis too, the small neighbour is a cell of a small matrix.
  const auto is_base = [&](ItemId other) {
    const Item& item = sheet[other];
    return !item.is_sized && !item.is_smaller_than(sign.size) &&
           std::abs(item.baseline - kAxisEm * item.size - axis) < 0.1f * sign.size;
  };
  if (std::ranges::any_of(sheet.find({sign.box.x0 - kScriptLengthEm * sign.size, axis,
                                      sign.box.x1 + kScriptLengthEm * sign.size, axis}),
                          is_base))
    return;
  for (const ItemId other : sheet.find(sign.box.grown(kScriptLengthEm * sign.size, 0)))
    if (Item& item = sheet[other]; item.is_sized && item.code && item.box.y0 == sign.box.y0 && item.size == sign.size)
      item.size = size, item.baseline = axis + kAxisEm * size;
}

}  // namespace

void join_compounds(Sheet& sheet) {
  const ItemId count = static_cast<ItemId>(sheet.items.size());
  ItemIds strokes, bar_pieces;
  for (ItemId id = 0; id < count; ++id) {
    const Item& item = sheet[id];
    if (!item.is_free() || item.atom == Atom::kWord || item.atom == Atom::kLetter) continue;
    if (is_upright_piece(item)) join_upright_pieces(sheet, id);
    if (!sheet[id].is_free()) continue;
    switch (sheet[id].code) {
      case U'╰':
      case U'╭':
        join_brace(sheet, id);
        break;
      case U'→':
      case U'←':
      case U'⇒':
      case U'⇐':
        join_arrow(sheet, id);
        break;
      case U'∼':
      case ':':
      case '|':
        join_equals(sheet, id);
        break;
      case '.':
        if (sheet.scope(sheet[id]).kind == LabelKind::kFormula) join_dots(sheet, id);
        if (sheet[id].is_free()) join_ellipsis(sheet, id);
        break;
      case U'⋅':
        join_ellipsis(sheet, id);
        break;
      case U'⏞':
      case U'⏟':
      case kMacron:
        if (sheet[id].has_ink && sheet[id].is_math) join_level_pieces(sheet, id);
        break;
      case U'‾':
        bar_pieces.push_back(id);
        break;
      case kStroke:
      case '/':
        strokes.push_back(id);
    }
  }
  // These two go on what may itself be a compound.
  for (const ItemId id : bar_pieces)
    if (sheet[id].is_free()) join_bar_pieces(sheet, id);
  for (const ItemId id : strokes)
    if (sheet[id].is_free()) join_stroke(sheet, id);
  for (ItemId id = 0; id < std::ssize(sheet.items); ++id)
    if (const Item& item = sheet[id];
        item.is_sized && item.is_free() && (is_fence(item.atom) || item.atom == Atom::kLarge))
      size_by_neighbours(sheet, id);
}

}  // namespace edgelayout::math
