#include "math/faces.h"

#include "common/unicode.h"
#include "math/encodings.h"

namespace edgelayout::math {
namespace {

struct Family {
  std::string_view part;  // of the name; "^" stands for its start
  Face face;
  Encoding encoding = Encoding::kUnknown;
};

using enum Face;
using enum Encoding;

// The first that matches counts.
constexpr Family kFamilies[] = {
    // Computer Modern, Latin Modern and the AMS fonts.
    {"cmmib", kBoldLetters, kTexLetters},
    {"cmmi", kLetters, kTexLetters},
    {"cmbsy", kBoldSymbols, kTexSymbols},
    {"cmsy", kSymbols, kTexSymbols},
    {"cmex", kExtension, kTexExtension},
    {"cmss", kSans},
    {"lmsans", kSans},
    {"lmmathitalic10-bold", kBoldLetters, kTexLetters},
    {"lmmathitalic7-bold", kBoldLetters, kTexLetters},
    {"lmmathitalic", kLetters, kTexLetters},
    {"lmmathsymbols", kSymbols, kTexSymbols},
    {"lmmathextension", kExtension, kTexExtension},
    {"msam", kSigns, kAmsA},
    {"msbm", kBlackboard, kAmsB},
    {"eufm", kFraktur},
    {"eufb", kFraktur},
    {"eusm", kScript},
    {"eusb", kScript},
    {"eurm", kLetters},
    {"eurb", kBoldLetters},
    {"euex", kExtension, kTexExtension},
    {"lasy", kSigns, kLatexSymbols},
    {"cm_maths_italic", kLetters},
    {"cm_maths_symbols", kSymbols},
    {"cm_maths_extension", kExtension},
    // TeX's packages of further symbols and alphabets.
    {"rsfs", kScript},
    {"dsrom", kBlackboard},
    {"dsss", kBlackboard},
    {"bbold", kBlackboard},
    {"bbm1", kBlackboard},
    {"blackboard", kBlackboard},
    {"stmary", kSigns, kStMary},
    {"oamathsymbols", kSymbols, kTexSymbols},
    {"wasy", kSigns},
    {"esint", kExtension, kIntegrals},
    {"mnsymbol", kSymbols},
    {"fdsymbol", kSymbols},
    {"tex-matha", kSigns, kMathabxA},
    {"tex-mathb", kSigns, kMathabxB},
    {"tex-mathx", kExtension, kMathabxExtension},
    {"xyatip", kSigns},
    {"xybtip", kSigns},
    {"xydash", kSigns},
    // Times and Palatino.
    {"txsya", kSigns, kAmsA},
    {"pxsya", kSigns, kAmsA},
    {"txsyb", kBlackboard, kAmsB},
    {"pxsyb", kBlackboard, kAmsB},
    {"txsyc", kSigns, kTxSymbols},
    {"pxsyc", kSigns, kTxSymbols},
    {"txsym", kBlackboard},
    {"txsys", kSymbols, kNewTxSymbols},
    {"pxsys", kSymbols, kNewTxSymbols},
    {"txexs", kExtension, kNewTxExtension},
    {"txexa", kExtension},
    {"pxexa", kExtension},
    {"txmia", kFraktur},
    {"pxmia", kFraktur},
    {"txbmi", kBoldLetters},
    {"pxbmi", kBoldLetters},
    {"txmi", kLetters, kTexLetters},
    {"pxmi", kLetters, kTexLetters},
    {"txbsy", kBoldSymbols, kTexSymbols},
    {"txsy", kSymbols, kTexSymbols},
    {"pxsy", kSymbols, kTexSymbols},
    {"txex", kExtension, kTexExtension},
    {"pxex", kExtension, kTexExtension},
    {"mtmib", kBoldLetters},
    {"mtmi", kLetters},
    {"mt2mi", kLetters},
    {"mt2bmi", kBoldLetters},
    {"mtsy", kSymbols},
    {"mt2sy", kSymbols},
    {"mtextra", kPi, kMtExtra},
    {"mtex", kExtension, kTexExtension},
    {"mt2ex", kExtension},
    {"mtgu", kPi},
    {"pazomath-bold", kBoldLetters},
    {"pazomath-italic", kLetters},
    {"pazomath", kPi},
    // Other families for TeX.
    {"kp--m-italic", kLetters, kTexLetters},
    {"kp--m-sya", kSigns, kAmsA},
    {"kp--m-syb", kBlackboard, kAmsB},
    {"kp--m-syc", kSigns, kTxSymbols},
    {"kp--m-sy", kSymbols, kTexSymbols},
    {"kp--m-ex", kExtension, kTexExtension},
    {"math-letters", kLetters},
    {"math-symbols", kSymbols},
    {"math-extension", kExtension},
    {"mathmi", kLetters},
    {"mathitalic", kLetters},
    {"doublestruck", kBlackboard},
    {"calligraphic", kScript},
    {"math-italic", kLetters},
    {"math-bolditalic", kBoldLetters},
    {"mathsymbol", kSymbols},
    {"mathextension", kExtension},
    {"mathcalligraphy", kScript},
    {"mathscript", kScript},
    {"mathfraktur", kFraktur},
    // Publishers' and word processors' fonts.
    {"advp4c4e51", kLetters, kAdventLetters},
    {"advp4c4e74", kSymbols, kAdventSymbols},
    {"advp4c4e46", kExtension, kAdventExtension},
    {"advmacmthsy", kSymbols, kAdventSymbols},
    {"advmt_mi", kLetters, kAdventLetters},
    {"advmt_sy", kSymbols, kAdventSymbols},
    {"mathematicalpi-one", kPi, kMathematicalPi},
    {"greekwithmathpi", kPi, kMathematicalPi},
    {"advp7da6", kPi, kMathematicalPi},
    {"advps586b", kPi, kMathematicalPi},
    {"advpsmp13", kPi, kGreekInOrder},
    {"advgreekm", kPi, kAdobeSymbol},
    {"mathematica", kPi},
    {"euclidmath", kPi},
    {"cambriamath", kOpenType, kCambria},
    {"cambria math", kOpenType, kCambria},
    {"math", kOpenType},
    {"stix", kPi},
    {"mt-extra", kPi, kMtExtra},
    {"mt extra", kPi, kMtExtra},
    {"euclidextra", kPi, kMtExtra},
    {"opensymbol", kEditor},
    {"euclidsymbol", kPi, kAdobeSymbol},
    {"mt-symbol", kPi, kAdobeSymbol},
    {"^symbola", kPi},
    {"^symbol", kPi, kAdobeSymbol},
    {"advgrt", kPi, kAdobeSymbol},
    {"advps_grt", kPi, kAdobeSymbol},
    {"standardsym", kPi},
    {"advpssym", kPi},
};

}  // namespace

uint32_t face_flags(std::string_view name) {
  for (const auto& [part, face, encoding] : kFamilies)
    if (part[0] == '^' ? name.starts_with(part.substr(1)) : name.find(part) != name.npos)
      return static_cast<uint32_t>(face) << kFaceShift | static_cast<uint32_t>(encoding) << kEncodingShift;
  return 0;
}

bool needs_ink(uint32_t code, uint32_t span_flags) {
  const Face face = face_of(span_flags);
  if (face == kText || face == kSans) return is_accent(code);
  // A letter's height is known well enough, but in some fonts a letter's code stands for a symbol.
  const bool is_latin = ((code | 0x20) >= 'a' && (code | 0x20) <= 'z') || (code >= 0x1D400 && code < 0x1D6A4);
  return !is_latin || face == kExtension || face == kSigns || face == kSymbols;
}

}  // namespace edgelayout::math
