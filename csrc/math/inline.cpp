#include "math/inline.h"

#include "common/unicode.h"
#include "math/row.h"

namespace edgelayout::math {
namespace {

// All in em. A slanted letter leaves up to this much after itself, and a script 0.05.
constexpr float kUsualItalicCorrection = 0.11f, kScriptSpace = 0.05f;
constexpr float kLeastQuad = 0.85f, kMaxLeading = 2.6f;
// The partner of a bracket is looked for among this many tokens.
constexpr size_t kMaxBracketed = 80;
// More letters in a row than this spell a word.
constexpr int kMaxLetters = 6;
// With more, brackets of the text font hold a remark.
constexpr int kMaxWordsInBrackets = 2;

enum class Role : uint8_t {
  kProse,
  kWord,     // of a text font: prose, unless it clings to mathematics
  kName,     // of a function
  kOperand,  // a letter, a number, or anything built
  kOperator,
  kOpen,
  kClose,
  kPunctuation,
};

// An item on the baseline, with its scripts.
struct Token {
  const Line* line;
  std::span<const ItemId> items;
  const Item* base;
  Role role = Role::kProse;
  bool is_math = false, is_variable = false, has_scripts = false;
  bool begins_line = false;
  float gap = 0;    // before it, in em
  float space = 0;  // that gap, without what the token before may account for
  float end = 0;
};

bool is_function(const Item& word) {
  if (word.glyphs.size() > kMaxLetters || word.glyphs.size() < 2 || word.alphabet != Alphabet::kUpright) return false;
  char32_t letters[kMaxLetters];
  const std::u32string_view name(letters, std::ranges::transform(word.glyphs, letters, &Placed::code).out);
  return is_function_name(name) || name == U"mod";
}

// Short words that are set in italic in a theorem, and so look like a product of variables.
bool is_short_word(const std::u32string& word) {
  constexpr std::u32string_view kWords[] = {U"A",  U"a",  U"an", U"as", U"at", U"be", U"by", U"de", U"do",
                                            U"et", U"al", U"if", U"If", U"in", U"In", U"is", U"it", U"It",
                                            U"no", U"of", U"on", U"or", U"so", U"to", U"up", U"we", U"We"};
  return std::ranges::find(kWords, word) != std::end(kWords);
}

// The words that most often stand right beside a formula. None of them names an operator.
bool is_common_word(const std::u32string& word) {
  constexpr std::u32string_view kWords[] = {U"and",  U"for", U"For", U"the",  U"The",   U"that", U"then",
                                            U"Then", U"let", U"Let", U"with", U"where", U"when", U"all",
                                            U"any",  U"are", U"has", U"from", U"iff",   U"but"};
  return (word.size() > 1 && is_short_word(word)) || std::ranges::find(kWords, word) != std::end(kWords);
}

class Finder {
 public:
  Finder(Sheet& sheet, const std::vector<const Line*>& lines) : sheet_(sheet), scope_(sheet.scopes[lines[0]->group]) {
    size_t count = 0;
    for (const Line* line : lines) count += line->items.size();
    tokens_.reserve(count);
    for (const Line* line : lines) add_tokens(*line);
    for (size_t at = 0; at < tokens_.size(); ++at) assign_role(at);
    for (size_t at = 0; at < tokens_.size(); ++at)
      if (tokens_[at].role == Role::kWord) promote(at);
  }

  void run(std::vector<FoundFormula>& found) {
    for (size_t begin = 0, end; begin < tokens_.size(); begin = end) {
      end = begin + 1;
      if (tokens_[begin].role <= Role::kWord || tokens_[begin].role == Role::kPunctuation) continue;
      bool has_math = false;
      for (end = begin;;) {
        const size_t next = after_brackets(end, has_math);
        for (; end < next; ++end) has_math |= tokens_[end].is_math;
        if (end == tokens_.size() || !links(end, has_math)) break;
      }
      if (has_math) add_trimmed(begin, end, found);
    }
  }

