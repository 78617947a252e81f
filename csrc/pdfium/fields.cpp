#include "pdfium/fields.h"

#include <optional>
#include <string>

#include "content/repair.h"
#include "content/typeset.h"
#include "pdfium/strings.h"

namespace edgelayout::pdfium {
namespace {

enum Subtype { kFreeText = 3, kWidget = 20 };
enum FieldType { kUnknownField = -1, kCheckBox = 2, kRadioButton, kComboBox, kListBox, kTextField };
constexpr int kHiddenFlags = 2 | 32;  // Hidden and NoView
constexpr int kPasswordFlag = 1 << 13;

std::u32string shown_value(Handle form, Handle widget) {
  // PDFium finds a field by searching its siblings, which a text field that is whole in itself can be spared.
  const bool is_text = string_from(FPDFAnnot_GetStringValue, widget, "FT") == U"Tx";
  switch (is_text && !FPDFAnnot_HasKey(widget, "Parent") ? kUnknownField : FPDFAnnot_GetFormFieldType(form, widget)) {
    case kCheckBox:
    case kRadioButton: {
      const std::u32string state = string_from(FPDFAnnot_GetStringValue, widget, "AS");
      return state.empty() || state == U"Off" ? U"☐" : U"☒";
    }
    case kComboBox:
    case kListBox: {
      std::u32string labels;
      for (int i = 0, count = FPDFAnnot_GetOptionCount(form, widget); i < count; ++i)
        if (FPDFAnnot_IsOptionSelected(form, widget, i))
          labels += string_from(FPDFAnnot_GetOptionLabel, form, widget, i) + U"\n";
      return labels.empty() ? string_from(FPDFAnnot_GetFormFieldValue, form, widget) : labels;
    }
    case kTextField:
      if (FPDFAnnot_GetFormFieldFlags(form, widget) & kPasswordFlag) return {};
      return string_from(FPDFAnnot_GetFormFieldValue, form, widget);
    case kUnknownField: {
      // A page cut from its document keeps its widgets but loses the form that lists them.
      float flags = 0;
      FPDFAnnot_GetNumberValue(widget, "Ff", &flags);
      if (!is_text || bin_of(flags, 1 << 30) & kPasswordFlag) return {};
      return string_from(FPDFAnnot_GetStringValue, widget, "V");
    }
    default:
      return {};
  }
}

}  // namespace

Handle FieldReader::form() {
  if (!form_) form_ = Owned(FPDFDOC_InitFormFillEnvironment(document_, &info_), FPDFDOC_ExitFormFillEnvironment);
  return form_.get();
}

void FieldReader::add_to(Content& content, const Page& page) {
  std::optional<int> angle;  // values run as the page's text does
  for (int i = 0, count = FPDFPage_GetAnnotCount(page.handle.get()); i < count; ++i) {
    const Owned owner(FPDFPage_GetAnnot(page.handle.get(), i), FPDFPage_CloseAnnot);
    const Handle annotation = owner.get();
    const int subtype = FPDFAnnot_GetSubtype(annotation);
    if (subtype != kWidget && subtype != kFreeText) continue;
    Rect rect;
    if (FPDFAnnot_GetFlags(annotation) & kHiddenFlags || !FPDFAnnot_GetRect(annotation, &rect)) continue;
    if (!angle) angle = main_angle(content);
    typeset(subtype == kWidget ? shown_value(form(), annotation)
                               : string_from(FPDFAnnot_GetStringValue, annotation, "Contents"),
            page.to_display(rect.box()), *angle, content);
  }
}

}  // namespace edgelayout::pdfium
