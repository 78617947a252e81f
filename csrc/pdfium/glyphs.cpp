#include "pdfium/glyphs.h"

#include <optional>
#include <string>
#include <unordered_map>

#include "common/errors.h"
#include "common/unicode.h"
#include "content/script_forms.h"
#include "math/faces.h"
#include "pdfium/marks.h"
#include "pdfium/strings.h"

namespace edgelayout::pdfium {
namespace {

// PDFium reverses right-to-left text character by character, also inside a glyph that stands for several.
// Ligatures that the font maps to a presentation form are expanded afterwards, and so are in order already.
void restore_ligatures(std::vector<Glyph>& glyphs) {
  for (size_t begin = 0, end; begin < glyphs.size(); begin = end) {
    for (end = begin + 1; end < glyphs.size() && glyphs[end].flags & kSameCluster;) ++end;
    if (end - begin < 2) continue;
    std::u32string codes;
    for (size_t i = begin; i < end; ++i) codes += glyphs[i].code;
    const bool is_lam_alef =
        codes.size() == 2 && codes[0] == U'ل' && std::u32string(U"اأإآ").find(codes[1]) != codes.npos;
    if (!is_right_to_left(codes.back()) || is_lam_alef || codes == U"الله") continue;
    for (size_t i = begin; i < end; ++i) glyphs[i].code = codes[end - 1 - i];
  }
}

Box ink_box(const Page& page, Handle text, int index) {
  double left = 0, right = 0, bottom = 0, top = 0;
  FPDFText_GetCharBox(text, index, &left, &right, &bottom, &top);
  return page.to_display(
      Box{static_cast<float>(left), static_cast<float>(bottom), static_cast<float>(right), static_cast<float>(top)});
}

// The loose box takes in the glyph's ink. That of a generic font has whatever width PDFium last drew it with, even in
// another file, and can cover the next space. So the box is cut to the advance that the file gives.
void cut_to_advance(Handle text, int index, Handle object, float origin_x, Rect& box) {
  Matrix matrix{};
  float size = 0, advance = 0;
  FPDFText_GetMatrix(text, index, &matrix);
  FPDFTextObj_GetFontSize(object, &size);
  FPDFFont_GetGlyphWidth(FPDFTextObj_GetFont(object), FPDFText_GetUnicode(text, index), size, &advance);
  if (matrix.b != 0 || !(matrix.a * advance > 0)) return;
  box.left = origin_x, box.right = std::min(box.right, origin_x + matrix.a * advance);
}

// A space that is a text object by itself has no ink, so PDFium leaves it out of the text page. Word writes one
// wherever the font or the letter spacing changes. If it is narrow, or stands beside italics, no gap shows that it was
// there.
bool is_space_before(const Object& object, Point origin, float size) {
  constexpr float kLeastWidthEm = 0.06f, kSameBaselineEm = 0.1f;
  return object.box.width() == 0 && origin.x - object.box.x0 > kLeastWidthEm * size &&
         std::abs(origin.y - object.box.y0) < kSameBaselineEm * size;
}

// The span of a text object. PDFium mostly keeps to the order of painting, so an index is seldom needed.
class SpanFinder {
 public:
  SpanFinder(const std::vector<Object>& objects, const std::vector<Span>& spans) : objects_(objects), spans_(spans) {}

