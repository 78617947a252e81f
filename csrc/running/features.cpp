#include "running/features.h"

#include "common/unicode.h"
#include "text/styles.h"

namespace edgelayout::running {
namespace {

// Beyond this many ems, a gap says no more.
constexpr float kWidestGapEm = 12;

std::u32string lowered(std::u32string text) {
  for (char32_t& code : text) code += code >= 'A' && code <= 'Z' ? 'a' - 'A' : 0;
  return text;
}

bool has_any(std::u32string_view text, std::initializer_list<std::u32string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

// The other candidates of a line's page: those in its row, and those between it and the edge.
struct Around {
  int beside = 0, labelled_beside = 0, beyond = 0, labelled_beyond = 0;
  bool has_number = false, has_column = false;
  float size_beside = 0, size_beyond = 0;  // the largest
};

Around around(const Line& line, const std::vector<Line>& lines) {
  Around found;
  const Box& box = line.region->box;
  for (const Line& other : lines) {
    const Region& region = *other.region;
    const bool is_labelled = region.kind == Kind::kRunning;
    if (line.is_low ? region.box.y0 >= box.y1 : region.box.y1 <= box.y0) {
      ++found.beyond, found.labelled_beyond += is_labelled;
      found.size_beyond = std::max(found.size_beyond, region.size);
    } else if (&other != &line && region.box.y0 < box.y1 && region.box.y1 > box.y0) {
      ++found.beside, found.labelled_beside += is_labelled;
      found.size_beside = std::max(found.size_beside, region.size);
      found.has_number |= other.numbers.size() == 1 && std::ranges::none_of(region.text, is_letter);
      found.has_column |= region.line_breaks > 0;
    }
  }
  return found;
}

// Leaves small values nearly as they are, and reins in large ones.
template <class... Values>
std::array<float, sizeof...(Values)> squashed(Values... values) {
  const auto squash = [](float value) { return std::isfinite(value) ? value / (1 + std::abs(value) / 4) : 0; };
  return {squash(static_cast<float>(values))...};
}

}  // namespace

bool is_imprint(const std::u32string& text) {
  const std::u32string lower = lowered(text);
  const auto begins = [&](std::u32string_view start) { return lower.starts_with(start); };
  // clang-format off
  constexpr std::u32string_view kStarts[] = {
      U"doi:", U"doi ", U"https://doi.org", U"http://dx.doi", U"https://dx.doi", U"arxiv:",
      U"copyright 1", U"copyright 2", U"copyright (c)", U"downloaded from", U"downloaded by", U"downloaded on",
      U"this content downloaded", U"journal homepage", U"available online", U"contents lists available"};
  // clang-format on
  return std::ranges::any_of(kStarts, begins) || has_any(text, {U"©", U"ISSN"}) ||
         has_any(lower, {U"all rights reserved", U"creative commons", U"creativecommons", U"see front matter"});
}

std::array<float, kFeatures> features_of(const Line& line, const std::vector<Line>& lines) {
  const auto& [kind, score, size, box, text, line_breaks, font, style, is_artifact] = *line.region;
  const Page& page = *line.page;
  const Recurrence& seen = line.seen;
  const Around others = around(line, lines);
  const std::u32string lower = lowered(text);
  const auto count = [&](Category wanted) {
    return static_cast<float>(std::ranges::count(text, wanted, [](char32_t code) { return category(code); }));
  };
  const float capitals = count(Category::kUpper),
              letters = capitals + count(Category::kLower) + count(Category::kLetter);
  const float em = line.nearby_size, pages = static_cast<float>(std::max(seen.pages, 1));
  const char32_t first = text.empty() ? ' ' : text.front(), last = text.empty() ? ' ' : text.back();
  const auto is_set_as = [&](Kind other_kind) {
    return std::ranges::any_of(page.regions, [&](const Region& other) {
      return &other != line.region && other.kind == other_kind && other.font == line.region->font &&
             other.size == line.region->size;
    });
  };
  const auto is_year = [](int number) { return number > 1900 && number < 2100; };
  // clang-format off
  return squashed(
      // Its label.
      kind == Kind::kRunning, kind == Kind::kHeading, kind == Kind::kRunning ? 2 * score : -2 * score,
      kind == Kind::kNote, kind == Kind::kItem, kind == Kind::kCaption, kind == Kind::kTable, is_artifact,
      // Its place.
      line.is_low, 10 * line.depth, std::clamp(line.gap / em, -kWidestGapEm, kWidestGapEm), std::isinf(line.gap),
      box.x0 / page.width, box.x1 / page.width, box.height() > 2 * box.width(), page.width > page.height,
      std::abs(line.indent) < em / 2, std::min<size_t>(page.regions.size(), 12) / 6.0,
      // Its type.
      4 * (size / em - 1), 4 * (size / line.page_size - 1), size / kUsualSize, (style & kBoldText) > 0,
      (style & kItalicText) > 0, (style & kSuperscript) > 0, is_set_as(Kind::kHeading), is_set_as(Kind::kText),
      // Its text.
      text.size() / 20.0, line_breaks, letters / 4, capitals / (letters + 1), line.numbers.size(),
      std::ranges::any_of(line.numbers, is_year), category(first) == Category::kLower,
      category(first) == Category::kDigit, category(last) == Category::kDigit, last == '.' || last == U'。',
      last == ':' || last == U'：', has_any(text, {U": ", U"："}), has_any(text, {U"|", U"•", U"·"}),
      has_any(text, {U"@"}), has_any(lower, {U"www.", U"://"}), has_any(lower, {U"pag", U"seite", U"стр", U"页", U"頁"}),
      letters > 0 && lower.find_first_not_of(U"ivxlc-–() ") == lower.npos, is_imprint(text),
      // Its page.
      others.beside, others.labelled_beside, others.has_number, others.has_column, others.size_beside / em,
      others.beyond, others.labelled_beyond, others.size_beyond / em,
      // The pages nearby.
      seen.pages, seen.copies, seen.earlier_copies, seen.moved_copies, seen.marked_copies, seen.counting, seen.twins,
      seen.taken, seen.copies / pages, seen.renumbered_copies / pages, seen.moved_copies / pages,
      seen.marked_copies / pages, seen.counting / pages, seen.twins / pages, seen.taken / pages);
  // clang-format on
}

}  // namespace edgelayout::running
