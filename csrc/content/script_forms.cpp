#include "content/script_forms.h"

namespace edgelayout {
namespace {

// In em. These forms are about 0.4 high. Old-style figures that reach below the baseline are 0.6 or more.
constexpr float kLeastHeight = 0.2f, kMostHeight = 0.54f;
// In em above the baseline.
constexpr float kLeastRaisedBottom = 0.17f, kLeastRaisedTop = 0.55f;
constexpr float kMostLoweredBottom = -0.04f, kLeastLoweredTop = 0.1f, kMostLoweredTop = 0.39f;
// An ordinary sign has its middle at about 0.27.
constexpr float kLeastRaisedMiddle = 0.41f, kMostLoweredMiddle = 0.15f;

}  // namespace

uint32_t ScriptForms::classify(const Glyph& glyph, const Span& span, const Box& ink) {
  if (span.angle % 90 || span.flags & (kType3 | kInvisible | kMathFont) || glyph.flags & kUnmapped) return 0;
  const Matrix level = span.angle ? Matrix::levelling(span.angle) : Matrix{};
  const Box box = level(ink);
  const float baseline = level(glyph.origin).y;
  const float top = (baseline - box.y0) / span.size, bottom = (baseline - box.y1) / span.size;
  if (is_script_sign(glyph.code)) {
    const float middle = (top + bottom) / 2;
    if (glyph.code == ',') return bottom > kLeastRaisedBottom ? kRaisedForm : 0u;
    return middle > kLeastRaisedMiddle ? kRaisedForm : middle < kMostLoweredMiddle ? kLoweredForm : 0u;
  }
  if (top - bottom > kMostHeight && bottom > kLeastRaisedBottom / 2) lifted_fonts_.insert(span.font);
  if (top - bottom < kLeastHeight || top - bottom > kMostHeight) return 0;
  if (bottom > kLeastRaisedBottom && top > kLeastRaisedTop) return kRaisedForm;
  return bottom < kMostLoweredBottom && top > kLeastLoweredTop && top < kMostLoweredTop ? kLoweredForm : 0u;
}

void ScriptForms::confirm(Content& content) const {
  std::vector<Glyph>& glyphs = content.glyphs;
  for (auto begin = glyphs.begin(), end = begin; begin != glyphs.end(); begin = end) {
    const uint32_t form = begin->flags & kScriptForms;
    end = std::find_if(begin, glyphs.end(), [&](const Glyph& glyph) { return (glyph.flags & kScriptForms) != form; });
    if (!form) continue;
    // The height of a sign says less than that of a figure, so it only counts next to one.
    const bool only_signs = std::all_of(begin, end, [](const Glyph& glyph) { return is_script_sign(glyph.code); });
    if (only_signs || lifted_fonts_.contains(content.span(*begin).font))
      for (auto glyph = begin; glyph != end; ++glyph) glyph->flags &= ~kScriptForms;
  }
}

}  // namespace edgelayout
