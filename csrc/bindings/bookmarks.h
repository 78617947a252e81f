// Bookmarks stay in C++ until they are used: making Python's objects takes longer than reading them.
#pragma once

#include "navigation/destinations.h"

namespace edgelayout::bindings {

struct Bookmarks {
  std::vector<Bookmark> all;
};

}  // namespace edgelayout::bindings
