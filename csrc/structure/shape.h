// The shape of a region's text: the classes of its characters, its capitals, its number and its first word.
#pragma once

#include "structure/features.h"

namespace edgelayout::structure {

struct TextShape {
  std::array<int64_t, kHead + kTail> characters{};  // 0 where the text is too short
  int64_t word;                                     // the hash of its first word after any number
  bool is_capitals, is_title_case, is_closed;       // closed: it ends with a full stop
  std::vector<int> number;                          // {2, 1} for "2.1 Clay"

  explicit TextShape(const Region& region);
  // Whether both have a number, or a letter of the same case.
  bool counts_like(const TextShape& other) const;
  // Whether its number can come next after the other's, as 2.1.1, 2.2 and 3 can after 2.1.
  bool follows(const TextShape& other) const;
};

}  // namespace edgelayout::structure
