// What the ruling and the layout of the text say about each site of the lattice.
#pragma once

#include "tables/lattice.h"

namespace edgelayout::tables {

struct Marks {
  // The part of the strip's text that has a rule or a seam between this line and the one above.
  float rule_above = 0, seam_above = 0;
  bool rule_runs_in = false;  // that rule comes across the strip's left border
  bool rule_left = false, seam_left = false;
  bool is_underlined = false;
  uint32_t tint = kWhite;
  // Text from another site of the line lies here, or across the left border.
  bool is_covered = false, is_crossed = false;
  // The site and the one to its left are among those that some text is centred on: the best such range, or the widest.
  bool in_best_centred = false, in_widest_centred = false;
  bool in_centred_down = false;  // the same for the site above
};

// The space above a line.
struct Leading {
  int rules = 0;  // at different heights
  float thickness = 0, lowest_rule = -kInfinity, longest_rule = 0;
};

// Both have one line more than the lattice, for what lies under the table.
struct Markings {
  explicit Markings(const Lattice& lattice);

  Marks& at(int line, int strip) { return sites[line * width + strip]; }
  const Marks& at(int line, int strip) const { return sites[line * width + strip]; }

  int width;
  std::vector<Marks> sites;
  std::vector<Leading> leadings;
};

}  // namespace edgelayout::tables
