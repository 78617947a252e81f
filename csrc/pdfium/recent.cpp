#include "recent.h"

namespace edgelayout::pdfium {
namespace {

// A paper has some 30. Documents that were merged page by page have ever new ones.
constexpr size_t kMaxFonts = 64;
// A batch of ordinary pages, which take some 10 MB.
constexpr size_t kMaxPages = 16, kMaxObjects = 30'000;

}  // namespace

void RecentFonts::keep(Handle document, Handle font) {
  const auto found = std::find_if(users_.begin(), users_.end(), [&](const auto& user) { return user.first == font; });
  if (found != users_.end()) {
    std::rotate(found, found + 1, users_.end());
    return;
  }
  users_.emplace_back(font, Owned(FPDFPageObj_CreateTextObj(document, font, 1), FPDFPageObj_Destroy));
  if (users_.size() > kMaxFonts) users_.pop_front();
}

void RecentPages::keep(int index, Page page, size_t objects) {
  entries_.push_back({index, std::move(page), objects});
  objects_ += objects;
  while (entries_.size() > kMaxPages || (objects_ > kMaxObjects && entries_.size() > 1))
    objects_ -= entries_.front().objects, entries_.pop_front();
}

const Page* RecentPages::find(int index) const {
  for (const Entry& entry : entries_)
    if (entry.index == index) return &entry.page;
  return nullptr;
}

}  // namespace edgelayout::pdfium