 private:
  void add_tokens(const Line& line) {
    const size_t first = tokens_.size();
    bool waits = false;  // the last token is a script that comes before its base
    for (size_t at = 0; at < line.items.size(); ++at) {
      const Item& item = sheet_[line.items[at]];
      const bool is_script =
          item.is_smaller_than(line.size) && (std::abs(item.baseline - line.baseline) > 0.02f * line.size ||
                                              (tokens_.size() > first && tokens_.back().has_scripts &&
                                               item.box.x0 - tokens_.back().end < 0.1f * line.size));
      const float gap = tokens_.size() > first ? (item.box.x0 - tokens_.back().end) / line.size : kInfinity;
      const bool leans =
          tokens_.size() > first &&
          (tokens_.back().base->atom == Atom::kLetter || tokens_.back().base->atom == Atom::kLarge ||
           tokens_.back().has_scripts || !tokens_.back().base->code ||
           (tokens_.back().base->alphabet == Alphabet::kItalic && tokens_.back().base->glyphs.size() == 1));
      if (is_script ? gap < (leans ? 0.3f : 0.15f) || (gap < 0.5f && tokens_.back().base->atom == Atom::kLarge)
                    : waits && gap < 0.12f) {
        Token& token = tokens_.back();
        token.items = {token.items.data(), token.items.size() + 1}, token.end = std::max(token.end, item.box.x1),
        token.has_scripts = true;
        if (!is_script) token.base = &item, waits = false;
        continue;
      }
      Token token{&line, std::span(line.items).subspan(at, 1), &item};
      token.end = item.box.x1, token.gap = token.space = gap, token.begins_line = tokens_.size() == first,
      waits = is_script;
      if (!token.begins_line) {
        const Token& last = tokens_.back();
        const bool is_slanted =
            last.base->atom == Atom::kLetter || last.base->alphabet == Alphabet::kItalic || !last.base->code;
        token.space -= last.has_scripts ? kScriptSpace + kUsualItalicCorrection / 3
                       : is_slanted     ? kUsualItalicCorrection
                                        : 0;
      }
      if (item.follows_space && gap > kScriptSpace) token.space = std::max(token.space, kLeastWordGapEm);
      tokens_.push_back(token);
    }
  }

  Role word_role(Token& token) const {
    const Item& word = *token.base;
    if (word.is_math || is_function(word)) return Role::kName;
    const size_t length = word.glyphs.size();
    if (sheet_.has_text_variables && word.alphabet == Alphabet::kItalic && length <= 2 && is_latin(word.code)) {
      if (!token.has_scripts && (length == 2 || scope_.is_italic) && is_short_word(sheet_.spelling(word)))
        return Role::kWord;
      token.is_variable = token.is_math = length == 1 || token.has_scripts;
      return Role::kOperand;
    }
    // A lone letter in another style than its text is a vector or a set.
    const bool stands_out = word.alphabet == Alphabet::kBold
                                ? !scope_.is_bold
                                : word.alphabet == Alphabet::kSans || word.alphabet == Alphabet::kBoldItalic;
    return length == 1 && stands_out ? Role::kOperand : Role::kWord;
  }

