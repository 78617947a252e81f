// Text that is shown on the page but kept outside its content: form fields and typed notes.
#pragma once

#include "content/content.h"
#include "pdfium/page.h"

namespace edgelayout::pdfium {

class FieldReader {
 public:
  explicit FieldReader(Handle document) : document_(document) {}
  FieldReader(const FieldReader&) = delete;

  void add_to(Content& content, const Page& page);

 private:
  Handle form();

  Handle document_;
  // FPDF_FORMFILLINFO, with room to spare: version 1 and no callbacks. It must outlive `form_`.
  struct {
    int version = 1;
    void* callbacks[64] = {};
  } info_;
  Owned form_{nullptr, nullptr};
};

}  // namespace edgelayout::pdfium
