// An open PDF. Safe to call from any thread: each method takes PDFium's lock.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "pdfium/navigation.h"
#include "pdfium/page_reader.h"
#include "pdfium/recent.h"

namespace edgelayout::pdfium {

class Document {
 public:
  // `data` must stay as it is until the document is closed.
  Document(std::string_view data, std::string password, bool has_layers);
  ~Document() { close(); }

  int page_count() const { return page_count_; }
  // What a reader sees of the page.
  ReadPage read(int index, float unit);
  Bitmap render(int index, float unit, float scale, const std::optional<Box>& area);
  std::vector<Bookmark> bookmarks();
  std::vector<TaggedHeading> tagged_headings(int index, float unit);
  // The page alone as a PDF file, decrypted and with its dictionaries in plain text.
  std::string extract(int index);
  void close();

 private:
  struct Open {
    Open(Handle handle, bool has_layers) : document(handle, FPDF_CloseDocument), reader(handle, has_layers) {}
    Owned document;
    PageReader reader;
    RecentPages tagged_pages;
    int pages_read = 0;
  };

  void open();
  Handle handle();

  std::string_view data_;
  std::string password_;
  bool has_layers_;
  int page_count_ = 0;
  std::optional<Open> open_;
};

}  // namespace edgelayout::pdfium
