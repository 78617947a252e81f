#include "content/vertical.h"

#include <span>

#include "common/unicode.h"

namespace edgelayout {
namespace {

constexpr size_t kLeastColumn = 3;
// Each short column is compared with every long one, and no real page has more.
constexpr size_t kMaxComparisons = 200'000;

struct Column {
  size_t begin, end;
  float middle;
};

bool is_ideograph(const Glyph& glyph) { return is_cjk(glyph.code) && is_letter(glyph.code); }

// The glyphs from `begin` on that stand in one column.
Column follow_column(const Content& content, size_t begin) {
  const std::vector<Glyph>& glyphs = content.glyphs;
  const float em = content.span(glyphs[begin]).size;
  Column column{begin, begin + 1, glyphs[begin].box.center().x};
  for (; column.end < glyphs.size() && content.span(glyphs[column.end]).angle == 0; ++column.end) {
    const Glyph &last = glyphs[column.end - 1], &next = glyphs[column.end];
    const float across = std::abs(next.box.center().x - column.middle) / em,
                down = (next.origin.y - last.origin.y) / em;
    // Producers without vertical forms push a comma or a full stop to the upper right of its cell.
    const bool loose = category(next.code) == Category::kPunctuation || category(last.code) == Category::kPunctuation;
    const bool shares_cell = std::abs(down) < 0.05f && !is_cjk(last.code) && !is_cjk(next.code);  // as in "12"
    const bool steps = down > (loose ? 0.15f : 0.3f) && down < (loose ? 1.9f : 1.6f);
    if (across > (is_ideograph(next) && is_ideograph(last) ? 0.45f : 0.8f) || !(steps || shares_cell)) break;
    if (is_ideograph(next)) column.middle = next.box.center().x;
  }
  return column;
}

// Whether `column` is set small along the right of `text`, as ruby is.
bool is_ruby_of(const Content& content, const Column& column, const Column& text) {
  const Glyph& first = content.glyphs[column.begin];
  const float em = content.span(content.glyphs[text.begin]).size, across = (column.middle - text.middle) / em;
  return content.span(first).size < 0.7f * em && across > 0.5f && across < 1.2f &&
         first.box.y1 > content.glyphs[text.begin].box.y0 && first.box.y0 < content.glyphs[text.end - 1].box.y1;
}

void turn_column(Content& content, const Column& column) {
  float last_baseline = kInfinity;
  for (size_t i = column.begin; i < column.end; ++i) {
    Glyph& glyph = content.glyphs[i];
    Span span = content.span(glyph);
    const float baseline = glyph.origin.y;
    span.angle = 90;
    glyph.span = static_cast<uint32_t>(content.spans.size());
    content.spans.push_back(span);
    glyph.box = glyph.box.grown(0, std::min(0.0f, (span.size - glyph.box.height()) / 2));
    if (i > column.begin && category(glyph.code) == Category::kPunctuation) {
      const float shift = content.glyphs[i - 1].box.y1 - glyph.box.y0;
      if (shift > 0) glyph.box.y0 += shift, glyph.box.y1 += shift;
    }
    glyph.origin = {column.middle - 0.35f * span.size, glyph.box.y0};
    glyph.flags &= ~kAfterGap;
    if (std::abs(baseline - last_baseline) < 0.05f * span.size) glyph.flags = kSameCluster;
    last_baseline = baseline;
  }
}

}  // namespace

void find_vertical_writing(Content& content) {
  const std::vector<Glyph>& glyphs = content.glyphs;
  const auto count_cjk = [&](size_t begin, size_t end) -> size_t {
    return std::count_if(glyphs.begin() + begin, glyphs.begin() + end,
                         [](const Glyph& glyph) { return is_cjk(glyph.code); });
  };
  if (!count_cjk(0, glyphs.size())) return;
  const auto steps_across = [&](size_t i) {
    return i + 1 < glyphs.size() && std::abs(glyphs[i + 1].origin.y - glyphs[i].origin.y) < 0.1f &&
           std::abs(glyphs[i + 1].origin.x - glyphs[i].box.x1) < 0.3f * content.span(glyphs[i]).size;
  };
  std::vector<Column> columns;
  size_t vertical = 0;
  for (size_t begin = 0, end; begin < glyphs.size(); begin = end) {
    end = begin + 1;
    if (content.span(glyphs[begin]).angle) continue;
    const Column column = follow_column(content, begin);
    const size_t length = (end = column.end) - begin;
    const bool is_row = length < kLeastColumn && (steps_across(end - 1) || (begin && steps_across(begin - 1)));
    if (2 * count_cjk(begin, end) < length || is_row) continue;
    columns.push_back(column);
    vertical += length >= kLeastColumn ? length : 0;
  }
  // A column of one or two glyphs is only believed among longer ones.
  const size_t least = 2 * vertical > glyphs.size() ? 1 : kLeastColumn;
  const auto short_ones =
      std::ranges::stable_partition(columns, [&](const Column& c) { return c.end - c.begin >= least; });
  const std::span long_ones(columns.begin(), short_ones.begin());
  for (const Column& column : long_ones) turn_column(content, column);
  if (long_ones.size() * short_ones.size() > kMaxComparisons) return;
  for (const Column& column : short_ones)
    if (std::ranges::any_of(long_ones, [&](const Column& text) { return is_ruby_of(content, column, text); }))
      turn_column(content, column);
}

}  // namespace edgelayout
