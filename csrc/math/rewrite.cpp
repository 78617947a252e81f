#include "math/rewrite.h"

#include "common/collections.h"
#include "math/writers.h"
#include "text/styles.h"

namespace edgelayout::math {
namespace {

// All in em. The readable text of a formula within a line is at least as tall as the words around it.
constexpr float kAscent = 0.7f, kDescent = 0.2f;
constexpr float kLeastSpace = 0.14f, kMaxItalicCorrection = 0.3f, kLeastCellGap = 0.5f;

// Glyphs that stay side by side: those of an item, or the readable text of a part of a formula.
struct Piece {
  float start;
  std::span<const Placed> glyphs;
  bool is_formula;
};

// A segment that is put together anew.
struct Target {
  const Line* line = nullptr;  // none if it only loses glyphs
  std::vector<Piece> pieces;
  bool is_changed = false;
};

class Rewriter {
 public:
  Rewriter(const Sheet& sheet, const std::vector<Segment>& segments)
      : sheet_(sheet),
        segments_(segments),
        targets_(segments.size()),
        sources_(sheet.items.size(), kNone),
        target_of_(sheet.items.size(), kNone),
        is_replaced_(sheet.items.size()) {
    for (ItemId id = 0; id < std::ssize(sheet.items); ++id) {
      if (sheet[id].segment != kNone && !sheet[id].glyphs.empty()) sources_[id] = sheet[id].segment;
      if (!sheet[id].is_free() && sources_[sheet[id].whole] == kNone) sources_[sheet[id].whole] = sources_[id];
    }
  }

  void add(const FoundFormula& found) {
    if (found.is_displayed ? !place_display(found) : !std::ranges::all_of(found.parts, [&](const Part& part) {
          return place_line(*part.line);
        }))
      return;
    std::vector<ReadableCharacter> text = to_readable(sheet_.tree, found.root);
    Formula formula{{},
                    to_latex(sheet_.tree, found.root),
                    to_mathml(sheet_.tree, found.root, found.is_displayed),
                    {},
                    found.is_displayed};
    if (!found.number.empty()) text.push_back({' ', {}});
    for (const ItemId id : found.number) {
      if (const Item& item = sheet_[id]; item.code == U'…') {
        text.push_back({item.code, item.box});
      } else {
        for (const Placed& glyph : item.glyphs) text.push_back({glyph.code, glyph.box}), formula.number += glyph.code;
      }
      is_replaced_[id] = true;
    }
    formula.text.reserve(text.size());
    for (const ReadableCharacter& character : text)
      formula.text += character.code == '\n' && !found.is_displayed ? U' ' : character.code;
    auto begin = text.begin();
    for (const Part& part : found.parts) {
      for (const ItemId id : part.items) is_replaced_[id] = true;
      if (begin == text.end()) continue;
      const auto end = found.is_displayed ? text.end() : std::find_if(begin, text.end(), [](const auto& character) {
        return character.code == '\n';
      });
      add_text(part, {begin, end}, found.is_displayed);
      begin = end + (end != text.end());
    }
    page_.formulas.push_back(std::move(formula));
  }

  PageWithFormulas finish(const std::vector<Group>& groups, const std::vector<LabelKind>& kinds) {
    hand_out_glyphs();
    page_.segments.reserve(segments_.size());
    for (size_t at = 0; at < segments_.size(); ++at)
      page_.segments.push_back(targets_[at].is_changed ? rebuilt(segments_[at], targets_[at]) : segments_[at]);
    regroup(groups, kinds);
    return std::move(page_);
  }

 private:
  // The segment that has most of the items, among those that no other line has taken.
  int claim(std::span<const ItemId> items, const Line& line) {
    Tally<int> sources;
    for (const ItemId id : items)
      if (const Line* owner = targets_[sources_[id]].line; !owner || owner == &line)
        sources.add(sources_[id], sheet_[id].box.width() + 0.01f);
    const int target = sources.most(kNone);
    if (target == kNone) return kNone;
    targets_[target].line = &line, targets_[target].is_changed = true;
    for (const ItemId id : items) target_of_[id] = target;
    return target;
  }

  bool place_display(const FoundFormula& found) {
    ItemIds items = found.number;
    for (const Part& part : found.parts) items.insert(items.end(), part.items.begin(), part.items.end());
    const int target = claim(items, *found.parts[0].line);
    if (target != kNone) displays_.emplace_back(target, &found);
    return target != kNone;
  }

