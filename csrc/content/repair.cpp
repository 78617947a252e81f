#include "content/repair.h"

#include <array>
#include <map>

#include "common/collections.h"
#include "content/codes.h"
#include "content/fonts.h"
#include "content/vertical.h"
#include "math/encodings.h"

namespace edgelayout {
namespace {

// OCR layers follow the skew of the scan. Within this many degrees, text counts as level or upright.
constexpr int kMaxSkew = 4;
constexpr float kLeastSize = 0.1f;
// Fonts for mathematics claim several em of height for every glyph, which would make lines overlap.
constexpr float kMaxAscentEm = 1.15f, kMaxDescentEm = 0.4f;
// Some fonts give only the ink, so that a line of small letters would be thinner than its neighbours.
constexpr float kMinAscentEm = 0.65f, kMinDescentEm = 0.1f;
// A glyph's box that is this many times as wide as the step to the next glyph is not its own.
constexpr float kLeastOverlap = 1.8f;

void drop_nonsense(Content& content) {
  const Box page = content.page();
  const float longest = std::max(content.width, content.height);
  for (Span& span : content.spans) {
    span.size = span.size > kLeastSize ? std::min(span.size, longest) : kLeastSize;
    const int angle = (span.angle % 360 + 360) % 360, square = (angle + 45) / 90 * 90;
    span.angle = std::abs(angle - square) <= kMaxSkew ? square % 360 : angle;
  }
  const Box reach = page.grown(longest, longest);
  std::erase_if(content.glyphs, [&](const Glyph& g) { return !(g.box & page).valid() || !reach.contains(g.origin); });
  std::erase_if(content.shapes, [&](const Shape& shape) { return !(shape.box & page).valid(); });
  for (Glyph& glyph : content.glyphs) glyph.box = glyph.box & page;
  for (Shape& shape : content.shapes) shape.box = shape.box & page;
}

// Ghostscript can give each glyph of a Type 3 font the box of the whole font, which covers its neighbours. Such a glyph
// is as wide as the shortest step from it to the next one. `repair_boxes` then gives it a height.
void repair_type3_boxes(Content& content) {
  struct Measure {
    std::vector<float> steps, overlaps;
    std::map<char32_t, float> advances;
  };
  std::map<std::pair<uint32_t, float>, Measure> fonts;
  for (size_t i = 0; i + 1 < content.glyphs.size(); ++i) {
    const Glyph &glyph = content.glyphs[i], &next = content.glyphs[i + 1];
    const Span& span = content.span(glyph);
    const float step = next.origin.x - glyph.origin.x;
    if (!(span.flags & kType3) || span.angle || next.origin.y != glyph.origin.y || step <= 0) continue;
    Measure& font = fonts[{span.font, span.size}];
    font.steps.push_back(step), font.overlaps.push_back(glyph.box.width() / step);
    if (next.flags & (kAfterSpace | kAfterGap)) continue;
    float& advance = font.advances.try_emplace(glyph.code, step).first->second;
    advance = std::min(advance, step);
  }
  for (auto& [key, font] : fonts) font.steps = {median(font.steps)}, font.overlaps = {median(font.overlaps)};
  std::erase_if(fonts, [](const auto& font) { return font.second.overlaps[0] < kLeastOverlap; });
  if (fonts.empty()) return;
  for (Glyph& glyph : content.glyphs) {
    const Span& span = content.span(glyph);
    const auto found = fonts.find({span.font, span.size});
    if (found == fonts.end() || span.angle) continue;
    const float advance = found->second.advances.try_emplace(glyph.code, found->second.steps[0]).first->second;
    glyph.box = {glyph.origin.x, glyph.origin.y, glyph.origin.x + advance, glyph.origin.y};
  }
}

// A Type 3 font has a scale of its own, so its nominal size can be anything. An average glyph is half an em wide.
void repair_type3_sizes(Content& content) {
  std::map<std::pair<uint32_t, float>, std::vector<float>> widths;
  for (const Glyph& glyph : content.glyphs)
    if (const Span& span = content.span(glyph); span.flags & kType3)
      widths[{span.font, span.size}].push_back(span.angle % 180 ? glyph.box.height() : glyph.box.width());
  for (auto& [font, all] : widths) all = {median(all)};
  for (Span& span : content.spans) {
    const auto found = widths.find({span.font, span.size});
    if (found == widths.end()) continue;
    const float width = found->second[0];
    if (width < 0.2f * span.size || width > 1.3f * span.size) span.size = std::max(2 * width, kLeastSize);
  }
}

// LaTeX draws lines, arrows and round corners with these fonts. Their glyphs are no characters.
void drop_drawing_glyphs(Content& content) {
  static const std::array kFonts{describe_font("LCIRCLE10", 0).id, describe_font("LCIRCLEW10", 0).id,
                                 describe_font("LINE10", 0).id, describe_font("LINEW10", 0).id};
  const auto draws = [](const Span& span) { return std::ranges::count(kFonts, span.font) > 0; };
  if (std::ranges::any_of(content.spans, draws))
    std::erase_if(content.glyphs, [&](const Glyph& glyph) { return draws(content.span(glyph)); });
}

// A font whose name does not say so is monospaced if its narrow letters are as wide as the others.
void measure_monospace(Content& content) {
  constexpr std::string_view kNarrow = "fijlrt";
  // Half an em is also the width of Latin letters in Asian fonts, and of every glyph in a font without metrics.
  constexpr float kLeastPitchEm = 0.51f, kMostPitchEm = 0.72f, kToleranceEm = 0.015f;
  constexpr int kLeastLetters = 6;
  struct Measure {
    float pitch = 0;
    uint32_t letters = 0;
    bool has_narrow = false, varies = false;
  };
  std::map<uint32_t, Measure> fonts;
  for (auto run = content.glyphs.begin(), next = run; run != content.glyphs.end(); run = next) {
    next = std::find_if(run, content.glyphs.end(), [&](const Glyph& glyph) { return glyph.span != run->span; });
    const Span& span = content.span(*run);
    if (span.angle || span.flags & (kMonospace | kInvisible | kMathFont | kType3)) continue;
    Measure& font = fonts[span.font];
    for (auto glyph = run; glyph != next && !font.varies; ++glyph) {
      if (glyph->code < 'a' || glyph->code > 'z') continue;
      const float width = glyph->box.width() / span.size;
      if (!font.letters) font.pitch = width;
      font.varies = std::abs(width - font.pitch) > kToleranceEm || width < kLeastPitchEm || width > kMostPitchEm;
      font.letters |= 1u << (glyph->code - 'a'),
          font.has_narrow |= kNarrow.find(static_cast<char>(glyph->code)) != kNarrow.npos;
    }
  }
  for (const auto& [id, font] : fonts)
    if (!font.varies && font.has_narrow && std::popcount(font.letters) >= kLeastLetters)
      for (Span& span : content.spans) span.flags |= span.font == id ? kMonospace : 0u;
}

void repair_boxes(Content& content) {
  std::vector<const Extent*> standard;
  for (const Span& span : content.spans)
    standard.push_back(span.flags & kEmbedded ? nullptr : standard_extent(span.font));
  content.extents.assign(content.spans.size(), {});
  for (Glyph& glyph : content.glyphs) {
    const Span& span = content.span(glyph);
    if (span.angle) continue;
    const float baseline = glyph.origin.y, em = span.size;
    if (const Extent* extent = standard[glyph.span])
      glyph.box.y0 = baseline - extent->ascent * em, glyph.box.y1 = baseline + extent->descent * em;
    content.extents[glyph.span] = {(baseline - glyph.box.y0) / em, (glyph.box.y1 - baseline) / em};
    glyph.box.y0 = std::clamp(glyph.box.y0, baseline - kMaxAscentEm * em, baseline - kMinAscentEm * em);
    glyph.box.y1 = std::clamp(glyph.box.y1, baseline + kMinDescentEm * em, baseline + kMaxDescentEm * em);
  }
}

}  // namespace

void repair(Content& content) {
  drop_nonsense(content);
  drop_drawing_glyphs(content);
  repair_type3_boxes(content);
  repair_type3_sizes(content);
  math::decode_fonts(content);
  repair_codes(content);
  measure_monospace(content);
  find_vertical_writing(content);
}

int main_angle(const Content& content) {
  float glyphs_at[4] = {};
  for (const Glyph& glyph : content.glyphs)
    if (const int angle = content.span(glyph).angle; angle % 90 == 0) ++glyphs_at[angle / 90 & 3];
  return 90 * static_cast<int>(std::max_element(glyphs_at, glyphs_at + 4) - glyphs_at);
}

Matrix turn_upright(Content& content) {
  const int angle = main_angle(content);
  Matrix turn = Matrix::levelling(angle);
  if (angle) {
    const Box page = turn(content.page());
    turn.e = -page.x0, turn.f = -page.y0;
    content.width = page.width(), content.height = page.height();
    for (Glyph& glyph : content.glyphs) glyph.box = turn(glyph.box), glyph.origin = turn(glyph.origin);
    for (GlyphInk& ink : content.inks) ink.box = turn(ink.box), ink.origin = turn(ink.origin);
    for (Shape& shape : content.shapes) shape.box = turn(shape.box);
    for (Hyperlink& link : content.links) link.box = turn(link.box);
    for (Span& span : content.spans) span.angle = (span.angle + 360 - angle) % 360;
  }
  repair_boxes(content);
  return turn;
}

}  // namespace edgelayout
