// Text that is shown on the page but kept outside its content: form fields and typed notes.
#pragma once

#include <string>

#include "pdfium/annotations.h"

namespace edgelayout::pdfium {

// Empty for other annotations, and for a password.
std::u32string shown_text(Form& form, const Annotation& annotation);

}  // namespace edgelayout::pdfium
