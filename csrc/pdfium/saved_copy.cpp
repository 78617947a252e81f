#include "pdfium/saved_copy.h"

namespace edgelayout::pdfium {
namespace {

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

Value parse(std::string_view text) {
  syntax::Tokens tokens{text};
  size_t count = 0;
  return syntax::take_value(tokens, count);
}

}  // namespace

SavedCopy::SavedCopy(Handle document) {
  Sink sink;
  FPDF_SaveAsCopy(document, &sink, 0);
  text_ = std::move(sink.text += sink.pending);
  const std::string_view text = text_, kObject = " 0 obj\r\n", kTrailer = "trailer\r\n";
  for (size_t at = 0; (at = text.find(kObject, at)) != text.npos; at += kObject.size())
    bodies_[syntax::to_whole(text.substr(text.rfind('\n', at) + 1))] = text.substr(at + kObject.size());
  if (const size_t at = text.rfind(kTrailer); at != text.npos) trailer_ = parse(text.substr(at + kTrailer.size()));
}

const Value& SavedCopy::get(const Value& dictionary, std::string_view key) {
  const Value* found = dictionary.find(key);
  return found ? resolve(*found) : missing_;
}

const Value& SavedCopy::resolve(const Value& value) {
  if (!value.number) return value;
  const auto [entry, is_new] = parsed_.try_emplace(value.number);
  if (is_new) {
    entry->second = parse(bodies_[value.number]);
    entry->second.number = value.number;
  }
  return entry->second;
}

}  // namespace edgelayout::pdfium
