// The symbols that a formula can hold: their class, their name in LaTeX, and their alphabets.
#pragma once

#include <cstdint>
#include <string_view>

namespace edgelayout::math {

// TeX's classes of atoms, with what else the reading of a formula has to tell apart.
enum class Atom : uint8_t {
  kUnknown,
  kLetter,
  kOrdinary,  // such as ∞, and anything that is built of parts
  kDigit,
  kWord,  // letters of a text font
  kLarge,
  kBinary,
  kRelation,
  kOpen,
  kClose,
  kBar,  // opens or closes
  kPunctuation,
  kAccent,
  kRadical,
  kPiece,  // of a tall fence, a tall radical or a wide brace
};

enum class Alphabet : uint8_t {
  kItalic,
  kUpright,
  kBold,
  kBoldItalic,
  kCalligraphic,
  kScript,
  kFraktur,
  kBlackboard,
  kSans,
  kTypewriter
};

struct Symbol {
  Atom atom = Atom::kUnknown;
  std::string_view latex;  // KaTeX knows each of these
};

const Symbol& symbol_of(char32_t code);

// One character for each symbol, where Unicode has several that look alike.
char32_t canonical(char32_t code);

// The character for a relation with a stroke through it, or 0.
char32_t negated(char32_t code);

struct Letter {
  char32_t code;
  Alphabet alphabet;
};

// For a character of Unicode's mathematical alphabets. The code is 0 for any other.
Letter split_letter(char32_t code);
// The way back. An alphabet that lacks the letter leaves it as it is.
char32_t styled_letter(Letter letter);

inline bool is_latin(char32_t code) { return (code | 0x20) >= 'a' && (code | 0x20) <= 'z'; }
inline bool is_digit(char32_t code) { return code >= '0' && code <= '9'; }
inline bool is_capital_greek(char32_t code) { return code >= U'Α' && code <= U'Ω'; }
inline bool is_one_of(char32_t code, std::u32string_view codes) { return codes.find(code) != codes.npos; }
inline bool is_operator(Atom atom) { return atom == Atom::kBinary || atom == Atom::kRelation; }
inline bool is_fence(Atom atom) { return atom == Atom::kOpen || atom == Atom::kClose || atom == Atom::kBar; }

// Whether LaTeX has a command of that name, as for "sin".
bool is_function_name(std::u32string_view word);

}  // namespace edgelayout::math