  // A line becomes one segment, but for where it was cut at a gap, as between cells.
  bool place_line(const Line& line) {
    const std::span<const ItemId> items = line.items;
    if (target_of_[items[0]] != kNone) return target_of_[items.back()] != kNone;
    size_t begin = 0;
    for (size_t at = 1; at <= items.size(); ++at) {
      if (at < items.size()) {
        const Item &last = sheet_[items[at - 1]], &next = sheet_[items[at]];
        const bool is_cut = last.segment != next.segment && !last.is_math && !next.is_math &&
                            last.atom == Atom::kWord && next.atom == Atom::kWord;
        if (!is_cut || next.box.x0 - last.box.x1 < kLeastCellGap * line.size) continue;
      }
      if (claim(items.subspan(begin, at - begin), line) == kNone) return false;
      begin = at;
    }
    return true;
  }

  void add_text(const Part& part, std::span<const ReadableCharacter> text, bool is_displayed) {
    const Line& line = *part.line;
    const int target = target_of_[part.items[0]];
    Box whole = Box::none();
    for (const ItemId id : part.items) whole |= sheet_[id].box;
    const uint32_t style = kFirstFormula + kFirstLink * static_cast<uint32_t>(page_.formulas.size());
    std::vector<Placed>& glyphs = texts_.emplace_back();
    glyphs.reserve(text.size());
    for (const auto& [code, own] : text) {
      Box box = code == ' ' || code == '\n' ? glyphs.back().box : own.valid() ? own : whole;
      if (!is_displayed)
        box.y0 = std::min(box.y0, line.baseline - kAscent * line.size),
        box.y1 = std::max(box.y1, line.baseline + kDescent * line.size);
      glyphs.push_back({{code, box, {whole.x0, line.baseline}, segments_[target].glyphs[0].span, style << kStyleShift},
                        whole.x0,
                        whole.x1,
                        line.baseline,
                        line.size});
    }
    targets_[target].pieces.push_back({whole.x0, glyphs, true});
  }

  // A whole comes after its parts, so going backwards passes its fate on to them.
  void hand_out_glyphs() {
    for (ItemId id = static_cast<ItemId>(sheet_.items.size()) - 1; id >= 0; --id) {
      const Item& item = sheet_[id];
      if (!item.is_free()) target_of_[id] = target_of_[item.whole], is_replaced_[id] = is_replaced_[item.whole];
      if (!item.glyphs.empty() && target_of_[id] != kNone) targets_[item.segment].is_changed = true;
    }
    for (ItemId id = 0; id < std::ssize(sheet_.items); ++id) {
      const Item& item = sheet_[id];
      if (item.glyphs.empty() || is_replaced_[id]) continue;
      Target& target = targets_[target_of_[id] == kNone ? item.segment : target_of_[id]];
      if (target.is_changed) target.pieces.push_back({item.glyphs[0].start, item.glyphs, false});
    }
  }

  static Segment rebuilt(const Segment& old, Target& target) {
    Segment segment{{},
                    Box::none(),
                    old.angle,
                    target.line ? target.line->size : old.size,
                    target.line ? target.line->baseline : old.baseline,
                    old.font,
                    false,
                    old.is_artifact};
    sort_by(target.pieces, [](const Piece& piece) { return piece.start; });
    size_t count = 0;
    for (const Piece& piece : target.pieces) count += piece.glyphs.size();
    segment.glyphs.reserve(count);
    bool follows_formula = false;
    for (const Piece& piece : target.pieces) {
      const size_t first = segment.glyphs.size();
      segment.glyphs.insert(segment.glyphs.end(), piece.glyphs.begin(), piece.glyphs.end());
      Placed& glyph = segment.glyphs[first];
      if (first && (piece.is_formula || follows_formula)) {
        const bool may_cling = follows_formula && is_one_of(glyph.code, U",.;:)]-’?");
        const bool is_spaced = glyph.start - segment.glyphs[first - 1].end >
                               (may_cling ? kMaxItalicCorrection : kLeastSpace) * segment.size;
        glyph.flags = is_spaced ? glyph.flags | kWordStart : glyph.flags & ~kWordStart;
        // In an italic theorem, a lone full stop would be an emphasis of its own.
        if (may_cling && !is_spaced && is_one_of(glyph.code, U",.;:")) glyph.flags &= ~(kItalicText << kStyleShift);
      }
      follows_formula = piece.is_formula;
    }
    for (const Placed& glyph : segment.glyphs) segment.box |= glyph.box;
    return segment;
  }

