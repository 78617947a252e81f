#include "text/text.h"

#include "common/collections.h"
#include "common/unicode.h"
#include "text/bidi.h"
#include "text/styles.h"

namespace edgelayout {
namespace {

using Segments = std::vector<const Segment*>;

template <class Glyphs>
void add_glyphs(Text& text, const Glyphs& glyphs, Break before) {
  for (const Glyph& glyph : glyphs) {
    if (glyph.code == ' ' || glyph.flags & kWordStart) before = std::max(before, Break::kSpace);
    if (glyph.code == '\n') before = Break::kLine;  // only a formula has one
    if (glyph.code == ' ' || glyph.code == '\n') continue;
    const bool starts_word = before != Break::kNone;
    // A mark takes the style of its letter, so that the two can compose.
    const bool is_mark = !starts_word && glyph.code >= 0x300 && category(glyph.code) == Category::kMark;
    const uint32_t style = is_mark ? text.styles.back() : text_style(glyph);
    if (starts_word && !text.words.empty()) {
      text.characters += before == Break::kLine ? U'\n' : U' ';
      text.styles += space_style(text.styles.back(), style);
    }
    const uint32_t word_style = style < kFirstFormula ? style : 0;
    if (starts_word) text.words.push_back({Box::none(), before, 0, word_style, (glyph.flags & kAfterSpace) != 0});
    Word& word = text.words.back();
    // One mark stands for a whole run of glyphs that have no known meaning.
    if (starts_word || glyph.code != kReplacement || text.characters.back() != kReplacement)
      text.characters += glyph.code, text.styles += style, word.style |= word_style;
    word.box |= glyph.box;
    before = Break::kNone;
  }
}

bool has_right_to_left(const Segment* segment) {
  const auto& glyphs = segment->glyphs;
  return segment->may_run_right_to_left &&
         std::any_of(glyphs.begin(), glyphs.end(), [](const Placed& glyph) { return is_right_to_left(glyph.code); });
}

void add_row(Text& text, Segments row, bool right_to_left, bool stand_alone) {
  sort_by(row, [](const Segment* segment) { return segment->glyphs[0].start; });
  if (!right_to_left && std::none_of(row.begin(), row.end(), has_right_to_left)) {
    for (const Segment* segment : row)
      add_glyphs(text, segment->glyphs, segment == row[0] ? Break::kLine : Break::kSegment);
    return;
  }
  // Each segment is a run of its own, so that two numbers in adjacent cells do not read as one Latin stretch.
  if (right_to_left) std::reverse(row.begin(), row.end());
  for (const Segment* segment : row) {
    std::vector<Glyph> line;
    for (Glyph glyph : segment->glyphs) {
      if (glyph.flags & kWordStart && !line.empty()) line.push_back({' ', {}, {}, 0, 0});
      glyph.flags &= ~kWordStart;
      line.push_back(glyph);
    }
    const bool has_letters = std::ranges::any_of(line, [](const Glyph& glyph) { return is_letter(glyph.code); });
    const bool from_right = stand_alone && has_letters ? is_mostly_right_to_left({segment}) : right_to_left;
    if (from_right || has_right_to_left(segment)) to_logical_order(line, from_right);
    add_glyphs(text, line, segment == row[0] ? Break::kLine : Break::kSegment);
  }
}

}  // namespace

uint32_t space_style(uint32_t before, uint32_t after) {
  const uint32_t shared = before & after & (kBoldText | kItalicText | kCodeText | kStruckText);
  return before / kFirstLink == after / kFirstLink ? shared + after / kFirstLink * kFirstLink : shared;
}

bool is_mostly_right_to_left(const Segments& segments) {
  if (std::none_of(segments.begin(), segments.end(), has_right_to_left)) return false;
  int balance = 0;
  for (const Segment* segment : segments)
    for (const Placed& glyph : segment->glyphs)
      if (is_letter(glyph.code)) balance += is_right_to_left(glyph.code) ? 3 : -2;  // Latin words have more letters
  return balance > 0;
}

Text read_text(Segments segments, bool stand_alone) {
  const bool right_to_left = is_mostly_right_to_left(segments);
  sort_by(segments, [](const Segment* segment) { return std::pair(segment->angle, segment->baseline); });
  Text text;
  text.is_artifact = !segments.empty() && std::ranges::all_of(segments, &Segment::is_artifact);
  Tally<std::tuple<int, float, uint32_t>> looks;
  size_t glyphs = 0;
  for (const Segment* segment : segments) {
    looks.add({segment->angle, segment->size, segment->font}, segment->glyphs.size());
    glyphs += segment->glyphs.size();
  }
  // Prose has a space for every five letters or so.
  text.characters.reserve(glyphs + glyphs / 3), text.styles.reserve(glyphs + glyphs / 3),
      text.words.reserve(glyphs / 3);
  std::tie(text.angle, text.size, text.font) = looks.most();
  for (auto row = segments.begin(), end = row; row != segments.end(); row = end) {
    // An exponent that stands apart comes first, so the row's baseline is that of its longest segment so far.
    const Segment* main = *row;
    for (end = row + 1; end != segments.end() && (*end)->angle == main->angle; ++end) {
      if ((*end)->baseline - main->baseline > 0.55f * std::max(main->size, (*end)->size)) break;
      if ((*end)->glyphs.size() > main->glyphs.size()) main = *end;
    }
    add_row(text, {row, end}, right_to_left, stand_alone);
  }
  return text;
}

}  // namespace edgelayout
