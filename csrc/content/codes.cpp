#include "content/codes.h"

#include <string_view>
#include <utility>

#include "common/unicode.h"

namespace edgelayout {
namespace {

// Whether a font's own codes read as text in ASCII, as they do in the bitmap fonts of old TeX and printer drivers.
struct CodeEvidence {
  int all = 0, letters = 0, lower = 0, vowels = 0, digits = 0, odd = 0;

  void add(uint32_t code) {
    constexpr std::u32string_view kVowels = U"aeiouAEIOU", kRare = U"#@^_~|{}<>\\]";
    const bool letter = code < 0x7F && is_letter(code);
    ++all, letters += letter, lower += letter && code >= 'a', digits += code >= '0' && code <= '9';
    vowels += kVowels.find(code) != kVowels.npos;
    odd += code < ' ' || code >= 0x7F || kRare.find(code) != kRare.npos;
  }
  bool is_ample() const { return letters >= 30; }
  bool is_orderly() const { return letters + digits >= 0.6f * all && odd <= 0.12f * all; }
  // Languages in Latin script have 30 to 50% vowels. Shifted or numbered codes fall well short.
  bool reads_as_text() const {
    if (all >= 10 && digits >= 0.6f * all && !odd) return true;  // the ticks of a chart
    return is_ample() && is_orderly() && vowels >= 0.27f * letters && vowels <= 0.55f * letters;
  }
};

// What TeX's two text encodings keep below the space, or nothing.
std::u32string_view tex_ligature(uint32_t code) {
  constexpr std::u32string_view kLigatures[] = {U"ff", U"fi", U"fl", U"ffi", U"ffl"};
  if (code >= 11 && code <= 15) return kLigatures[code - 11];
  return code >= 27 && code <= 31 ? kLigatures[code - 27] : std::u32string_view();
}

std::u32string_view unicode_ligature(uint32_t code) {
  constexpr std::u32string_view kLigatures[] = {U"ff", U"fi", U"fl", U"ffi", U"ffl", U"st", U"st"};
  return code >= 0xFB00 && code <= 0xFB06 ? kLigatures[code - 0xFB00] : std::u32string_view();
}

// Word's bullets are in the private ranges of Symbol and Wingdings.
bool is_private_bullet(uint32_t code) {
  constexpr std::u32string_view kBullets = U"\uF0B7\uF0A7\uF0A8\uF076\uF0D8\uF0FC\uF06C\uF06E\uF071\uF075\uF09F\uF0A1";
  return code >= 0xF000 && kBullets.find(code) != kBullets.npos;
}

// The signs of Wingdings that say something, which files give as private characters. Word turns "-->" into one. 0 for
// any other character.
uint32_t wingding(uint32_t code) {
  constexpr std::u32string_view kPrivate =
      U"\uF0FB\uF0FC\uF0FD\uF0FE\uF06F\uF0DF\uF0E0\uF0E1\uF0E2\uF0E7\uF0E8\uF0E9\uF0EA\uF0EF\uF0F0\uF0F3"
      U"\uF0AB\uF028\uF02A\uF04A\uF04C";
  constexpr std::u32string_view kSigns = U"✗✓☒☒☐←→↑↓←→↑↓⇦⇨⇔★☎✉☺☹";
  static_assert(kPrivate.size() == kSigns.size());
  const size_t at = kPrivate.find(code);
  return at == kPrivate.npos ? 0 : kSigns[at];
}

// Adds a glyph that stands for several characters.
void add_cluster(std::vector<Glyph>& glyphs, Glyph glyph, std::u32string_view text) {
  for (const char32_t code : text) glyph.code = code, glyphs.push_back(glyph), glyph.flags = kSameCluster;
}

// A letter and its vowel sign are two glyphs, and some producers map each of them to the text of both.
void drop_repeated_clusters(std::vector<Glyph>& glyphs) {
  constexpr size_t kRecent = 16;
  const auto is_attached_mark = [](const Glyph& g) {
    return g.flags & kSameCluster && category(g.code) == Category::kMark;
  };
  if (std::none_of(glyphs.begin(), glyphs.end(), is_attached_mark)) return;
  std::vector<Glyph> kept;
  std::vector<std::pair<size_t, size_t>> marked;  // where in `kept`, and how long
  for (auto begin = glyphs.begin(), end = begin; begin != glyphs.end(); begin = end) {
    end = std::find_if(begin + 1, glyphs.end(), [](const Glyph& glyph) { return !(glyph.flags & kSameCluster); });
    if (std::any_of(begin, end, is_attached_mark)) {
      const auto recent = marked.end() - std::min(marked.size(), kRecent);
      const auto twin = std::find_if(recent, marked.end(), [&](const auto& cluster) {
        const Glyph* other = &kept[cluster.first];
        return std::max(other->box.share_in(begin->box), begin->box.share_in(other->box)) > 0.5f &&
               std::is_permutation(begin, end, other, other + cluster.second,
                                   [](const Glyph& a, const Glyph& b) { return a.code == b.code; });
      });
      if (twin != marked.end()) {
        for (size_t i = 0; i < twin->second; ++i) kept[twin->first + i].box |= begin->box;
        continue;
      }
      marked.emplace_back(kept.size(), end - begin);
    }
    kept.insert(kept.end(), begin, end);
  }
  glyphs = std::move(kept);
}

// The room that a glyph without text takes is no gap between words: it goes to a glyph that it touches.
void absorb_textless(Content& content) {
  constexpr float kTouchEm = 0.1f;
  std::vector<Glyph>& glyphs = content.glyphs;
  const auto is_textless = [](const Glyph& glyph) { return glyph.code == kNoCharacter; };
  if (std::ranges::none_of(glyphs, is_textless)) return;
  const auto joins = [&](const Glyph& last, const Glyph& next) {
    const Span& span = content.span(next);
    const float touch = kTouchEm * span.size;
    return !(next.flags & kAfterSpace) && last.code != ' ' && next.code != ' ' &&
           (core_of(last, span).grown(touch, touch) & core_of(next, span)).valid();
  };
  Glyph* last = nullptr;
  for (size_t i = 0; i < glyphs.size(); ++i) {
    const Glyph& glyph = glyphs[i];
    if (!is_textless(glyph)) {
      last = &glyphs[i];
    } else if (last && joins(*last, glyph)) {
      last->box |= glyph.box;
    } else if (i + 1 < glyphs.size()) {
      Glyph& next = glyphs[i + 1];
      if (joins(glyph, next))
        next.box |= glyph.box, next.origin = glyph.origin, next.flags &= ~(kAfterGap | kSameCluster);
      next.flags |= glyph.flags & (kAfterSpace | kAfterGap);
    }
  }
  std::erase_if(glyphs, is_textless);
}

}  // namespace

void rename_glyphs(Content& content, const Meanings& meanings) {
  if (meanings.empty()) return;
  std::vector<Glyph> renamed;
  renamed.reserve(content.glyphs.size());
  for (Glyph glyph : content.glyphs) {
    const auto found = glyph.flags & kUnmapped ? meanings.find({content.span(glyph).font, glyph.code}) : meanings.end();
    if (found == meanings.end()) {
      renamed.push_back(glyph);
      continue;
    }
    const auto& [text, certain] = found->second;
    if (certain) glyph.flags &= ~kUnmapped;
    add_cluster(renamed, glyph, text.empty() ? std::u32string(1, kNoCharacter) : text);
  }
  content.glyphs = std::move(renamed);
}

void repair_codes(Content& content) {
  absorb_textless(content);
  const auto is_plain = [](const Glyph& g) { return g.code > ' ' && g.code < 0x7F && !(g.flags & kUnmapped); };
  std::map<uint32_t, CodeEvidence> by_font;
  CodeEvidence type3;
  for (const Glyph& glyph : content.glyphs) {
    if (!(glyph.flags & kUnmapped) || glyph.code == ' ') continue;
    by_font[content.span(glyph).font].add(glyph.code);
    if (content.span(glyph).flags & kType3) type3.add(glyph.code);
  }
  const auto is_trusted = [&](const Span& span) {
    const CodeEvidence& font = by_font[span.font];
    if (!(span.flags & kType3)) return font.is_ample() && font.reads_as_text() && 2 * font.lower > font.letters;
    // A heading or a page number is too short to tell. It goes with the other bitmap fonts of the page.
    return font.is_ample() && font.reads_as_text() ? true : type3.reads_as_text() && font.is_orderly();
  };

  std::vector<Glyph> repaired;
  repaired.reserve(content.glyphs.size());
  uint32_t pending = 0;
  for (Glyph glyph : content.glyphs) {
    glyph.flags = (glyph.flags & ~kWordStart) | std::exchange(pending, 0);
    if (!is_plain(glyph)) {
      std::u32string_view parts = unicode_ligature(glyph.code);
      if (glyph.flags & kUnmapped && glyph.code != ' ') {
        const bool trusted = is_trusted(content.span(glyph));
        parts = trusted ? tex_ligature(glyph.code) : std::u32string_view();
        if (!trusted || glyph.code >= 0x7F) glyph.code = kReplacement;
      }
      const Category kind = category(glyph.code);
      if (!parts.empty()) {
        add_cluster(repaired, glyph, parts);
        continue;
      } else if (kind == Category::kSpace || (glyph.code >= '\t' && glyph.code <= '\r' && !(glyph.flags & kUnmapped))) {
        pending = kAfterSpace;
        continue;
      } else if (kind == Category::kControl || (glyph.code & 0xFFFE) == 0xFFFE || glyph.code > 0x10FFFF) {
        glyph.code = kReplacement;
      } else if (glyph.code == kSoftHyphen) {
        // It is drawn, so it is a hyphen; one without width only marks where a word could break.
        if (std::min(glyph.box.width(), glyph.box.height()) < 0.1f * content.span(glyph).size) continue;
        glyph.code = '-';
      } else if (kind == Category::kFormat && glyph.code != 0x200C && glyph.code != 0x200D) {
        pending = glyph.flags & kAfterSpace;  // the two joiners are part of spelling; the others only steer layout
        continue;
      } else if (content.span(glyph).flags & kWingdings && wingding(glyph.code)) {
        glyph.code = wingding(glyph.code);
        if (is_bullet(glyph.code)) pending = kAfterSpace;  // a tick is wide, and can touch its item
      } else if (is_private_bullet(glyph.code)) {
        glyph.code = kBullet;
      }
    }
    repaired.push_back(glyph);
  }
  drop_repeated_clusters(repaired);
  content.glyphs = std::move(repaired);
}

}  // namespace edgelayout
