// Writes JSON as Python's `json` does, without spaces and with all characters as they are. A result is mostly boxes,
// and Python takes a third of a microsecond for each of their numbers.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <string>
#include <string_view>

#include "bindings/convert.h"

namespace edgelayout::bindings {
namespace {

// Python's strings can hold lone surrogates.
constexpr const char* kErrors = "surrogatepass";

class JsonWriter {
 public:
  // Objects of the type `words` are written as lists of their words.
  explicit JsonWriter(py::handle words) : words_(words) {}

  void write(py::handle value) {
    PyObject* const object = value.ptr();
    if (PyFloat_Check(object)) return write_number(PyFloat_AS_DOUBLE(object));
    if (PyUnicode_Check(object)) return write_string(value);
    if (value.is_none() || PyBool_Check(object)) {
      json_ += value.is_none() ? "null" : object == Py_True ? "true" : "false";
    } else if (PyLong_Check(object)) {
      write_integer(value);
    } else if (PyDict_Check(object)) {
      json_ += '{';
      for (const auto& [key, item] : py::reinterpret_borrow<py::dict>(value))
        write_string(key), json_ += ':', write(item), json_ += ',';
      close('}');
    } else if (PyList_Check(object) || PyTuple_Check(object)) {
      json_ += '[';
      for (py::ssize_t at = 0; at < PySequence_Fast_GET_SIZE(object); ++at)
        write(PySequence_Fast_GET_ITEM(object, at)), json_ += ',';
      close(']');
    } else if (py::isinstance(value, words_)) {
      write_words(value);
    } else {
      throw py::type_error(py::repr(value).cast<std::string>() + " cannot be written as JSON.");
    }
  }

  py::object text() const { return checked(PyUnicode_DecodeUTF8(json_.data(), json_.size(), kErrors)); }

 private:
  static py::object checked(PyObject* made) {
    if (!made) throw py::error_already_set();
    return py::reinterpret_steal<py::object>(made);
  }

  static py::bytes utf8(py::handle text) { return checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", kErrors)); }

  // In place of the comma after the last item.
  void close(char bracket) {
    if (json_.back() == ',') json_.pop_back();
    json_ += bracket;
  }

  void write_digits(long long number) {
    char digits[24];
    json_.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
  }

  void write_integer(py::handle value) {
    int overflow = 0;
    const long long number = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
    if (!overflow) return write_digits(number);
    json_ += py::str(value).cast<std::string>();
  }

  // Boxes are rounded to hundredths, which need no search for the shortest digits.
  void write_number(double number) {
    const long hundredths = number > 0 && number < 1e7 ? std::lround(number * 100) : 0;
    if (hundredths / 100.0 == number && !std::signbit(number)) {
      write_digits(hundredths / 100);
      json_ += '.', json_ += static_cast<char>('0' + hundredths / 10 % 10);
      if (hundredths % 10) json_ += static_cast<char>('0' + hundredths % 10);
    } else if (std::isfinite(number)) {
      json_ += py::repr(py::float_(number)).cast<std::string>();
    } else {
      json_ += std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
    }
  }

  void write_string(py::handle text) {
    if (!PyUnicode_Check(text.ptr())) throw py::type_error("JSON needs a string here.");
    if (!PyUnicode_IS_ASCII(text.ptr())) return write_utf8(std::string_view(utf8(text)));
    write_utf8({static_cast<const char*>(PyUnicode_DATA(text.ptr())), py::len(text)});
  }

  void write_utf8(std::string_view text) {
    constexpr std::string_view kSigns = "\"\\\b\f\n\r\t", kNames = "\"\\bfnrt", kHex = "0123456789abcdef";
    const auto is_special = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
    json_ += '"';
    for (auto at = text.begin(); at != text.end(); ++at) {
      const auto special = std::find_if(at, text.end(), is_special);
      json_.append(at, special);
      if ((at = special) == text.end()) break;
      if (const size_t sign = kSigns.find(*at); sign != kSigns.npos) {
        json_ += {'\\', kNames[sign]};
      } else {
        json_ += {'\\', 'u', '0', '0', kHex[*at >> 4], kHex[*at & 15]};
      }
    }
    json_ += '"';
  }

  // Their texts are parted by spaces, and their boxes are four doubles each.
  void write_words(py::handle words) {
    const py::bytes own_texts = utf8(words.attr("text")), own_boxes = words.attr("packed_boxes");
    const py::tuple roles = words.attr("roles");
    std::string_view texts(own_texts), boxes(own_boxes);
    double box[4];
    json_ += '[';
    for (size_t word = 0; word < boxes.size() / sizeof box; ++word) {
      const std::string_view text = texts.substr(0, texts.find(' '));
      texts.remove_prefix(std::min(text.size() + 1, texts.size()));
      std::memcpy(box, boxes.data() + word * sizeof box, sizeof box);
      json_ += "{\"text\":", write_utf8(text), json_ += ",\"bbox\":[";
      for (const double side : box) write_number(side), json_ += ',';
      close(']');
      if (word < roles.size()) json_ += ",\"role\":", write_string(roles[word]);
      json_ += "},";
    }
    close(']');
  }

  py::handle words_;
  std::string json_;
};

}  // namespace

void bind_json(py::module_& m) {
  m.def("to_json", [](py::handle value, py::handle words) {
    JsonWriter writer(words);
    writer.write(value);
    return writer.text();
  });
}

}  // namespace edgelayout::bindings
