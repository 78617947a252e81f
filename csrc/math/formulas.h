// A page's formulas, read from its glyphs and rules. docs/internals/models.md describes the method.
#pragma once

#include <optional>
#include <string>

#include "graph/decode.h"
#include "text/segments.h"

namespace edgelayout::math {

struct Formula {
  std::u32string text;  // readable, with the number
  std::string latex, mathml;
  std::u32string number;
  bool is_displayed;
};

// The page, with each formula's readable text in the place of its glyphs. That text's style counts the formulas.
struct PageWithFormulas {
  std::vector<Formula> formulas;
  std::vector<Segment> segments;  // as many as before; one that is left empty is in no group
  std::vector<Group> groups;      // the pieces of a displayed formula are one
};

// Nothing if the page has no formula. `kinds` has one entry for each label.
std::optional<PageWithFormulas> read_formulas(const Content& content, const std::vector<Segment>& segments,
                                              const std::vector<Group>& groups, const std::vector<LabelKind>& kinds,
                                              float body_size);

}  // namespace edgelayout::math
