// Words as JSON. They are most of a stored result, and Python takes a microsecond to write each of their numbers.
#include <cmath>
#include <cstring>
#include <string>
#include <string_view>

#include "bindings/convert.h"

namespace edgelayout::bindings {
namespace {

// As Python's repr. Boxes are rounded to hundredths, which need no search for the shortest digits.
void append_number(std::string& json, double number) {
  const long hundredths = number >= 0 && number < 1e7 ? std::lround(number * 100) : 0;
  if (hundredths / 100.0 != number) {
    json += py::repr(py::float_(number)).cast<std::string>();
    return;
  }
  json += std::to_string(hundredths / 100);
  json += {'.', static_cast<char>('0' + hundredths / 10 % 10)};
  if (hundredths % 10) json += static_cast<char>('0' + hundredths % 10);
}

// Takes the first word off a text.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

// `texts` are escaped already and parted by spaces, `boxes` are four doubles each, and `roles` are JSON or none at all.
py::bytes words_json(std::string_view texts, std::string_view boxes, const py::list& roles) {
  double box[4];
  std::string json = "[";
  for (size_t word = 0; word < boxes.size() / sizeof box; ++word) {
    std::memcpy(box, boxes.data() + word * sizeof box, sizeof box);
    json.append(word ? ",{\"text\":\"" : "{\"text\":\"").append(take_word(texts)).append("\",\"bbox\":[");
    for (const double side : box) {
      append_number(json, side);
      json += ',';
    }
    json.back() = ']';
    if (word < roles.size()) json.append(",\"role\":").append(roles[word].cast<std::string>());
    json += '}';
  }
  return json + ']';
}

}  // namespace

void bind_json(py::module_& m) { m.def("words_json", &words_json); }

}  // namespace edgelayout::bindings
