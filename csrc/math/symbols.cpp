#include "math/symbols.h"

#include <algorithm>
#include <array>
#include <deque>
#include <string>
#include <unordered_map>

namespace edgelayout::math {
namespace {

// Each entry is a character followed by its LaTeX, if that is not the character itself.
// clang-format off
constexpr std::pair<Atom, std::u32string_view> kEntries[] = {
    {Atom::kLetter,
     UR"(α\alpha β\beta γ\gamma δ\delta ϵ\epsilon ε\varepsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota κ\kappa
     ϰ\varkappa λ\lambda μ\mu ν\nu ξ\xi οo π\pi ϖ\varpi ρ\rho ϱ\varrho σ\sigma ς\varsigma τ\tau υ\upsilon ϕ\phi
     φ\varphi χ\chi ψ\psi ω\omega ϝ\digamma ΑA ΒB Γ\Gamma Δ\Delta ΕE ΖZ ΗH Θ\Theta ΙI ΚK Λ\Lambda ΜM ΝN Ξ\Xi ΟO Π\Pi ΡP
     Σ\Sigma ΤT Υ\Upsilon Φ\Phi ΧX Ψ\Psi Ω\Omega ℓ\ell ı\imath ȷ\jmath ℏ\hbar ℘\wp ℜ\Re ℑ\Im ℵ\aleph ℶ\beth ℷ\gimel
     ℸ\daleth ð\eth ∂\partial ∇\nabla)"},
    {Atom::kOrdinary,
     UR"x(/ ! ? @ .  #\# %\% &\& _\_ \\backslash ∞\infty ′\prime ″\prime\prime ‴\prime\prime\prime ‵\backprime
     ∅\emptyset ∀\forall ∃\exists ∄\nexists ¬\neg ⊤\top △\triangle ▽\triangledown □\square ■\blacksquare ◊\lozenge
     ⧫\blacklozenge ★\bigstar ▲\blacktriangle ▼\blacktriangledown ∠\angle ∡\measuredangle ∢\sphericalangle ♭\flat
     ♮\natural ♯\sharp ♣\clubsuit ♢\diamondsuit ♡\heartsuit ♠\spadesuit ∁\complement ℧\mho Ⅎ\Finv ⅁\Game °\degree
     …\ldots ⋯\cdots ⋮\vdots ⋱\ddots ✓\checkmark ✠\maltese §\S ¶\P Ⓢ\circledS)x"},
    {Atom::kLarge,
     UR"(∑\sum ∏\prod ∐\coprod ∫\int ∬\iint ∭\iiint ∮\oint ∯\oiint ⋃\bigcup ⋂\bigcap ⨆\bigsqcup ⨄\biguplus ⋀\bigwedge
     ⋁\bigvee ⨀\bigodot ⨁\bigoplus ⨂\bigotimes)"},
    {Atom::kBinary,
     UR"(+ −- ±\pm ∓\mp ×\times ÷\div ⋅\cdot ∗\ast ⋆\star ∘\circ •\bullet ⋄\diamond ⊕\oplus ⊖\ominus ⊗\otimes ⊘\oslash
     ⊙\odot ◯\bigcirc ∪\cup ∩\cap ⊎\uplus ⊔\sqcup ⊓\sqcap ∧\wedge ∨\vee ∖\setminus ≀\wr ⨿\amalg †\dagger ‡\ddagger
     ◃\triangleleft ▹\triangleright ⋉\ltimes ⋊\rtimes ⊞\boxplus ⊟\boxminus ⊠\boxtimes ⊡\boxdot ⊺\intercal ∔\dotplus
     ⊚\circledcirc ⊛\circledast ⊝\circleddash ⋇\divideontimes ⊻\veebar ⊼\barwedge ⩞\doublebarwedge ⋒\Cap ⋓\Cup
     ⋏\curlywedge ⋎\curlyvee ⋋\leftthreetimes ⋌\rightthreetimes ⬝\centerdot ⋖\lessdot ⋗\gtrdot)"},
    {Atom::kRelation,
     UR"(= < > : ≠\neq ≤\leq ≥\geq ⩽\leqslant ⩾\geqslant ≦\leqq ≧\geqq ≪\ll ≫\gg ⋘\lll ⋙\ggg ≡\equiv ≢\not\equiv ∼\sim
     ≁\nsim ≃\simeq ≄\not\simeq ≈\approx ≉\not\approx ≊\approxeq ≅\cong ≇\ncong ≍\asymp ≭\not\asymp ≐\doteq ≔\coloneqq
     ≕\eqqcolon ≜\triangleq ≗\circeq ≖\eqcirc ≑\doteqdot ≓\risingdotseq ≒\fallingdotseq ≏\bumpeq ≎\Bumpeq ≂\eqsim
     ∽\backsim ⋍\backsimeq ∝\propto ≺\prec ≻\succ ⪯\preceq ⪰\succeq ≼\preccurlyeq ≽\succcurlyeq ≾\precsim ≿\succsim
     ⪷\precapprox ⪸\succapprox ⋞\curlyeqprec ⋟\curlyeqsucc ⊀\nprec ⊁\nsucc ⋠\npreceq ⋡\nsucceq ⋨\precnsim ⋩\succnsim
     ⪵\precneqq ⪶\succneqq ⪹\precnapprox ⪺\succnapprox ≲\lesssim ≳\gtrsim ⪅\lessapprox ⪆\gtrapprox ≶\lessgtr ≷\gtrless
     ⋚\lesseqgtr ⋛\gtreqless ⪋\lesseqqgtr ⪌\gtreqqless ⪕\eqslantless ⪖\eqslantgtr ≮\nless ≯\ngtr ≰\nleq ≱\ngeq ⪇\lneq
     ⪈\gneq ≨\lneqq ≩\gneqq ⋦\lnsim ⋧\gnsim ⪉\lnapprox ⪊\gnapprox ∈\in ∉\notin ∋\ni ∌\not\ni ⊂\subset ⊃\supset
     ⊄\not\subset ⊅\not\supset ⊆\subseteq ⊇\supseteq ⊈\nsubseteq ⊉\nsupseteq ⊊\subsetneq ⊋\supsetneq ⫅\subseteqq
     ⫆\supseteqq ⫋\subsetneqq ⫌\supsetneqq ⋐\Subset ⋑\Supset ⊏\sqsubset ⊐\sqsupset ⊑\sqsubseteq ⊒\sqsupseteq
     ⊲\lhd ⊳\rhd ⊴\trianglelefteq ⊵\trianglerighteq ⋪\ntriangleleft ⋫\ntriangleright
     ⋬\ntrianglelefteq ⋭\ntrianglerighteq ◀\blacktriangleleft ▶\blacktriangleright ⊢\vdash ⊣\dashv ⊨\vDash ⊧\models
     ⊩\Vdash ⊪\Vvdash ⊬\nvdash ⊭\nvDash ⊮\nVdash ⊯\nVDash ⊥\perp ∣\mid ∤\nmid ∥\parallel ∦\nparallel ⌣\smile ⌢\frown
     ⋈\bowtie ⋔\pitchfork ≬\between ∴\therefore ∵\because ϶\backepsilon →\to ←\leftarrow ↔\leftrightarrow ↑\uparrow
     ↓\downarrow ↕\updownarrow ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ⇑\Uparrow ⇓\Downarrow ⇕\Updownarrow
     ⟶\longrightarrow ⟵\longleftarrow ⟷\longleftrightarrow ⟹\Longrightarrow ⟸\Longleftarrow ⟺\Longleftrightarrow
     ↦\mapsto ⟼\longmapsto ↪\hookrightarrow ↩\hookleftarrow ↗\nearrow ↘\searrow ↙\swarrow ↖\nwarrow ⇀\rightharpoonup
     ⇁\rightharpoondown ↼\leftharpoonup ↽\leftharpoondown ↾\upharpoonright ↿\upharpoonleft ⇂\downharpoonright
     ⇃\downharpoonleft ⇌\rightleftharpoons ⇋\leftrightharpoons ↠\twoheadrightarrow ↞\twoheadleftarrow ↣\rightarrowtail
     ↢\leftarrowtail ⇉\rightrightarrows ⇇\leftleftarrows ⇈\upuparrows ⇊\downdownarrows ⇄\rightleftarrows
     ⇆\leftrightarrows ⇝\rightsquigarrow ↭\leftrightsquigarrow ⇢\dashrightarrow ↫\looparrowleft ↬\looparrowright
     ↶\curvearrowleft ↷\curvearrowright ↺\circlearrowleft ↻\circlearrowright ↰\Lsh ↱\Rsh ⇛\Rrightarrow ⇚\Lleftarrow
     ⊸\multimap ↛\nrightarrow ↚\nleftarrow ↮\nleftrightarrow ⇏\nRightarrow ⇍\nLeftarrow ⇎\nLeftrightarrow)"},
    {Atom::kOpen, UR"(( [ {\{ ⟨\langle ⌊\lfloor ⌈\lceil ⟦\llbracket ⌜\ulcorner ⌞\llcorner)"},
    {Atom::kClose, UR"() ] }\} ⟩\rangle ⌋\rfloor ⌉\rceil ⟧\rrbracket ⌝\urcorner ⌟\lrcorner)"},
    {Atom::kBar, UR"(| ‖\|)"},
    {Atom::kPunctuation, U", ;"},
    {Atom::kAccent,
     U"\u0300\\grave \u0301\\acute \u0302\\hat \u0303\\tilde \u0304\\bar \u0306\\breve \u0307\\dot \u0308\\ddot "
     U"\u030A\\mathring \u030C\\check \u20D7\\vec \u0338\\not ⏞\\overbrace ⏟\\underbrace"},
    {Atom::kRadical, U"√\\surd"},
    {Atom::kPiece, U"⎛ ⎜ ⎝ ⎞ ⎟ ⎠ ⎡ ⎢ ⎣ ⎤ ⎥ ⎦ ⎧ ⎨ ⎩ ⎪ ⎫ ⎬ ⎭ ⎷ ⎹ ⎾ ⏐ ║ ⌠ ⎮ ⌡ ╭ ╮ ╰ ╯ ─ ‾"},
};
// clang-format on

class SymbolTable {
 public:
  SymbolTable() {
    for (char32_t code = 0; code < 0x80; ++code)
      if (is_latin(code) || is_digit(code)) add(is_digit(code) ? Atom::kDigit : Atom::kLetter, {&code, 1});
    for (const auto& [atom, entries] : kEntries)
      for (size_t begin = 0, end; begin < entries.size(); begin = entries.find_first_not_of(U" \n", end)) {
        end = entries.find_first_of(U" \n", begin);
        add(atom, entries.substr(begin, end - begin));
      }
  }

