#include "pdfium/annotations.h"

namespace edgelayout::pdfium {
namespace {

constexpr int kHiddenFlag = 2, kNoViewFlag = 32;

void set_hidden(Handle annotation, bool hidden) {
  const int flags = FPDFAnnot_GetFlags(annotation);
  FPDFAnnot_SetFlags(annotation, hidden ? flags | kHiddenFlag : flags & ~kHiddenFlag);
}

// Whether an appearance has more than text and outlines.
bool has_fill(Handle annotation) {
  for (int i = 0, count = FPDFAnnot_GetObjectCount(annotation); i < count; ++i) {
    const Handle object = FPDFAnnot_GetObject(annotation, i);
    int filled = FPDFPageObj_GetType(object) != kTextObject, stroked = 0;
    FPDFPath_GetDrawMode(object, &filled, &stroked);
    if (filled) return true;
  }
  return false;
}

// Draws the annotations that are not hidden, without the page under them.
void draw_annotations_alone(const Page& page, Bitmap& bitmap) {
  std::vector<Handle> active;
  for (int i = 0, count = FPDFPage_CountObjects(page.handle.get()); i < count; ++i) {
    const Handle object = FPDFPage_GetObject(page.handle.get(), i);
    if (int is_active = 0; FPDFPageObj_GetIsActive(object, &is_active) && is_active) active.push_back(object);
  }
  for (const Handle object : active) FPDFPageObj_SetIsActive(object, false);
  page.draw(bitmap, true);
  for (const Handle object : active) FPDFPageObj_SetIsActive(object, true);
}

}  // namespace

std::vector<Box> Annotation::quads(const Page& page) const {
  std::vector<Box> boxes;
  for (Quad quad; FPDFAnnot_GetAttachmentPoints(handle.get(), boxes.size(), &quad);)
    boxes.push_back(page.to_display(quad.box()));
  return boxes.empty() ? std::vector{box} : boxes;
}

bool Annotation::may_cover() const {
  for (const int other : {kStickyNote, kUnderline, kSquiggly, kStrikeOut, kCaret, kFileAttachment, kSound})
    if (subtype == other) return false;
  if (subtype != kWidget) return true;
  // Without an appearance, a field's background is in MK.
  return FPDFAnnot_HasKey(handle.get(), "AP") ? has_fill(handle.get()) : FPDFAnnot_HasKey(handle.get(), "MK");
}

Handle Form::handle() {
  if (!handle_) handle_ = Owned(FPDFDOC_InitFormFillEnvironment(document_, &info_), FPDFDOC_ExitFormFillEnvironment);
  return handle_.get();
}

bool Form::is_password(Handle widget) {
  constexpr int kPasswordFlag = 1 << 13;
  if (float own = 0; FPDFAnnot_GetNumberValue(widget, "Ff", &own)) return bin_of(own, 1 << 30) & kPasswordFlag;
  return FPDFAnnot_HasKey(widget, "Parent") && FPDFAnnot_GetFormFieldFlags(handle(), widget) & kPasswordFlag;
}

std::vector<Annotation> Annotations::shown_on(const Page& page) {
  std::vector<Annotation> shown;
  for (int i = 0, count = FPDFPage_GetAnnotCount(page.handle.get()); i < count; ++i) {
    Owned owner(FPDFPage_GetAnnot(page.handle.get(), i), FPDFPage_CloseAnnot);
    const Handle handle = owner.get();
    const int subtype = FPDFAnnot_GetSubtype(handle);
    if (subtype == kPopup || (subtype == kLink && !FPDFAnnot_HasKey(handle, "AP"))) continue;
    Rect rect;
    if (FPDFAnnot_GetFlags(handle) & (kHiddenFlag | kNoViewFlag) || !FPDFAnnot_GetRect(handle, &rect)) continue;
    if (has_layers_ && FPDFAnnot_HasKey(handle, "OC")) {
      if (!layers_) layers_.emplace(page.document);
      if (layers_->hides(page.index, i)) {
        set_hidden(handle, true);
        continue;
      }
    }
    shown.push_back({std::move(owner), subtype, page.to_display(rect.box())});
  }
  return shown;
}

Bitmap Annotations::render(const Page& page, std::span<const Annotation> shown, const Box& area, float scale,
                           uint32_t background, size_t first) {
  Bitmap bitmap(area, scale, background);
  // PDFium draws the widgets in a call of their own. What lies on one of them has to wait for that.
  std::vector<Box> widgets;
  std::vector<bool> waits(shown.size());
  for (size_t i = first; i < shown.size(); ++i) {
    const auto meets = [&](const Box& box) { return (box & shown[i].box).area() > 0; };
    if (shown[i].subtype != kWidget) {
      waits[i] = std::ranges::any_of(widgets, meets);
    } else if (meets(area)) {
      widgets.push_back(shown[i].box);
    }
  }
  const auto show_only = [&](auto test) {
    for (size_t i = 0; i < shown.size(); ++i) set_hidden(shown[i].handle.get(), !test(i));
  };
  show_only([&](size_t i) { return i >= first && !waits[i]; });
  page.draw(bitmap, !shown.empty());
  if (!widgets.empty()) draw_widgets(page, shown, bitmap);
  if (std::find(waits.begin(), waits.end(), true) != waits.end()) {
    show_only([&](size_t i) -> bool { return waits[i]; });
    draw_annotations_alone(page, bitmap);
  }
  show_only([](size_t) { return true; });
  return bitmap;
}

void Annotations::draw_widgets(const Page& page, std::span<const Annotation> shown, Bitmap& bitmap) {
  constexpr int kNormalAppearance = 0;
  const Handle form = form_.handle(), handle = page.handle.get();
  FORM_OnAfterLoadPage(handle, form);
  // Some producers write a password into its appearance. PDFium makes a missing one on loading, with asterisks.
  bool has_passwords = false;
  for (const Annotation& annotation : shown)
    if (annotation.subtype == kWidget && form_.is_password(annotation.handle.get()))
      FPDFAnnot_SetAP(annotation.handle.get(), kNormalAppearance, nullptr), has_passwords = true;
  if (has_passwords) FORM_OnBeforeClosePage(handle, form), FORM_OnAfterLoadPage(handle, form);
  // The call takes the place and the size of the whole page, in whole pixels.
  const auto pixels = [&](float points) {
    return static_cast<int>(std::lround(std::clamp(points * bitmap.scale, -1e9f, 1e9f)));
  };
  FPDF_FFLDraw(form, bitmap.target().get(), handle, -pixels(bitmap.area.x0), -pixels(bitmap.area.y0),
               pixels(page.box.x1), pixels(page.box.y1), 0, 0);
  FORM_OnBeforeClosePage(handle, form);
}

}  // namespace edgelayout::pdfium
