#include "math/encodings.h"

#include <string>

#include "common/unicode.h"
#include "math/faces.h"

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

// In the order of `Encoding`.
constexpr Table kTables[] = {{},
                             kLetterSlots,
                             kSymbolSlots,
                             kExtensionSlots,
                             kAmsASlots,
                             kAmsBSlots,
                             kMathabxASlots,
                             kMathabxBSlots,
                             kMathabxExtensionSlots,
                             kLatexSymbolSlots,
                             kIntegralSlots,
                             kTxSymbolSlots,
                             kLetterSlots,
                             kSymbolSlots,
                             kExtensionSlots,
                             kAdobeSymbolSlots};
static_assert(std::ranges::all_of(kTables, [](Table table) { return table.size() % 16 == 0; }));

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
      return translated(code, U"\u0589\u058C⊲⊳", U"↠↣⊳⊲");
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

void decode(Glyph& glyph, Encoding encoding) {
  const bool is_unmapped = glyph.flags & kUnmapped;
  char32_t code = corrected(encoding, glyph.code);
  // TeX's drivers keep a font's slots as its codes. Other producers number the glyphs anew.
  const uint32_t own = encoding < Encoding::kAdventLetters ? glyph.code : kNoSlot;
  const bool is_private = !is_unmapped && glyph.code >> 8 == kPrivateSlots >> 8;
  const uint32_t slot = is_private    ? glyph.code - kPrivateSlots
                        : is_unmapped ? own
                                      : misread_slot(encoding, glyph.code);
  if (code == glyph.code) {
    const Table table = kTables[static_cast<int>(encoding)];
    if (slot == kNoSlot || table.empty()) return;
    code = slot < table.size() ? table[slot] : U' ';
    if (code == ' ' && (is_unmapped || encoding == Encoding::kAdobeSymbol)) return;
  }
  glyph.code = code == ' ' ? kReplacement : code, glyph.flags &= ~kUnmapped;
}

}  // namespace

void decode_fonts(Content& content) {
  if (std::ranges::none_of(content.spans, [](const Span& span) { return span.flags >> kFaceShift; })) return;
  std::vector<Glyph>& glyphs = content.glyphs;
  size_t kept = 0;
  for (size_t at = 0, count; at < glyphs.size(); at += count) {
    Glyph glyph = glyphs[at];
    const uint32_t flags = content.span(glyph).flags;
    const auto encoding = static_cast<Encoding>(flags >> kEncodingShift);
    count = glyph.code == 'f' && encoding != Encoding::kUnknown ? read_ligature(glyphs, at, glyph.code) : 1;
    if (flags >> kFaceShift && (glyph.code != ' ' || glyph.flags & kUnmapped)) decode(glyph, encoding);
    glyphs[kept++] = glyph;
  }
  glyphs.resize(kept);
}

}  // namespace edgelayout::math
