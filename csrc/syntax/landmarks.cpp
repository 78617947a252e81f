#include "syntax/landmarks.h"

#include <optional>

#include "syntax/tokens.h"

namespace edgelayout::syntax {
namespace {

constexpr size_t kChunkBytes = 1 << 18;
// Chunks overlap by more than the "12 0 obj" of an object, or the dictionary of a container.
constexpr size_t kOverlapBytes = 4096;
constexpr size_t kMaxDigits = 10;

// Calls `found` with the place of each `word` that begins in text[begin, end). It looks for the word's letter at
// `rare`, so that most of the time is spent in memchr.
template <class Found>
void find_all(std::string_view text, size_t begin, size_t end, std::string_view word, size_t rare, Found found) {
  for (size_t at = begin + rare; (at = text.find(word[rare], at)) < end + rare; ++at)
    if (text.substr(at - rare).starts_with(word)) found(at - rare);
}

// The 12 of a text that ends in "12 0 ".
std::optional<uint64_t> object_number(std::string_view text) {
  uint64_t number = 0;
  for (int field = 0; field < 2; ++field) {
    while (!text.empty() && class_of(text.back()) == kSpace) text.remove_suffix(1);
    if (text.empty() || !is_digit(text.back())) return {};
    number = 0;
    for (uint64_t i = 0, unit = 1; !text.empty() && is_digit(text.back()); ++i, unit *= 10, text.remove_suffix(1))
      if (i < kMaxDigits) number += unit * (text.back() - '0');
  }
  return number;
}

bool may_be_container(std::string_view object) {
  object = object.substr(0, kOverlapBytes);
  object = object.substr(0, object.find("endobj"));
  const size_t end = object.find("stream");
  if (end == object.npos && object.size() < kOverlapBytes) return false;
  Tokens tokens{object.substr(0, end)};
  if (tokens.next().kind != Token::kDictionary) return false;
  for (Token token; (token = tokens.next()).kind != Token::kEnd;)
    if (token.kind == Token::kName &&
        (token.text == "First" || token.text == "W" || token.text.find('#') != token.text.npos))
      return true;
  return end == object.npos;
}

}  // namespace

Landmarks find_landmarks(const Bytes& file) {
  Landmarks found;
  std::string chunk;
  for (uint64_t start = 0; start < file.size(); start += kChunkBytes) {
    const size_t before = start ? kOverlapBytes : 0, end = before + kChunkBytes;
    const uint64_t origin = start - before;
    chunk.resize(std::min<uint64_t>(end + 2 * kOverlapBytes, file.size() - origin));
    file.read(origin, chunk.data(), chunk.size());
    const std::string_view text = chunk;
    find_all(text, before, end, "obj", 2, [&](size_t at) {
      const auto number = object_number(text.substr(0, at));
      if (at += 3; !number || (at < text.size() && class_of(text[at]) < kSpace)) return;
      found.numbers.push_back(*number), found.offsets.push_back(origin + at);
      if (may_be_container(text.substr(at))) found.containers.push_back(origin + at);
    });
    find_all(text, before, end, "trailer", 4, [&](size_t at) { found.trailers.push_back(origin + at + 7); });
  }
  return found;
}

}  // namespace edgelayout::syntax
