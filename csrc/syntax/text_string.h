// The strings that PDF has for people to read, such as a bookmark's title.
#pragma once

#include <string>
#include <string_view>

namespace edgelayout::syntax {

// From UTF-16 or UTF-8 if the bytes begin with its mark, and otherwise from PDFDocEncoding.
std::u32string decode_text(std::string_view bytes);

}  // namespace edgelayout::syntax
