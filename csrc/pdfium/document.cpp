#include "pdfium/document.h"

#include "common/errors.h"

namespace edgelayout::pdfium {
namespace {

// PDFium keeps every object that it has parsed until the document closes. Opening it anew bounds that.
constexpr int kPagesPerOpening = 256;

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
    open_.emplace(document, has_layers_);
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

ReadPage Document::read(int index, float unit) {
  const auto guard = lock();
  if (open_ && ++open_->pages_read > kPagesPerOpening) open();
  Page page(handle(), index, unit);
  ReadPage read = open_->reader.read(page);
  if (FPDFCatalog_IsTagged(handle())) open_->tagged_pages.keep(index, std::move(page), read.objects);
  return read;
}

Bitmap Document::render(int index, float unit, float scale, const std::optional<Box>& area) {
  const auto guard = lock();
  const Page page(handle(), index, unit);
  return open_->reader.render(page, area.value_or(page.box), scale);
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
