// The classes of characters and the styles of text, which Python takes from here so that they exist once.
#include "bindings/convert.h"
#include "common/unicode.h"
#include "math/encodings.h"
#include "math/faces.h"
#include "text/styles.h"
#include "text/text.h"

namespace edgelayout::bindings {
namespace {

// What goes between the brackets of a regular expression.
py::str character_set(const std::vector<CodeRange>& ranges) {
  std::u32string set;
  for (const CodeRange& range : ranges) set += {range.first, U'-', range.last};
  return to_str(set);
}

// Each part of `text` that is in one style, with that style.
py::list stretches(const py::str& text, const py::str& styles) {
  const int kind = PyUnicode_KIND(styles.ptr());
  const void* data = PyUnicode_DATA(styles.ptr());
  py::list list;
  for (py::ssize_t begin = 0, end, count = PyUnicode_GET_LENGTH(styles.ptr()); begin < count; begin = end) {
    const Py_UCS4 style = PyUnicode_READ(kind, data, begin);
    for (end = begin + 1; end < count && PyUnicode_READ(kind, data, end) == style;) ++end;
    const auto part = py::reinterpret_steal<py::object>(PyUnicode_Substring(text.ptr(), begin, end));
    if (!part) throw py::error_already_set();
    list.append(py::make_tuple(part, style));
  }
  return list;
}

// A regular expression for so many ranges takes a hundred times as long.
int count_right_to_left(const py::str& text) {
  int count = 0;
  if (PyUnicode_MAX_CHAR_VALUE(text.ptr()) <= 0xFF) return count;
  for (py::ssize_t at = 0; at < PyUnicode_GET_LENGTH(text.ptr()); ++at) {
    count += is_right_to_left(PyUnicode_READ_CHAR(text.ptr(), at));
  }
  return count;
}

}  // namespace

void bind_characters(py::module_& m) {
  m.attr("BULLETS") = to_str(std::u32string(kBullets));
  m.attr("CJK") = character_set({std::begin(kCjk), std::end(kCjk)});
  m.attr("RIGHT_TO_LEFT") = character_set(right_to_left_ranges());
  const std::pair<const char*, uint32_t> styles[] = {
      {"BOLD_TEXT", kBoldText},      {"ITALIC_TEXT", kItalicText},     {"CODE_TEXT", kCodeText},
      {"SUPERSCRIPT", kSuperscript}, {"SUBSCRIPT", kSubscript},        {"STRUCK_TEXT", kStruckText},
      {"FIRST_LINK", kFirstLink},    {"FIRST_FORMULA", kFirstFormula}, {"MAX_FORMULAS", kMaxFormulas}};
  for (const auto& [name, style] : styles) m.attr(name) = style;
  m.attr("KNOWN_ENCODING") = ~0u << math::kEncodingShift;  // of a span's flags
  m.def("keeps_slots",
        [](uint32_t flags) { return math::keeps_slots(static_cast<math::Encoding>(flags >> math::kEncodingShift)); });
  m.def("stretches", &stretches).def("space_style", &space_style).def("count_right_to_left", &count_right_to_left);
}

}  // namespace edgelayout::bindings
