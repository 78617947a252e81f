// An open PDF. Safe to call from any thread: each method takes its library's lock.
#pragma once

#include <optional>
#include <string>

#include "pdfium/navigation.h"
#include "pdfium/page_reader.h"
#include "syntax/bytes.h"

namespace edgelayout::pdfium {

class Document {
 public:
  // `file` must stay until the document is closed.
  Document(Library& library, const syntax::Bytes& file, std::string password, bool has_layers);
  ~Document() { close(); }
  // The same file, for a thread that has another copy of the library.
  std::unique_ptr<Document> open_in(Library& library) const {
    return std::make_unique<Document>(library, file_, password_, has_layers_);
  }

  // As the file states it, which may be false.
  int page_count() const { return page_count_; }
  bool has_page(int index);
  bool is_portfolio() const { return is_portfolio_; }
  // 2 for a dynamic XFA form, and 3 for a static one.
  int form_type() const { return form_type_; }
  // What a reader sees of the page. Links are annotations too.
  // `with_navigation` takes the tags and the links within the file from PDFium too. Otherwise the caller gives `tags`.
  ReadPage read(int index, float unit, bool with_annotations, bool with_navigation, const TagTree* tags);
  void add_internal_links(int index, float unit, Content& content);
  Bitmap render(int index, float unit, float scale, const std::optional<Box>& area);
  std::vector<Bookmark> bookmarks(size_t most);
  // These three are empty where the file does not say.
  std::u32string info(const std::string& key);
  std::u32string language();
  std::u32string label(int index);
  // Whether it numbers its pages. If so, a page's label can still be empty.
  bool has_labels();
  // Some pages as a PDF file, decrypted and with its dictionaries in plain text, or nothing if one is missing.
  // Their content is not parsed.
  std::string extract(int first, int count);
  void close();

 private:
  struct Open {
    Open(Handle handle, bool has_layers) : document(handle, FPDF_CloseDocument), reader(handle, has_layers) {}
    Owned document;
    PageReader reader;
    int pages_read = 0;
  };

  void open();
  Handle handle();
  // Before work on a page, since it may open the document anew.
  void bound_memory();

  Library& library_;
  const syntax::Bytes& file_;
  uint64_t bytes_read_ = 0;  // since it was opened
  std::string password_;
  bool has_layers_;
  bool is_portfolio_ = false;
  int page_count_ = 0, form_type_ = 0;
  std::optional<Open> open_;
};

}  // namespace edgelayout::pdfium
