// What native code can report about a file, and the limits that it enforces.
#pragma once

#include <stdexcept>
#include <string>

namespace edgelayout {

struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Locked : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct OverLimit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void check_limit(double count, double limit, const char* in_words) {
  if (!(count <= limit)) throw OverLimit(std::string("it is past the limit of ") + in_words);
}

// The densest real pages (directories, maps) have some 50,000 glyphs or 100,000 shapes.
inline void check_glyphs(double count) { check_limit(count, 1e6, "1,000,000 glyphs"); }
inline void check_shapes(double count) { check_limit(count, 1e6, "1,000,000 shapes"); }
inline void check_segments(double count) { check_limit(count, 2e5, "200,000 separate pieces of text"); }
// PDFium silently stops reading at about 40 nested forms. Real files stay under 10.
inline void check_form_depth(double depth) { check_limit(depth, 32, "32 forms nested in each other"); }
// An A0 sheet at 200 dpi has 62 million.
inline void check_pixels(double count) { check_limit(count, 1e8, "100,000,000 pixels at this resolution"); }

}  // namespace edgelayout
