// The words of a region, in the order in which they are read.
#pragma once

#include <string>

#include "text/segments.h"

namespace edgelayout {

// What parts a word from the one before it. A region's first word begins a line.
enum class Break : uint8_t { kNone, kSpace, kSegment, kLine };

struct Word {
  Box box;
  Break before;
  uint32_t style;        // the TextStyle bits that any of its characters has
  uint32_t first_style;  // that of its first character
  bool after_space;      // the file has a space character before it
};

struct Text {
  std::u32string characters;  // as printed: a space between words, and a line feed between lines
  std::u32string styles;      // a TextStyle for each character
  float size = 0;             // of most of it
  int angle = 0;
  uint32_t font = 0;
  bool is_artifact = false;
  std::vector<Word> words;
};

// The segments of a table or a picture `stand_alone`: each runs in the direction of its own letters.
Text read_text(std::vector<const Segment*> segments, bool stand_alone = false);

// A space has what the characters on both sides have in common.
uint32_t space_style(uint32_t before, uint32_t after);

bool is_mostly_right_to_left(const std::vector<const Segment*>& segments);

}  // namespace edgelayout
