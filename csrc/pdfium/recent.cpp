#include "pdfium/recent.h"

namespace edgelayout::pdfium {
namespace {

// A paper has some 30. Documents that were merged page by page have ever new ones, and a whole font for Chinese
// takes up to 20 MB.
constexpr size_t kMaxFonts = 64, kMaxFontBytes = 64'000'000;

}  // namespace

void RecentFonts::keep(Handle document, Handle font) {
  const auto found = std::ranges::find(entries_, font, &Entry::font);
  if (found != entries_.end()) {
    std::rotate(found, found + 1, entries_.end());
    return;
  }
  size_t bytes = 0;
  FPDFFont_GetFontData(font, nullptr, 0, &bytes);
  entries_.push_back({font, Owned(FPDFPageObj_CreateTextObj(document, font, 1), FPDFPageObj_Destroy), bytes});
  bytes_ += bytes;
  while (entries_.size() > kMaxFonts || (bytes_ > kMaxFontBytes && entries_.size() > 1))
    bytes_ -= entries_.front().bytes, entries_.pop_front();
}

}  // namespace edgelayout::pdfium
