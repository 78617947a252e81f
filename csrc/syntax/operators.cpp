#include "syntax/operators.h"

#include "syntax/tokens.h"

namespace edgelayout::syntax {
namespace {

// An object takes PDFium some 400 bytes, an element of an array 40, and a mark 8 in each mark that it encloses.
constexpr uint64_t kElementsPerObject = 10, kMarksPerObject = 50;
// Each clip is kept, and looked at, with all the clips around it. So few cost nothing that counts.
constexpr uint64_t kClipsPerObject = 6, kOrdinaryClips = 32;
// Counting stops here, far past what any page may have, so that it takes little memory itself.
constexpr size_t kMaxSavedStates = 2'000'000, kMaxResources = 200'000, kMaxInlineImages = 1'000'000;
// A smaller inline image cannot unpack to much.
constexpr size_t kLeastInlineBytes = 1000;

// PDFium tells operators apart by their first four bytes.
constexpr uint32_t id(std::string_view keyword) {
  uint32_t packed = 0;
  for (const uint8_t c : keyword.substr(0, 4)) packed = packed << 8 | c;
  return packed;
}

class Counter {
 public:
  explicit Counter(std::string_view content) : tokens_{content} {}

  Operators count() && {
    for (;;) {
      const size_t start = tokens_.at;
      tokens_.skip_numbers();
      const size_t numbers = (tokens_.at - start) / 2;  // at most
      const Token token = tokens_.next();
      most_elements_ = std::max(most_elements_, elements_ = open_arrays_ ? elements_ + numbers + 1 : 0);
      if (token.kind == Token::kEnd) break;
      if (token.kind == Token::kKeyword) {
        run(token.text);
        if (saved_.size() > kMaxSavedStates || found_.resources.size() > kMaxResources ||
            found_.inline_images.size() > kMaxInlineImages) {
          found_.objects += kMaxSavedStates;
          break;
        }
        name_ = {}, string_bytes_ = 0;
        continue;
      }
      if (token.kind == Token::kName || token.kind == Token::kString) name_ = token.text;
      if (token.kind == Token::kString) string_bytes_ += token.text.size() - escape_bytes(token.text);
      if (token.kind == Token::kHexString) string_bytes_ += token.text.size() / 2;
      if (token.kind == Token::kArray || token.kind == Token::kDictionary) ++open_arrays_;
      if (token.kind == Token::kArrayEnd || token.kind == Token::kDictionaryEnd) open_arrays_ -= open_arrays_ > 0;
    }
    found_.objects += most_saved_ + most_elements_ / kElementsPerObject + enclosing_marks_ / kMarksPerObject;
    return std::move(found_);
  }

 private:
  // The counts of the resources that whatever is painted next will use, and how many clips it lies in.
  struct State {
    uint64_t *font = nullptr, *fill = nullptr, *stroke = nullptr, *parameters = nullptr;
    uint64_t clips = 0;
  };

  struct Recent {
    const char* category = nullptr;
    std::string_view name;
    uint64_t* uses = nullptr;
  };

  // Of the four bytes of an octal escape, three are not text.
  static size_t escape_bytes(std::string_view text) {
    size_t count = 0;
    for (size_t i = 0; i + 3 < text.size(); ++i)
      if (text[i] == '\\' && is_digit(text[++i]) && is_digit(text[i + 2])) count += 3, i += 2;
    return count;
  }

  uint64_t* resource(const char* category) {
    if (name_.empty()) return nullptr;
    // A page goes back and forth between a few fonts.
    Recent& recent = recent_[(name_.size() + 7 * name_.back() + name_[name_.size() / 2]) % recent_.size()];
    if (recent.category != category || recent.name != name_)
      recent = {category, name_, &found_.resources[{category, unescaped_name(name_)}]};
    return recent.uses;
  }

  static void add(uint64_t* uses, uint64_t count = 1) {
    if (uses) *uses += count;
  }

  void count_clips() {
    if (state_.clips > kOrdinaryClips) found_.objects += state_.clips / kClipsPerObject;
  }

  void paint(bool fills, bool strokes) {
    ++found_.objects;
    add(state_.fill, fills), add(state_.stroke, strokes), add(state_.parameters);
  }

