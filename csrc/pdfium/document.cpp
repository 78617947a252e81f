#include "pdfium/document.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "common/errors.h"
#include "pdfium/strings.h"
#include "pdfium/tags.h"

namespace edgelayout::pdfium {
namespace {

// PDFium keeps every object that it has parsed until the document closes. Opening it anew bounds that.
constexpr int kPagesPerOpening = 256;
constexpr uint64_t kBytesPerOpening = 48'000'000;
// Giving memory back to the system takes some milliseconds, which only a large file is worth.
[[maybe_unused]] constexpr uint64_t kLeastTrimmedBytes = 16'000'000;
// Every page repeats the prefix of its range.
constexpr size_t kMaxLabelLength = 256;

// PDFium tells of a portfolio only by this call, while it opens the file.
thread_local bool saw_portfolio = false;
UnsupportedHandler portfolio_handler{1, [](UnsupportedHandler*, int feature) {
                                       constexpr int kPortableCollection = 2;
                                       saw_portfolio |= feature == kPortableCollection;
                                     }};

}  // namespace

Document::Document(Library& library, const syntax::Bytes& file, std::string password, bool has_layers)
    : library_(library), file_(file), password_(std::move(password)), has_layers_(has_layers) {
  const auto guard = library_.lock();
  FSDK_SetUnSpObjProcessHandler(&portfolio_handler);
  saw_portfolio = false;
  open();
  is_portfolio_ = saw_portfolio, form_type_ = FPDF_GetFormType(handle());
  page_count_ = FPDF_GetPageCount(handle());
}

void Document::open() {
  constexpr unsigned long kPasswordError = 4, kSecurityError = 5;
  check_limit(file_.size(), std::numeric_limits<unsigned long>::max(), "4 GB for a file on Windows");
  // PDFium aborts if a read fails, so it is not told. The caller asks `file_` afterwards.
  const auto read = [](void* context, unsigned long offset, unsigned char* out, unsigned long count) {
    Document& self = *static_cast<Document*>(context);
    self.file_.read(offset, reinterpret_cast<char*>(out), count);
    self.bytes_read_ += count;
    return 1;
  };
  FileAccess access{static_cast<unsigned long>(file_.size()), read, this};
  if (const Handle document = FPDF_LoadCustomDocument(&access, password_.c_str())) {
    bytes_read_ = 0;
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

void Document::bound_memory() {
  if (open_ && (open_->pages_read > kPagesPerOpening || bytes_read_ > kBytesPerOpening)) open();
}

bool Document::has_page(int index) {
  const auto guard = library_.lock();
  double width, height;
  return FPDF_GetPageSizeByIndex(handle(), index, &width, &height);
}

void Document::close() {
  const auto guard = library_.lock();
  open_.reset();
#ifdef __GLIBC__
  // glibc would keep what has been freed, if anything at all was allocated after it.
  if (std::exchange(bytes_read_, 0) > kLeastTrimmedBytes) malloc_trim(0);
#endif
}

ReadPage Document::read(int index, float unit, bool with_annotations, bool with_navigation, const TagTree* tags) {
  const auto guard = library_.lock();
  bound_memory();
  const Page page(handle(), index, unit);
  ++open_->pages_read;
  const std::optional<TagTree> own_tags = with_navigation ? read_tag_tree(page) : std::nullopt;
  ReadPage read = open_->reader.read(page, with_annotations, own_tags ? &*own_tags : tags);
  if (with_navigation) read_internal_links(page, read.content);
  return read;
}

Bitmap Document::render(int index, float unit, float scale, const std::optional<Box>& area) {
  const auto guard = library_.lock();
  bound_memory();
  const Page page(handle(), index, unit);
  return open_->reader.render(page, area.value_or(page.box), scale);
}

void Document::add_internal_links(int index, float unit, Content& content) {
  const auto guard = library_.lock();
  bound_memory();
  read_internal_links(Page(handle(), index, unit), content);
  ++open_->pages_read;
}

std::vector<Bookmark> Document::bookmarks(size_t most) {
  const auto guard = library_.lock();
  return read_bookmarks(handle(), most);
}

std::u32string Document::info(const std::string& key) {
  const auto guard = library_.lock();
  std::u16string units = units_from(FPDF_GetMetaText, handle(), key.c_str());
  std::ranges::replace(units, u'\0', u' ');  // which stands for a byte that PDFDocEncoding lacks
  return from_utf16(units);
}

std::u32string Document::language() {
  const auto guard = library_.lock();
  return string_from(FPDFCatalog_GetLanguage, handle());
}

std::u32string Document::label(int index) {
  const auto guard = library_.lock();
  return string_from(FPDF_GetPageLabel, handle(), index).substr(0, kMaxLabelLength);
}

bool Document::has_labels() {
  const auto guard = library_.lock();
  return FPDF_GetPageLabel(handle(), 0, nullptr, 0) > 0;
}

std::string Document::extract(int first, int count) {
  struct Sink : FileWrite {
    std::string bytes;
  } sink{{1,
          [](FileWrite* self, const void* data, unsigned long size) {
            static_cast<Sink*>(self)->bytes.append(static_cast<const char*>(data), size);
            return 1;
          }},
         {}};
  const auto guard = library_.lock();
  bound_memory();
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), first);
  const Owned copy(FPDF_CreateNewDocument(), FPDF_CloseDocument);
  if (FPDF_ImportPagesByIndex(copy.get(), handle(), indices.data(), count, 0)) FPDF_SaveAsCopy(copy.get(), &sink, 0);
  return std::move(sink.bytes);
}

}  // namespace edgelayout::pdfium
