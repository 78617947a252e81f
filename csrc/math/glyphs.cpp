#include "math/glyphs.h"

#include <numeric>
#include <optional>

#include "common/unicode.h"
#include "math/faces.h"
#include "text/styles.h"

namespace edgelayout::math {
namespace {

// The ink of glyphs that were not measured, in em from the baseline.
constexpr float kSmallHeight = 0.44f, kTallHeight = 0.68f, kDepth = 0.19f, kFenceHeight = 0.75f, kFenceDepth = 0.25f;
// Glyphs of one word or number are no further apart than this, in em.
constexpr float kMaxKernEm = 0.12f;

// A glyph's box takes in its ink, and that of an "f" reaches this far beyond its advance, in em.
constexpr float kUprightOverhang = 0.05f, kItalicOverhang = 0.12f;

consteval uint32_t letter_set(std::string_view letters) {
  uint32_t set = 0;
  for (const char letter : letters) set |= 1u << (letter - 'a');
  return set;
}

bool is_in(char32_t code, uint32_t set) { return code >= 'a' && code <= 'z' && set >> (code - 'a') & 1; }
bool is_low(char32_t code) { return is_in(code, letter_set("acegmnopqrsuvwxyz")); }
bool descends(char32_t code) { return is_in(code, letter_set("gjpqy")); }

Box estimated_box(const Placed& glyph, char32_t code, Atom atom) {
  const bool is_small = is_low(code) || (code > 'z' && atom == Atom::kLetter && !is_capital_greek(code)) ||
                        is_operator(atom) || atom == Atom::kPunctuation || code == '.';
  const float height = is_fence(atom) ? kFenceHeight : is_small ? kSmallHeight : kTallHeight;
  const float depth = is_fence(atom) ? kFenceDepth : descends(code) ? kDepth : 0;
  return {glyph.start, glyph.baseline - height * glyph.size, glyph.end, glyph.baseline + depth * glyph.size};
}

// A variation selector tells a sign's size, or after a script capital asks for the rounder form.
constexpr char32_t kScriptForm = 0xFE01;
bool is_variation(char32_t code) { return code >> 4 == kScriptForm >> 4; }

bool is_text(Face face) { return face == Face::kText || face == Face::kSans; }

bool continues(const Placed& last, const Placed& next) {
  return next.size == last.size && std::abs(next.baseline - last.baseline) < 0.02f * last.size &&
         !(next.flags & kWordStart) && next.start - last.end < kMaxKernEm * last.size;
}

Alphabet text_alphabet(uint32_t flags) {
  if (flags & kMonospace) return Alphabet::kTypewriter;
  if (flags & kBold) return flags & kItalic ? Alphabet::kBoldItalic : Alphabet::kBold;
  return flags & kItalic ? Alphabet::kItalic : face_of(flags) == Face::kSans ? Alphabet::kSans : Alphabet::kUpright;
}

Alphabet letter_alphabet(char32_t code, uint32_t flags) {
  const Face face = face_of(flags);
  if (face == Face::kBoldLetters) return Alphabet::kBoldItalic;
  if (!is_latin(code)) {
    if (flags & kBold) return is_capital_greek(code) ? Alphabet::kBold : Alphabet::kBoldItalic;
    return is_capital_greek(code) ? Alphabet::kUpright : Alphabet::kItalic;
  }
  switch (face) {
    case Face::kSymbols:
    case Face::kBoldSymbols:
      return Alphabet::kCalligraphic;
    case Face::kBlackboard:
      return Alphabet::kBlackboard;
    case Face::kFraktur:
      return Alphabet::kFraktur;
    case Face::kScript:
      return Alphabet::kScript;
    default:
      return Alphabet::kItalic;
  }
}

// These fonts have upright letters for the names of functions.
bool spells_words(Face face) { return is_text(face) || face == Face::kOpenType || face == Face::kPi; }

size_t number_length(std::span<const Placed> glyphs) {
  size_t count = 1;
  const auto is_next = [&](size_t i) {
    return i < glyphs.size() && continues(glyphs[i - 1], glyphs[i]) &&
           !((text_style(glyphs[i - 1]) ^ text_style(glyphs[i])) & kBoldText);
  };
  while (is_next(count) && (is_digit(glyphs[count].code) ||
                            (glyphs[count].code == '.' && is_next(count + 1) && is_digit(glyphs[count + 1].code))))
    ++count;
  return count;
}

}  // namespace

GlyphReader::GlyphReader(const Content& content)
    : content_(content), inks_(content.inks.size()), first_inks_(content.spans.size() + 1) {
  std::iota(inks_.begin(), inks_.end(), 0);
  const auto before = [&](uint32_t a, uint32_t b) {
    return std::pair(content.inks[a].span, content.inks[a].origin.x) <
           std::pair(content.inks[b].span, content.inks[b].origin.x);
  };
  if (!std::ranges::is_sorted(inks_, before)) std::ranges::stable_sort(inks_, before);
  for (const GlyphInk& ink : content.inks) ++first_inks_[ink.span + 1];
  std::partial_sum(first_inks_.begin(), first_inks_.end(), first_inks_.begin());
}

const GlyphInk* GlyphReader::ink_of(const Placed& glyph) const {
  const float slack = 0.05f * glyph.size;
  const auto end = inks_.begin() + first_inks_[glyph.span + 1];
  const auto found = std::partition_point(inks_.begin() + first_inks_[glyph.span], end,
                                          [&](uint32_t i) { return content_.inks[i].origin.x < glyph.origin.x; });
  if (found == end) return nullptr;
  const GlyphInk& ink = content_.inks[*found];
  const bool is_sound = ink.box.height() > 0 && ink.box.height() < 20 * glyph.size && ink.box.width() < 50 * glyph.size;
  return ink.origin.x < glyph.origin.x + slack && is_sound ? &ink : nullptr;
}

// Of the pieces of a tall fence, a file may give only the first a character. The others are drawn right after it.
Box GlyphReader::with_pieces(const GlyphInk& ink) const {
  constexpr ptrdiff_t kMaxPieces = 100;
  const float slack = 0.02f * content_.spans[ink.span].size;
  Box whole = ink.box;
  const GlyphInk* end = &ink + std::min(kMaxPieces, content_.inks.data() + content_.inks.size() - &ink);
  for (const GlyphInk& piece : std::span(&ink + 1, end)) {
    if (std::abs(piece.origin.x - ink.origin.x) > slack || !(piece.box.grown(0, slack) & whole).valid()) break;
    whole |= piece.box;
  }
  return whole;
}

// 0 unless the first glyph is a letter of a text. A Greek letter among others is a symbol, but Greek words are words.
size_t GlyphReader::word_length(std::span<const Placed> glyphs) const {
  const Span& span = content_.span(glyphs[0]);
  const auto is_plain_letter = [](char32_t code) {
    return code < 0x80     ? is_latin(code)
           : code < 0x2000 ? is_letter(code) && code != U'µ' && !is_accent(code)
                           : is_cjk(code);
  };
  if (!is_plain_letter(glyphs[0].code) || !spells_words(face_of(span.flags))) return 0;
  const auto is_greek = [](char32_t code) { return code >> 7 == 0x380 >> 7; };
  size_t count = 1, letters = 1, small_greek = 0;
  for (; count < glyphs.size(); ++count) {
    const Placed& glyph = glyphs[count];
    if (glyph.span != glyphs[0].span && content_.span(glyph).font != span.font) break;
    if (glyph.code >= 0x300 && category(glyph.code) == Category::kMark) continue;
    const bool joins_letters = (glyph.code == '-' || glyph.code == U'’') && count + 1 < glyphs.size() &&
                               is_latin(glyphs[count + 1].code) && letters > 1 &&
                               content_.span(glyphs[count + 1]).font == span.font;
    if (!(is_plain_letter(glyph.code) || joins_letters) || is_greek(glyph.code) != is_greek(glyphs[0].code)) break;
    if (glyph.flags & kWordStart || glyph.size != glyphs[0].size ||
        std::abs(glyph.baseline - glyphs[0].baseline) > 0.02f * glyph.size)
      break;
    ++letters, small_greek += is_greek(glyph.code) && !is_capital_greek(glyph.code);
  }
  if (is_greek(glyphs[0].code)) return small_greek > 1 && is_text(face_of(span.flags)) ? count : 0;
  // The accent of a single letter is one of mathematics.
  return letters == 1 ? 1 : count;
}

Item GlyphReader::word(std::span<const Placed> glyphs) const {
  const Placed& first = glyphs[0];
  const uint32_t flags = content_.span(first).flags;
  const bool is_number = is_digit(first.code);
  Item item{.box = {first.start, first.baseline - kSmallHeight * first.size, first.end, first.baseline},
            .baseline = first.baseline,
            .size = first.size,
            .code = first.code,
            .atom = is_number ? Atom::kDigit : Atom::kWord,
            .alphabet = text_alphabet(flags),
            .glyphs = glyphs};
  bool is_tall = false, is_deep = false;
  for (const Placed& glyph : glyphs)
    item.box.x1 = std::max(item.box.x1, glyph.end), is_tall |= !is_low(glyph.code), is_deep |= descends(glyph.code);
  if (glyphs.size() > 1 && glyphs.back().code == 'f')
    item.box.x1 -= (flags & kItalic ? kItalicOverhang : kUprightOverhang) * first.size;
  if (is_one_of(first.code, U"fjpy")) item.box.x0 = std::max(item.box.x0, first.origin.x);
  if (is_tall) item.box.y0 = first.baseline - kTallHeight * first.size;
  if (is_deep) item.box.y1 += kDepth * first.size;
  if (face_of(flags) == Face::kOpenType) item.alphabet = Alphabet::kUpright, item.is_math = !is_number;
  if (is_number && face_of(flags) == Face::kBlackboard)
    item.alphabet = Alphabet::kBlackboard, item.is_math = item.is_variable = true;
  return item;
}

Item GlyphReader::symbol(std::span<const Placed> glyphs) const {
  const Placed& glyph = glyphs[0];
  const uint32_t flags = content_.span(glyph).flags;
  const Face face = face_of(flags);
  Item item{.box = {}, .baseline = glyph.baseline, .size = glyph.size, .code = canonical(glyph.code), .glyphs = glyphs};
  if (face == Face::kEditor && is_one_of(item.code, U"^~")) item.code = item.code == '^' ? U'ˆ' : U'˜';
  if (const uint32_t mark = is_accent(item.code) ? combining_accent(item.code) : 0) item.code = mark;
  const Letter styled = split_letter(item.code);
  if (styled.code) item.code = styled.code;
  item.atom = symbol_of(item.code).atom;
  // The letters of a font that has none are symbols with a wrong character.
  if (is_latin(item.code) && !styled.code &&
      (face == Face::kSigns || face == Face::kExtension || (face == Face::kSymbols && item.code >= 'a')))
    item.atom = Atom::kUnknown;
  if (item.atom == Atom::kLetter || item.atom == Atom::kDigit)
    item.alphabet = styled.code ? styled.alphabet : letter_alphabet(item.code, flags);
  if (item.code == 'l' && item.alphabet == Alphabet::kCalligraphic) item.code = U'ℓ', item.alphabet = Alphabet::kItalic;
  if (item.alphabet == Alphabet::kCalligraphic && glyphs.back().code == kScriptForm) item.alphabet = Alphabet::kScript;
  // Unicode's own letters for sets, such as ℝ, are mathematics in any font.
  item.is_math = (!is_text(face) && face != Face::kPi) || styled.code;
  item.is_variable = item.is_math && item.atom == Atom::kLetter;
  item.box = estimated_box(glyph, item.code, item.atom);
  if (is_latin(item.code)) item.box.x0 = std::max(item.box.x0, glyph.origin.x);

  const GlyphInk* measured = needs_ink(glyph.code, flags) || item.is_math ? ink_of(glyph) : nullptr;
  const bool may_be_built = face == Face::kOpenType && (is_fence(item.atom) || item.atom == Atom::kRadical);
  std::optional<Box> ink;
  if (measured) ink = may_be_built ? with_pieces(*measured) : measured->box;
  item.has_ink = ink.has_value();
  // A fence's extender may have no name, but it is a thin upright stroke, or two.
  if (item.code == kReplacement && ink && ink->height() < 0.35f * glyph.size && ink->width() < 1.1f * ink->height())
    item.code = ink->width() < 0.12f * glyph.size ? U'⏐' : U'║', item.atom = Atom::kPiece;
  if (item.atom == Atom::kAccent) {
    // An accent has been given the box of its letter, so only its origin is its own.
    const auto [x, y] = glyph.origin;
    const float em = glyph.size;
    item.box = ink                    ? *ink
               : item.code == kStroke ? Box{x + 0.15f * em, y - 0.7f * em, x + 0.65f * em, y + 0.2f * em}
                                      : Box{x + 0.1f * em, y - 0.68f * em, x + 0.4f * em, y - 0.55f * em};
    item.is_wide = face == Face::kExtension,
    item.is_sized = item.is_wide || (item.box.width() > 0.6f * em && face != Face::kEditor);
  } else if (ink) {
    const bool is_tall = ink->height() > 1.1f * glyph.size && (is_fence(item.atom) || is_one_of(item.code, U"/\\"));
    item.is_floating = is_fence(item.atom) && (face == Face::kPi || face == Face::kEditor);
    item.is_sized = is_tall || item.is_floating || item.atom == Atom::kLarge || item.atom == Atom::kPiece ||
                    item.atom == Atom::kRadical || face == Face::kExtension;
    item.box.y0 = item.is_sized ? ink->y0 : std::min(ink->y0, glyph.baseline - kSmallHeight * glyph.size);
    item.box.y1 = item.is_sized ? ink->y1 : std::max(ink->y1, glyph.baseline);
    // Files mix up the two forms, of which only one has a stem that rises.
    if (is_one_of(item.code, U"φϕ")) item.code = glyph.baseline - ink->y0 > 0.56f * glyph.size ? U'ϕ' : U'φ';
  } else if (face == Face::kExtension || item.atom == Atom::kPiece || item.atom == Atom::kRadical) {
    // It hangs from its origin, by a depth that is unknown.
    item.atom = Atom::kUnknown, item.is_sized = true;
    item.box.y0 = glyph.baseline, item.box.y1 = glyph.baseline + glyph.size;
  }
  return item;
}

void GlyphReader::read(const Segment& segment, std::vector<Item>& items) const {
  constexpr int kWordsAtEnds = 2;
  int words = 0;  // of prose, in a row
  for (std::span<const Placed> rest = segment.glyphs; !rest.empty();) {
    const size_t length = is_digit(rest[0].code) ? number_length(rest) : word_length(rest);
    Item& item = items.emplace_back(length ? word(rest.first(length))
                                           : symbol(rest.first(1 + (rest.size() > 1 && is_variation(rest[1].code)))));
    // A font's own raised forms stand on the baseline, so their place is not known.
    item.is_prose = text_style(rest[0]) & kStruckText || content_.span(rest[0]).flags & (kInvisible | kType3) ||
                    rest[0].flags & (kRaisedForm | kLoweredForm);
    item.follows_space = rest[0].flags & kAfterSpace;
    rest = rest.subspan(item.glyphs.size());
    const bool is_plain = item.atom == Atom::kWord && !item.is_math && !item.is_prose &&
                          item.alphabet <= Alphabet::kUpright &&
                          (item.glyphs.size() > 2 || item.alphabet == Alphabet::kUpright);
    const bool goes_on = is_plain && words && item.baseline == items.end()[-2].baseline &&
                         item.size == items.end()[-2].size && item.glyphs[0].flags & kWordStart;
    words = goes_on ? words + 1 : is_plain;
    // Only the words at the ends of a stretch of prose can bear on a formula. Those between them become one item.
    if (words > 2 * kWordsAtEnds + 1) {
      const auto inner = items.end() - kWordsAtEnds - 2;
      inner->glyphs = {inner->glyphs.data(), inner->glyphs.size() + inner[1].glyphs.size()}, inner->box |= inner[1].box;
      items.erase(inner + 1);
    }
  }
}

}  // namespace edgelayout::math