  std::optional<uint32_t> find(Handle object, uint32_t last) {
    constexpr uint32_t kNearby = 16;
    for (uint32_t i = last; i < spans_.size() && i < last + kNearby; ++i)
      if (handle(i) == object) return i;
    for (uint32_t i = last; i > 0 && i + kNearby > last; --i)
      if (handle(i - 1) == object) return i - 1;
    if (index_.empty())
      for (uint32_t i = 0; i < spans_.size(); ++i) index_[handle(i)] = i;
    const auto found = index_.find(object);
    return found == index_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  Handle handle(uint32_t span) const { return objects_[spans_[span].order].handle; }

  const std::vector<Object>& objects_;
  const std::vector<Span>& spans_;
  std::unordered_map<Handle, uint32_t> index_;
};

}  // namespace

std::vector<UnmappedFont> find_unmapped_fonts(const std::vector<Object>& objects, const Content& content) {
  constexpr size_t kMaxType1Bytes = 500'000;
  std::vector<UnmappedFont> fonts;
  std::unordered_map<Handle, size_t> positions;
  for (const Glyph& glyph : content.glyphs) {
    if (!(glyph.flags & kUnmapped)) continue;
    const Span& span = content.span(glyph);
    const Handle font = FPDFTextObj_GetFont(objects[span.order].handle);
    if (const auto [entry, is_new] = positions.try_emplace(font, fonts.size()); !is_new) {
      fonts[entry->second].codes.insert(glyph.code);
      continue;
    }
    size_t bytes = 0;
    FPDFFont_GetFontData(font, nullptr, 0, &bytes);
    std::string program(FPDFFont_GetIsEmbedded(font) == 1 && bytes <= kMaxType1Bytes ? bytes : 0, 0);
    FPDFFont_GetFontData(font, program.data(), program.size(), &bytes);
    program.resize(program.starts_with("%!") ? std::min(program.find("eexec"), program.size()) : 0);
    fonts.push_back({span.font, span.flags, std::move(program), {glyph.code}});
  }
  return fonts;
}

void read_glyphs(const Page& page, const std::vector<Object>& objects, Content& content) {
  constexpr uint32_t kHyphenMark = 2;
  std::vector<Glyph>& glyphs = content.glyphs;
  glyphs.clear(), content.inks.clear(), content.has_inks = true;
  if (content.spans.empty()) return;
  const ActualTexts actual_texts(page, objects, content);
  const Owned owner(FPDFText_LoadPage(page.handle.get()), FPDFText_ClosePage);
  const Handle text = owner.get();
  if (!text) throw Damaged("its text cannot be read");
  const int count = FPDFText_CountChars(text);
  check_glyphs(count / 3);  // the others can be spaces and line breaks
  glyphs.reserve(std::max(count, 0));

  SpanFinder span_finder(objects, content.spans);
  ScriptForms script_forms;
  Handle current = nullptr;
  uint32_t span = 0, pending = 0;
  float ascent = 0, descent = 0;
  bool has_metrics = false;
  for (int i = 0; i < count; ++i) {
    uint32_t code = FPDFText_GetUnicode(text, i), flags = 0;
    if (code <= ' ' && FPDFText_IsGenerated(text, i) == 1) {
      if (code == ' ') pending |= kAfterGap;
      continue;
    }
    if (FPDFText_HasUnicodeMapError(text, i) == 1) {
      flags = kUnmapped;
    } else if (code == kHyphenMark && FPDFText_IsHyphen(text, i) == 1) {
      code = '-';
    } else if (code == ' ') {
      pending |= kAfterSpace;
      continue;
    } else if (is_high_surrogate(code) && is_low_surrogate(FPDFText_GetUnicode(text, i + 1))) {
      code = join_surrogates(code, FPDFText_GetUnicode(text, i + 1)), ++i;
    }
    const Object* passed_over = nullptr;
    if (const Handle object = FPDFText_GetTextObject(text, i); object != current) {
      const std::optional<uint32_t> found = span_finder.find(object, span);
      if (!found) continue;
      if (*found > span + 1) passed_over = &objects[content.spans[*found - 1].order];
      current = object, span = *found;
      const Span& style = content.spans[span];
      const Handle font = FPDFTextObj_GetFont(object);
      FPDFFont_GetAscent(font, style.size, &ascent), FPDFFont_GetDescent(font, style.size, &descent);
      has_metrics = style.angle == 0 && !(style.flags & kType3) && ascent > 0 && descent <= 0;
    }
    Rect rect{};
    double x = 0, y = 0;
    FPDFText_GetLooseCharBox(text, i, &rect);
    FPDFText_GetCharOrigin(text, i, &x, &y);
    const Point origin = page.to_display(Point{static_cast<float>(x), static_cast<float>(y)});
    if (!glyphs.empty() && glyphs.back().span == span && glyphs.back().origin.x == origin.x &&
        glyphs.back().origin.y == origin.y)
      flags |= kSameCluster;
    // The advance is looked up by the character, which a ligature lacks and a formula's glyphs can share.
    const bool has_own_code = !(flags & (kSameCluster | kUnmapped)) && !(content.spans[span].flags & kMathFont);
    if (content.spans[span].flags & kGenericFont && has_own_code && !is_cjk(code))
      cut_to_advance(text, i, current, static_cast<float>(x), rect);
    if (passed_over && is_space_before(*passed_over, origin, content.spans[span].size)) pending |= kAfterSpace;
    // The loose box reaches to the font's tallest glyph. People, and labelled data, go by its ascent and descent.
    Box box = page.to_display(rect.box());
    if (has_metrics && !is_cjk(code)) box.y0 = origin.y - ascent, box.y1 = origin.y - descent;
    Glyph glyph{code, box, origin, span, flags | pending};
    if (may_be_script_form(glyph, content))
      glyph.flags |= script_forms.classify(glyph, content.spans[span], ink_box(page, text, i));
    if (math::needs_ink(flags & kUnmapped ? kReplacement : code, content.spans[span].flags))
      content.inks.push_back({span, origin, ink_box(page, text, i)});
    glyphs.push_back(glyph);
    pending = 0;
    check_glyphs(glyphs.size());
  }
  script_forms.confirm(content);
  restore_ligatures(glyphs);
  actual_texts.apply(content);
  check_glyphs(glyphs.size());
}

}  // namespace edgelayout::pdfium