  void assign_role(size_t at) {
    Token& token = tokens_[at];
    const Item& base = *token.base;
    bool has_index = false;
    for (const ItemId id : token.items) {
      const Item& item = sheet_[id];
      if (item.is_prose) return;
      // What is raised after a word of prose is the mark of a note, or the exponent of a unit.
      if (&item == &base || base.atom != Atom::kWord || base.glyphs.size() == 1 || item.baseline > base.baseline)
        token.is_math |= item.is_math, token.is_variable |= item.is_variable;
      has_index |= &item != &base && item.baseline > base.baseline;
    }
    if (base.is_smaller_than(token.line->size) && std::abs(base.baseline - token.line->baseline) > 0.02f * base.size) {
      // Scripts without a base are a note's mark, unless an operator shows them to be what is left of an operand.
      const auto is_operator_at = [&](size_t other) {
        return token_at(other) && is_operator(tokens_[other].base->atom);
      };
      if (token.is_variable && (is_operator_at(at - 1) || is_operator_at(at + 1))) token.role = Role::kOperand;
      return;
    }
    switch (base.atom) {
      case Atom::kWord:
        // Before a word, it is the mark with which a note or an affiliation begins.
        if (&sheet_[token.items[0]] != &base && (base.glyphs.size() > 1 || !sheet_.has_text_variables)) return;
        token.role = word_role(token);
        if (token.role == Role::kWord && token.is_math && !is_cjk(base.code) &&
            (has_index || (token.is_variable && base.glyphs.size() == 1)))
          token.role = Role::kOperand;
        if (token.role == Role::kOperand && token.has_scripts && base.alphabet == Alphabet::kBold)
          token.is_math = token.is_variable = true;
        return;
      case Atom::kOpen:
        token.role = Role::kOpen;
        return;
      case Atom::kClose:
        token.role = Role::kClose;
        return;
      case Atom::kBinary:
      case Atom::kRelation:
      case Atom::kLarge:
        token.role =
            base.code == ':' && token.space < 0.15f && !(at + 1 < tokens_.size() && tokens_[at + 1].base->code == '=')
                ? Role::kPunctuation
                : Role::kOperator;
        return;
      case Atom::kPunctuation:
        token.role = Role::kPunctuation;
        return;
      default:
        if (base.code == '.') {
          token.role = Role::kPunctuation;
        } else if (base.is_math || !base.code || base.atom == Atom::kDigit || base.atom == Atom::kLetter ||
                   base.atom == Atom::kBar || base.code == '/' || base.code == '!' || base.code == '#' ||
                   base.code == U'…' || base.code > 0x2100) {
          token.role = base.atom == Atom::kUnknown && !base.is_math ? Role::kProse : Role::kOperand;
        }
        if (!base.is_math && token.has_scripts && token.role == Role::kPunctuation) token.role = Role::kProse;
    }
  }

  const Token* token_at(size_t at) const { return at < tokens_.size() ? &tokens_[at] : nullptr; }
  static bool clings(const Token* token) { return token && token->space < kLeastWordGapEm; }

  // A word is part of a formula if it is applied to one, or is an operand of one of its operators.
  void promote(size_t at) {
    Token& word = tokens_[at];
    const Token *before = token_at(at - 1), *after = token_at(at + 1);
    // Chinese and Japanese leave no space between their words and a formula.
    if (!is_latin(word.base->code)) return;
    if (word.base->alphabet == Alphabet::kTypewriter && !(after && after->base->code == '(')) return;
    const auto is_prose = [](const Token* token) { return !token || token->role <= Role::kWord; };
    if (is_prose(before) && is_prose(after)) return;
    const bool touches = (after && after->gap < kScriptSpace && after->role == Role::kOpen) || word.has_scripts;
    if (!touches && word.base->glyphs.size() <= 5 && is_common_word(sheet_.spelling(*word.base))) return;
    const bool is_spaced_as_thin = after &&
                                   !(word.base->alphabet == Alphabet::kItalic && after->role != Role::kOpen &&
                                     is_short_word(sheet_.spelling(*word.base))) &&
                                   after->gap < (word.has_scripts ? 0.24f : kLeastWordGapEm);
    const bool is_applied =
        is_spaced_as_thin && (after->role == Role::kOpen ||
                              (after->role > Role::kWord && after->is_math && after->role != Role::kPunctuation) ||
                              after->role == Role::kName);
    const bool is_operand = before && before->role == Role::kOperator && !word.begins_line &&
                            before->base->code != ':' && at >= 2 && tokens_[at - 2].role > Role::kWord &&
                            (word.gap < before->gap + 0.03f || before->base->atom == Atom::kLarge);
    const Token* second = token_at(at + 2);
    const bool has_operator = after && after->role == Role::kOperator && after->base->atom != Atom::kLarge && second &&
                              second->role > Role::kWord &&
                              std::abs(after->gap - second->gap) < (word.has_scripts ? 0.08f : 0.02f) &&
                              after->gap > 0.1f;
    const bool is_argument =
        before && clings(&word) &&
        (before->role == Role::kName || (is_one_of(before->base->code, U"∂∇") && word.base->glyphs.size() == 1) ||
         (before->role == Role::kPunctuation && before->base->is_math));
    if (is_applied || is_operand || has_operator || is_argument) word.role = is_applied ? Role::kName : Role::kOperand;
  }

