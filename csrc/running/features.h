// What the network for running lines sees of a line: its label, type, place and text, and what lies around it.
#pragma once

#include <array>

#include "running/lines.h"

namespace edgelayout::running {

// Training disturbs the first three: whether the label is a running line's, whether it is a heading's, and its score.
constexpr size_t kFeatures = 67;

// `lines` are those of its page.
std::array<float, kFeatures> features_of(const Line& line, const std::vector<Line>& lines);

// Whether it is what publishers and archives print around a page.
bool is_imprint(const std::u32string& text);

}  // namespace edgelayout::running
