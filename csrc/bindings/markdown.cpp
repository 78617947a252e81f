// Escapes text for Markdown. All of a document's text passes through here, and little of it needs a backslash.
#include <string>

#include "bindings/convert.h"

namespace edgelayout::bindings {
namespace {

// A Python string, with zeros beyond both ends.
class Characters {
 public:
  explicit Characters(const py::str& text)
      : size(PyUnicode_GET_LENGTH(text.ptr())), kind_(PyUnicode_KIND(text.ptr())), data_(PyUnicode_DATA(text.ptr())) {}
  Py_UCS4 operator[](py::ssize_t at) const { return at < 0 || at >= size ? 0 : PyUnicode_READ(kind_, data_, at); }

  const py::ssize_t size;

 private:
  int kind_;
  const void* data_;
};

bool is_alphanumeric(Py_UCS4 code) { return Py_UNICODE_ISALNUM(code); }

// Whether a name or a number and then a semicolon begin there, as after the ampersand of "&amp;" or "&#38;".
bool is_entity(const Characters& text, py::ssize_t at) {
  const py::ssize_t begin = at += text[at] == '#';
  while (is_alphanumeric(text[at]) || text[at] == '_') ++at;
  return at > begin && text[at] == ';';
}

// Brackets are harmless unless "(", ":" or "^" makes them a link or a footnote, so citations stay readable.
bool is_markup(const Characters& text, py::ssize_t at, bool with_brackets) {
  switch (text[at]) {
    case '\\':
    case '`':
    case '*':
    case '<':
    case '~':
    case '|':
    case '$':  // starts mathematics on GitHub
      return true;
    case '_':
      return !is_alphanumeric(text[at - 1]) || !is_alphanumeric(text[at + 1]);
    case '&':
      return is_entity(text, at + 1);
    case '(':
    case ':':
      return text[at - 1] == ']';
    case '[':
      return with_brackets || text[at + 1] == '^' || text[at - 1] == '^';
    case ']':
      return with_brackets;
    default:
      return false;
  }
}

py::str escape_markdown(const py::str& string, bool with_brackets) {
  const Characters text(string);
  py::ssize_t first = 0;
  while (first < text.size && !is_markup(text, first, with_brackets)) ++first;
  if (first == text.size) return string;
  std::u32string escaped;
  for (py::ssize_t at = 0; at < text.size; ++at) {
    if (at >= first && is_markup(text, at, with_brackets)) escaped += '\\';
    escaped += text[at];
  }
  return to_str(escaped);
}

}  // namespace

void bind_markdown(py::module_& m) { m.def("escape_markdown", &escape_markdown); }

}  // namespace edgelayout::bindings
