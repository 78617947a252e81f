#include "math/faces.h"

namespace edgelayout::math {

uint32_t face_flags(std::string_view name) {
  return name.starts_with("cmex") ? static_cast<uint32_t>(Face::kExtension) << kFaceShift : 0;
}

bool needs_ink(uint32_t, uint32_t span_flags) { return face_of(span_flags) != Face::kText; }

}  // namespace edgelayout::math
