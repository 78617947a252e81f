// What the structure network sees of each region: its label, type, shape and place, and the pages around it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/geometry.h"

namespace edgelayout::structure {

// In the order of `Label` in the SDK.
enum Label {
  kCaption,
  kFootnote,
  kFormula,
  kListItem,
  kPageFooter,
  kPageHeader,
  kPicture,
  kSectionHeader,
  kTable,
  kText,
  kTitle,
  kLabels
};

// A region is compared only with those of these pages, so that any part of a document can be read by itself.
constexpr int kPagesBefore = 8, kPagesAfter = 4;
// A paragraph can go on after two pages that are full of figures.
constexpr int kSeamPages = 3;
// The parts of one block differ in size by no more than this share.
constexpr float kSizeTolerance = 0.08f;
// The network sees the classes of a text's first and last characters, and a hash of its first word after any number.
constexpr int kHead = 8, kTail = 4, kCharacterClasses = 23, kWordHashes = 1024;
// Capitals and numbering are judged by this many characters.
constexpr int kOpening = 40;

struct Region {
  Label label = kText;
  float score = 0, size = 0;
  int64_t font = 0;
  int64_t panel = 0;  // the same for the regions of a page in one drawn box; 0 for none
  int page = 0;       // its position among the pages that are given
  int page_index = 0;
  Point page_size{};
  Box box{};
  float start = 0, end = 0;  // where its first word begins and its last one ends, from the left
  int line_breaks = 0, length = 0;
  std::u32string opening, tail;
  int64_t text_hash = 0;
  std::array<uint32_t, 3> styles{};  // of its first, middle and last character
};

// One row for each region.
struct Features {
  std::vector<float> labels;  // the page model's label, and that times its score
  std::vector<float> values;
  std::vector<int64_t> characters, words;
  std::vector<int64_t> earlier;  // the row that this one may continue, or its own
  std::vector<float> seams;      // how the two lie to each other
};

// The regions are in reading order.
Features features_of(std::span<const Region> regions);

}  // namespace edgelayout::structure
