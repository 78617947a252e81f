// Segments: runs of words that surely belong to one region. They are the text nodes of the graph.
#pragma once

#include "text/lines.h"

namespace edgelayout {

struct Segment {
  std::vector<Placed> glyphs;  // from left to right as seen
  Box box;
  int angle;
  float size, baseline;
  uint32_t font = 0;                  // at its middle
  bool may_run_right_to_left = true;  // false once its glyphs have been seen not to
  bool is_artifact = false;           // all of it is marked as one
  bool is_entry = false;              // it was typed into a form field
};

// The size of most of the page's text: the unit of every distance from here on.
float find_body_size(const Content& content);

// From top to bottom. Every glyph is in exactly one.
std::vector<Segment> find_segments(const Content& content, float body_size);

}  // namespace edgelayout
