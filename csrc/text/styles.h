// How each glyph looks to a reader of the output: bold, italic, raised, part of a link.
#pragma once

#include "text/segments.h"

namespace edgelayout {

// sdk/edgelayout/results/styles.py reads these. From kFirstLink up, a style counts the page's links, and from
// kFirstFormula up its formulas, in the same steps.
enum TextStyle : uint32_t {
  kBoldText = 1,
  kItalicText = 2,
  kCodeText = 4,
  kSuperscript = 8,
  kSubscript = 16,
  kStruckText = 32,
  kFirstLink = 64,
  kFirstFormula = 8192 * kFirstLink,
};
// Styles travel to Python as the characters of a string, so they have to stay within Unicode.
constexpr size_t kMaxLinks = 8000, kMaxFormulas = 8000;

// A style is kept in the glyph's flags, above those of GlyphFlag.
constexpr int kStyleShift = 12;
inline uint32_t text_style(const Glyph& glyph) { return glyph.flags >> kStyleShift; }

void mark_styles(const Content& content, std::vector<Segment>& segments);

}  // namespace edgelayout
