#include "math/encodings.h"

#include <map>
#include <string>

#include "common/unicode.h"
#include "math/faces.h"
#include "math/symbols.h"

namespace edgelayout::math {
namespace {

using Table = std::u32string_view;

// Each table has a character for each slot, sixteen to a string. A space stands for none. A piece has the character of
// its whole if Unicode has none for it, as the bar of ↦ and the hook of ↪ have.
// clang-format off
constexpr Table kLetterSlots =
    U"ΓΔΘΛΞΠΣΥΦΨΩαβγδϵ" U"ζηθικλμνξπρστυϕχ" U"ψωεϑϖϱςφ↼↽⇀⇁↪↩▹◃" U"0123456789.,</>⋆"
    U"∂ABCDEFGHIJKLMNO" U"PQRSTUVWXYZ♭♮♯⌣⌢" U"ℓabcdefghijklmno" U"pqrstuvwxyzıȷ℘\u20D7 ";
constexpr Table kSymbolSlots =
    U"−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯◦•" U"≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻" U"←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝" U"′∞∈∋△▽\u0338↦∀∃¬∅ℜℑ⊤⊥"
    U"ℵABCDEFGHIJKLMNO" U"PQRSTUVWXYZ∪∩⊎∧∨" U"⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀" U"√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠";
constexpr Table kExtensionSlots =
    U"()[]⌊⌋⌈⌉{}⟨⟩|‖/\\" U"()()[]⌊⌋⌈⌉{}⟨⟩/\\" U"()[]⌊⌋⌈⌉{}⟨⟩/\\/\\" U"⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪⏐"
    U"⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂" U"∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁" U"∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}" U"√√√√⎷⎹⎾‖↑↓╭╮╰╯⇑⇓";
// A producer that numbers a subset's glyphs anew starts at 33, so the rare symbols from there on are left unknown.
constexpr Table kAmsASlots =
    U"⊡⊞⊠□■⬝◊⧫↻↺⇌⇋⊟⊩⊪⊨" U"↠↞⇇⇉⇈⇊↾⇂↿⇃↣↢⇆⇄↰↱" U"⇝    ≿≳⪆⊸∴∵≑≜≾≲⪅" U"⪕⪖⋞⋟≼≦⩽≶‵ ≓≒≽≧⩾≷"
    U"⊏⊐⊳⊲⊵⊴★≬▼▶◀  △▲▽" U"≖⋚⋛⪋⪌¥⇛⇚✓⊻⊼⩞∠∡∢∝" U"⌣⌢⋐⋑⋓⋒⋏⋎⋋⋌⫅⫆≏≎⋘⋙" U"⌜⌝®Ⓢ⋔∔∽⋍⌞⌟✠∁⊺⊚⊛⊝";
constexpr Table kAmsBSlots =
    U"≨≩≰≱≮≯⊀⊁≨≩≰≱⪇⪈⋠⋡" U"⋨⋩⋦⋧  ⪵⪶⪹⪺⪉⪊≁≇  " U"⊊    ⫌⫋⫌⊊⊋⊈⊉∦∤∤∦" U"⊬⊮⊭⊯⋭⋬⋪⋫↚↛⇍⇏⇎↮⋇∅"
    U"∄ABCDEFGHIJKLMNO" U"PQRSTUVWXYZˆˆ˜˜ " U"Ⅎ⅁    ℧ð≂ℶℷℸ⋖⋗⋉⋊" U"∣∥∖∼≈≊⪸⪷↶↷ϝϰkℏℏ϶";
constexpr Table kMathabxASlots =
    U"+−×÷·◦∗∗±∓⋉⋊⋄•⋆⋆" U"=≡∼≈≃≅≍∣≠≢≁≉≄≇≭∤" U"¬≪≫#⊢⊣⊬ ⊨ ⊭ ⊩ ⊮ " U"°′″‴ ♭♮♯∞∝†‡∑∏⨿√"
    U"∀∁∂ ∃∄Ⅎ⅁∅∅⊤⊥  ⋏⋎" U"∈∋∉∌∉∌  ∩∪⊎⊓⊔ ∧∨" U"⊕⊖⊗ ⊙⊚⊛     ◯⊘  " U"()[]{}⟦⟧⟨⟩∖/|‖ \u0338"
    U"⊂⊃⊄⊅⊆⊇⊈⊉⊊⊋⊊⊋⫅⫆  " U"⫋⫌⫋⫌⋐⋑  ⊲⊳⋪⋫⊴⊵⋬⋭" U"<>≮≯≤≥≰≱≤≥≰≱⪇⪈≦≧" U"  ≨≩≨≩⪕⪖  ≶≷⋚⋛⪋⪌"
    U"≲≳  ⋦⋧⪅⪆  ⪉⪊⋖⋗⋘⋙" U"←→↑↓↖↗↙↘↔↕↚↛↮−↦ " U"↼⇀↽⇁↿⇃↾⇂⇋⇌      " U"⇐⇒⇑⇓⇔⇕⇍⇏⇎=      ";
constexpr Table kMathabxBSlots =
    U"∔    □∗    ⋇⧫▪★ " U"≐ ≑≓≒≔≕≏ ≎≗≖≜   " U"≬⌣⌢#⋋⋌⋔⋈    ⊪   " U"      ∴∵˚˙¨  ∠∡∢"
    U"⊙               " U"        ⊼⊻⩞ ⋒⋓  " U"⊞⊟⊠ ⊡       □   " U"()⌈⌉⌊⌋  ⌜⌝⌞⌟   \u0338"
    U"⊏⊐  ⊑⊒          " U"        △▽◃▹▲▼◀▶" U"≺≻⊀⊁≼≽⋠⋡⪯⪰      " U"      ⋞⋟        "
    U"≾≿  ⋨⋩⪷⪸  ⪹⪺    " U"⇇⇉⇈⇊⇆⇄          " U"  ↩↪    ↰↱  ↫↬  " U"↶↷    ↺↻ ⇝↭     ";
constexpr Table kMathabxExtensionSlots =
    U"((((⎛⎝⎜|))))⎞⎠⎟‖" U"[[[[⎡⎣⎢ ]]]]⎤⎦⎥|" U"{{{{⎧⎩⎨⎪}}}}⎫⎭⎬⎪" U"⟦⟦⟦⟦    ⟧⟧⟧⟧    "
    U"⟨⟨⟨⟨⟩⟩⟩⟩\\\\\\\\////" U"⌈⌈⌈⌈⌉⌉⌉⌉⌊⌊⌊⌊⌋⌋⌋⌋" U"√√√√√⎷⎹⎾╭─╮─╰─╯─" U"ˆˇ˜¯\u20D7   ˆˆˆˆˇˇˇˇ"
    U"˜˜˜˜¯¯¯¯        " U"   ⋂⋃⨄ ⨆ ⋀⋁     " U"   ⋂⋃⨄ ⨆ ⋀⋁     " U"∑∏∐∫∬∭∮∯∑∏∐∫∬∭∮∯"
    U"⨁ ⨂ ⨀           " U"                " U"⨁ ⨂ ⨀           ";
constexpr Table kLatexSymbolSlots =
    U" ⊲⊴⊳⊵           " U"                " U"                " U"℧⋈□◊       ⇝⊏⊐  ";
constexpr Table kIntegralSlots = U" ∫∫∬∬∭∭    ∮∮∯∯ ";
constexpr Table kTxSymbolSlots =
    U"       ◯•       " U" ≐         ≅    " U"            ≠≭≢≁" U"≉⊄⊅        ≄∉∌  "
    U"  ≔≕            " U"          ⋈   ◊⧫" U"    ⇢           " U"           ⇝  ⟦⟧";
// These two begin at slot 128.
constexpr Table kNewTxSymbolSlots =
    U"∫∬∭∮∯       ∫∬∭∮" U"∯       ∏∑∄∅∅/`´" U"ˆ˜¯˘˙¨˚ˇ      \u20D7 " U" ··◦•••′+()[]   " U"        ⟦⟧      ";
constexpr Table kNewTxExtensionSlots =
    U"()[]⌊⌋⌈⌉{}⟨⟩|‖  " U"          ˆˆˆ˜˜˜" U"         ⎛⎞⎝⎠⎜⎟∫" U"∬∭∮∯∫∬∭∮∯∫∬∭∮∯∫∬" U"∭∮∯⨆⨆  ⨀⨀⨁⨁⨂⨂∑∏ " U"⋃⋂⨄⋀⋁∑∏ ⋃⋂⨄⋀⋁∐∐ ";
constexpr Table kStMarySlots =
    U"←→↑↓           ⊗" U"⊛ ⊙⊘ ⊚⊕⊖  ⊡    □" U"  ×         ◯   " U"                "
    U"          ⟦⟧    " U"                " U"                " U" ⟦⟦⟦⟦    ⟧⟧⟧⟧   ";
constexpr Table kAdobeSymbolSlots =
    U"                " U"                " U" !∀#∃%&∋()∗+,−./" U"0123456789:;<=>?"
    U"≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟ" U"ΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_" U" αβχδεϕγηιφκλμνο" U"πθρστυϖωξψζ{|}∼ "
    U"                " U"                " U" ϒ′≤⁄∞ƒ     ←↑→↓" U"°±″≥×∝∂ ÷≠≡≈…⏐  "
    U"ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉" U"∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓" U"◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪" U" ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭ ";
// The glyphs of mathabx and esint are named after the letters that TeX's text fonts have in their slots.
constexpr Table kCorkSlots =
    U"`´ˆ˜¨˝˚ˇ˘¯˙¸˛‚‹›" U"“”„«»–—\u200C‰ıȷﬀﬁﬂﬃﬄ" U"␣!\"#$%&’()*+,-./" U"0123456789:;<=>?"
    U"@ABCDEFGHIJKLMNO" U"PQRSTUVWXYZ[\\]^_" U"‘abcdefghijklmno" U"pqrstuvwxyz{|}~\u00AD"
    U"ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔ" U"ŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§" U"ăąćčďěęğĺľłńňŋőŕ" U"řśšşťţűůÿźžżĳ¡¿£"
    U"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏ" U"ÐÑÒÓÔÕÖŒØÙÚÛÜÝÞẞ" U"àáâãäåæçèéêëìíîï" U"ðñòóôõöœøùúûüýþß";
// clang-format on

struct Slots {
  Table table, upper{};  // the second goes on where the first ends

