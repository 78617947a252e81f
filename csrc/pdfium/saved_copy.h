// A document's dictionaries, for the entries that PDFium has no call for. They are read from a copy that it writes,
// which is decrypted and repaired, and has no object streams.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "pdfium/library.h"
#include "syntax/tokens.h"

namespace edgelayout::pdfium {

// A PDF object. One that is missing has nothing set.
struct Value {
  syntax::Token token;       // a name, a number or a keyword; or the bracket that opens it
  std::vector<Value> items;  // of an array, or a dictionary's keys and values in turn
  int number = 0;            // of an indirect object, and of a reference to one

  bool is_array() const { return token.kind == syntax::Token::kArray; }
  bool is_dictionary() const { return token.kind == syntax::Token::kDictionary; }
  std::string_view name() const { return token.kind == syntax::Token::kName ? token.text : ""; }
};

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
  std::unordered_map<int, std::string_view> bodies_;
  std::unordered_map<int, Value> parsed_;
  Value trailer_, missing_;
};

}  // namespace edgelayout::pdfium
