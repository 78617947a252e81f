// A document's dictionaries, for the entries that PDFium has no call for. They are read from a copy that it writes,
// which is decrypted and repaired, and has no object streams.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "pdfium/library.h"
#include "syntax/value.h"

namespace edgelayout::pdfium {

using syntax::Value;

class SavedCopy {
 public:
  // This passes over the whole file, and keeps all but the data of its streams. It needs the lock.
  explicit SavedCopy(Handle document);
  SavedCopy(const SavedCopy&) = delete;

  const Value& catalog() { return get(trailer_, "Root"); }
  // These two follow references.
  const Value& get(const Value& dictionary, std::string_view key);
  const Value& resolve(const Value& value);

 private:
  std::string text_;
  std::unordered_map<uint64_t, std::string_view> bodies_;
  std::unordered_map<uint64_t, Value> parsed_;
  Value trailer_, missing_;
};

}  // namespace edgelayout::pdfium
