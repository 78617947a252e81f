#include <algorithm>

#include "math/writers.h"

namespace edgelayout::math {
namespace {

// Unicode's other raised and lowered letters are missing from many fonts.
constexpr std::u32string_view kRaisable = U"0123456789+−=()ni′″‴∘", kRaised = U"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ′″‴°";
constexpr std::u32string_view kLowerable = U"0123456789+−=()ijkmn", kLowered = U"₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₘₙ";

class Writer {
 public:
  explicit Writer(const Tree& tree) : tree_(tree) {}

  std::vector<ReadableCharacter> run(NodeId root) {
    constexpr size_t kUsualCharacters = 32;
    out_.reserve(kUsualCharacters);
    write(tree_[root]);
    trim();
    return std::move(out_);
  }

 private:
  static bool is_blank(const ReadableCharacter& character) { return character.code == ' ' || character.code == '\n'; }

  void put(char32_t code, const Box& box) { code == ' ' ? space() : out_.push_back({code, box}); }

  void space() {
    if (!out_.empty() && !is_blank(out_.back())) out_.push_back({' ', {}});
  }

  void trim() {
    while (!out_.empty() && is_blank(out_.back())) out_.pop_back();
  }

  void new_line() { trim(), out_.push_back({'\n', {}}); }

  // Whether it reads as one thing without parentheses.
  bool is_unit(const Node& whole) const {
    const Node& node = tree_.unwrapped(whole);
    if (node.kind == Kind::kAccent) return is_unit(tree_.child(node, 0));
    if (node.kind == Kind::kRow && node.child_count && tree_.child(node, 0).code == '(') {
      int depth = 0;
      const std::span<const NodeId> children = tree_.children(node);
      const auto close = std::ranges::find_if(children, [&](NodeId id) {
        return !(depth += (tree_[id].atom == Atom::kOpen) - (tree_[id].atom == Atom::kClose));
      });
      return close == children.end() - 1 && tree_[*close].kind == Kind::kSymbol;
    }
    return node.kind == Kind::kSymbol || node.kind == Kind::kNumber || node.kind == Kind::kName ||
           node.kind == Kind::kFenced;
  }

  void unit(const Node& node, bool is_bare) {
    if (is_bare) return write(node);
    put('(', node.box), write(node), trim(), put(')', node.box);
  }

  void operand(const Node& node) { unit(node, is_unit(node) || tree_.unwrapped(node).kind == Kind::kScripts); }

  void script(char32_t sign, const Node& node, std::u32string_view plain, std::u32string_view shifted) {
    if (is_empty(node)) return;
    const size_t begin = out_.size();
    ++depth_, write(node), --depth_, trim();
    const auto first = out_.begin() + std::min(begin, out_.size());
    if (std::all_of(first, out_.end(), [&](const ReadableCharacter& c) { return is_one_of(c.code, plain); })) {
      for (auto character = first; character != out_.end(); ++character)
        character->code = shifted[plain.find(character->code)];
    } else if (is_unit(node)) {
      out_.insert(first, {sign, node.box}), ends_in_script_ = true;
    } else {
      out_.insert(first, {{sign, node.box}, {'(', node.box}}), put(')', node.box);
    }
  }

  void row(const Node& node) {
    const std::span<const NodeId> children = tree_.children(node);
    for (size_t i = 0; i < children.size(); ++i) {
      const Node& child = tree_[children[i]];
      const auto is_operand = [&](size_t at) {
        return at < children.size() &&
               (tree_[children[at]].atom <= Atom::kWord || (at > i && tree_[children[at]].atom == Atom::kOpen) ||
                (at < i && tree_[children[at]].atom == Atom::kClose));
      };
      const bool is_spaced = !depth_ && is_operator(child.atom);
      const bool stands_apart = child.atom == Atom::kLarge || child.kind == Kind::kFraction;
      if (is_spaced || (stands_apart && is_operand(i - 1) && !is_one_of(tree_[children[i - 1]].code, U"+−±∓"))) space();
      ends_in_script_ = false;
      write(child);
      // In "x_a y", the space ends the index.
      const bool is_applied =
          child.kind == Kind::kName && i + 1 < children.size() &&
          (tree_[children[i + 1]].atom == Atom::kOpen || tree_[children[i + 1]].kind == Kind::kFenced);
      const bool is_open_ended = ends_in_script_ && i + 1 < children.size() &&
                                 tree_[children[i + 1]].atom <= Atom::kLarge && tree_[children[i + 1]].code != '/';
      if (is_spaced || is_open_ended || (stands_apart && !is_applied && is_operand(i + 1)) ||
          (!depth_ && child.atom == Atom::kPunctuation))
        space();
    }
  }

  void table(const Node& node) {
    for (uint32_t line = 0; line < node.child_count; ++line) {
      if (line) node.kind == Kind::kAligned ? new_line() : (trim(), put(';', tree_.child(node, line - 1).box), space());
      for (const NodeId cell : tree_.children(tree_.child(node, line))) write(tree_[cell]), space();
    }
    trim();
  }

  void write(const Node& node) {
    const auto child = [&](int position) -> const Node& { return tree_.child(node, position); };
    switch (node.kind) {
      case Kind::kUnexplained:
        return;
      case Kind::kRow:
        return row(node);
      case Kind::kSymbol: {
        const bool has_own_letters = node.alphabet >= Alphabet::kCalligraphic && node.alphabet <= Alphabet::kBlackboard;
        return put(has_own_letters ? styled_letter({node.code, node.alphabet}) : node.code, node.box);
      }
      case Kind::kNumber:
      case Kind::kName:
      case Kind::kText:
      case Kind::kFenced:
        for (const NodeId id : tree_.children(node)) write(tree_[id]);
        return;
      case Kind::kSpace:
        return space();
      case Kind::kLineBreak:
        return new_line();
      case Kind::kScripts:
      case Kind::kLimits:
        unit(child(0), child(0).kind != Kind::kFraction && child(0).kind != Kind::kRoot);
        return script('_', child(1), kLowerable, kLowered), script('^', child(2), kRaisable, kRaised);
      case Kind::kFraction:
        return operand(child(0)), put('/', node.box), operand(child(1));
      case Kind::kBinomial:
        return put('C', node.box), put('(', node.box), write(child(0)), put(',', node.box), space(), write(child(1)),
               put(')', node.box);
      case Kind::kRoot:
        return script('^', child(1), kRaisable, kRaised), put(U'√', node.box), unit(child(0), is_unit(child(0)));
      case Kind::kAccent:
        return unit(child(0), is_unit(child(0))), put(node.code, node.box);
      case Kind::kMatrix:
      case Kind::kCases:
      case Kind::kAligned:
      case Kind::kStack:
        return table(node);
    }
  }

  const Tree& tree_;
  std::vector<ReadableCharacter> out_;
  int depth_ = 0;  // of scripts, in which operators get no spaces
  bool ends_in_script_ = false;
};

}  // namespace

std::vector<ReadableCharacter> to_readable(const Tree& tree, NodeId root) { return Writer(tree).run(root); }

}  // namespace edgelayout::math
