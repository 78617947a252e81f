// Text that lies across or beside the body without being part of it: watermarks and line numbers.
#pragma once

#include "text/segments.h"

namespace edgelayout {

// In the place of a model's label, so they are negative.
constexpr int kWatermark = -1, kLineNumbers = -2;

struct Overprint {
  int label;
  std::vector<Segment> segments;
};

// Takes them out of `segments`, so that they neither reach the model nor end up inside a paragraph.
std::vector<Overprint> take_overprints(const Content& content, std::vector<Segment>& segments, float body_size);

}  // namespace edgelayout
