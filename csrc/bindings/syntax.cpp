// Searches in the bytes of a PDF.
#include "bindings/convert.h"

namespace edgelayout::bindings {
namespace {

// Where the first of the PDF names begins in data[start:], or -1. A regular expression takes ten times as long.
py::ssize_t find_name(std::string_view data, const std::vector<std::string>& names, size_t start) {
  for (size_t at = data.find('/', start); at != data.npos; at = data.find('/', at + 1))
    for (const std::string& name : names)
      if (data.substr(at + 1).starts_with(name)) return at;
  return -1;
}

}  // namespace

void bind_syntax(py::module_& m) { m.def("find_name", &find_name); }

}  // namespace edgelayout::bindings
