// The bytes of a PDF, read without PDFium.
#include <bitset>
#include <charconv>

#include "bindings/bookmarks.h"
#include "bindings/convert.h"
#include "navigation/navigator.h"
#include "syntax/filters.h"
#include "syntax/landmarks.h"
#include "syntax/operators.h"
#include "syntax/store.h"

namespace edgelayout::bindings {
namespace {

using syntax::Token;

py::str to_name(std::string_view name) {
  return py::reinterpret_steal<py::str>(PyUnicode_DecodeLatin1(name.data(), name.size(), nullptr));
}

// Gives the values that sdk/edgelayout/pdf/objects.py describes.
class ObjectParser {
 public:
  ObjectParser(std::string_view data, size_t start) : tokens{data, std::min(start, data.size())} {}

  py::object parse(Token token, int depth = 0) {
    constexpr int kMaxDepth = 64;  // as in PDFium
    syntax::check_values(++values_);
    if (depth > kMaxDepth) return py::none();
    switch (token.kind) {
      case Token::kNumber:
        return number_or_reference(token.text);
      case Token::kName:
        return name(token.text);
      case Token::kArray: {
        syntax::Tokens ahead = tokens;
        if (ahead.skip_numbers(); ahead.take(']')) {
          tokens = ahead;
          return py::none();
        }
        py::list array;
        while (is_inside(token = tokens.next(), Token::kArrayEnd)) array.append(parse(token, depth + 1));
        return array;
      }
      case Token::kDictionary: {
        py::dict dictionary;
        for (Token key; is_inside(key = tokens.next(), Token::kDictionaryEnd);) {
          if (key.kind != Token::kName) continue;
          if (!is_inside(token = tokens.next(), Token::kDictionaryEnd)) break;
          dictionary[name(key.text)] = parse(token, depth + 1);
        }
        return dictionary;
      }
      default:
        return token.kind == Token::kKeyword && token.text == "true" ? py::object(py::bool_(true)) : py::none();
    }
  }

  syntax::Tokens tokens;

 private:
  static bool is_inside(Token token, Token::Kind end) {
    return token.kind != end && token.kind != Token::kEnd && !(token.kind == Token::kKeyword && token.text == "endobj");
  }

  static py::str name(std::string_view text) {
    return text.find('#') == text.npos ? to_name(text) : to_name(syntax::unescaped_name(text));
  }

  py::object number_or_reference(std::string_view text) {
    if (text.find('.') != text.npos) return py::float_(syntax::to_real(text));
    if (text.starts_with('+')) text.remove_prefix(1);
    int64_t whole = 0;
    std::from_chars(text.data(), text.data() + text.size(), whole);
    return tokens.take_reference() ? py::object(py::make_tuple(whole)) : py::int_(whole);
  }

  size_t values_ = 0;
};

py::tuple parse_object(std::string_view data, size_t start) {
  ObjectParser parser(data, start);
  syntax::Tokens& tokens = parser.tokens;
  const py::object value = parser.parse(tokens.next());
  const Token after = tokens.next();
  const bool is_stream = after.kind == Token::kKeyword && after.text == "stream" && py::isinstance<py::dict>(value);
  if (is_stream) {
    tokens.at = std::min(data.find_first_of("\r\n", tokens.at), data.size());
    tokens.take('\r'), tokens.take('\n');
  }
  return py::make_tuple(value, is_stream, tokens.at);
}

// How many different values the bytes have.
size_t count_values(std::string_view data) {
  std::bitset<256> seen;
  for (const uint8_t byte : data) seen.set(byte);
  return seen.count();
}

py::tuple count_operators(std::string_view content) {
  const syntax::Operators found = released([&] { return syntax::count_operators(content); });
  py::list resources;
  for (const auto& [key, uses] : found.resources)
    resources.append(py::make_tuple(key.first, to_name(key.second), uses));
  return py::make_tuple(found.objects, found.path_points, found.text_bytes, resources, found.inline_images);
}

template <class... Settings>
auto filter(std::string (*decode)(std::string_view, Settings...)) {
  return [decode](std::string_view data, Settings... settings) {
    return py::bytes(released([&] { return decode(data, settings...); }));
  };
}

void bind_store(py::module_& m) {
  using syntax::Store;
  py::class_<Store>(m, "Store")
      .def(py::init([](const syntax::Bytes& file, const py::function& unpack) {
             return std::make_unique<Store>(file, [unpack](uint64_t place) {
               auto [data, first] = unpack(place).cast<std::pair<std::string, size_t>>();
               return syntax::Container(std::move(data), first);
             });
           }),
           py::keep_alive<1, 2>())
      .def("find_objects",
           [](Store& self) {
             const syntax::Landmarks found = released([&] { return syntax::find_landmarks(self.file); });
             for (size_t i = 0; i < found.numbers.size(); ++i) self.add(found.numbers[i], found.offsets[i]);
             return py::make_tuple(found.containers, found.trailers);
           })
      .def("add_container", &Store::add_container)
      .def("place", [](const Store& self, int64_t number) { return self.place(number); })
      .def("rivals", &Store::rivals)
      .def("is_container", &Store::is_container)
      .def("parse_member", [](Store& self, uint64_t number, uint64_t place) {
        size_t cost = 0;
        const auto container = self.container(place, cost);
        ObjectParser parser(container->member(number), 0);
        return parser.parse(parser.tokens.next());
      });
  // These keep the GIL, which guards the store.
  using navigation::Navigator;
  py::class_<Navigator>(m, "Navigator")
      .def(py::init<Store&, uint64_t, std::vector<uint64_t>>(), py::keep_alive<1, 2>())
      .def("bookmarks", [](Navigator& self, size_t most) { return Bookmarks{self.bookmarks(most)}; })
      .def("add_links", &Navigator::add_links)
      .def("tag_tree", &Navigator::tag_tree);
  py::class_<TagTree>(m, "TagTree");
  py::class_<Bookmarks>(m, "Bookmarks")
      .def("__len__", [](const Bookmarks& self) { return self.all.size(); })
      .def("entries", [](const Bookmarks& self) {
        py::list entries;
        for (const Bookmark& mark : self.all) entries.append(py::make_tuple(to_str(mark.text), mark.level, mark.page));
        return entries;
      });
}

}  // namespace

void bind_syntax(py::module_& m) {
  using syntax::Bytes;
  py::class_<Bytes>(m, "Bytes")
      .def(py::init([](const py::bytes& memory) { return std::make_unique<Bytes>(std::string_view(memory)); }),
           py::keep_alive<1, 2>())
      .def(py::init<intptr_t, uint64_t, uint64_t>())
      .def("read",
           [](const Bytes& self, uint64_t offset, uint64_t count) {
             count = std::min(count, self.size() - std::min(offset, self.size()));
             py::bytes data(nullptr, count);
             self.read(offset, PyBytes_AS_STRING(data.ptr()), count);
             return data;
           })
      .def_property_readonly("has_failed", &Bytes::has_failed);
  bind_store(m);
  m.def("count_values", &count_values);
  m.def("parse_object", &parse_object);
  m.def("count_operators", &count_operators);
  m.def("count_mapped_codes", &syntax::count_mapped_codes);
  m.def("decode_ascii85", filter(&syntax::decode_ascii85));
  m.def("decode_ascii_hex", filter(&syntax::decode_ascii_hex));
  m.def("decode_run_length", filter(&syntax::decode_run_length));
  m.def("decode_lzw", filter(&syntax::decode_lzw));
  m.def("undo_png_predictor", filter(&syntax::undo_png_predictor));
}

}  // namespace edgelayout::bindings
