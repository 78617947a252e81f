#include "pdfium/saved_copy.h"

#include <charconv>

namespace edgelayout::pdfium {
namespace {

using syntax::Token;

constexpr int kMaxDepth = 64;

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

Value take_value(syntax::Tokens& tokens, int depth = 0) {
  Value value{tokens.next(), {}};
  if ((value.is_array() || value.is_dictionary()) && depth < kMaxDepth) {
    for (;;) {
      Value item = take_value(tokens, depth + 1);
      const Token::Kind kind = item.token.kind;
      if (kind == Token::kEnd || kind == Token::kArrayEnd || kind == Token::kDictionaryEnd) break;
      value.items.push_back(std::move(item));
    }
  } else if (constexpr std::string_view kReference = " 0 R"; tokens.data.substr(tokens.at).starts_with(kReference)) {
    value.number = to_number(value.token.text);
    tokens.at += kReference.size();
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
    syntax::Tokens body{text, at + kTrailer.size()};
    trailer_ = take_value(body);
  }
}

const Value& SavedCopy::get(const Value& dictionary, std::string_view key) {
  for (size_t i = 0; dictionary.is_dictionary() && i + 1 < dictionary.items.size(); i += 2)
    if (dictionary.items[i].name() == key) return resolve(dictionary.items[i + 1]);
  return missing_;
}

const Value& SavedCopy::resolve(const Value& value) {
  if (!value.number) return value;
  const auto [entry, is_new] = parsed_.try_emplace(value.number);
  if (is_new) {
    syntax::Tokens body{bodies_[value.number]};
    entry->second = take_value(body);
    entry->second.number = value.number;
  }
  return entry->second;
}

}  // namespace edgelayout::pdfium
