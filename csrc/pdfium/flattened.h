// A printer driver flattens transparency by laying an image of a part of the page over that part. The text under such
// an image is covered, yet the reader sees it.
#pragma once

#include "content/content.h"
#include "pdfium/page.h"

namespace edgelayout::pdfium {

// Fewer glyphs could match an image by chance, or be an amount that someone has pasted another over.
constexpr size_t kLeastFlattenedGlyphs = 16;

// In both functions, `ink` has only the spans of the `covered` glyphs, on a clear background, and `shown` has the same
// area as the reader sees it.

// A quick check on coarse renderings, in which a 6 still looks like an 8.
bool may_be_flattened(const Content& content, const std::vector<size_t>& covered, const Bitmap& ink,
                      const Bitmap& shown);

// The covered glyphs that the page shows all the same. The renderings need about 4 pixels a point.
std::vector<size_t> find_flattened(const Content& content, const std::vector<size_t>& covered, const Bitmap& ink,
                                   const Bitmap& shown);

}  // namespace edgelayout::pdfium
