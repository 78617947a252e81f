#include "math/found.h"

namespace edgelayout::math {

bool stands_clear(Sheet& sheet, const FoundFormula& formula, const std::vector<bool>& is_stray) {
  // A limit or an accent that was not recognised is no further from its base than this, in em.
  constexpr float kReach = 0.25f;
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
    const Box inner = box.grown(-0.1f * em, -0.05f * em);
    sheet.spend((sheet.bars.size() + sheet.drawings.size()) / 8);
    // A rule that runs on beyond it belongs to a table, and a shape around it is a frame or a background.
    const auto crosses = [&](const Box& shape) {
      return (shape & inner).valid() && !(shape.x0 < inner.x0 && shape.x1 > inner.x1 &&
                                          (shape.height() > inner.height() || shape.width() > box.width() + 2 * em));
    };
    const auto is_over = [&](const Box& bar) {
      return bar.x0 > box.x0 - kReach * em && bar.x1 < box.x1 + kReach * em && bar.y0 > box.y0 - kReach * em &&
             bar.y0 < box.y1;
    };
    if (std::ranges::any_of(sheet.bars, crosses) || std::ranges::any_of(sheet.bars, is_over) ||
        std::ranges::any_of(sheet.drawings, crosses))
      return false;
  }
  return true;
}

}  // namespace edgelayout::math