  const Symbol& operator[](char32_t code) const {
    if (code < ascii_.size()) return ascii_[code];
    const auto found = others_.find(code);
    return found == others_.end() ? ascii_[0] : found->second;
  }

 private:
  void add(Atom atom, std::u32string_view entry) {
    std::string& name = names_.emplace_back();
    for (const char32_t letter : entry.substr(entry.size() > 1)) name += static_cast<char>(letter);
    (entry[0] < ascii_.size() ? ascii_[entry[0]] : others_[entry[0]]) = {atom, name};
  }

  std::array<Symbol, 0x80> ascii_;
  std::unordered_map<char32_t, Symbol> others_;
  std::deque<std::string> names_;
};

char32_t translated(char32_t code, std::u32string_view from, std::u32string_view to, char32_t otherwise) {
  const size_t at = from.find(code);
  return at == from.npos ? otherwise : to[at];
}

using enum Alphabet;

// Unicode's mathematical alphabets, in its order. Bold script, bold fraktur and the styles of sans are not told apart.
constexpr char32_t kFirstLatin = 0x1D400, kFirstGreek = 0x1D6A8, kFirstDigit = 0x1D7CE, kDotlessI = 0x1D6A4;
constexpr Alphabet kLatinAlphabets[] = {kBold,    kItalic,     kBoldItalic, kCalligraphic, kCalligraphic,
                                        kFraktur, kBlackboard, kFraktur,    kSans,         kSans,
                                        kSans,    kSans,       kTypewriter};
constexpr Alphabet kGreekAlphabets[] = {kBold, kItalic, kBoldItalic, kBold, kBoldItalic};
constexpr Alphabet kDigitAlphabets[] = {kBold, kBlackboard, kSans, kSans, kTypewriter};
constexpr std::u32string_view kLatin = U"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", kDigits = U"0123456789";
constexpr std::u32string_view kGreek = U"ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡϴΣΤΥΦΧΨΩ∇αβγδεζηθικλμνξοπρςστυφχψω∂ϵϑϰϕϱϖ";

// The letters that Unicode had before these alphabets, which have holes for them.
constexpr struct {
  Alphabet alphabet;
  std::u32string_view plain, styled;
} kEarlyLetters[] = {{kCalligraphic, U"BEFHILMRego", U"ℬℰℱℋℐℒℳℛℯℊℴ"},
                     {kFraktur, U"CHIRZ", U"ℭℌℑℜℨ"},
                     {kBlackboard, U"CHNPQRZ", U"ℂℍℕℙℚℝℤ"},
                     {kItalic, U"h", U"ℎ"}};

template <size_t kCount>
Letter letter_in(char32_t offset, std::u32string_view letters, const Alphabet (&alphabets)[kCount]) {
  if (offset >= kCount * letters.size()) return {};
  return {letters[offset % letters.size()], alphabets[offset / letters.size()]};
}

template <size_t kCount>
char32_t code_in(Letter letter, char32_t first, std::u32string_view letters, const Alphabet (&alphabets)[kCount]) {
  const size_t at = letters.find(letter.code), alphabet = std::ranges::find(alphabets, letter.alphabet) - alphabets;
  return at == letters.npos || alphabet == kCount ? letter.code
                                                  : first + static_cast<char32_t>(alphabet * letters.size() + at);
}

}  // namespace

const Symbol& symbol_of(char32_t code) {
  static const SymbolTable kTable;
  return kTable[code];
}

char32_t canonical(char32_t code) {
  if (code < 0x80) return code == '*' ? U'∗' : code;
  return translated(code, U"\u00B5\u2206\u2126ϒ·∙◦○◇∶⁄∕⟂⧵\u2329\u232A\u3008\u3009∣∥\u0305ħ⌀♦◻◁▷",
                    U"μΔΩΥ⋅•∘∘⋄://⊥∖⟨⟩⟨⟩|‖\u0304ℏ∅◊□◃▹", code);
}

char32_t negated(char32_t code) {
  return translated(code, U"=<>≤≥⩽⩾≡∼≃≈≅≍∈∋⊂⊃⊆⊇≺≻|‖→←↔⇒⇐⇔∃⊢⊨", U"≠≮≯≰≱≰≱≢≁≄≉≇≭∉∌⊄⊅⊈⊉⊀⊁∤∦↛↚↮⇏⇍⇎∄⊬⊭", 0);
}

Letter split_letter(char32_t code) {
  if (code >= kFirstDigit) return letter_in(code - kFirstDigit, kDigits, kDigitAlphabets);
  if (code >= kFirstGreek) return letter_in(code - kFirstGreek, kGreek, kGreekAlphabets);
  if (code >= kDotlessI) return {code == kDotlessI ? U'ı' : U'ȷ', kItalic};
  if (code >= kFirstLatin) return letter_in(code - kFirstLatin, kLatin, kLatinAlphabets);
  if (code >> 8 != 0x21 || code == U'ℜ' || code == U'ℑ') return {};
  for (const auto& [alphabet, plain, styled] : kEarlyLetters)
    if (const char32_t letter = translated(code, styled, plain, 0)) return {letter, alphabet};
  return {};
}

char32_t styled_letter(Letter letter) {
  if (letter.alphabet == kScript) letter.alphabet = kCalligraphic;
  if (is_digit(letter.code)) return code_in(letter, kFirstDigit, kDigits, kDigitAlphabets);
  if (!is_latin(letter.code)) return code_in(letter, kFirstGreek, kGreek, kGreekAlphabets);
  for (const auto& [alphabet, plain, styled] : kEarlyLetters)
    if (alphabet == letter.alphabet && is_one_of(letter.code, plain)) return translated(letter.code, plain, styled, 0);
  return code_in(letter, kFirstLatin, kLatin, kLatinAlphabets);
}

bool is_function_name(std::u32string_view word) {
  constexpr std::u32string_view kNames[] = {
      U"Pr",  U"arccos", U"arcsin", U"arctan", U"arg", U"cos", U"cosh", U"cot", U"coth", U"csc",    U"deg",
      U"det", U"dim",    U"exp",    U"gcd",    U"hom", U"inf", U"ker",  U"lg",  U"lim",  U"liminf", U"limsup",
      U"ln",  U"log",    U"max",    U"min",    U"sec", U"sin", U"sinh", U"sup", U"tan",  U"tanh"};
  return word.size() > 1 && std::ranges::any_of(kNames, [&](auto name) { return name[0] == word[0] && name == word; });
}

}  // namespace edgelayout::math
