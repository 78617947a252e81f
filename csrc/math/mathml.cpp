#include "math/writers.h"

namespace edgelayout::math {
namespace {

class Writer {
 public:
  explicit Writer(const Tree& tree) : tree_(tree) {}

  std::string run(NodeId root, bool is_displayed) {
    constexpr size_t kUsualBytes = 256;
    out_.reserve(kUsualBytes);
    out_ += R"(<math xmlns="http://www.w3.org/1998/Math/MathML")";
    out_ += is_displayed ? R"( display="block">)" : ">";
    tree_[root].kind == Kind::kRow ? children(tree_[root]) : write(tree_[root]);
    return std::move(out_ += "</math>");
  }

 private:
  template <class Content>
  void element(std::string_view name, std::string_view attributes, Content content) {
    out_ += '<', out_ += name, out_ += attributes, out_ += '>';
    content();
    out_ += "</", out_ += name, out_ += '>';
  }

  void children(const Node& node) {
    for (const NodeId id : tree_.children(node)) write(tree_[id]);
  }

  void parent(std::string_view name, const Node& node, std::string_view attributes = "") {
    element(name, attributes, [&] { children(node); });
  }

  // MathML Core has no attribute for alphabets: it takes Unicode's.
  void character(char32_t code, Alphabet alphabet = Alphabet::kUpright) {
    constexpr char32_t kNoBreakSpace = 0xA0;  // a plain one would be trimmed from a text's ends
    if (code == '<' || code == '>' || code == '&') {
      out_ += code == '<' ? "&lt;" : code == '>' ? "&gt;" : "&amp;";
    } else {
      append_utf8(out_, code == ' '                     ? kNoBreakSpace
                        : alphabet > Alphabet::kUpright ? styled_letter({code, alphabet})
                                                        : code);
    }
  }

  void token(std::string_view name, const Node& node, std::string_view attributes = "") {
    element(name, attributes, [&] {
      if (node.kind == Kind::kSymbol) character(node.code, node.alphabet);
      for (const NodeId id : tree_.children(node)) character(tree_[id].code, node.alphabet);
    });
  }

  void identifier(const Node& node) {
    const bool is_upright = node.alphabet == Alphabet::kUpright && node.child_count <= 1;
    token("mi", node, is_upright ? R"( mathvariant="normal")" : "");
  }

  void symbol(const Node& node) {
    if (node.atom == Atom::kLetter || is_one_of(node.code, U"∞∅")) return identifier(node);
    if (node.atom == Atom::kDigit) return token("mn", node);
    token("mo", node, is_fence(node.atom) && !node.is_wide ? R"( stretchy="false")" : "");
  }

  void scripts(const Node& node, std::string_view lower, std::string_view upper, std::string_view both) {
    const bool has_lower = !is_empty(tree_.child(node, 1)), has_upper = !is_empty(tree_.child(node, 2));
    element(has_lower && has_upper ? both
            : has_lower            ? lower
                                   : upper,
            "", [&] {
              write(tree_.child(node, 0));
              if (has_lower) write(tree_.child(node, 1));
              if (has_upper) write(tree_.child(node, 2));
            });
  }

  void accent(const Node& node) {
    constexpr std::u32string_view kMarks =
        U"\u0300\u0301\u0302\u0303\u0304\u0305\u0306\u0307\u0308\u030A\u030C\u0332\u20D7";
    constexpr std::u32string_view kSpacing = U"`´^~¯‾˘˙¨˚ˇ_→";
    if (node.code == kStroke)
      return element("mo", "", [&] { character(tree_.child(node, 0).code), character(kStroke); });
    const bool is_under = node.code == kUnderline || node.code == U'⏟';
    const size_t at = kMarks.find(node.code);
    element(is_under ? "munder" : "mover", is_under ? R"( accentunder="true")" : R"( accent="true")", [&] {
      write(tree_.child(node, 0));
      element("mo", node.is_wide ? R"( stretchy="true")" : R"( stretchy="false")",
              [&] { character(at == kMarks.npos ? node.code : kSpacing[at]); });
    });
  }

  void table(const Node& node, std::string_view attributes) {
    element("mtable", attributes, [&] {
      for (const NodeId line : tree_.children(node))
        element("mtr", "", [&] {
          for (const NodeId cell : tree_.children(tree_[line])) parent("mtd", tree_[cell]);
        });
    });
  }

  void write(const Node& node) {
    switch (node.kind) {
      case Kind::kUnexplained:
      case Kind::kLineBreak:
        return;
      case Kind::kRow:
        return node.child_count == 1 ? children(node) : parent("mrow", node);
      case Kind::kSymbol:
        return symbol(node);
      case Kind::kNumber:
        return token("mn", node);
      case Kind::kName:
        // As an operator, it gets a thin space before its argument.
        return node.atom == Atom::kLarge ? token("mo", node) : identifier(node);
      case Kind::kText:
        return token("mtext", node);
      case Kind::kSpace:
        out_ += node.code > 1 ? R"(<mspace width="2em"/>)"
                : node.code   ? R"(<mspace width="1em"/>)"
                              : R"(<mspace width="0.28em"/>)";
        return;
      case Kind::kScripts:
        return scripts(node, "msub", "msup", "msubsup");
      case Kind::kLimits:
        return scripts(node, "munder", "mover", "munderover");
      case Kind::kFraction:
        return parent("mfrac", node);
      case Kind::kBinomial:
        out_ += "<mrow><mo>(</mo>", parent("mfrac", node, R"( linethickness="0")"), out_ += "<mo>)</mo></mrow>";
        return;
      case Kind::kRoot:
        if (!is_empty(tree_.child(node, 1))) return parent("mroot", node);
        return parent("msqrt", tree_.child(node, 0));
      case Kind::kAccent:
        return accent(node);
      case Kind::kFenced:
        return parent("mrow", node);
      case Kind::kMatrix:
      case Kind::kStack:
        return table(node, "");
      case Kind::kCases:
        return table(node, R"( columnalign="left")");
      case Kind::kAligned:
        return table(node, R"( columnalign="right left" displaystyle="true")");
    }
  }

  const Tree& tree_;
  std::string out_;
};

}  // namespace

std::string to_mathml(const Tree& tree, NodeId root, bool is_displayed) { return Writer(tree).run(root, is_displayed); }

}  // namespace edgelayout::math
