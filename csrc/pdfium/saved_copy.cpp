#include "pdfium/saved_copy.h"

#include <charconv>

namespace edgelayout::pdfium {
namespace {

constexpr int kMaxDepth = 64;
constexpr std::string_view kSpaces = " \r\n", kDelimiters = " \r\n/[]<>(";

// Collects what PDFium writes, without the data of streams.
struct Sink : FileWrite {
  Sink() : FileWrite{1, receive} {}

  static int receive(FileWrite* self, const void* data, unsigned long size) {
    static_cast<Sink*>(self)->add({static_cast<const char*>(data), size});
    return 1;
  }

  void add(std::string_view data) {
    pending += data;
    for (size_t done = 0;; in_stream = !in_stream) {
      const std::string_view mark = in_stream ? "endstream\r\nendobj" : ">>stream\r\n";
      const size_t found = pending.find(mark, done);
      // A mark can be cut in two, so the last bytes wait for the next ones.
      const size_t end = found != pending.npos ? found + mark.size()
                                               : std::max(done, pending.size() - std::min(pending.size(), mark.size()));
      if (!in_stream) text.append(pending, done, end - done);
      done = end;
      if (found != pending.npos) continue;
      pending.erase(0, done);
      return;
    }
  }

  std::string text, pending;
  bool in_stream = false;
};

int to_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string_view take_token(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  if (text.empty()) return {};
  size_t length = 1;
  if (text.starts_with("<<") || text.starts_with(">>")) {
    length = 2;
  } else if (text[0] == '(' || text[0] == '<') {
    // PDFium escapes every parenthesis within a string.
    for (const char close = text[0] == '(' ? ')' : '>'; length < text.size() && text[length] != close; ++length)
      length += text[length] == '\\';
    ++length;
  } else if (text[0] != '[' && text[0] != ']') {
    length = text.find_first_of(kDelimiters, 1);
  }
  const std::string_view token = text.substr(0, length);
  text.remove_prefix(token.size());
  return token;
}

Value take_value(std::string_view& text, int depth = 0) {
  Value value{take_token(text), {}};
  if ((value.is_array() || value.is_dictionary()) && depth < kMaxDepth) {
    for (Value item;
         item = take_value(text, depth + 1), !item.token.empty() && item.token != "]" && item.token != ">>";)
      value.items.push_back(std::move(item));
  } else if (constexpr std::string_view kReference = " 0 R"; text.starts_with(kReference)) {
    value.number = to_number(value.token);
    text.remove_prefix(kReference.size());
  }
  return value;
}

}  // namespace

SavedCopy::SavedCopy(Handle document) {
  Sink sink;
  FPDF_SaveAsCopy(document, &sink, 0);
  text_ = std::move(sink.text += sink.pending);
  const std::string_view text = text_, kObject = " 0 obj\r\n", kTrailer = "trailer\r\n";
  for (size_t at = 0; (at = text.find(kObject, at)) != text.npos; at += kObject.size())
    bodies_[to_number(text.substr(text.rfind('\n', at) + 1))] = text.substr(at + kObject.size());
  if (const size_t at = text.rfind(kTrailer); at != text.npos) {
    std::string_view body = text.substr(at + kTrailer.size());
    trailer_ = take_value(body);
  }
}

const Value& SavedCopy::get(const Value& dictionary, std::string_view key) {
  for (size_t i = 0; dictionary.is_dictionary() && i + 1 < dictionary.items.size(); i += 2)
    if (dictionary.items[i].token == key) return resolve(dictionary.items[i + 1]);
  return missing_;
}

const Value& SavedCopy::resolve(const Value& value) {
  if (!value.number) return value;
  const auto [entry, is_new] = parsed_.try_emplace(value.number);
  if (is_new) {
    std::string_view body = bodies_[value.number];
    entry->second = take_value(body);
    entry->second.number = value.number;
  }
  return entry->second;
}

}  // namespace edgelayout::pdfium