  void skip_inline_image() {
    const size_t entries = tokens_.at;
    bool lists_names = false;  // as a chain of filters does
    for (Token token; (token = tokens_.next()).kind != Token::kKeyword || token.text != "ID";) {
      if (token.kind == Token::kEnd) return;
      lists_names |= token.kind == Token::kArray && Tokens(tokens_).next().kind == Token::kName;
    }
    const std::string_view data = tokens_.data;
    const size_t begin = std::min(tokens_.at + 1, data.size());
    size_t end = begin;
    while ((end = data.find("EI", end)) < data.size() - 2 && class_of(data[end + 2]) != kSpace) ++end;
    tokens_.at = end = std::min(end, data.size());
    if (lists_names || end - begin >= kLeastInlineBytes) found_.inline_images.emplace_back(entries, begin, end);
  }

  void run(std::string_view keyword) {
    // clang-format off
    switch (id(keyword)) {
      case id("m"): case id("l"): case id("h"): found_.path_points += 1; break;
      case id("c"): case id("v"): case id("y"): found_.path_points += 3; break;
      case id("re"): found_.path_points += 5; break;
      case id("f"): case id("F"): case id("f*"): paint(true, false); break;
      case id("S"): case id("s"): paint(false, true); break;
      case id("B"): case id("B*"): case id("b"): case id("b*"): paint(true, true); break;
      case id("Tj"): case id("TJ"): case id("'"): case id("\""):
        paint(true, false), add(state_.font, string_bytes_), found_.text_bytes += string_bytes_;
        break;
      case id("Do"): paint(true, false), add(resource("XObject")); break;
      case id("sh"): paint(false, false), add(resource("Shading")); break;
      case id("BI"): paint(true, false), skip_inline_image(); break;
      case id("Tf"): state_.font = resource("Font"); break;
      case id("gs"): state_.parameters = resource("ExtGState"); break;
      case id("scn"): state_.fill = resource("Pattern"); break;
      case id("SCN"): state_.stroke = resource("Pattern"); break;
      case id("g"): case id("rg"): case id("k"): case id("sc"): state_.fill = nullptr; break;
      case id("G"): case id("RG"): case id("K"): case id("SC"): state_.stroke = nullptr; break;
      case id("cs"): case id("CS"): resource("ColorSpace"); break;
      case id("W"): case id("W*"): ++state_.clips, count_clips(); break;
      case id("BMC"): case id("BDC"): enclosing_marks_ += marks_++; break;
      case id("EMC"): marks_ -= marks_ > 0; break;
      case id("q"): saved_.push_back(state_), most_saved_ = std::max<uint64_t>(most_saved_, saved_.size()); break;
      case id("Q"): if (!saved_.empty()) state_ = saved_.back(), saved_.pop_back(); break;
    }
    // clang-format on
  }

  Tokens tokens_;
  Operators found_;
  std::array<Recent, 64> recent_;
  State state_;
  std::vector<State> saved_;
  std::string_view name_;  // the last one among the operands
  uint64_t string_bytes_ = 0, open_arrays_ = 0, elements_ = 0, marks_ = 0;
  uint64_t most_saved_ = 0, most_elements_ = 0, enclosing_marks_ = 0;
};

}  // namespace

Operators count_operators(std::string_view content) { return Counter(content).count(); }

uint64_t count_mapped_codes(std::string_view map) {
  const auto code = [](Token token) {
    uint16_t value = 0;
    for (const char c : token.text)
      if (hex_digit(c) >= 0) value = static_cast<uint16_t>(value * 16 + hex_digit(c));
    return value;
  };
  constexpr std::string_view kBegin = "beginbfrange";
  uint64_t count = 0;
  for (Tokens tokens{map}; (tokens.at = map.find(kBegin, tokens.at)) != map.npos;) {
    tokens.at += kBegin.size();
    for (Token first; (first = tokens.next()).kind == Token::kHexString;) {
      count += std::max(0, code(tokens.next()) - code(first) + 1);
      if (tokens.next().kind == Token::kArray)
        while (tokens.next().kind == Token::kHexString) continue;
    }
  }
  return count;
}

}  // namespace edgelayout::syntax
