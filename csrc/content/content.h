// What a parser finds on a page, as flat arrays. Every back end fills these; all later stages read only these.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "common/geometry.h"

namespace edgelayout {

enum GlyphFlag : uint32_t {
  kAfterSpace = 1,   // the file has a space character before this glyph
  kAfterGap = 2,     // the parser, which knows the font's advances, saw a gap before it
  kSameCluster = 4,  // a further character of the glyph before it, as in a ligature
  kUnmapped = 8,     // `code` is the font's own code, with no known meaning
  kWordStart = 16,   // set when words are found, never by a parser
  kStruckOut = 32,   // a line runs through it, drawn on the page or by an annotation
  kRaisedForm = 64,  // the font draws it small and raised, though it is set on the baseline at full size
  kLoweredForm = 128,
};

struct Glyph {
  uint32_t code;  // never a space
  Box box;        // the advance, by the font's ascent and descent
  Point origin;
  uint32_t span;
  uint32_t flags;
};

enum SpanFlag : uint32_t {
  kBold = 1,
  kItalic = 2,
  kMonospace = 4,
  kMathFont = 8,
  kType3 = 16,
  kInvisible = 32,  // drawn without ink, as an OCR layer is
  kStencil = 64,    // shows whatever is painted through it afterwards
  kArtifact = 128,  // the file marks it as no part of the document's text
  kEmbedded = 256,  // the file holds its font, which so has metrics of its own
  kWingdings = 512,
  kGenericFont = 1024,  // the file lacks its font, and the parser has none like it
};

// Glyphs drawn by one operator, which share a style.
struct Span {
  float size;      // on the page, in points
  int32_t angle;   // direction of writing, in degrees clockwise from left-to-right
  uint32_t font;   // equal for equal fonts, otherwise meaningless
  uint32_t color;  // 0xAARRGGBB
  uint32_t order;  // spans and shapes are painted in this order
  uint32_t flags;
  Box clip;
};

enum ShapeFlag : uint32_t {
  kImage = 1,
  kFilled = 2,
  kStroked = 4,
  kRectangle = 8,  // fills or outlines its box; a level or upright line counts
  kShading = 16,   // a gradient, whose colour is unknown
  // What a path is that is no rectangle. A parser may leave these out.
  kRounded = 32,   // it outlines its box with round corners, or is an ellipse
  kHollow = 64,    // a second such outline leaves only a ring to be filled
  kSlanted = 128,  // it has a slanted straight edge, as a tick or a cross has
};

struct Shape {
  Box box;  // already clipped
  uint32_t color;
  uint32_t order;
  uint32_t flags;
  float line_width = 0;  // of a stroke, which reaches half of that beyond the box
};

// The order of what is added to a page after it has been read.
constexpr uint32_t kOnTop = UINT32_MAX;

// A point in the file, on the displayed page. What a link leaves open is NaN.
struct Destination {
  int page = -1;
  Point point{};
};

struct Hyperlink {
  Box box;
  std::string address;        // as the file has it, in any encoding
  bool continues = false;     // a further line of the link before it
  Destination destination{};  // of a link within the file, which has no address
};

// How far a font reaches from the baseline: in em, both positive.
struct Extent {
  float ascent, descent;
};

// What a glyph covers. In a formula, fences, roots and operators come in many sizes under one character.
struct GlyphInk {
  uint32_t span;
  Point origin;
  Box box;
};

struct Tags;  // content/tags.h

struct Content {
  float width = 0, height = 0;
  std::vector<Glyph> glyphs;
  std::vector<Span> spans;
  std::vector<Shape> shapes;
  std::vector<Hyperlink> links;
  bool shows_print = false;  // its pixels have lines of print that no glyphs stand for
  // For each span, what its font declares. Set when the glyphs' boxes are cut to the height of a line.
  std::vector<Extent> extents{};
  std::shared_ptr<const Tags> tags{};  // of a tagged file's page
  std::vector<GlyphInk> inks{};        // only of the glyphs that `math::needs_ink`
  bool has_inks = false;               // not every parser can measure them

  Box page() const { return {0, 0, width, height}; }
  const Span& span(const Glyph& glyph) const { return spans[glyph.span]; }
};

// The band from a glyph's baseline to the top of small letters, which has most of its ink.
inline Box core_of(const Glyph& glyph, const Span& span) {
  constexpr float kCoreEm = 0.55f;
  const auto [x0, y0, x1, y1] = glyph.box;
  const auto [x, y] = glyph.origin;
  const float height = kCoreEm * span.size;
  const Box band = span.angle == 0                          ? Box{x0, y - height, x1, y}
                   : span.angle == 90                       ? Box{x, y0, x + height, y1}
                   : span.angle == 180                      ? Box{x0, y, x1, y + height}
                   : span.angle == 270 || span.angle == -90 ? Box{x - height, y0, x, y1}
                                                            : glyph.box;
  // A Type 3 font's size can be anything, and in vertical writing a glyph hangs below its origin.
  return span.flags & kType3 || !glyph.box.contains(band.center()) ? glyph.box : band;
}

// Removes the glyphs whose index passes `test`.
template <class Test>
void remove_glyphs(Content& content, Test test) {
  size_t kept = 0;
  for (size_t i = 0; i < content.glyphs.size(); ++i)
    if (!test(i)) content.glyphs[kept++] = content.glyphs[i];
  content.glyphs.resize(kept);
}

constexpr uint32_t kWhite = 0xFFFFFFFF, kBlack = 0xFF000000;

inline int alpha(uint32_t color) { return color >> 24; }
inline int channel(uint32_t color, int index) { return (color >> (8 * index)) & 0xFF; }
// The largest difference in one of red, green and blue.
inline int color_distance(uint32_t a, uint32_t b) {
  int most = 0;
  for (int i = 0; i < 3; ++i) most = std::max(most, std::abs(channel(a, i) - channel(b, i)));
  return most;
}
// As `color_distance`, but all blacks are alike: that of CMYK comes out 35 levels above that of RGB.
inline int contrast(uint32_t a, uint32_t b) {
  constexpr int kMostBlack = 40;
  return std::max(color_distance(a, kBlack), color_distance(b, kBlack)) <= kMostBlack ? 0 : color_distance(a, b);
}
// Colours closer than this cannot be told apart on a page.
constexpr int kLeastContrast = 10;
constexpr int kLeastAlpha = 4;

}  // namespace edgelayout
