// A node of the graph: a segment or a group of shapes, summed up in what the model is told of it.
#pragma once

#include <array>

#include "text/segments.h"

namespace edgelayout {

enum Count {
  kGlyphCount,
  kWordCount,
  kSegmentCount,
  // Glyphs by kind. These become shares of kGlyphCount.
  kUpperCount,
  kLowerCount,
  kCaselessCount,
  kDigitCount,
  kPunctuationCount,
  kDotCount,
  kMathCount,
  kCurrencyCount,
  kUnknownCount,
  kCapitalisedCount,
  kBoldCount,
  kItalicCount,
  kMonospaceCount,
  kMathFontCount,
  kRaisedCount,
  kLoweredCount,
  kInvisibleCount,
  kSidewaysCount,
  // Shapes by kind.
  kImageCount,
  kLevelRuleCount,
  kUprightRuleCount,
  kPanelCount,
  kFrameCount,
  kMarkCount,
  kCounts,
};

// Hashes of the text at both ends, which the model looks up in a learned table.
enum Token { kFirstWord, kSecondWord, kFirstWordPattern, kFirstCharacter, kLastWord, kLastCharacter, kTokens };
constexpr int kVocabulary = 4096;

struct Style {
  uint32_t font = 0, flags = 0;
  float size = 0;
};

struct Node {
  Box box = Box::none();
  std::array<float, kCounts> counts{};
  std::array<int32_t, kTokens> tokens{};
  Style style, first, last;  // of most glyphs, and at both ends
  uint32_t color = kBlack;
  float baseline = 0;
  float first_word_end = 0, second_word_start = 0;  // a hanging indent lines up with the second word
  float widest_gap = 0;
  bool starts_raised = false;

  bool is_text() const { return counts[kGlyphCount] > 0; }
};

Node make_node(const Content& content, const Segment& segment);

}  // namespace edgelayout
