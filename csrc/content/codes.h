// Which character a glyph is. What cannot be known becomes U+FFFD, never a guess that reads like text.
#pragma once

#include <map>
#include <string>

#include "content/content.h"

namespace edgelayout {

// The code of a glyph that the file maps to the empty string, because another glyph has the text of both. It is
// Unicode's word joiner, which means the same: nothing to read, and no break.
constexpr char32_t kNoCharacter = 0x2060;

// By font and code: the text, and whether it is certain.
using Meanings = std::map<std::pair<uint32_t, uint32_t>, std::pair<std::u32string, bool>>;

// Gives unmapped glyphs the text that their names stand for.
void rename_glyphs(Content& content, const Meanings& meanings);

// Afterwards every code is a printable character other than a space, and ligatures are spelled out.
void repair_codes(Content& content);

}  // namespace edgelayout