  // Groups that share a displayed formula become one, and a group that has lost all its text goes.
  void regroup(const std::vector<Group>& groups, const std::vector<LabelKind>& kinds) {
    std::vector<int> group_of(segments_.size(), kNone);
    for (int at = 0; at < std::ssize(groups); ++at)
      for (const size_t node : groups[at].nodes)
        if (node < group_of.size()) group_of[node] = at;
    page_.groups = groups;
    DisjointSets sets(groups.size());
    for (const auto& [target, found] : displays_) {
      const int host = found->parts[0].line->group;
      for (const Part& part : found->parts) sets.join(host, part.line->group);
    }
    for (size_t node = 0; node < segments_.size(); ++node) {
      const Line* line = targets_[node].line;
      if (line && sheet_.scopes[line->group].kind != LabelKind::kFigure && is_display(static_cast<int>(node)))
        group_of[node] = line->group;
    }
    for (Group& group : page_.groups) std::erase_if(group.nodes, [&](size_t node) { return node < segments_.size(); });
    std::vector<Box> texts(groups.size(), Box::none());
    for (size_t node = segments_.size(); node--;) {
      if (group_of[node] == kNone || page_.segments[node].glyphs.empty()) continue;
      const int at = sets.find(group_of[node]);
      page_.groups[at].nodes.push_back(static_cast<int>(node));
      texts[at] |= page_.segments[node].box;
    }
    // Prose that has been joined with a formula keeps its label, and is parted from it again below.
    for (size_t at = 0; at < groups.size(); ++at)
      if (Group& whole = page_.groups[sets.find(static_cast<int>(at))]; kinds[whole.label] == LabelKind::kFormula)
        whole.label = groups[at].label;
    std::vector<Group> kept;
    for (size_t at = 0; at < groups.size(); ++at) {
      Group& group = page_.groups[at];
      const bool had_text = !groups[at].nodes.empty() && static_cast<size_t>(groups[at].nodes[0]) < segments_.size();
      if (had_text && !texts[at].valid()) continue;
      std::ranges::sort(group.nodes);
      // The model's box stands unless text has come into the group from outside it.
      const Box slack = group.box.grown(sheet_.body_size, sheet_.body_size);
      if (had_text && (texts[at] & slack).area() < texts[at].area()) group.box |= texts[at];
      part_displays(std::move(group), kinds, kept);
    }
    page_.groups = std::move(kept);
  }

  bool is_display(int node) const { return std::ranges::count(displays_, node, &Display::first); }

  // A group of prose is cut above and below each displayed formula in it.
  void part_displays(Group group, const std::vector<LabelKind>& kinds, std::vector<Group>& parts) const {
    const auto formula_label = std::ranges::find(kinds, LabelKind::kFormula);
    if (kinds[group.label] == LabelKind::kFormula || formula_label == kinds.end() ||
        std::ranges::none_of(group.nodes, [&](int node) { return is_display(node); }))
      return parts.push_back(std::move(group));
    std::vector<int> nodes = std::exchange(group.nodes, {});
    std::erase_if(nodes, [&](size_t node) { return node >= segments_.size(); });
    sort_by(nodes, [&](int node) { return page_.segments[node].baseline; });
    const size_t first = parts.size();
    for (size_t at = 0; at < nodes.size(); ++at) {
      if (!at || is_display(nodes[at]) != is_display(nodes[at - 1])) {
        parts.push_back(group), parts.back().box = Box::none();
        if (is_display(nodes[at])) parts.back().label = static_cast<int>(formula_label - kinds.begin());
      }
      parts.back().nodes.push_back(nodes[at]), parts.back().box |= page_.segments[nodes[at]].box;
    }
    for (Group& part : std::span(parts).subspan(first)) std::ranges::sort(part.nodes);
  }

  using Display = std::pair<int, const FoundFormula*>;  // its segment first

  const Sheet& sheet_;
  const std::vector<Segment>& segments_;
  std::vector<Target> targets_;
  std::vector<int> sources_, target_of_;  // for each item, a segment
  std::vector<bool> is_replaced_;
  std::vector<std::vector<Placed>> texts_;
  std::vector<Display> displays_;
  PageWithFormulas page_;
};

}  // namespace

PageWithFormulas rewrite(const Sheet& sheet, const std::vector<FoundFormula>& found,
                         const std::vector<Segment>& segments, const std::vector<Group>& groups,
                         const std::vector<LabelKind>& kinds) {
  Rewriter rewriter(sheet, segments);
  for (const FoundFormula& formula : found) rewriter.add(formula);
  return rewriter.finish(groups, kinds);
}

}  // namespace edgelayout::math
