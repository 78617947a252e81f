// The annotations that a viewer shows on a page, and their drawing. All of it needs the lock.
#pragma once

#include <optional>
#include <span>

#include "pdfium/annotation_layers.h"
#include "pdfium/page.h"

namespace edgelayout::pdfium {

enum Subtype {
  kStickyNote = 1,
  kLink,
  kFreeText,
  kUnderline = 10,
  kSquiggly,
  kStrikeOut,
  kCaret = 14,
  kPopup = 16,
  kFileAttachment,
  kSound,
  kWidget = 20,
};

struct Annotation {
  Owned handle;
  int subtype;
  Box box;  // on the displayed page

  // The boxes of its QuadPoints, one for each line of text, or else its own.
  std::vector<Box> quads(const Page& page) const;
  // Whether it could hide what is under it. An icon does not count: it stands for a note, and readers move it away.
  bool may_cover() const;
};

// PDFium's view of a document's form, which is set up when it is first needed.
class Form {
 public:
  explicit Form(Handle document) : document_(document) {}
  Form(const Form&) = delete;

  Handle handle();
  bool is_password(Handle widget);

 private:
  Handle document_;
  // FPDF_FORMFILLINFO, with room to spare: version 1 and no callbacks. It must outlive `handle_`.
  struct {
    int version = 1;
    void* callbacks[64] = {};
  } info_;
  Owned handle_{nullptr, nullptr};
};

// Serves the pages of one open document.
class Annotations {
 public:
  Annotations(Handle document, bool has_layers) : has_layers_(has_layers), form_(document) {}

  // In painting order, without links that paint nothing.
  std::vector<Annotation> shown_on(const Page& page);

  // Draws the page's active objects, and the annotations of `shown` from the one at `first` on.
  Bitmap render(const Page& page, std::span<const Annotation> shown, const Box& area, float scale, uint32_t background,
                size_t first = 0);

 private:
  void draw_widgets(const Page& page, std::span<const Annotation> shown, Bitmap& bitmap);

  bool has_layers_;
  std::optional<AnnotationLayers> layers_;
  // Drawing adds the widgets that the form does not list to it, so values are read through another one.
  Form form_;
};

}  // namespace edgelayout::pdfium
