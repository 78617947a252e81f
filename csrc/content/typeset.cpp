#include "content/typeset.h"

#include "common/errors.h"
#include "common/unicode.h"

namespace edgelayout {
namespace {

constexpr float kDefaultSize = 11, kLeastSize = 0.5f;
// An average text face, in em.
constexpr float kAdvance = 0.48f, kSpaceAdvance = 0.3f, kAscent = 0.8f, kLeading = 1.15f;

bool is_break(char32_t code) { return code == '\n' || code == '\r'; }

std::vector<Glyph> set_lines(std::u32string_view text, const Box& box, float size, uint32_t span) {
  std::vector<Glyph> glyphs;
  float x = box.x0, y = box.y0;
  for (size_t i = 0; i < text.size(); ++i) {
    const float advance = size * (is_cjk(text[i]) ? 1 : kAdvance);
    const bool starts_word = i && text[i - 1] <= ' ';
    const size_t rest = starts_word ? std::min(text.find_first_of(U" \r\n", i), text.size()) - i : is_cjk(text[i]);
    if (x > box.x0 && (is_break(text[i]) || (rest && x + rest * advance > box.x1))) x = box.x0, y += kLeading * size;
    if (text[i] > ' ') {
      glyphs.push_back({text[i], {x, y, x + advance, y + size}, {x, y + kAscent * size}, span, 0});
      x += advance;
    } else if (x > box.x0) {
      x += kSpaceAdvance * size;
    }
  }
  return glyphs;
}

}  // namespace

void typeset(std::u32string_view text, const Box& field, int angle, Content& content) {
  if (!((field & content.page()).area() > 0)) return;
  const Box box = Matrix::levelling(angle)(field & content.page());
  check_glyphs(content.glyphs.size() + text.size());
  const auto span = static_cast<uint32_t>(content.spans.size());
  std::vector<Glyph> glyphs;
  Box used = Box::none();
  float size = std::min(kDefaultSize, box.height());
  for (;; size *= 0.9f) {
    glyphs = set_lines(text, box, size, span);
    used = Box::none();
    for (const Glyph& glyph : glyphs) used |= glyph.box;
    if ((used.x1 <= box.x1 && used.y1 <= box.y1) || size < kLeastSize) break;
  }
  if (glyphs.empty()) return;
  // Viewers centre a single line in a field that has room for no more.
  const float drop = box.height() < 2.5f * size ? (box.height() - used.height()) / 2 : 0;
  // Later stages expect what a page holds: glyphs where they are seen.
  const auto count = [&](auto test) { return std::count_if(text.begin(), text.end(), test); };
  const bool mirror = 2 * count(is_right_to_left) > count(is_letter);
  for (Glyph& glyph : glyphs) {
    if (mirror) glyph.box = Matrix{-1, 0, 0, 1, box.x0 + box.x1, 0}(glyph.box), glyph.origin.x = glyph.box.x0;
    glyph.box.y0 += drop, glyph.box.y1 += drop, glyph.origin.y += drop;
  }
  const auto runs_right = [](const Glyph& glyph) {
    const Direction direction = character(glyph.code).direction;
    return direction != Direction::kRightToLeft && direction != Direction::kNeutral;
  };
  for (size_t begin = 0, end; mirror && begin < glyphs.size(); begin = std::max(end, begin + 1)) {
    for (end = begin; end < glyphs.size() && runs_right(glyphs[end]) &&
                      (end == begin || std::abs(glyphs[end].box.x1 - glyphs[end - 1].box.x0) < 0.1f * size);)
      ++end;
    while (end > begin && category(glyphs[end - 1].code) == Category::kPunctuation) --end;
    for (size_t i = 0; 2 * i + 1 < end - begin; ++i) std::swap(glyphs[begin + i].code, glyphs[end - 1 - i].code);
  }
  const Matrix back = Matrix::levelling(-angle);
  for (Glyph& glyph : glyphs) glyph.box = back(glyph.box), glyph.origin = back(glyph.origin);
  content.spans.push_back({size, angle, 0, kBlack, kOnTop, 0, content.page()});
  content.glyphs.insert(content.glyphs.end(), glyphs.begin(), glyphs.end());
}

}  // namespace edgelayout
