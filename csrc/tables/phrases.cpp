#include "tables/phrases.h"

#include "common/collections.h"
#include "common/unicode.h"
#include "tables/typed_rules.h"
#include "text/styles.h"

namespace edgelayout::tables {
namespace {

using View = std::u32string_view;

// Phrases whose middles are this close in height are on one line. Centred cells are off by half a line, 0.6.
constexpr float kSameLineEm = 0.4f;
// Ordinary spaces are narrower than the first, those of a typewriter than the second, and stretched ones than the
// third.
constexpr float kWideSpaceEm = 0.42f, kWideMonospaceEm = 0.75f, kMaxSpaceEm = 0.9f;
// The spaces of a justified line differ by less than this factor. It has more words than this.
constexpr float kEvenSpaces = 1.3f;
constexpr int kMaxUnjustifiedWords = 3;
// A bullet hangs no further from its text, nor does a sign stand further from the number before it.
constexpr float kMaxBulletGapEm = 2.5f, kMaxSignGapEm = 1.5f;
// Fewer dots are an ellipsis, or stand for a missing value.
constexpr int kLeastLeaderDots = 4;
// Longer phrases take no more signs, which keeps an endless chain of them from making the work quadratic.
constexpr int kMaxSignedTokens = 40;

bool is_digit(char32_t code) { return category(code) == Category::kDigit; }
bool is_among(char32_t code, View codes) { return codes.find(code) != View::npos; }
int dots_in(char32_t code) { return code == U'…' ? 3 : code == U'.' || code == U'·'; }
bool is_dots(View text) { return std::ranges::all_of(text, dots_in); }

// As "$", "€" and "US$".
bool is_currency(View text) {
  return text.size() <= 3 && category(text.back()) == Category::kCurrency &&
         std::all_of(text.begin(), text.end() - 1, [](char32_t code) { return category(code) == Category::kUpper; });
}

bool begins_amount(View text) {
  const size_t at = text.find_first_not_of(U"(-−–—");
  return at == View::npos || is_digit(text[at]) || text[at] == U'.';
}

bool is_trailing_sign(View text) { return text == U"±" || text.find_first_not_of(U"%)") == View::npos; }

// Two numbers side by side, other than the groups of digits in "1 234" and the share in "12 (3.4)".
bool are_two_numbers(View left, View right) {
  if (!is_digit(left.back()) && !(left.size() > 1 && is_among(left.back(), U")%*"))) return false;
  const size_t first = right.find_first_not_of(U"-−–<$.\uFFFD");
  if (first == View::npos || !is_digit(right[first]) || std::ranges::any_of(left, is_letter)) return false;
  const bool is_group = std::ranges::find_if_not(right, is_digit) - right.begin() == 3;
  return !is_group || left.find_first_of(U".,%)*") != View::npos;
}

// Takes the dot leaders out of one segment's tokens. The gaps that they leave part the phrases.
void drop_leaders(std::vector<Token>& tokens) {
  int dots = 0, most = 0;
  for (const Token& token : tokens)
    for (const char32_t code : token.text) most = std::max(most, dots = dots_in(code) ? dots + dots_in(code) : 0);
  if (most < kLeastLeaderDots) return;
  std::vector<Token> kept;
  for (const Token& token : tokens) {
    const auto [box, word, text] = token;
    if (is_dots(text)) continue;
    size_t begin = 0, end = 0;
    for (dots = 0; end < text.size() && (dots_in(text[end]) || dots < kLeastLeaderDots); ++end) {
      dots = dots_in(text[end]) ? dots + dots_in(text[end]) : 0;
      if (!dots) begin = end + 1;
    }
    if (dots < kLeastLeaderDots) {
      kept.push_back(token);
      continue;
    }
    // Only the whole word has a box. A dot is about half as wide as a letter.
    const float letter = box.width() / (text.size() - (end - begin) / 2.0f);
    if (begin) kept.push_back({{box.x0, box.y0, box.x0 + letter * begin, box.y1}, word, text.substr(0, begin)});
    if (const size_t rest = text.size() - end)
      kept.push_back({{box.x1 - letter * rest, box.y0, box.x1, box.y1}, word, text.substr(end)});
  }
  tokens = std::move(kept);
}

void add_phrases(Sheet& sheet, std::vector<Token>& segment, std::vector<Phrase>& phrases) {
  drop_leaders(segment);
  if (segment.empty()) return;
  sort_by(segment, [](const Token& token) { return token.box.x0; });
  float least_gap = kInfinity;
  for (size_t i = 1; i < segment.size(); ++i)
    least_gap = std::min(least_gap, segment[i].box.x0 - segment[i - 1].box.x1);
  const bool is_short = std::ssize(segment) <= kMaxUnjustifiedWords;
  const auto are_apart = [&](const Token& left, const Token& right) {
    const float gap = right.box.x0 - left.box.x1;
    const float wide = sheet.style(left) & sheet.style(right) & kCodeText ? kWideMonospaceEm : kWideSpaceEm;
    return gap > kMaxSpaceEm || (gap > wide && (is_short || gap > kEvenSpaces * least_gap)) ||
           (gap > 0 && are_two_numbers(left.text, right.text)) ||
           sheet.ruling.upright.divide(left.box.x1 - kGrazeEm, right.box.x0 + kGrazeEm, right.box.center().y);
  };
  int begin = static_cast<int>(sheet.tokens.size());
  for (size_t i = 0; i < segment.size(); ++i) {
    sheet.tokens.push_back(segment[i]);
    if (i + 1 < segment.size() && !are_apart(segment[i], segment[i + 1])) continue;
    phrases.push_back(sheet.phrase(begin, static_cast<int>(sheet.tokens.size())));
    begin = phrases.back().end;
  }
}

std::vector<Phrase> find_phrases(Sheet& sheet) {
  const PrintedTable& table = sheet.table;
  std::vector<Phrase> phrases;
  std::vector<Token> segment;
  size_t begin = 0;
  for (int word = 0; word < std::ssize(table.boxes); ++word) {
    const size_t end = std::min(table.text.find(U' ', begin), table.text.size());
    if (end > begin && !sheet.is_typed_rule[word])
      segment.push_back({sheet.frame(table.boxes[word]), word, View(table.text).substr(begin, end - begin)});
    begin = end + 1;
    if (word + 1 < std::ssize(table.boxes) && table.segments[word + 1] == table.segments[word]) continue;
    add_phrases(sheet, segment, phrases);
    segment.clear();
  }
  return phrases;
}

// Currency signs, bullets and the like are often set apart from what they belong to.
void attach_signs(const Sheet& sheet, Line& line) {
  const std::vector<Token>& tokens = sheet.tokens;
  const View line_end = tokens[line.phrases.back().end - 1].text;
  std::vector<Phrase> joined;
  joined.reserve(line.phrases.size());
  for (const Phrase& phrase : line.phrases) {
    if (joined.empty() || joined.back().end - joined.back().begin > kMaxSignedTokens) {
      joined.push_back(phrase);
      continue;
    }
    const Phrase last = joined.back();
    const View end = tokens[last.end - 1].text, start = tokens[phrase.begin].text;
    const bool is_alone = last.end - last.begin == 1;
    const float gap = phrase.box.x0 - last.box.x1;
    // In "12 €" and "Price in $" the sign ends its phrase. That of the next column may stand just as close.
    const bool leads = is_currency(end) && begins_amount(start) && end != line_end &&
                       (is_alone || begins_amount(tokens[last.end - 2].text));
    const bool hangs = is_alone && end.size() == 1 && (is_bullet(end[0]) || end[0] == kReplacement) &&
                       gap < kMaxBulletGapEm && (start.size() > 1 || phrase.end - phrase.begin > 1);
    const bool trails = gap < kMaxSignGapEm &&
                        ((is_trailing_sign(start) && is_digit(end.back())) || (end == U"±" && is_digit(start[0])));
    if (!(leads || hangs || trails) || sheet.ruling.upright.divide(last.box.x1, phrase.box.x0, phrase.y)) {
      joined.push_back(phrase);
    } else if (leads && !is_alone) {
      joined.back() = sheet.phrase(last.begin, last.end - 1);
      joined.push_back(sheet.phrase(last.end - 1, phrase.end));
    } else {
      joined.back() = sheet.phrase(last.begin, phrase.end);
    }
  }
  line.phrases = std::move(joined);
}

}  // namespace

Phrase Sheet::phrase(int begin, int end) const {
  Phrase phrase{Box::none(), 0, begin, end};
  float widest = -kInfinity;
  for (const Token& token : tokens_of(phrase)) {
    phrase.box |= token.box;
    if (token.box.width() > widest) widest = token.box.width(), phrase.y = token.box.center().y;
  }
  return phrase;
}

Sheet::Sheet(PrintedTable printed)
    : table(std::move(printed)), frame(table), is_typed_rule(read_typed_rules(table)), ruling(table.shapes, frame) {
  tokens.reserve(table.boxes.size());
  std::vector<Phrase> phrases = find_phrases(*this);
  sort_by(phrases, [](const Phrase& phrase) { return phrase.y; });
  for (auto first = phrases.begin(), last = first; first != phrases.end(); first = last) {
    for (++last; last != phrases.end() && last->y - first[(last - first) / 2].y < kSameLineEm;) ++last;
    lines.push_back({first[(last - first) / 2].y, {first, last}});
  }
  // Phrases can be joined and parted only once the tokens of each line lie side by side.
  std::vector<Token> ordered;
  ordered.reserve(tokens.size());
  for (Line& line : lines) {
    sort_by(line.phrases, [](const Phrase& phrase) { return phrase.box.x0; });
    for (Phrase& phrase : line.phrases) {
      const auto own = tokens_of(phrase);
      phrase.begin = static_cast<int>(ordered.size());
      ordered.insert(ordered.end(), own.begin(), own.end());
      phrase.end = static_cast<int>(ordered.size());
    }
  }
  tokens = std::move(ordered);
  for (Line& line : lines) attach_signs(*this, line);
}

}  // namespace edgelayout::tables
