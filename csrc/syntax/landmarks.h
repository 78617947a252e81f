// Where a file's objects and trailers lie, found without its cross-reference table, which may be wrong.
#pragma once

#include <vector>

#include "syntax/bytes.h"

namespace edgelayout::syntax {

// Each offset is just past the keyword `obj` or `trailer`.
struct Landmarks {
  std::vector<uint64_t> numbers, offsets;  // of every object, in the file's order
  std::vector<uint64_t> containers;        // what may be an object stream or a cross-reference stream
  std::vector<uint64_t> trailers;
};

Landmarks find_landmarks(const Bytes& file);

}  // namespace edgelayout::syntax
