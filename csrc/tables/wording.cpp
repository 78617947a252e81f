#include "tables/wording.h"

#include "common/collections.h"
#include "common/unicode.h"
#include "text/styles.h"

namespace edgelayout::tables {
namespace {

using View = std::u32string_view;

// No cell ends in one of these.
constexpr View kOpenWords[] = {U"a",  U"an", U"and", U"as",  U"at", U"by", U"for",  U"from", U"in",  U"of",
                               U"on", U"or", U"per", U"the", U"to", U"&",  U"with", U"de",   U"der", U"des",
                               U"du", U"et", U"la",  U"und", U"y",  U"is", U"are",  U"be",   U"that"};
// A number may have a unit or a note's mark of this many letters, as in "190 bps".
constexpr int kMaxUnitLetters = 3;

bool is_digit(char32_t code) { return category(code) == Category::kDigit; }
bool is_among(char32_t code, View codes) { return codes.find(code) != View::npos; }

// As "1.", "(a)" and "iv)".
bool is_marker(View text) {
  if (text.starts_with(U'(')) text.remove_prefix(1);
  if (text.size() < 2 || text.size() > 4 || !is_among(text.back(), U".)")) return false;
  text.remove_suffix(1);
  return text.size() == 1 || std::ranges::all_of(text, is_digit) || text.find_first_not_of(U"ivx") == View::npos;
}

bool is_year(View text) {
  return text.size() >= 4 && (text.starts_with(U"19") || text.starts_with(U"20")) && is_digit(text[2]) &&
         is_digit(text[3]) && (text.size() == 4 || !is_digit(text[4]));
}

Start start_of(View word, bool has_more) {
  if (is_bullet(word[0]) || (has_more && word.size() == 1 && is_among(word[0], U"-–o\uFFFD"))) return Start::kBullet;
  if (is_marker(word)) return Start::kMarker;
  switch (category(word[0])) {
    case Category::kLower:
      return Start::kLower;
    case Category::kUpper:
      return Start::kUpper;
    case Category::kLetter:
      return Start::kCaseless;
    case Category::kDigit:
      return Start::kDigit;
    default:
      return is_among(word[0], U"([（") ? Start::kBracket : Start::kOther;
  }
}

End end_of(View word) {
  const char32_t last = word.back();
  if (is_letter(last) || last == U'&')
    return word.size() <= 4 && std::ranges::count(kOpenWords, word) ? End::kOpenWord : End::kOther;
  return is_digit(last)               ? End::kDigit
         : is_among(last, U"-‐–/±+=") ? End::kHyphen
         : is_among(last, U",;、，")  ? End::kComma
         : is_among(last, U".?!。")   ? End::kStop
         : is_among(last, U":：")     ? End::kColon
         : is_among(last, U")]）")    ? End::kBracket
                                      : End::kOther;
}

}  // namespace

Wording wording_of(const Sheet& sheet, const Site& site) {
  Wording w;
  if (!site.has_text()) return w;
  const Token &first = sheet.tokens[site.begin], &last = sheet.tokens[site.end - 1];
  w.words = site.end - site.begin;
  w.start = start_of(first.text, w.words > 1), w.end = end_of(last.text);
  // Chinese and Japanese can break after any character.
  w.first_word_width = is_cjk(first.text[0]) ? 1 : first.box.width();
  w.hash = kHashSeed;
  int letters = 0, digits = 0, capitals = 0;
  for (int at = site.begin; at < site.end; ++at) {
    const Token& token = sheet.tokens[at];
    const int size = static_cast<int>(token.text.size());
    const uint32_t style = sheet.style(token);
    w.characters += size, w.has_year |= is_year(token.text);
    w.bold += style & kBoldText ? size : 0, w.italic += style & kItalicText ? size : 0;
    w.code += style & kCodeText ? size : 0, w.raised += style & (kSuperscript | kSubscript) ? size : 0;
    char32_t previous = U' ';
    for (const char32_t code : token.text) {
      const Category kind = category(code);
      letters += kind <= Category::kLetter, capitals += kind == Category::kUpper, digits += kind == Category::kDigit;
      w.open_brackets += (code == U'(') - (code == U')');
      w.has_currency |= kind == Category::kCurrency, w.has_percent |= code == U'%';
      w.has_fraction |= kind == Category::kDigit && (previous == U'.' || previous == U',');
      w.hash = hashed(w.hash, previous = code);
    }
  }
  for (float* share : {&w.bold, &w.italic, &w.code, &w.raised}) *share /= w.characters;
  w.digits = static_cast<float>(digits) / w.characters;
  w.capitals = static_cast<float>(capitals) / std::max(letters, 1);
  w.is_number = !letters || (digits && letters <= kMaxUnitLetters && !is_letter(first.text[0]));
  w.is_figure = w.is_number && digits && !w.has_year;
  return w;
}

}  // namespace edgelayout::tables
