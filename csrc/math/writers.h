// The forms in which a formula's tree is written. Strings are UTF-8.
#pragma once

#include "math/tree.h"

namespace edgelayout::math {

// On one line. Nothing in it ends a formula in Markdown, or is a tag or a link there.
std::string to_latex(const Tree& tree, NodeId root);

// MathML Core, as well-formed XML.
std::string to_mathml(const Tree& tree, NodeId root, bool is_displayed);

// A character of the readable form, with the box of what it stands for. Spaces and line feeds have none.
struct ReadableCharacter {
  char32_t code;
  Box box;
};

// A line feed stands between the lines of a displayed formula, and where the page breaks one within a paragraph.
std::vector<ReadableCharacter> to_readable(const Tree& tree, NodeId root);

inline void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) return text.push_back(static_cast<char>(code));
  const int following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text.push_back(static_cast<char>(0xFF80 >> following | code >> 6 * following));
  for (int i = following - 1; i >= 0; --i) text.push_back(static_cast<char>(0x80 | (code >> 6 * i & 0x3F)));
}

}  // namespace edgelayout::math
