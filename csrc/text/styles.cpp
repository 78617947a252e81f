#include "text/styles.h"

#include "common/unicode.h"

namespace edgelayout {
namespace {

// An exponent, an index or a note mark is smaller than its text, and off its baseline by these parts of the text's
// size.
constexpr float kMostScriptSize = 0.9f, kLeastRiseEm = 0.18f, kMostRiseEm = 0.7f, kLeastDropEm = 0.08f,
                kMostDropEm = 0.4f;
constexpr size_t kMostScriptGlyphs = 8;
// A note mark can stand a wide space away from its word. An index touches it.
constexpr float kMostMarkGapEm = 0.9f, kMostIndexGapEm = 0.2f;
constexpr int kMostMarkLetters = 2;
constexpr size_t kMaxNeighbours = 32;

// The text that a segment's glyphs are raised or lowered against.
struct Base {
  float size, baseline;
};

bool is_base_of(const Placed& glyph, const Segment& script, float gap) {
  const float rise = (glyph.baseline - script.baseline) / glyph.size, ratio = script.size / glyph.size;
  if (ratio > 0.85f || ratio < 0.4f || gap < -kMostIndexGapEm * glyph.size) return false;
  // Words that stand apart in smaller type, as a running title does beside its page number, are no mark.
  const auto is_small_letter = [&](const Placed& other) { return other.size == script.size && is_letter(other.code); };
  if (gap > kMostIndexGapEm * glyph.size && std::ranges::count_if(script.glyphs, is_small_letter) > kMostMarkLetters)
    return false;
  if (rise > 0) return rise > kLeastRiseEm && rise < kMostRiseEm && gap < kMostMarkGapEm * glyph.size;
  return -rise > kLeastDropEm && -rise < kMostDropEm && gap < kMostIndexGapEm * glyph.size;
}

// Mostly the segment's own. But an exponent can have more glyphs than its number, or be a segment by itself.
Base base_of(const std::vector<Segment>& segments, size_t index) {
  const Segment& segment = segments[index];
  const std::vector<Placed>& glyphs = segment.glyphs;
  const Base own{segment.size, segment.baseline};
  const auto is_main = [&](const Placed& glyph) { return glyph.size == own.size && glyph.baseline == own.baseline; };
  if (glyphs.size() > 2 * kMostScriptGlyphs ||
      static_cast<size_t>(std::ranges::count_if(glyphs, is_main)) > kMostScriptGlyphs)
    return own;
  if (const auto first = std::ranges::find_if(glyphs, is_main); first != glyphs.begin() && first != glyphs.end()) {
    const Placed& before = first[-1];
    if (is_alphanumeric(before.code) && is_base_of(before, segment, first->start - before.end))
      return {before.size, before.baseline};
  }
  if (segment.angle || std::ranges::any_of(glyphs, [&](const Placed& glyph) { return glyph.size > own.size; }))
    return own;
  for (size_t i = index - std::min(index, kMaxNeighbours); i < std::min(index + kMaxNeighbours, segments.size()); ++i) {
    const Segment& other = segments[i];
    if (other.angle || other.size <= own.size) continue;
    const bool is_before = other.box.x0 < segment.box.x0;
    const Placed& nearest = is_before ? other.glyphs.back() : other.glyphs.front();
    const float gap = is_before ? segment.box.x0 - other.box.x1 : other.box.x0 - segment.box.x1;
    if (nearest.baseline == other.baseline && (is_before || own.baseline < other.baseline) &&
        is_base_of(nearest, segment, gap))
      return {nearest.size, nearest.baseline};
  }
  return own;
}

void mark_segment(const Content& content, Segment& segment, Base base) {
  segment.font = content.span(segment.glyphs[segment.glyphs.size() / 2]).font;
  std::vector<uint32_t> links;
  for (uint32_t i = 0; i < std::min(content.links.size(), kMaxLinks); ++i)
    if ((content.links[i].box & segment.box).valid()) links.push_back(i);
  segment.may_run_right_to_left = false;
  segment.is_artifact = true;
  uint32_t last_flags = 0;
  for (Placed& glyph : segment.glyphs) {
    segment.may_run_right_to_left |= is_right_to_left(glyph.code);
    const uint32_t font = content.span(glyph).flags;
    uint32_t style = 0;
    // The font of an OCR layer is not the one that is seen, and a variable's italic is no emphasis.
    if (!(font & (kInvisible | kMathFont)))
      style =
          (font & kBold ? kBoldText : 0u) | (font & kItalic ? kItalicText : 0u) | (font & kMonospace ? kCodeText : 0u);
    // Only the first character of a ligature has the flags of its glyph.
    if (glyph.flags & kSameCluster) glyph.flags |= last_flags & (kStruckOut | kRaisedForm | kLoweredForm);
    last_flags = glyph.flags;
    if (glyph.flags & (kRaisedForm | kLoweredForm)) {
      style |= glyph.flags & kRaisedForm ? kSuperscript : kSubscript;
    } else if (glyph.size < kMostScriptSize * base.size && !(font & kInvisible)) {
      const float rise = (base.baseline - glyph.baseline) / base.size;
      style |= rise > kLeastRiseEm ? kSuperscript : rise < -kLeastDropEm ? kSubscript : 0u;
    }
    if (glyph.flags & kStruckOut) style |= kStruckText;
    segment.is_artifact &= (font & kArtifact) != 0;
    const auto link = std::find_if(links.begin(), links.end(),
                                   [&](uint32_t i) { return content.links[i].box.contains(glyph.box.center()); });
    if (link != links.end()) {
      uint32_t first = *link;
      while (content.links[first].continues) --first;
      style += (first + 1) * kFirstLink;
    }
    glyph.flags = glyph.flags % (1 << kStyleShift) | style << kStyleShift;
  }
}

}  // namespace

void mark_styles(const Content& content, std::vector<Segment>& segments) {
  for (size_t i = 0; i < segments.size(); ++i) mark_segment(content, segments[i], base_of(segments, i));
}

}  // namespace edgelayout
