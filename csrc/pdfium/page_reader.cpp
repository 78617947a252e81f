#include "pdfium/page_reader.h"

#include "pdfium/navigation.h"
#include "pdfium/probes.h"

namespace edgelayout::pdfium {
namespace {

// Reads the glyphs, and leaves those that can be seen.
void read_visible_glyphs(const Page& page, const std::vector<Object>& objects, Content& content) {
  for (bool first = true;; first = false) {
    read_glyphs(page, objects, content);
    std::vector<Sight> sights = judge_sight(content);
    settle_doubts(page, objects, content, sights);
    std::vector<int> read(content.spans.size()), seen(content.spans.size());
    for (size_t i = 0; i < sights.size(); ++i)
      ++read[content.glyphs[i].span], seen[content.glyphs[i].span] += sights[i] < Sight::kLikelyHidden;
    // PDFium drops the second of two equal texts, such as the one over its own white shadow. If the first turns
    // out to be hidden, read the page again without it.
    bool again = false;
    const auto object = [&](size_t span) -> const Object& { return objects[content.spans[span].order]; };
    for (size_t i = 0; first && i < read.size(); ++i)
      for (size_t copy = i + 1; read[i] && !seen[i] && copy < std::min(i + 7, read.size()); ++copy)
        if (!read[copy] && object(copy).box.share_in(object(i).box) > 0.5f) banish(object(i)), again = true;
    if (!again) return drop_unseen(content, sights);
  }
}

}  // namespace

ReadPage PageReader::read(const Page& page) {
  Content content;
  content.width = page.box.x1, content.height = page.box.y1;
  const std::vector<Object> objects = read_objects(page, has_layers_, fonts_, content);
  if (has_layers_) drop_hidden_layers(page, objects, content);
  read_visible_glyphs(page, objects, content);
  fields_.add_to(content, page);
  read_links(page.document, page, content);
  std::vector<UnmappedFont> fonts = find_unmapped_fonts(objects, content);
  return {std::move(content), std::move(fonts), objects.size()};
}

Bitmap PageReader::render(const Page& page, const Box& area, float scale) {
  return page.render(area, scale, kWhite, true);
}

}  // namespace edgelayout::pdfium