  size_t partner(size_t at) {
    int depth = 0;
    const size_t end = std::min(tokens_.size(), at + kMaxBracketed);
    sheet_.spend(end - at);
    for (size_t next = at; next < end; ++next) {
      if (next > at && tokens_[next].begins_line && !follows(next)) break;
      depth += (tokens_[next].role == Role::kOpen) - (tokens_[next].role == Role::kClose);
      if (!depth) return next;
    }
    return 0;
  }

  // The brackets of a formula hold all that stands between them, words too. Otherwise this is the next token.
  size_t after_brackets(size_t at, bool has_math) {
    const Token& open = tokens_[at];
    if (open.role != Role::kOpen ||
        !(open.is_math || (has_math && (clings(&open) || tokens_[at - 1].role == Role::kOperator))))
      return at + 1;
    const size_t close = partner(at);
    const auto is_unseen = [](const Token& token) { return token.base->is_prose; };
    if (!close || std::any_of(&tokens_[at], &tokens_[close], is_unseen)) return at + 1;
    const auto words =
        std::count_if(&tokens_[at], &tokens_[close], [](const Token& token) { return token.role == Role::kWord; });
    return open.is_math || words <= kMaxWordsInBrackets || open.gap < kScriptSpace ? close + 1 : at + 1;
  }

  // Whether the token begins the line below that of the token before it.
  bool follows(size_t at) const {
    const float leading = tokens_[at].line->baseline - tokens_[at - 1].line->baseline;
    return scope_.kind != LabelKind::kFigure && leading > 0.5f * scope_.size && leading < kMaxLeading * scope_.size;
  }

  // Whether a formula that has got as far as the token before goes on with this one.
  bool links(size_t at, bool has_math) {
    const Token &last = tokens_[at - 1], &next = tokens_[at];
    if (next.role <= Role::kWord || (next.begins_line && !follows(at))) return false;
    if (next.role == Role::kPunctuation) {
      // TeX's own punctuation is in another font than that of its text, but for the colon and the semicolon.
      const Token* after = token_at(at + 1);
      if (!after || after->role <= Role::kWord || next.begins_line) return next.base->is_math && !next.begins_line;
      if (next.base->is_math) return true;
      if (next.base->code == '.') return false;
      return clings(after) || after->base->code == U'…' || last.base->code == U'…' ||
             (next.base->code != ',' && has_math &&
              (after->is_math || after->role == Role::kOpen ||
               (token_at(at + 2) && tokens_[at + 2].role == Role::kOperator)) &&
              !after->begins_line);
    }
    if (last.role == Role::kOperator || last.role == Role::kOpen) return true;
    if (last.role == Role::kPunctuation) return last.base->code != '.' || clings(&next) || next.role == Role::kOperator;
    if (next.role == Role::kOperator) return has_math || next.base->atom != Atom::kLarge || clings(&next);
    if (next.begins_line) return false;
    if (clings(&next) || next.role == Role::kClose || (last.role == Role::kName && next.space < kLeastQuad))
      return true;
    if (!has_math) return last.role == Role::kOperand && next.space < kLeastWordGapEm + 0.15f && !next.base->code;
    if (next.role != Role::kOpen)
      return next.is_math || next.role == Role::kName ||
             (next.gap > kLeastQuad && token_at(at + 1) && tokens_[at + 1].role == Role::kOperator) ||
             !last.base->code || last.base->is_sized || last.base->atom == Atom::kBar;
    // After a space, a bracket of the text begins a remark or a citation, unless it only holds mathematics.
    const size_t close = next.is_math ? at : partner(at);
    const auto is_worded = [](const Token& token) { return token.role <= Role::kWord; };
    const auto is_math = [](const Token& token) { return token.is_math || token.role == Role::kName; };
    return close && std::none_of(&tokens_[at], &tokens_[close], is_worded) &&
           std::any_of(&tokens_[at], &tokens_[close] + 1, is_math);
  }

