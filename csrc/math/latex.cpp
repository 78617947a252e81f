#include <algorithm>

#include "math/writers.h"

namespace edgelayout::math {
namespace {

// In the order of `Alphabet`.
constexpr std::string_view kAlphabets[] = {"",          "\\mathrm",   "\\mathbf", "\\boldsymbol", "\\mathcal",
                                           "\\mathscr", "\\mathfrak", "\\mathbb", "\\mathsf",     "\\mathtt"};

class Writer {
 public:
  explicit Writer(const Tree& tree) : tree_(tree) {}

  std::string run(NodeId root) {
    constexpr size_t kUsualBytes = 64;
    out_.reserve(kUsualBytes);
    write(tree_[root]);
    while (out_.ends_with(' ')) out_.pop_back();
    return std::move(out_);
  }

 private:
  void put(std::string_view text) {
    // A letter would lengthen a command's name. The other pairs are markup to Markdown.
    const char last = out_.empty() ? ' ' : out_.back(), next = text[0];
    if ((ends_with_command_ && (is_latin(next) || is_digit(next))) || (last == ']' && next == '(') ||
        (last == '/' && next == '/') || (last == '<' && next != ' ') || last == '&')
      out_ += ' ';
    out_ += text;
    ends_with_command_ = text.size() > 1 && is_latin(text.back()) && text.find('\\') != text.npos;
  }

  void space() {
    if (!out_.empty() && out_.back() != ' ' && out_.back() != '{') out_ += ' ';
    ends_with_command_ = false;
  }

  void group(std::string_view before, const Node& node) {
    if (!before.empty()) put(before);
    put("{"), write(node), put("}");
  }

  void script(std::string_view sign, const Node& node) {
    if (is_empty(node)) return;
    ++depth_, group(sign, node), --depth_;
  }

  void symbol(const Node& node) {
    const std::string_view latex = symbol_of(node.code).latex;
    const bool is_plain =
        node.alphabet == Alphabet::kItalic || (node.alphabet == Alphabet::kUpright && !is_latin(node.code));
    // Some fonts have a prime that is raised already.
    if (node.code == U'′' && !depth_)
      return put(out_.empty() || is_latin(out_.back()) || out_.back() == ')' ? "'" : "{}'");
    if (is_plain) return node.code == '<' ? put("< ") : put(latex);
    const bool is_bold_greek = node.alphabet == Alphabet::kBold && node.code > U'Ω';
    put(kAlphabets[static_cast<int>(is_bold_greek ? Alphabet::kBoldItalic : node.alphabet)]), put("{"), put(latex),
        put("}");
  }

  void letters(std::string_view command, const Node& node) {
    put(command), put("{");
    for (const char32_t code : tree_.spelling(node)) {
      if (is_one_of(code, U"#%&_{}")) out_ += '\\';
      append_utf8(out_, code);
    }
    put("}");
  }

  void name(const Node& node) {
    const std::u32string word = tree_.spelling(node);
    if (node.alphabet == Alphabet::kUpright && is_function_name(word)) {
      std::string command = "\\";
      for (const char32_t letter : word) append_utf8(command, letter);
      return put(command);
    }
    if (node.alphabet == Alphabet::kItalic) return letters("\\mathit", node);
    const bool is_operator = node.alphabet == Alphabet::kUpright && node.atom == Atom::kLarge;
    letters(is_operator ? "\\operatorname" : kAlphabets[static_cast<int>(node.alphabet)], node);
  }

  void row(const Node& node) {
    const std::span<const NodeId> children = tree_.children(node);
    for (size_t i = 0; i < children.size(); ++i) {
      const Node& child = tree_[children[i]];
      const bool is_spaced = !depth_ && is_operator(child.atom);
      if (is_spaced) space();
      write(child);
      if (i + 1 < children.size() && (is_spaced || (!depth_ && child.atom == Atom::kPunctuation))) space();
    }
  }

  bool is_all_primes(const Node& node) const {
    return node.kind == Kind::kRow && node.child_count &&
           std::ranges::all_of(tree_.children(node), [&](NodeId id) { return tree_[id].code == U'′'; });
  }

  void scripts(const Node& node) {
    const Node &base = tree_.child(node, 0), &lower = tree_.child(node, 1), &upper = tree_.child(node, 2);
    const Kind kind = tree_.unwrapped(base).kind;
    const bool needs_braces = is_empty(base) || kind == Kind::kScripts || kind == Kind::kLimits;
    needs_braces ? group("", base) : write(base);
    if (is_all_primes(upper)) return put(std::string(upper.child_count, '\'')), script("_", lower);
    script("_", lower), script("^", upper);
  }

