// Where formulas begin and end within the lines of a paragraph, a heading or a table.
#pragma once

#include "math/found.h"

namespace edgelayout::math {

// `lines` are those of one group, from top to bottom. A formula may go on from one to the next.
void find_inline_formulas(Sheet& sheet, const std::vector<const Line*>& lines, std::vector<FoundFormula>& found);

// How many of the line's words are prose.
int count_prose_words(const Sheet& sheet, const Line& line);

}  // namespace edgelayout::math