  char32_t operator[](size_t slot) const {
    return slot < table.size() ? table[slot] : slot - table.size() < upper.size() ? upper[slot - table.size()] : U' ';
  }
};

// In the order of `Encoding`.
constexpr Slots kSlots[] = {{},
                            {kLetterSlots},
                            {kSymbolSlots},
                            {kExtensionSlots},
                            {kAmsASlots},
                            {kAmsBSlots},
                            {kMathabxASlots},
                            {kMathabxBSlots},
                            {kMathabxExtensionSlots},
                            {kLatexSymbolSlots},
                            {kIntegralSlots},
                            {kTxSymbolSlots},
                            {kSymbolSlots, kNewTxSymbolSlots},
                            {kExtensionSlots, kNewTxExtensionSlots},
                            {kStMarySlots},
                            {kLetterSlots},
                            {kSymbolSlots},
                            {kExtensionSlots},
                            {kAdobeSymbolSlots},
                            {},
                            {},
                            {},
                            {}};
static_assert(std::size(kSlots) == static_cast<size_t>(Encoding::kCambria) + 1);
static_assert(std::ranges::all_of(kSlots,
                                  [](Slots slots) { return (slots.table.size() | slots.upper.size()) % 16 == 0; }));

// Runs of Cambria Math's glyphs, by the number of the first. The font has none of the scripts that Unicode has there.
char32_t cambria_character(uint32_t number) {
  constexpr char32_t kItalicA = 0x1D434, kItalicAlpha = 0x1D6FC, kBoldItalicA = 0x1D468, kItalicH = 0x1D455;
  constexpr uint32_t kLatin = 52, kGreek = 32;
  // The later ones are the forms for scripts of the first and the second order.
  constexpr struct {
    uint32_t first, count;
    char32_t code;
  } kAlphabets[] = {{1827, kLatin, kItalicA}, {2009, kGreek, kItalicAlpha}, {2157, kLatin, kBoldItalicA},
                    {3002, kLatin, kItalicA}, {3080, kGreek, kItalicAlpha}, {3250, kLatin, kItalicA}};
  constexpr std::pair<uint32_t, Table> kSigns[] = {{2868, U"0123456789+−="},
                                                   {3116, U"0123456789+−="},
                                                   {3397, U"+−±×"},
                                                   {3404, U"=≠≈<>≤≥"},
                                                   {3419, U"{{{{}}}}[[[[]]]](((())))"},
                                                   {3493, U"√√√√"},
                                                   {3505, U"∫"},
                                                   {3533, U"∑"},
                                                   {4593, U"′"},
                                                   {4666, U"(){}[]()[]{}()[]"}};
  for (const auto& [first, count, code] : kAlphabets)
    if (number - first < count) return code + number - first == kItalicH ? U'ℎ' : code + number - first;
  for (const auto& [first, signs] : kSigns)
    if (number - first < signs.size()) return signs[number - first];
  return number;
}

constexpr uint32_t kNoSlot = UINT32_MAX;
// Word puts a symbol font's slots in this private range, and so do we where a glyph's name gives its slot.
constexpr uint32_t kPrivateSlots = 0xF000;
// Adobe's private characters for the pieces of fences.
constexpr uint32_t kFirstAdobePiece = 0xF8EB;
constexpr Table kAdobePieces = U"⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭";

char32_t translated(char32_t code, Table from, Table to) {
  const size_t at = from.find(code);
  return at == from.npos ? code : to[at];
}

// For a glyph that was given a character which only tells its slot.
uint32_t misread_slot(Encoding encoding, uint32_t code) {
  using enum Encoding;
  constexpr uint32_t kDingbats = 0x2700;  // the names "a1" to "a4" are also those of dingbats
  switch (encoding) {
    case kMathabxA:
    case kMathabxB:
    case kMathabxExtension:
    case kIntegrals:
      return static_cast<uint32_t>(kCorkSlots.find(code));
    case kAdventLetters:
    case kAdventSymbols:
    case kAdventExtension:
      return code < 0x80 ? code : kNoSlot;
    case kTexExtension:
      return code < 0x80 && (!code || is_alphanumeric(code)) ? code : kNoSlot;
    case kLatexSymbols:
      return code > kDingbats && code <= kDingbats + 4 ? code - kDingbats : kNoSlot;
    case kAdobeSymbol:
      return code < 0x80 && is_letter(code) ? code : kNoSlot;
    default:
      return kNoSlot;
  }
}

// What has no slot in TeX's fonts, and what Ghostscript makes of some names.
char32_t corrected(Encoding encoding, char32_t code) {
  if (code - kFirstAdobePiece < kAdobePieces.size()) return kAdobePieces[code - kFirstAdobePiece];
  switch (encoding) {
    case Encoding::kAdventSymbols:
      return translated(code, U"¼þðÞ½\uF08A", U"=+()[]");
    case Encoding::kAdventExtension:
      return translated(code, U"ﬃ", U"‾");
    case Encoding::kTexLetters:
      return translated(code, U"ǫ\u0592\u0593\u033A\u031F\uF6BE⊲⊳", U"ϵ↪↩ϱϖȷ▹◃");
    case Encoding::kAmsA:
      return translated(code, U"\u0589\u058C⊲⊳▪", U"↠↣⊳⊲⬝");
    case Encoding::kTexSymbols:
      return translated(code, U"\u0580\u0581\u0582\u057F", U"↗↘↙↖");
    case Encoding::kMathematicalPi:
      return translated(code, U"1234567890,.#$abgdezhuklmnjprstfwxcvGDQLPSFCV",
                        U"+−×÷=±∓°′″<>≤≥αβγδϵζηθκλμνξπρστϕφχψωΓΔΘΛΠΣΦΨΩ");
    case Encoding::kGreekInOrder:
      return translated(code, U"abcdefghijklmnopqrstuvwx", U"αβγδεζηθικλμνξοπρστυφχψω");
    case Encoding::kMtExtra: {
      const char32_t key = code >> 8 == kPrivateSlots >> 8 ? code - kPrivateSlots : code;
      const char32_t sign = translated(key, U"KLMOlhro&%$am", U"…⋯⋮⋱ℓℏ\u20D7∘˙˜ˆ↦∓");
      return sign == key ? code : sign;
    }
    case Encoding::kCambria:
      return cambria_character(code);
    default:
      return code;
  }
}

// A parser spells out what it takes for a ligature. Returns how many glyphs that gave.
size_t read_ligature(const std::vector<Glyph>& glyphs, size_t at, uint32_t& code) {
  constexpr Table kSpelled[] = {U"ff", U"fi", U"fl", U"ffi", U"ffl"};
  std::u32string letters(1, code);
  for (size_t i = at + 1; i < glyphs.size() && i < at + 3 && glyphs[i].flags & kSameCluster; ++i)
    letters += glyphs[i].code;
  const auto found = std::ranges::find(kSpelled, letters);
  if (found == std::end(kSpelled)) return 1;
  code = U'ﬀ' + static_cast<uint32_t>(found - kSpelled);
  return letters.size();
}

// Word gives some glyphs two of Unicode's mathematical letters, of which the first may be that of another glyph.
bool is_doubled(const std::vector<Glyph>& glyphs, size_t at) {
  return glyphs[at].code > 0xFFFF && at + 1 < glyphs.size() && glyphs[at + 1].flags & kSameCluster &&
         glyphs[at + 1].code == glyphs[at].code && split_letter(glyphs[at].code).code;
}

// The doubled letters that stand for glyphs of different widths, and so are wrong for some of them.
std::u32string find_false_letters(const Content& content) {
  constexpr float kSameWidthEm = 0.01f;
  std::map<std::pair<char32_t, float>, float> widths;  // by letter and size, since scripts have wider forms
  std::u32string letters;
  for (size_t at = 0; at < content.glyphs.size(); ++at) {
    if (!is_doubled(content.glyphs, at)) continue;
    const Glyph& glyph = content.glyphs[at];
    const float size = content.span(glyph).size;
    const float width = widths.try_emplace({glyph.code, size}, glyph.box.width()).first->second;
    if (std::abs(width - glyph.box.width()) > kSameWidthEm * size && !is_one_of(glyph.code, letters))
      letters += glyph.code;
  }
  return letters;
}

void decode(Glyph& glyph, Encoding encoding) {
  const bool is_unmapped = glyph.flags & kUnmapped;
  // The code of a glyph without a character is only a number, unless the font has kept its numbers.
  char32_t code = is_unmapped && encoding != Encoding::kCambria ? glyph.code : corrected(encoding, glyph.code);
  const uint32_t own = keeps_slots(encoding) ? glyph.code : kNoSlot;
  const bool is_private = !is_unmapped && glyph.code >> 8 == kPrivateSlots >> 8;
  const uint32_t slot = is_private    ? glyph.code - kPrivateSlots
                        : is_unmapped ? own
                                      : misread_slot(encoding, glyph.code);
  if (code == glyph.code) {
    const Slots& slots = kSlots[static_cast<int>(encoding)];
    if (slot == kNoSlot || slots.table.empty()) return;
    code = slots[slot];
    if (code == ' ' && (is_unmapped || encoding == Encoding::kAdobeSymbol)) return;
  }
  glyph.code = code == ' ' ? kReplacement : code, glyph.flags &= ~kUnmapped;
}

}  // namespace

void decode_fonts(Content& content) {
  if (std::ranges::none_of(content.spans, [](const Span& span) { return span.flags >> kFaceShift; })) return;
  std::vector<Glyph>& glyphs = content.glyphs;
  const std::u32string false_letters = find_false_letters(content);
  size_t kept = 0;
  for (size_t at = 0, count; at < glyphs.size(); at += count) {
    Glyph glyph = glyphs[at];
    const uint32_t flags = content.span(glyph).flags;
    const auto encoding = static_cast<Encoding>(flags >> kEncodingShift);
    count = glyph.code == 'f' && encoding != Encoding::kUnknown ? read_ligature(glyphs, at, glyph.code) : 1;
    if (is_doubled(glyphs, at)) {
      count = 2;
      if (is_one_of(glyph.code, false_letters)) glyph.code = kReplacement;
    }
    if (flags >> kFaceShift && (glyph.code != ' ' || glyph.flags & kUnmapped)) decode(glyph, encoding);
    glyphs[kept++] = glyph;
  }
  glyphs.resize(kept);
}

}  // namespace edgelayout::math
