#include "math/encodings.h"

namespace edgelayout::math {

void decode_fonts(Content&) {}

}  // namespace edgelayout::math
