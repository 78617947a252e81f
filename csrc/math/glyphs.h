// What each glyph would be in a formula, by its character and its font.
#pragma once

#include "math/sheet.h"

namespace edgelayout::math {

class GlyphReader {
 public:
  explicit GlyphReader(const Content& content);

  // Adds the segment's items, in the order of its glyphs.
  void read(const Segment& segment, std::vector<Item>& items) const;

 private:
  const GlyphInk* ink_of(const Placed& glyph) const;
  Box with_pieces(const GlyphInk& ink) const;
  size_t word_length(std::span<const Placed> glyphs) const;
  Item word(std::span<const Placed> glyphs) const;
  Item symbol(std::span<const Placed> glyphs) const;

  const Content& content_;
  std::vector<uint32_t> inks_;        // positions in the content's, by span and from left to right
  std::vector<uint32_t> first_inks_;  // for each span and one more, a position in `inks_`
};

}  // namespace edgelayout::math