  void add_trimmed(size_t begin, size_t end, std::vector<FoundFormula>& found) {
    // The brackets of a remark have their partners outside the formula.
    int depth = 0, lowest = 0;
    for (size_t at = begin; at < end; ++at)
      lowest = std::min(lowest, depth += (tokens_[at].role == Role::kOpen) - (tokens_[at].role == Role::kClose));
    int unclosed = depth - lowest;
    while (begin < end) {
      const Token &first = tokens_[begin], &last = tokens_[end - 1];
      if (last.role == Role::kPunctuation ||
          (last.base->code == ':' && !last.is_math && token_at(end) && !tokens_[end].begins_line) ||
          (last.base->code == '!' && !clings(&last))) {
        --end;
      } else if (last.role == Role::kClose && !last.is_math && !last.has_scripts && lowest < 0) {
        --end, ++lowest;
      } else if (last.role == Role::kOpen && !last.is_math) {
        --end, --unclosed;
      } else if (first.role == Role::kOpen && !first.is_math && unclosed > 0 &&
                 !(partner(begin) && partner(begin) < end)) {
        ++begin, --unclosed;
      } else if (first.role == Role::kPunctuation ||
                 (first.role == Role::kClose && !first.is_math && !clings(token_at(begin + 1))) ||
                 (first.base->code == U'•' && first.begins_line) ||
                 (first.base->code == ':' && !clings(token_at(begin + 1)))) {
        lowest += first.role == Role::kClose, ++begin;
      } else {
        break;
      }
    }
    if (begin < end && is_formula(begin, end)) add(begin, end, found);
  }

  // Manuals take braces and angle brackets from a font for mathematics, as in "\label{⟨name⟩}".
  bool is_syntax(size_t begin, size_t end) const {
    const std::span<const Token> tokens(&tokens_[begin], end - begin);
    const auto is_code = [&](size_t at) { return token_at(at) && tokens_[at].base->alphabet == Alphabet::kTypewriter; };
    if ((tokens[0].gap < kScriptSpace && is_code(begin - 1)) || (is_code(end) && tokens_[end].gap < kScriptSpace))
      return true;
    const auto is_mathematics = [](const Token& token) {
      const Item& base = *token.base;
      return token.has_scripts || !base.code || base.atom == Atom::kLetter || base.atom == Atom::kLarge ||
             base.atom == Atom::kRelation;
    };
    return std::ranges::none_of(tokens, is_mathematics) &&
           std::ranges::any_of(tokens, [](const Token& token) { return is_one_of(token.base->code, U"⟨⟩{}\\"); }) &&
           std::ranges::any_of(tokens, [](const Token& token) {
             return token.base->atom == Atom::kWord && token.base->glyphs.size() > 2;
           });
  }

