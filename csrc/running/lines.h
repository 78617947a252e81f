// The regions that may be running lines, measured against their page's text block and the pages nearby.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/geometry.h"

namespace edgelayout::running {

// A running line comes back within this many pages, left and right pages being different.
constexpr int kReachPages = 4;
// Running lines lie within this part of the page from its edge, unless the text ends early.
constexpr float kMargin = 0.15f;
// The fine print at the foot of a page runs to about this many characters. Anything longer is content.
constexpr size_t kMaxCharacters = 320;
// Type of this size, in points, stands in for the body's on a page that has none.
constexpr float kUsualSize = 10;

// The page model's label.
enum class Kind { kText, kRunning, kHeading, kNote, kItem, kCaption, kTable, kPicture };

struct Region {
  Kind kind;
  float score, size;
  Box box;
  std::u32string text;
  int line_breaks;
  uint32_t font, style;  // the style is that of its first character
  bool is_artifact;
};

struct Page {
  int index;
  float width, height;
  std::vector<Region> regions;
};

// How many of the pages within reach have...
struct Recurrence {
  int pages = 0;              // any region
  int copies = 0;             // the same words at the same height, with numbers that are the same or count the pages
  int earlier_copies = 0;     // those, before its own page
  int moved_copies = 0;       // a copy at another height
  int renumbered_copies = 0;  // a copy at any height, with a number that counts the pages
  int marked_copies = 0;      // a copy that the page model or the file takes for a running line
  int counting = 0;           // a line in this type whose number is as far from its first or last one as the page is
  int twins = 0;              // a header or a footer in this type at the same height
  int taken = 0;              // body text at this height
};

struct Line {
  const Page* page;
  const Region* region;
  bool is_low = false;  // it belongs to the foot of the page
  float depth = 0;      // from the page's edge to its middle, as a part of the page
  float gap = 0;        // from the text block, in points; negative within it, and infinite if there is none
  float indent = 0;     // from the left of the text block, in points
  uint32_t words = 0;   // a hash of what stands around its numbers
  std::vector<int> numbers{};
  float page_size = 0, nearby_size = 0;  // of the body: on its page, and on most pages within reach
  Recurrence seen{};
};

// The short texts and logos that their place, their label or the file's marks make candidates, page by page.
// `pages` are in rising order.
std::vector<std::vector<Line>> find_lines(const std::vector<Page>& pages);

}  // namespace edgelayout::running
