// Checks the MathML of a stored result, which may have been edited. A paper has dozens of formulas a page.
#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "bindings/convert.h"

namespace edgelayout::bindings {
namespace {

using Text = std::string_view;

bool contains(const auto& names, Text name) { return std::ranges::find(names, name) != std::ranges::end(names); }

// Moves past `sign` if the text begins with it.
bool take(Text& text, Text sign) {
  const bool found = text.starts_with(sign);
  if (found) text.remove_prefix(sign.size());
  return found;
}

Text take_while(Text& text, bool (*holds)(char)) {
  const Text taken = text.substr(0, std::ranges::find_if_not(text, holds) - text.begin());
  text.remove_prefix(taken.size());
  return taken;
}

bool is_in_name(char c) { return c >= 'a' && c <= 'z'; }
bool is_in_value(char c) { return is_in_name(c) || (c >= '0' && c <= '9') || c == '.' || c == ' ' || c == '-'; }
bool is_in_content(char c) { return c != '<' && c != '>' && c != '&'; }

// Accepts well-formed XML with one `math` element at its root, and with only the elements and attributes given.
class MathmlChecker {
 public:
  MathmlChecker(std::vector<std::string> elements, std::vector<std::string> attributes)
      : elements_(std::move(elements)), attributes_(std::move(attributes)) {}

  bool accepts(Text text) const {
    if (!text.starts_with("<math")) return false;
    std::vector<Text> open;
    do {
      take_while(text, is_in_content);
      if (take(text, "</")) {
        if (!take(text, open.back()) || !take(text, ">")) return false;
        open.pop_back();
      } else if (take(text, "<")) {
        const Text name = take_while(text, is_in_name);
        if (!contains(elements_, name) || !take_attributes(text)) return false;
        if (take(text, "/>")) continue;
        if (!take(text, ">")) return false;
        open.push_back(name);
      } else if (!take(text, "&lt;") && !take(text, "&gt;") && !take(text, "&amp;")) {
        return false;
      }
    } while (!open.empty());
    return text.empty();
  }

 private:
  bool take_attributes(Text& text) const {
    for (std::vector<Text> seen; take(text, " ");) {
      const Text name = take_while(text, is_in_name);
      if (contains(seen, name) || !take(text, "=\"")) return false;
      seen.push_back(name);
      if (name == "xmlns" ? !take(text, "http://www.w3.org/1998/Math/MathML") : !contains(attributes_, name))
        return false;
      if (name != "xmlns") take_while(text, is_in_value);
      if (!take(text, "\"")) return false;
    }
    return true;
  }

  std::vector<std::string> elements_, attributes_;
};

}  // namespace

void bind_mathml(py::module_& m) {
  py::class_<MathmlChecker>(m, "MathmlChecker")
      .def(py::init<std::vector<std::string>, std::vector<std::string>>())
      .def("accepts", &MathmlChecker::accepts);
}

}  // namespace edgelayout::bindings
