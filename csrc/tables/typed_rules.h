// Rules that a typewriter or a program makes of characters, such as "-----" and "|".
#pragma once

#include "tables/printed.h"

namespace edgelayout::tables {

// Adds them to the table's shapes, and says for each word whether it is one.
std::vector<bool> read_typed_rules(PrintedTable& table);

}  // namespace edgelayout::tables
