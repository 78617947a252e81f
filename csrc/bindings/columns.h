// A page's words, lines and regions on their way to Python.
#pragma once

#include "bindings/convert.h"
#include "graph/layout.h"
#include "math/formulas.h"

namespace edgelayout::bindings {

py::dict to_columns(const std::vector<Region>& regions, std::span<const math::Formula> formulas);

// The text of each word, and arrays of their boxes and of the ids of their segments.
py::tuple to_words(const std::vector<Text>& texts);

}  // namespace edgelayout::bindings
