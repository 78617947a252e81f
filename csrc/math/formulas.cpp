#include "math/formulas.h"

#include "math/compounds.h"
#include "math/displays.h"
#include "math/faces.h"
#include "math/inline.h"
#include "math/rewrite.h"
#include "math/structures.h"
#include "text/styles.h"

namespace edgelayout::math {
namespace {

bool may_have_formulas(const Content& content, const std::vector<Group>& groups, const std::vector<LabelKind>& kinds) {
  const auto is_for_formulas = [](const Span& span) {
    const Face face = face_of(span.flags);
    return face != Face::kText && face != Face::kPi && face != Face::kSans;
  };
  return std::ranges::any_of(groups,
                             [&](const Group& group) { return kinds.at(group.label) == LabelKind::kFormula; }) ||
         std::ranges::any_of(content.spans, is_for_formulas);
}

// The items that are left over from some formula: accents, pieces, and short lines of small type.
std::vector<bool> find_strays(const Sheet& sheet, const std::vector<Line>& lines) {
  std::vector<bool> is_stray(sheet.items.size());
  for (const Line& line : lines) {
    const Scope& scope = sheet.scopes[line.group];
    const bool is_small =
        line.size < 0.8f * scope.size && scope.kind != LabelKind::kFigure && count_prose_words(sheet, line) < 3;
    for (const ItemId id : line.items) {
      const Item& item = sheet[id];
      is_stray[id] = is_small || item.atom >= Atom::kAccent ||
                     (item.is_sized && line.items.size() == 1 && (item.code || item.node == Tree::kUnexplained));
    }
  }
  return is_stray;
}

std::vector<FoundFormula> find_formulas(Sheet& sheet, const std::vector<Line>& lines) {
  std::vector<FoundFormula> found;
  const std::vector<bool> is_displayed = find_displays(sheet, lines, found), is_stray = find_strays(sheet, lines);
  std::vector<std::vector<const Line*>> by_group(sheet.scopes.size());
  for (size_t at = 0; at < lines.size(); ++at)
    if (!is_displayed[at] && !is_stray[lines[at].items[0]] && sheet.is_typeset)
      by_group[lines[at].group].push_back(&lines[at]);
  for (const auto& group : by_group) find_inline_formulas(sheet, group, found);
  std::erase_if(found, [&](const FoundFormula& formula) {
    return !sheet.tree[formula.root].is_explained || !stands_clear(sheet, formula, is_stray);
  });
  found.resize(std::min(found.size(), kMaxFormulas));
  return found;
}

}  // namespace

std::optional<PageWithFormulas> read_formulas(const Content& content, const std::vector<Segment>& segments,
                                              const std::vector<Group>& groups, const std::vector<LabelKind>& kinds,
                                              float body_size) {
  // Without the ink of glyphs, a tall fence looks like a small one, and a matrix like lines of formulas.
  if (!content.has_inks || !may_have_formulas(content, groups, kinds)) return {};
  try {
    Sheet sheet(content, segments, groups, kinds, body_size);
    if (sheet.items.empty()) return {};
    join_compounds(sheet);
    join_structures(sheet);
    const std::vector<Line> lines = find_lines(sheet);
    const std::vector<FoundFormula> found = find_formulas(sheet, lines);
    if (found.empty()) return {};
    return rewrite(sheet, found, segments, groups, kinds);
  } catch (const TooCrowded&) {
    return {};
  }
}

}  // namespace edgelayout::math
