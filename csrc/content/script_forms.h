// A font's own superior and inferior forms. They are set on the baseline at full size, and files give them the
// characters of the ordinary forms, so only their ink tells that 10⁴ is not 104.
#pragma once

#include <set>

#include "content/content.h"

namespace edgelayout {

constexpr uint32_t kScriptForms = kRaisedForm | kLoweredForm;

inline bool is_script_sign(uint32_t code) {
  return code == '+' || code == '-' || code == U'−' || code == '=' || code == '(' || code == ')' || code == ',';
}

// Whether the ink of `glyph`, which is to follow the glyphs of `content`, is worth a look. That of most letters is not.
inline bool may_be_script_form(const Glyph& glyph, const Content& content) {
  const auto is_digit = [](uint32_t code) { return code >= '0' && code <= '9'; };
  if ((glyph.code | 0x20) < 'a' || (glyph.code | 0x20) > 'z') return is_digit(glyph.code) || is_script_sign(glyph.code);
  if (content.glyphs.empty()) return true;
  const Glyph& last = content.glyphs.back();
  return last.span != glyph.span || last.flags & kScriptForms || is_digit(last.code);
}

class ScriptForms {
 public:
  // kRaisedForm, kLoweredForm or 0, for the flags of `glyph`.
  uint32_t classify(const Glyph& glyph, const Span& span, const Box& ink);
  // Once all glyphs are classified, takes back the flags that the rest of the page does not bear out.
  void confirm(Content& content) const;

 private:
  std::set<uint32_t> lifted_fonts_;  // all their glyphs are drawn above the baseline
};

}  // namespace edgelayout
