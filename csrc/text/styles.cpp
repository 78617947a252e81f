#include "text/styles.h"

#include "common/unicode.h"

namespace edgelayout {

void mark_styles(const Content& content, Segment& segment) {
  segment.font = content.span(segment.glyphs[segment.glyphs.size() / 2]).font;
  std::vector<uint32_t> links;
  for (uint32_t i = 0; i < std::min(content.links.size(), kMaxLinks); ++i)
    if ((content.links[i].box & segment.box).valid()) links.push_back(i);
  segment.may_run_right_to_left = false;
  segment.is_artifact = true;
  for (Placed& glyph : segment.glyphs) {
    segment.may_run_right_to_left |= is_right_to_left(glyph.code);
    const uint32_t font = content.span(glyph).flags;
    uint32_t style = 0;
    // The font of an OCR layer is not the one that is seen, and a variable's italic is no emphasis.
    if (!(font & (kInvisible | kMathFont)))
      style =
          (font & kBold ? kBoldText : 0u) | (font & kItalic ? kItalicText : 0u) | (font & kMonospace ? kCodeText : 0u);
    if (glyph.size < 0.9f * segment.size && !(font & kInvisible)) {
      const float rise = (segment.baseline - glyph.baseline) / segment.size;
      style |= rise > 0.18f ? kSuperscript : rise < -0.08f ? kSubscript : 0u;
    }
    if (glyph.flags & kRaisedForm) style |= kSuperscript;
    if (glyph.flags & kLoweredForm) style |= kSubscript;
    if (glyph.flags & kStruckOut) style |= kStruckText;
    segment.is_artifact &= (font & kArtifact) != 0;
    const auto link = std::find_if(links.begin(), links.end(),
                                   [&](uint32_t i) { return content.links[i].box.contains(glyph.box.center()); });
    if (link != links.end()) style += (*link + 1) * kFirstLink;
    glyph.flags = glyph.flags % (1 << kStyleShift) | style << kStyleShift;
  }
}

}  // namespace edgelayout
