// Phrases: the words of one line that stand so close together that they belong to one cell.
#pragma once

#include "tables/ruling.h"

namespace edgelayout::tables {

// A rule or a border may graze the boxes of the words that it parts.
constexpr float kGrazeEm = 0.15f;

// A word, or what is left of it without its dot leader.
struct Token {
  Box box;
  int word;
  std::u32string_view text;  // within that of the table
};

struct Phrase {
  Box box;
  float y;         // the middle of its widest token, which an exponent does not move
  int begin, end;  // its tokens
};

struct Line {
  float y;
  std::vector<Phrase> phrases;  // from left to right
};

// A table in its own frame, before anything is known of its columns. It refers to the printed table's text.
struct Sheet {
  explicit Sheet(PrintedTable printed);
  Sheet(const Sheet&) = delete;

  Phrase phrase(int begin, int end) const;
  std::span<const Token> tokens_of(const Phrase& p) const { return {tokens.begin() + p.begin, tokens.begin() + p.end}; }
  size_t offset(const Token& token) const { return token.text.data() - table.text.data(); }
  uint32_t style(const Token& token) const { return table.styles[offset(token)]; }

  PrintedTable table;
  Frame frame;
  std::vector<bool> is_typed_rule;  // for each word
  Ruling ruling;
  std::vector<Token> tokens;  // line by line, from left to right
  std::vector<Line> lines;    // from the top down
};

}  // namespace edgelayout::tables
