// What marked content says about an object.
#pragma once

#include <string>
#include <string_view>

#include "pdfium/objects.h"

namespace edgelayout::pdfium {

// The innermost mark that puts the object on a layer, if any.
Handle layer_mark(Handle object);

// Whether the object itself is marked as no part of the document's text. A form's mark is not passed on to its objects.
bool is_artifact(Handle object);

// ActualText gives the characters of glyphs that have none of their own, such as a letter with its vowel signs.
// PDFium puts them in the box of one of the glyphs, and sometimes twice. So while one of these exists the entries are
// hidden from PDFium, which then yields the glyphs themselves, and `apply` puts the text in their place.
class ActualTexts {
 public:
  ActualTexts(const Page& page, const std::vector<Object>& objects, const Content& content);
  ActualTexts(const ActualTexts&) = delete;
  ~ActualTexts();

  void apply(Content& content) const;

 private:
  struct Entry {
    Handle object, mark;
    std::string bytes;
  };
  Handle document_;
  std::vector<Entry> entries_;
  std::vector<int> entry_of_span_;
};

}  // namespace edgelayout::pdfium
