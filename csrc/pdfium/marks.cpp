#include "pdfium/marks.h"

#include <bit>

#include "pdfium/strings.h"

namespace edgelayout::pdfium {
namespace {

constexpr char kActualText[] = "ActualText";
// A longer run of glyphs that all have characters is a phrase with a description, and is better read as it is.
constexpr int kMaxClusterGlyphs = 8;

// PDFDocEncoding is Latin-1 but for these two ranges.
char32_t from_pdf_doc(uint8_t byte) {
  constexpr std::u32string_view kFrom18 = U"˘ˇˆ˙˝˛˚˜", kFrom80 = U"•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\uFFFD€";
  if (byte >= 0x18 && byte <= 0x1F) return kFrom18[byte - 0x18];
  return byte >= 0x80 && byte <= 0xA0 ? kFrom80[byte - 0x80] : byte;
}

// Empty unless `bytes` is well formed.
std::u32string from_utf8(std::string_view bytes) {
  std::u32string text;
  int awaited = 0;
  for (const uint8_t byte : bytes) {
    const int ones = std::countl_one(byte);
    if ((ones == 1) != (awaited > 0) || ones > 4) return {};
    if (ones == 1) {
      text.back() = text.back() << 6 | (byte & 0x3F), --awaited;
    } else {
      text += static_cast<char32_t>(byte & 0x7F >> ones), awaited = std::max(ones - 1, 0);
    }
  }
  return awaited ? U"" : text;
}

// A text string, in any of PDF's encodings.
std::u32string decode(std::string_view bytes) {
  constexpr char32_t kLanguageEscape = 0x1B;
  std::u32string text;
  if (const bool is_big_endian = bytes.starts_with("\xFE\xFF"); is_big_endian || bytes.starts_with("\xFF\xFE")) {
    std::u16string units;
    const auto byte = [&](size_t at) { return static_cast<uint8_t>(bytes[at]); };
    for (size_t i = 2; i + 1 < bytes.size(); i += 2)
      units += static_cast<char16_t>(byte(i + !is_big_endian) << 8 | byte(i + is_big_endian));
    text = from_utf16(units);
  } else if (bytes.starts_with("\xEF\xBB\xBF")) {
    text = from_utf8(bytes.substr(3));
  } else {
    for (const uint8_t byte : bytes.substr(0, bytes.find('\0'))) text += from_pdf_doc(byte);
  }
  // Unicode text can name its language between two escapes.
  for (size_t begin = 0; (begin = text.find(kLanguageEscape, begin)) != text.npos;)
    text.erase(begin, std::min(text.find(kLanguageEscape, begin + 1), text.size()) - begin + 1);
  return text;
}

// The innermost of the object's marks that has this tag.
Handle find_mark(Handle object, std::u16string_view tag) {
  for (int i = FPDFPageObj_CountMarks(object) - 1; i >= 0; --i) {
    const Handle mark = FPDFPageObj_GetMark(object, i);
    char16_t name[16] = {};
    unsigned long length = 0;
    FPDFPageObjMark_GetName(mark, name, sizeof name - sizeof *name, &length);
    if (name == tag) return mark;
  }
  return nullptr;
}

}  // namespace

Handle layer_mark(Handle object) { return find_mark(object, u"OC"); }

bool is_artifact(Handle object) { return find_mark(object, u"Artifact"); }

ActualTexts::ActualTexts(const Page& page, const std::vector<Object>& objects, const Content& content)
    : document_(page.document), entry_of_span_(content.spans.size(), -1) {
  for (size_t span = 0; span < content.spans.size(); ++span) {
    const Handle object = objects[content.spans[span].order].handle;
    for (int i = 0, count = FPDFPageObj_CountMarks(object); i < count && entry_of_span_[span] < 0; ++i) {
      const Handle mark = FPDFPageObj_GetMark(object, i);
      unsigned long length = 0;
      if (!FPDFPageObjMark_GetParamBlobValue(mark, kActualText, nullptr, 0, &length) || !length) continue;
      if (entries_.empty() || entries_.back().mark != mark) {
        entries_.push_back({object, mark, std::string(length, 0)});
        FPDFPageObjMark_GetParamBlobValue(mark, kActualText, entries_.back().bytes.data(), length, &length);
      }
      entry_of_span_[span] = static_cast<int>(entries_.size()) - 1;
    }
  }
  for (const Entry& entry : entries_) FPDFPageObjMark_RemoveParam(entry.object, entry.mark, kActualText);
}

// An entry can be a resource of the document, which the next reading has to find again.
ActualTexts::~ActualTexts() {
  for (const auto& [object, mark, bytes] : entries_)
    FPDFPageObjMark_SetBlobParam(document_, object, mark, kActualText, bytes.data(),
                                 static_cast<unsigned long>(bytes.size()));
}

void ActualTexts::apply(Content& content) const {
  if (entries_.empty()) return;
  struct Cluster {
    const Glyph *widest = nullptr, *first = nullptr;
    Box box = Box::none(), ink = Box::none();
    int glyphs = 0;
    bool is_mapped = true;
    std::u32string text;
  };
  std::vector<Cluster> clusters(entries_.size());
  for (const Glyph& glyph : content.glyphs) {
    if (entry_of_span_[glyph.span] < 0) continue;
    Cluster& cluster = clusters[entry_of_span_[glyph.span]];
    if (!cluster.first) cluster.first = cluster.widest = &glyph;
    if (glyph.box.area() > cluster.widest->box.area()) cluster.widest = &glyph;
    cluster.box |= glyph.box, ++cluster.glyphs, cluster.is_mapped &= !(glyph.flags & kUnmapped);
  }
  for (size_t i = 0; i < clusters.size(); ++i) {
    Cluster& cluster = clusters[i];
    if (!cluster.first) continue;
    const Span& span = content.span(*cluster.widest);
    const bool is_one_line = (span.angle % 180 ? cluster.box.width() : cluster.box.height()) < 2.2f * span.size;
    if (!cluster.is_mapped || (is_one_line && cluster.glyphs <= kMaxClusterGlyphs))
      cluster.text = decode(entries_[i].bytes);
    if (cluster.is_mapped && cluster.text.find_first_not_of(U" \t\r\n") == cluster.text.npos) cluster.text.clear();
  }

  // The pieces of a tall fence or a wide brace are given one character, which has the ink of them all.
  std::erase_if(content.inks, [&](const GlyphInk& ink) {
    const int entry = entry_of_span_[ink.span];
    if (entry < 0 || clusters[entry].text.empty()) return false;
    clusters[entry].ink |= ink.box;
    return true;
  });

  std::vector<Glyph> glyphs;
  for (const Glyph& glyph : content.glyphs) {
    const Cluster* cluster = entry_of_span_[glyph.span] < 0 ? nullptr : &clusters[entry_of_span_[glyph.span]];
    if (!cluster || cluster->text.empty()) {
      glyphs.push_back(glyph);
    } else if (&glyph == cluster->first) {
      Glyph whole{0, cluster->box, cluster->widest->origin, cluster->widest->span,
                  glyph.flags & (kAfterSpace | kAfterGap | kRaisedForm | kLoweredForm)};
      if (content.span(whole).angle == 0) whole.origin.x = whole.box.x0;
      if (cluster->ink.valid()) content.inks.push_back({whole.span, whole.origin, cluster->ink});
      for (const char32_t code : cluster->text) whole.code = code, glyphs.push_back(whole), whole.flags = kSameCluster;
    }
  }
  content.glyphs = std::move(glyphs);
}

}  // namespace edgelayout::pdfium
