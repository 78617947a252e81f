#include "tables/typed_rules.h"

#include <map>

namespace edgelayout::tables {
namespace {

using View = std::u32string_view;

constexpr View kDashes = U"-=─━═", kBars = U"|│┃║", kJoints = U"+┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬";
// Fewer dashes stand for a missing value. So may more, on a line that has text.
constexpr size_t kLeastDashes = 5;
// Fewer bars over each other are signs, as in "a | b".
constexpr int kLeastBars = 3;
// The bars of two lines meet if each reaches this much further than its box, as a part of its height.
constexpr float kBarReach = 0.3f;
constexpr uint32_t kInk = 0xFF000000;

bool is_among(char32_t code, View codes) { return codes.find(code) != View::npos; }
bool is_bar(View word) { return word.size() == 1 && is_among(word[0], kBars); }
bool is_ruling(View word) {
  return std::ranges::all_of(
      word, [](char32_t code) { return is_among(code, kDashes) || is_among(code, kBars) || is_among(code, kJoints); });
}

}  // namespace

std::vector<bool> read_typed_rules(PrintedTable& table) {
  std::vector<bool> is_rule(table.boxes.size());
  if (table.quarter_turns) return is_rule;
  std::vector<View> words;
  for (size_t begin = 0; words.size() < table.boxes.size(); begin += words.back().size() + 1)
    words.push_back(View(table.text).substr(begin, table.text.find(U' ', begin) - begin));
  if (std::ranges::none_of(words, [](View w) { return is_bar(w) || (w.size() >= kLeastDashes && is_ruling(w)); }))
    return is_rule;

  const auto add = [&](size_t word, const Box& box) {
    is_rule[word] = true, table.shapes.push_back({box, kInk, 0, kFilled | kRectangle});
  };
  std::map<long, int> bars;  // by their middle, in points
  for (size_t word = 0; word < words.size(); ++word)
    if (is_bar(words[word])) ++bars[std::lround(table.boxes[word].center().x)];
  for (size_t first = 0, end = 0; first < words.size(); first = end) {
    const Box line = table.boxes[first];
    bool has_text = false, has_dashes = false;
    for (; end == first || (end < words.size() && table.boxes[end].center().y < line.y1); ++end)
      has_text |= !is_ruling(words[end]), has_dashes |= words[end].size() >= kLeastDashes;
    for (size_t word = first; word < end; ++word) {
      const Box& box = table.boxes[word];
      const Point middle = box.center();
      if (is_bar(words[word]) && bars[std::lround(middle.x)] >= kLeastBars) {
        add(word, Box{middle.x, box.y0, middle.x, box.y1}.grown(0, kBarReach * box.height()));
      } else if (has_dashes && !has_text) {
        add(word, {box.x0, middle.y, box.x1, middle.y});
      }
    }
  }
  return is_rule;
}

}  // namespace edgelayout::tables
