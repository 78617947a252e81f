#include "math/found.h"

namespace edgelayout::math {

namespace {

// Whether mathematics that is in none of the formula's lines stands beside it, half a line higher or lower. Then both
// are pieces of something larger.
bool is_crowded(Sheet& sheet, const FoundFormula& formula, const Line& line, const Box& box) {
  constexpr float kBesideEm = 0.6f, kHalfLineEm = 0.85f;
  return std::ranges::any_of(sheet.find(box.grown(kBesideEm * line.size, kAxisEm * line.size)), [&](ItemId id) {
    const auto holds = [&](const Part& part) { return std::ranges::count(part.line->items, id); };
    sheet.spend(line.items.size() * formula.parts.size() / 8);
    return std::abs(sheet[id].baseline - line.baseline) < kHalfLineEm * line.size &&
           sheet.scope(sheet[id]).kind == LabelKind::kFormula && !std::ranges::count(formula.number, id) &&
           std::ranges::none_of(formula.parts, holds);
  });
}

}  // namespace

bool stands_clear(Sheet& sheet, const FoundFormula& formula, const std::vector<bool>& is_stray) {
  // A limit or an accent that was not recognised is no further from its base than this, in em.
  constexpr float kReach = 0.25f, kTallEm = 0.7f;
  for (const Part& part : formula.parts) {
    const float em = part.line->size;
    Box box = Box::none();
    for (const ItemId id : part.items) box |= sheet[id].box;
    for (const ItemId id : sheet.find(box.grown(kReach * em, kReach * em))) {
      const Item& item = sheet[id];
      sheet.spend(part.items.size() / 8);
      if (!is_stray[id] && !box.contains(item.box.center())) continue;
      if (std::ranges::find(part.items, id) != part.items.end()) continue;
      sheet.spend(part.line->items.size() / 8);
      if (!std::ranges::count(part.line->items, id) && !std::ranges::count(formula.number, id)) return false;
    }
    if (formula.is_displayed && is_crowded(sheet, formula, *part.line, box)) return false;
    const Box inner = box.grown(-0.1f * em, -0.05f * em);
    sheet.spend((sheet.bars.size() + sheet.drawings.size()) / 8);
    // A rule that runs on beyond it belongs to a table, and a shape around it is a frame or a background.
    const auto crosses = [&](const Box& shape) {
      return (shape & inner).valid() && !(shape.x0 < inner.x0 && shape.x1 > inner.x1 &&
                                          (shape.height() > inner.height() || shape.width() > box.width() + 2 * em));
    };
    const auto is_over = [&](const Box& bar) {
      return bar.x0 > box.x0 - kReach * em && bar.x1 < box.x1 + kReach * em &&
             bar.y0 > std::min(box.y0, part.line->baseline - kTallEm * em) - kReach * em && bar.y0 < box.y1;
    };
    if (std::ranges::any_of(sheet.bars, crosses) || std::ranges::any_of(sheet.bars, is_over) ||
        std::ranges::any_of(sheet.drawings, crosses))
      return false;
  }
  return true;
}

}  // namespace edgelayout::math
