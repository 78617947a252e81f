#include "document.h"

#include "../errors.h"
#include "glyphs.h"
#include "probes.h"

namespace edgelayout::pdfium {
namespace {

// PDFium keeps every object that it has parsed until the document closes. Opening it anew bounds that.
constexpr int kPagesPerOpening = 256;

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

Document::Document(std::string_view data, std::string password, bool has_layers)
    : data_(data), password_(std::move(password)), has_layers_(has_layers) {
  const auto guard = lock();
  open();
  page_count_ = FPDF_GetPageCount(handle());
}

void Document::open() {
  constexpr unsigned long kPasswordError = 4, kSecurityError = 5;
  if (const Handle document = FPDF_LoadMemDocument64(data_.data(), data_.size(), password_.c_str())) {
    open_.emplace(document);
    return;
  }
  const unsigned long error = FPDF_GetLastError();
  if (error == kPasswordError) throw Locked("password");
  if (error == kSecurityError) throw Locked("scheme");
  throw Damaged("its structure cannot be read");
}

Handle Document::handle() {
  if (!open_) throw std::invalid_argument("the PDF is closed");
  return open_->document.get();
}

void Document::close() {
  const auto guard = lock();
  open_.reset();
}

std::pair<Content, std::vector<UnmappedFont>> Document::read(int index, float unit) {
  const auto guard = lock();
  if (open_ && ++open_->pages_read > kPagesPerOpening) open();
  Page page(handle(), index, unit);
  Content content;
  content.width = page.box.x1, content.height = page.box.y1;
  const std::vector<Object> objects = read_objects(page, has_layers_, open_->fonts, content);
  if (has_layers_) drop_hidden_layers(page, objects, content);
  read_visible_glyphs(page, objects, content);
  open_->fields.add_to(content, page);
  read_links(handle(), page, content);
  std::vector<UnmappedFont> fonts = find_unmapped_fonts(objects, content);
  if (FPDFCatalog_IsTagged(handle())) open_->tagged_pages.keep(index, std::move(page), objects.size());
  return {std::move(content), std::move(fonts)};
}

Bitmap Document::render(int index, float unit, float scale, const std::optional<Box>& area) {
  const auto guard = lock();
  const Page page(handle(), index, unit);
  return page.render(area.value_or(page.box), scale, kWhite, true);
}

std::vector<Bookmark> Document::bookmarks() {
  const auto guard = lock();
  return read_bookmarks(handle());
}

std::vector<TaggedHeading> Document::tagged_headings(int index, float unit) {
  const auto guard = lock();
  if (!FPDFCatalog_IsTagged(handle())) return {};
  if (const Page* kept = open_->tagged_pages.find(index)) return read_tagged_headings(*kept);
  return read_tagged_headings(Page(handle(), index, unit));
}

std::string Document::extract(int index) {
  struct Sink : FileWrite {
    std::string bytes;
  } sink{{1,
          [](FileWrite* self, const void* data, unsigned long size) {
            static_cast<Sink*>(self)->bytes.append(static_cast<const char*>(data), size);
            return 1;
          }},
         {}};
  const auto guard = lock();
  const Owned copy(FPDF_CreateNewDocument(), FPDF_CloseDocument);
  if (FPDF_ImportPagesByIndex(copy.get(), handle(), &index, 1, 0)) FPDF_SaveAsCopy(copy.get(), &sink, 0);
  return std::move(sink.bytes);
}

}  // namespace edgelayout::pdfium
