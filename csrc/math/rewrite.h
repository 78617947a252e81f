// Puts each formula's readable text in the place of its glyphs, which may have lain in several segments and groups.
#pragma once

#include "math/formulas.h"
#include "math/found.h"

namespace edgelayout::math {

PageWithFormulas rewrite(const Sheet& sheet, const std::vector<FoundFormula>& found,
                         const std::vector<Segment>& segments, const std::vector<Group>& groups,
                         const std::vector<LabelKind>& kinds);

}  // namespace edgelayout::math
