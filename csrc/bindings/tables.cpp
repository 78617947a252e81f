// A table's lattice, which the table network reads, and the grid that its answers give.
#include "bindings/convert.h"

namespace edgelayout::bindings {

void bind_tables(py::module_&) {}

}  // namespace edgelayout::bindings
