#include "content/fonts.h"

#include <string>
#include <unordered_map>

#include "common/collections.h"
#include "content/content.h"
#include "math/faces.h"

namespace edgelayout {

Font describe_font(std::string_view name, int descriptor_flags) {
  constexpr int kItalicBit = 1 << 6, kForceBoldBit = 1 << 18;
  constexpr size_t kEmbeddedTag = 6;  // as in "ABCDEF+Times"
  const bool is_subset = name.size() > kEmbeddedTag && name[kEmbeddedTag] == '+';
  if (is_subset) name.remove_prefix(kEmbeddedTag + 1);
  std::string lower;
  Font font{kHashSeed, is_subset ? kEmbedded : 0u};
  for (const char c : name) {
    lower += c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c;
    font.id = hashed(font.id, static_cast<uint8_t>(c));
  }
  font.flags |= math::face_flags(lower);
  lower += '$';  // so that a part can ask for the end of the name
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::any_of(parts.begin(), parts.end(), [&](auto part) { return lower.find(part) != lower.npos; });
  };
  if (descriptor_flags & kForceBoldBit || has({"bold", "black", "heavy", "demi", "-medi", "-bd", "-blk", "cmbx",
                                               "cmb10", "cmssbx", "sfbx", "sfsx", ".b$", ".bi$", "-b$", "tb$"}))
    font.flags |= kBold;
  if (descriptor_flags & kItalicBit || has({"ital", "obli", "it$", "cmti", "cmsl", "sfti", ".i$", ".bi$", "-i$"}))
    font.flags |= kItalic;
  if (has({"mono", "courier", "consol", "cmtt", "sftt", "txtt", "menlo", "code", "typewriter", "cmsltt", "cmitt",
           "sfst", "t1xtt", "monaco", "lettergothic", "nimbusmon"}) &&
      !has({"monotype", "unicode"}))
    font.flags |= kMonospace;
  if (has({"math", "cmmi", "cmsy", "cmex", "msbm", "msam", "symbol", "mtmi", "mtsy", "mtex", "txmi", "txsy", "txex",
           "pxmi", "pxsy", "eufm", "rsfs"}))
    font.flags |= kMathFont;
  if (has({"wingdings"}) && !has({"2", "3"})) font.flags |= kWingdings;  // those two have other signs
  return font;
}

const Extent* standard_extent(uint32_t font_id) {
  static const auto kExtents = [] {
    std::unordered_map<uint32_t, Extent> extents;
    const auto add = [&](const std::string& family, const char* regular, const std::string& slant, Extent extent) {
      for (const std::string& face : {std::string(regular), std::string("-Bold"), "-" + slant, "-Bold" + slant})
        extents[describe_font(family + face, 0).id] = extent;
    };
    // From Adobe's metrics of the standard fonts.
    add("Helvetica", "", "Oblique", {0.718f, 0.207f});
    add("Times", "-Roman", "Italic", {0.683f, 0.217f});
    add("Courier", "", "Oblique", {0.629f, 0.157f});
    return extents;
  }();
  const auto found = kExtents.find(font_id);
  return found == kExtents.end() ? nullptr : &found->second;
}

}  // namespace edgelayout
