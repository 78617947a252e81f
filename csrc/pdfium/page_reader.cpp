#include "pdfium/page_reader.h"

#include <optional>

#include "content/markup.h"
#include "content/repair.h"
#include "content/typeset.h"
#include "pdfium/fields.h"
#include "pdfium/navigation.h"
#include "pdfium/probes.h"
#include "pdfium/tags.h"

namespace edgelayout::pdfium {
namespace {

// PDFium drops a text that repeats one of the few before it, and a glyph that repeats one in the same place: the
// text over its own white shadow, or the letters whose tips a printer driver drew first in a band of their own.
// Banishes the hidden texts that may have displaced others, and says whether there were any.
bool banish_hidden_copies(const std::vector<Object>& objects, const Content& content,
                          const std::vector<Sight>& sights) {
  constexpr size_t kRepeatWindow = 7;
  // Bounds the work on a page with thousands of hidden texts.
  constexpr int kMaxComparisons = 4'000'000;
  const std::vector<Span>& spans = content.spans;
  std::vector<Box> read(spans.size(), Box::none());
  std::vector<bool> seen(spans.size());
  for (size_t i = 0; i < sights.size(); ++i) {
    const Glyph& glyph = content.glyphs[i];
    if (sights[i] < Sight::kLikelyHidden) {
      seen[glyph.span] = true;
    } else {
      read[glyph.span] |= core_of(glyph, spans[glyph.span]);
    }
  }
  const auto box = [&](size_t span) { return objects[spans[span].order].box; };
  const auto is_unread = [&](size_t span) { return !seen[span] && !read[span].valid(); };
  bool found = false;
  int budget = kMaxComparisons;
  for (size_t i = 0; i < spans.size(); ++i) {
    if (seen[i] || !read[i].valid()) continue;
    bool displaces = false;
    for (size_t copy = i + 1; copy < std::min(i + kRepeatWindow, spans.size()); ++copy)
      displaces |= is_unread(copy) && box(copy).share_in(box(i)) > 0.5f;
    if (!(read[i] & content.page()).valid() && !displaces) continue;
    for (size_t other = 0; other < spans.size() && !displaces && budget > 0; ++other, --budget)
      displaces = spans[other].font == spans[i].font && (box(other) & read[i]).area() > 0 &&
                  (seen[other] || is_unread(other)) && std::abs(spans[other].size - spans[i].size) < 0.1f;
    if (displaces) banish(objects[spans[i].order]), found = true;
  }
  return found;
}

// Reads the glyphs, and leaves those that can be seen.
void read_visible_glyphs(const Scene& scene, Content& content) {
  for (bool first = true;; first = false) {
    read_glyphs(scene.page, scene.objects, content);
    const std::vector<Sight> sights = find_sights(scene, content);
    if (!first || !banish_hidden_copies(scene.objects, content, sights)) return drop_unseen(content, sights);
  }
}

void read_annotations(const Scene& scene, Form& form, Content& content) {
  // Each probe passes over all annotations. Past this many, the remaining notes and fields count as visible.
  constexpr int kMaxProbes = 64;
  int probes = 0;
  std::optional<int> angle;  // values run as the page's text does
  std::vector<Box> strikes;
  for (size_t i = 0; i < scene.shown.size(); ++i) {
    const Annotation& annotation = scene.shown[i];
    if (annotation.subtype == kStrikeOut)
      for (const Box& quad : annotation.quads(scene.page)) strikes.push_back(quad);
    const std::u32string text = shown_text(form, annotation);
    if (text.empty()) continue;
    if (!angle) angle = main_angle(content);
    const size_t first_glyph = content.glyphs.size();
    typeset(text, annotation.box, *angle, content);
    if (probes < kMaxProbes) probes += drop_covered_words(scene, i, first_glyph, content);
  }
  strike_out(content, strikes);
}

}  // namespace

ReadPage PageReader::read(const Page& page, bool with_annotations, const TagTree* tags) {
  Content content;
  content.width = page.box.x1, content.height = page.box.y1;
  const std::vector<Object> objects = read_objects(page, has_layers_, fonts_, content);
  if (has_layers_) drop_hidden_layers(page, objects, content);
  const std::vector<Annotation> shown = with_annotations ? annotations_.shown_on(page) : std::vector<Annotation>();
  const Scene scene{page, objects, annotations_, shown};
  read_visible_glyphs(scene, content);
  if (tags) content.tags = place_tags(*tags, page, objects, content);
  read_annotations(scene, form_, content);
  if (with_annotations) read_links(page.document, page, content);
  std::vector<UnmappedFont> fonts = find_unmapped_fonts(objects, content);
  return {std::move(content), std::move(fonts)};
}

Bitmap PageReader::render(const Page& page, const Box& area, float scale) {
  return annotations_.render(page, annotations_.shown_on(page), area, scale, kWhite);
}

}  // namespace edgelayout::pdfium
