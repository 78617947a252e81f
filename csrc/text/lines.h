// Glyphs gathered into lines by position alone, so that the order of the content stream does not matter.
#pragma once

#include "content/content.h"

namespace edgelayout {

// Justified text stretches a space to about 0.7 em; a wider gap is a gutter or a cell border.
constexpr float kMaxWordGapEm = 0.9f;

// The font of an OCR layer is not the one that is seen.
inline bool is_seen_monospaced(const Span& span) { return (span.flags & (kMonospace | kInvisible)) == kMonospace; }

// A glyph, measured along and across its own direction of writing.
struct Placed : Glyph {
  float start, end, baseline, size;
};

// Glyphs side by side with no more than a word gap between them, from left to right as seen.
struct GlyphChain {
  std::vector<Placed> glyphs;
  int angle;
  float end, baseline, size;  // of the main text, not of its superscripts
};

// Drops glyphs that are printed twice, and puts each accent behind its letter as a combining mark.
std::vector<GlyphChain> find_lines(const Content& content, float body_size);

}  // namespace edgelayout
