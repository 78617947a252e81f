#include "graph/node.h"

#include "common/collections.h"
#include "common/unicode.h"

namespace edgelayout {
namespace {

// Longer words are told apart by their beginning, which also merges "Figure", "Figura" and "Figur".
constexpr size_t kHashedLetters = 5;

int32_t token(uint32_t hash) { return 1 + static_cast<int32_t>((hash >> 7) % (kVocabulary - 1)); }

uint32_t folded(uint32_t code) {
  if (category(code) == Category::kDigit) return '0';
  if (is_bullet(code)) return kBullet;
  return code >= 'A' && code <= 'Z' ? code + 'a' - 'A' : code;
}

int32_t word_token(const Placed* begin, const Placed* end) {
  uint32_t hash = kHashSeed;
  for (const Placed* glyph = begin; glyph < end && glyph < begin + kHashedLetters; ++glyph)
    hash = hashed(hash, folded(glyph->code));
  return begin == end ? 0 : token(hash);
}

uint32_t pattern(uint32_t code) {
  const Category kind = category(code);
  return kind <= Category::kDigit ? static_cast<uint32_t>(kind) : folded(code);
}

// "(a)" and "(b)" have one pattern, and so have "2.1" and "10.4". A run counts as one, two or many.
int32_t pattern_token(const Placed* begin, const Placed* end) {
  uint32_t hash = hashed(kHashSeed, 1), last = UINT32_MAX, run = 0, steps = 0;
  for (const Placed* glyph = begin; glyph < end && steps < 7; ++glyph) {
    const uint32_t kind = pattern(glyph->code);
    run = kind == last ? run + 1 : 0, last = kind;
    if (run == 0 || (run == 2 && is_letter(glyph->code))) hash = hashed(hash, kind), ++steps;
  }
  return token(hash);
}

Count kind_of(uint32_t code) {
  switch (category(code)) {
    case Category::kUpper:
      return kUpperCount;
    case Category::kLower:
      return code >= 0x1D400 || (code >= U'α' && code <= U'ω') ? kMathCount : kLowerCount;
    case Category::kLetter:
      return kCaselessCount;
    case Category::kDigit:
      return kDigitCount;
    case Category::kPunctuation:
      return code == '.' ? kDotCount : code == '%' ? kCurrencyCount : kPunctuationCount;
    case Category::kMathSymbol:
      return kMathCount;
    case Category::kCurrency:
      return kCurrencyCount;
    default:
      return kUnknownCount;
  }
}

// A table for ASCII spares the processor a jump that it cannot foresee.
void count_kinds(const std::vector<Placed>& glyphs, std::array<float, kCounts>& counts) {
  static const auto kAscii = [] {
    std::array<Count, 128> kinds;
    for (uint32_t code = 0; code < kinds.size(); ++code) kinds[code] = kind_of(code);
    return kinds;
  }();
  std::array<int, kCounts> whole{};
  for (const Placed& glyph : glyphs) ++whole[glyph.code < kAscii.size() ? kAscii[glyph.code] : kind_of(glyph.code)];
  for (int kind = 0; kind < kCounts; ++kind) counts[kind] += whole[kind];
}

Style style_of(const Span& span) { return {span.font, span.flags, span.size}; }

}  // namespace

Node make_node(const Content& content, const Segment& segment) {
  const Placed *const begin = segment.glyphs.data(), *const end = begin + segment.glyphs.size();
  const auto is_raised = [&](const Placed& glyph) { return glyph.baseline < segment.baseline - 0.15f * segment.size; };
  Node node;
  auto& counts = node.counts;
  count_kinds(segment.glyphs, counts);
  Tally<std::pair<uint32_t, uint32_t>> looks;
  const Placed *second = end, *third = end, *last = begin;
  for (const Placed* glyph = begin; glyph < end; ++glyph) {
    if (!(glyph->flags & kWordStart)) continue;
    counts[kCapitalisedCount] += category(glyph->code) == Category::kUpper;
    const float word = ++counts[kWordCount];
    if (word == 2) second = glyph;
    if (word == 3) third = glyph;
    if (word > 1) node.widest_gap = std::max(node.widest_gap, glyph->start - glyph[-1].end), last = glyph;
  }
  for (const Placed *run = begin, *next; run < end; run = next) {
    for (next = run + 1; next < end && next->span == run->span;) ++next;
    const Span& span = content.span(*run);
    const auto length = static_cast<float>(next - run);
    looks.add({span.font, span.color}, length);
    const auto add = [&](Count count, bool holds) { counts[count] += holds * length; };
    add(kBoldCount, span.flags & kBold), add(kItalicCount, span.flags & kItalic);
    add(kMonospaceCount, span.flags & kMonospace), add(kMathFontCount, span.flags & kMathFont);
    add(kInvisibleCount, span.flags & kInvisible), add(kSidewaysCount, segment.angle != 0);
    add(kRaisedCount, is_raised(*run)), add(kLoweredCount, run->baseline > segment.baseline + 0.1f * segment.size);
  }
  counts[kGlyphCount] = static_cast<float>(end - begin), counts[kSegmentCount] = 1;
  std::tie(node.style.font, node.color) = looks.most();
  node.box = segment.box, node.style.size = segment.size;
  node.baseline = segment.angle ? segment.box.y1 : segment.baseline;
  node.first = style_of(content.span(*begin)), node.last = style_of(content.span(end[-1]));
  node.first_word_end = second[-1].box.x1;
  node.second_word_start = second < end ? second->box.x0 : node.box.x1;
  node.starts_raised = is_raised(*begin);
  node.tokens = {word_token(begin, second),    word_token(second, third),
                 pattern_token(begin, second), token(hashed(hashed(kHashSeed, 2), pattern(begin->code))),
                 word_token(last, end),        token(hashed(hashed(kHashSeed, 3), pattern(end[-1].code)))};
  return node;
}

}  // namespace edgelayout