  void limits(const Node& node) {
    const Node &base = tree_.child(node, 0), &lower = tree_.child(node, 1), &upper = tree_.child(node, 2);
    const bool is_brace = base.kind == Kind::kAccent && is_one_of(base.code, U"⏞⏟");
    const bool is_known =
        base.kind == Kind::kSymbol || (base.kind == Kind::kName && is_function_name(tree_.spelling(base)));
    if (is_brace || (base.atom == Atom::kLarge && is_known)) {
      write(base);
      if (is_one_of(base.code, U"∫∬∭∮∯")) put("\\limits");
      return script("_", lower), script("^", upper);
    }
    if (base.is_wide && is_one_of(base.code, U"⟶⟵")) {
      put(base.code == U'⟶' ? "\\xrightarrow" : "\\xleftarrow");
      if (!is_empty(lower)) put("["), script("", lower), put("]");
      return ++depth_, group("", upper), void(--depth_);
    }
    if (!is_empty(upper)) script("\\overset", upper), put("{");
    if (!is_empty(lower)) script("\\underset", lower), put("{");
    write(base);
    for (const Node* limit : {&lower, &upper})
      if (!is_empty(*limit)) put("}");
  }

  static std::string_view accent_command(const Node& node) {
    switch (node.is_wide ? node.code : 0) {
      case kOverline:
        return "\\overline";
      case kUnderline:
        return "\\underline";
      case 0x302:
        return "\\widehat";
      case 0x303:
        return "\\widetilde";
      case 0x304:
        return "\\overline";
      case 0x30C:
        return "\\widecheck";
      case kVector:
        return "\\overrightarrow";
      default:
        return symbol_of(node.code).latex;
    }
  }

  void fenced(const Node& node) {
    const Node &open = tree_.child(node, 0), &content = tree_.child(node, 1), &close = tree_.child(node, 2);
    if (content.kind == Kind::kCases) return table("cases", content);
    put("\\left"), is_empty(open) ? put(".") : put(symbol_of(open.code).latex);
    write(content);
    put("\\right"), is_empty(close) ? put(".") : put(symbol_of(close.code).latex);
  }

  bool matrix(const Node& node) {
    constexpr std::u32string_view kOpen = U"([{|‖", kClose = U")]}|‖";
    constexpr std::string_view kNames[] = {"pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix"};
    const size_t at = kOpen.find(tree_.child(node, 0).code);
    if (tree_.child(node, 1).kind != Kind::kMatrix || at == kOpen.npos || kClose[at] != tree_.child(node, 2).code)
      return false;
    return table(kNames[at], tree_.child(node, 1)), true;
  }

  void lines(const Node& node) {
    for (uint32_t line = 0; line < node.child_count; ++line) {
      if (line) space(), put("\\\\"), space();
      const Node& cells = tree_.child(node, line);
      for (uint32_t cell = 0; cell < cells.child_count; ++cell) {
        if (cell) space(), put("&"), space();
        // After a line's end, a bracket would begin the length of a skip.
        const size_t begin = out_.size();
        write(tree_.child(cells, cell));
        if (line && !cell && out_[begin] == '[') out_.insert(begin, "{}");
      }
    }
  }

  void table(std::string_view name, const Node& node) {
    put("\\begin{"), put(name), put("}"), space(), lines(node), space(), put("\\end{"), put(name), put("}");
  }

  void write(const Node& node) {
    const auto child = [&](int position) -> const Node& { return tree_.child(node, position); };
    switch (node.kind) {
      case Kind::kUnexplained:
        return;
      case Kind::kLineBreak:
        return space();
      case Kind::kRow:
        return row(node);
      case Kind::kSymbol:
        return symbol(node);
      case Kind::kNumber:
        if (node.alphabet > Alphabet::kUpright) return letters(kAlphabets[static_cast<int>(node.alphabet)], node);
        for (const NodeId digit : tree_.children(node)) put(symbol_of(tree_[digit].code).latex);
        return;
      case Kind::kName:
        return name(node);
      case Kind::kText:
        return letters("\\text", node);
      case Kind::kSpace:
        return node.code ? (space(), put(node.code > 1 ? "\\qquad" : "\\quad"), space()) : put("\\;");
      case Kind::kScripts:
        return scripts(node);
      case Kind::kLimits:
        return limits(node);
      case Kind::kFraction:
        return group("\\frac", child(0)), group("", child(1));
      case Kind::kBinomial:
        return group("\\binom", child(0)), group("", child(1));
      case Kind::kRoot:
        put("\\sqrt");
        if (!is_empty(child(1)))
          put("["),
              tree_.unwrapped(child(1)).kind <= Kind::kNumber &&child(1).child_count == 1 ? write(child(1))
                                                                                          : script("", child(1)),
              put("]");
        return group("", child(0));
      case Kind::kAccent:
        return node.code == kStroke ? (put("\\not"), write(child(0))) : group(accent_command(node), child(0));
      case Kind::kFenced:
        if (!matrix(node)) fenced(node);
        return;
      case Kind::kMatrix:
      case Kind::kCases:
        return table("matrix", node);
      case Kind::kAligned:
        return table("aligned", node);
      case Kind::kStack:
        return put("\\substack{"), lines(node), put("}");
    }
  }

  const Tree& tree_;
  std::string out_;
  int depth_ = 0;  // of scripts, in which operators get no spaces
  bool ends_with_command_ = false;
};

}  // namespace

std::string to_latex(const Tree& tree, NodeId root) { return Writer(tree).run(root); }

}  // namespace edgelayout::math
