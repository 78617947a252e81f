// The words of a region, in the order in which they are read.
#pragma once

#include <string>

#include "text/segments.h"

namespace edgelayout {

struct Text {
  std::u32string characters;  // words, with a space between them, a tab between segments, a line feed between rows
  std::u32string styles;      // a TextStyle for each character
  float size = 0;             // of most of it
  int angle = 0;
  uint32_t font = 0;
  bool is_artifact = false;
  std::vector<Box> boxes;  // one for each word
};

// The segments of a table or a picture `stand_alone`: each runs in the direction of its own letters.
Text read_text(std::vector<const Segment*> segments, bool stand_alone = false);

bool is_mostly_right_to_left(const std::vector<const Segment*>& segments);

}  // namespace edgelayout
