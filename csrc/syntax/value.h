// A PDF object as a tree.
#pragma once

#include <optional>
#include <vector>

#include "common/errors.h"
#include "syntax/tokens.h"

namespace edgelayout::syntax {

// One that is missing has nothing set.
struct Value {
  Token::Kind kind = Token::kEnd;  // of its first token; a string is always kString
  std::string text;                // of a name, a number, a keyword or a string, with its escapes undone
  std::vector<Value> items;        // of an array, or a dictionary's keys and values in turn
  uint64_t number = 0;             // of an indirect object, and of a reference to one

  bool is_array() const { return kind == Token::kArray; }
  bool is_dictionary() const { return kind == Token::kDictionary; }
  bool is_string() const { return kind == Token::kString; }
  std::string_view name() const { return kind == Token::kName ? std::string_view(text) : ""; }
  std::optional<float> to_float() const;
  // A dictionary's entry, which may be a reference, or null.
  const Value* find(std::string_view key) const;
};

inline void check_values(size_t count) {
  check_limit(static_cast<double>(count), 2e6, "2,000,000 values in an array or a dictionary");
}

// Adds to `count` how many values it is made of.
Value take_value(Tokens& tokens, size_t& count);

// The digits with which a text begins, or 0.
uint64_t to_whole(std::string_view text);
// The value of a number's token.
double to_real(std::string_view text);

}  // namespace edgelayout::syntax
