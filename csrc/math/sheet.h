// A page's glyphs as the items of which formulas are made. Each step joins some items into one.
#pragma once

#include "graph/decode.h"
#include "math/tree.h"
#include "text/segments.h"

namespace edgelayout::math {

// In em above the baseline: where fraction bars lie, and where fences and large operators have their middle.
constexpr float kAxisEm = 0.25f;
// A script is at most 0.83 of the size of its base.
constexpr float kLeastMainSize = 0.88f;
// Below this part of the text's size, scripts get no smaller than their base.
constexpr float kSmallestOrderSize = 0.64f;
// Between a thin space, which is a sixth of an em, and the tightest word space.
constexpr float kLeastWordGapEm = 0.19f;

using ItemId = int;
using ItemIds = std::vector<ItemId>;
constexpr int kNone = -1;

// A symbol, a number, a word, or something that is built of other items.
struct Item {
  Box box;  // across, the advance; down, the ink, but at least that of a small letter
  float baseline, size;
  char32_t code = 0;  // 0 if it is built of others; of a word or a number, the first
  Atom atom = Atom::kOrdinary;
  Alphabet alphabet = Alphabet::kUpright;
  bool is_math = false;        // only mathematics is set so: by its font, or by how it is built
  bool is_variable = false;    // it is one, or holds one
  bool is_sized = false;       // it is centred on the axis, and may be of any height
  bool is_floating = false;    // of a fence: an editor has stretched it around its content, and it has no baseline
  bool is_wide = false;        // of an accent: it is from a font of stretched ones
  bool is_prose = false;       // it is code, deleted or unseen, and so belongs in no formula
  bool has_ink = false;        // its box was measured
  bool follows_space = false;  // a space was typed before it; TeX writes none
  int group = kNone;
  std::span<const Placed> glyphs{};  // none if it is built of others
  int segment = kNone;
  NodeId node = kNone;   // of what is built of others
  ItemId whole = kNone;  // what it has become a part of

  bool is_free() const { return whole == kNone; }
  bool is_smaller_than(float other_size) const { return size < kLeastMainSize * other_size; }
  // Whether it is a floating fence that may hold a line with that baseline.
  bool may_enclose(float other_baseline) const {
    return is_floating && box.y0 + 0.3f * size < other_baseline && other_baseline < box.y1 + 0.05f * size;
  }
  float middle() const { return (box.x0 + box.x1) / 2; }
};

// What the page model made of some segments.
struct Scope {
  LabelKind kind;
  Box box;
  float size = 0;                           // of its main text
  bool is_italic = false, is_bold = false;  // most of its words are
};

// Ends the work on a page whose glyphs are heaped so that it would grow faster than their number.
struct TooCrowded {};

class Sheet {
 public:
  Sheet(const Content& content, const std::vector<Segment>& segments, const std::vector<Group>& groups,
        const std::vector<LabelKind>& kinds, float body_size);

  Item& operator[](ItemId id) { return items[id]; }
  const Item& operator[](ItemId id) const { return items[id]; }
  const Scope& scope(const Item& item) const { return scopes[item.group]; }

  // The free items that meet `area`.
  ItemIds find(const Box& area);
  // A new item that takes the place of `parts`. It spans them and `item.box`.
  ItemId join(Item item, const ItemIds& parts);
  // The same for parts that belong together in a way that could not be read.
  ItemId join_unexplained(const ItemIds& parts);
  Box box_of(const ItemIds& ids) const;
  float largest_size(const ItemIds& ids) const;
  void sort_across(ItemIds& ids) const;
  std::u32string spelling(const Item& item) const;
  void spend(size_t steps);

  std::vector<Item> items;
  std::vector<Scope> scopes;  // one for each group
  std::vector<Box> bars;      // the level rules that may be part of a formula, and are not yet
  std::vector<Box> drawings;  // the other shapes
  std::vector<Box> prose;     // the segments that have no items, since no formula can be in them
  Tree tree;
  float body_size;
  bool is_typeset = false;          // the page has operators or letters from fonts that only formulas use
  bool is_mathematical = false;     // and so many of them that a lone letter is more likely a variable than a name
  bool has_text_variables = false;  // its variables are set in the italic of its text

 private:
  struct Entry {
    float x0, x1;
    ItemId item;
  };

  void read_shapes(const Content& content);
  void settle(Item& item) const;
  int band(float y) const { return bin_of(y / band_height_, static_cast<int>(bands_.size())); }
  void index(ItemId id);

  float band_height_;
  std::vector<std::vector<Entry>> bands_;  // the items that meet each strip of the page
  size_t budget_ = 0;
};

}  // namespace edgelayout::math
