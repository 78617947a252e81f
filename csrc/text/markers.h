// The marker with which an item begins: a bullet, a tick box, or its place in a series.
#pragma once

#include "text/segments.h"

namespace edgelayout {

constexpr uint32_t kTickBoxes = U'☐';  // a series

struct Marker {
  uint32_t series = 0;    // equal for "(a)" and "(b)", or for "2-1." and "2-2."; 0 for no marker
  int number = 0;         // 0 for a bullet or a box
  bool is_alone = false;  // the segment has nothing else

  explicit operator bool() const { return series != 0; }
  bool follows(const Marker& last) const { return number && series == last.series && number == last.number + 1; }
};

Marker read_marker(const Segment& segment);

}  // namespace edgelayout
