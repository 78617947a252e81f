#include "pdfium/fields.h"

#include "pdfium/strings.h"

namespace edgelayout::pdfium {
namespace {

enum FieldType { kUnknownField = -1, kCheckBox = 2, kRadioButton, kComboBox, kListBox, kTextField };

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
      return string_from(FPDFAnnot_GetFormFieldValue, form, widget);
    case kUnknownField:
      // A page cut from its document keeps its widgets but loses the form that lists them.
      return is_text ? string_from(FPDFAnnot_GetStringValue, widget, "V") : U"";
    default:
      return {};
  }
}

}  // namespace

std::u32string shown_text(Form& form, const Annotation& annotation) {
  const Handle handle = annotation.handle.get();
  if (annotation.subtype == kFreeText) return string_from(FPDFAnnot_GetStringValue, handle, "Contents");
  return annotation.subtype == kWidget && !form.is_password(handle) ? shown_value(form.handle(), handle) : U"";
}

}  // namespace edgelayout::pdfium
