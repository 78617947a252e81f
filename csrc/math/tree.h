// A formula as a tree, from which each of its forms is written.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/geometry.h"
#include "math/symbols.h"

namespace edgelayout::math {

// With the children that each has. An absent child is an empty row.
enum class Kind : uint8_t {
  kUnexplained,  // no formula that holds one is written
  kRow,          // any number
  kSymbol,
  kNumber,     // its digits
  kName,       // its letters: an operator's name, or a word in an index
  kText,       // its characters, with spaces
  kSpace,      // `code` is its width in quads; 0 is a word space
  kLineBreak,  // where a formula within a paragraph goes on in the next line
  kScripts,    // base, subscript, superscript
  kLimits,     // base, what is under it, what is over it
  kFraction,   // numerator, denominator
  kBinomial,   // upper, lower
  kRoot,       // radicand, index
  kAccent,     // base. `code` is a combining mark or a brace
  kFenced,     // opening fence, content, closing fence
  kMatrix,     // these four have a row of cells for each line
  kCases,
  kAligned,  // each line has two cells, which meet
  kStack,    // the lines of a limit
};

constexpr char32_t kMacron = 0x304, kOverline = 0x305, kUnderline = 0x332, kStroke = 0x338, kVector = 0x20D7;

struct Node {
  Kind kind;
  Atom atom = Atom::kOrdinary;
  Alphabet alphabet = Alphabet::kItalic;
  bool is_wide = false;  // of an accent, an arrow or a fence: it is stretched
  char32_t code = 0;
  Box box = Box::none();
  uint32_t first_child = 0, child_count = 0;
  int height = 0;            // the most levels below it
  bool is_explained = true;  // so is all below it
};

using NodeId = int;

// The nodes of all formulas of a page.
class Tree {
 public:
  static constexpr NodeId kEmpty = 0, kUnexplained = 1;

  Tree() { add({Kind::kRow}), add({Kind::kUnexplained}); }

  void reserve(size_t nodes) { nodes_.reserve(nodes), children_.reserve(nodes); }

  NodeId add(Node node, std::span<const NodeId> children = {}) {
    node.first_child = static_cast<uint32_t>(children_.size()),
    node.child_count = static_cast<uint32_t>(children.size());
    node.is_explained = node.kind != Kind::kUnexplained;
    for (const NodeId child : children) {
      node.box |= nodes_[child].box, node.is_explained &= nodes_[child].is_explained;
      node.height = std::max(node.height, nodes_[child].height + 1);
      children_.push_back(child);
    }
    node.is_explained &= node.height <= kMaxHeight;
    nodes_.push_back(node);
    return static_cast<NodeId>(nodes_.size()) - 1;
  }
  NodeId add(Node node, std::initializer_list<NodeId> children) { return add(node, std::span(children)); }

  const Node& operator[](NodeId id) const { return nodes_[id]; }
  // Valid until the next node is added.
  std::span<const NodeId> children(const Node& node) const {
    return {children_.data() + node.first_child, node.child_count};
  }
  const Node& child(const Node& node, int position) const { return nodes_[children(node)[position]]; }
  // The only child of a row that has one, as often as there is one.
  const Node& unwrapped(const Node& node) const {
    return node.kind == Kind::kRow && node.child_count == 1 ? unwrapped(child(node, 0)) : node;
  }
  std::u32string spelling(const Node& node) const {
    std::u32string text;
    for (const NodeId id : children(node)) text += nodes_[id].code;
    return text;
  }

 private:
  static constexpr int kMaxHeight = 100;  // the writers recurse

  std::vector<Node> nodes_;
  std::vector<NodeId> children_;
};

inline bool is_empty(const Node& node) { return node.kind == Kind::kRow && !node.child_count; }

}  // namespace edgelayout::math