  // Numbers with signs, such as "±5" or "3 × 10⁸", and units, such as "μm", read well as text.
  bool is_formula(size_t begin, size_t end) const {
    const std::span<const Token> tokens(&tokens_[begin], end - begin);
    const Token &last = tokens.back(), *after = token_at(end);
    const auto variables = std::ranges::count(tokens, true, &Token::is_variable);
    if (tokens[0].base->code == ')' || last.base->code == '/' || is_syntax(begin, end)) return false;
    if (!sheet_.is_mathematical) {
      // Elsewhere an italic letter is a name, an initial or a unit, and a Greek one is part of a substance's name.
      const auto is_built = [](const Token& token) {
        return token.base->atom == Atom::kLarge ||
               (token.base->node != kNone && token.base->is_math && token.base->box.height() > token.base->size);
      };
      const auto is_greek = [](const Token& token) {
        return token.base->atom == Atom::kLetter && token.base->is_variable;
      };
      const auto is_relation = [](const Token& token) { return token.base->atom == Atom::kRelation; };
      return variables &&
             (std::ranges::any_of(tokens, is_built) ||
              (std::ranges::any_of(tokens, is_greek) && std::any_of(tokens.begin() + 1, tokens.end(), is_relation)));
    }
    if (variables == 1 && !last.has_scripts) {
      const bool is_prefix = last.base->code == U'μ' && clings(after) && after->base->atom == Atom::kWord;
      const bool is_ohm =
          last.base->code == U'Ω' && tokens.size() == 1 && begin && tokens_[begin - 1].base->atom == Atom::kDigit;
      if (is_prefix || is_ohm) return false;
    }
    if (tokens.size() == 1 && last.base->atom == Atom::kWord && !last.has_scripts) {
      // A lone italic letter may be an initial, an abbreviation, or the letter of an item or a figure.
      const bool is_bracketed = begin && tokens_[begin - 1].role == Role::kOpen;
      const bool is_abbreviated =
          after && after->base->code == '.' &&
          (clings(token_at(end + 1)) || (begin && tokens_[begin - 1].base->code == '.') || scope_.is_italic);
      return variables && !is_bracketed && !is_abbreviated && scope_.kind != LabelKind::kFigure;
    }
    // Words that were typed into an equation editor are still words.
    const auto is_bare_letter = [](const Token& token) { return is_latin(token.base->code) && !token.has_scripts; };
    const auto is_worded = [](const Token& token) {
      return is_latin(token.base->code) || is_one_of(token.base->code, U".′");
    };
    const auto letters = std::ranges::count_if(tokens, is_bare_letter);
    if (letters > kMaxLetters && letters + 2 >= std::ssize(tokens) && std::ranges::all_of(tokens, is_worded))
      return false;
    if (variables) return true;
    if (scope_.kind == LabelKind::kFigure) return false;
    const auto is_telling = [&](const Token& token) {
      const bool is_between = &token != &tokens.front() && &token != &last;
      return token.base->is_math &&
             (!token.base->code || token.role == Role::kOpen || token.base->atom == Atom::kLarge ||
              token.base->code == U'∞' ||
              (is_between && (token.base->atom == Atom::kRelation ||
                              (token.role == Role::kPunctuation && tokens[0].role == Role::kOpen))));
    };
    const bool is_equation =
        tokens.size() > 4 && std::ranges::any_of(tokens, [](const Token& token) { return token.base->code == '='; });
    return is_equation || std::ranges::any_of(tokens, is_telling);
  }

  void add(size_t begin, size_t end, std::vector<FoundFormula>& found) {
    FoundFormula formula;
    for (const Token& token : std::span(tokens_).subspan(begin, end - begin)) {
      if (formula.parts.empty() || token.begins_line) formula.parts.push_back({token.line, token.items.first(0)});
      std::span<const ItemId>& items = formula.parts.back().items;
      items = {items.data(), items.size() + token.items.size()};
    }
    Tree& tree = sheet_.tree;
    std::vector<NodeId> nodes;
    for (const Part& part : formula.parts) {
      formula.root = read_row(sheet_, {part.items.begin(), part.items.end()}).node;
      if (formula.parts.size() == 1) break;
      if (!nodes.empty()) nodes.push_back(tree.add({Kind::kLineBreak, Atom::kPiece}));
      nodes.push_back(formula.root);
    }
    if (!nodes.empty()) formula.root = tree.add({Kind::kRow}, nodes);
    found.push_back(std::move(formula));
  }

  Sheet& sheet_;
  const Scope& scope_;
  std::vector<Token> tokens_;
};

}  // namespace

void find_inline_formulas(Sheet& sheet, const std::vector<const Line*>& lines, std::vector<FoundFormula>& found) {
  if (!lines.empty()) Finder(sheet, lines).run(found);
}

int count_prose_words(const Sheet& sheet, const Line& line) {
  return static_cast<int>(std::ranges::count_if(line.items, [&](ItemId id) {
    const Item& item = sheet[id];
    return item.atom == Atom::kWord && item.glyphs.size() > 2 && !item.is_smaller_than(line.size) && !is_function(item);
  }));
}

}  // namespace edgelayout::math
