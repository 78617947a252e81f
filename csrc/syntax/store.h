// Where each object of a file lies, and the object streams that were unpacked last.
//
// `unpack` may let another thread in, so no reference into a store is held across it. Otherwise one thread at a time.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <unordered_map>

#include "syntax/bytes.h"
#include "syntax/value.h"

namespace edgelayout::syntax {

// An unpacked object stream.
struct Container {
  // Its objects begin at `first`. Their numbers and offsets come before that.
  Container(std::string data, size_t first);

  // From the object's first byte to the end of the stream.
  std::string_view member(uint64_t number) const;

  std::string data;
  std::vector<std::pair<uint64_t, size_t>> starts;  // by rising number
};

class Store {
 public:
  using Unpack = std::function<Container(uint64_t place)>;

  Store(const Bytes& file, Unpack unpack) : file(file), unpack_(std::move(unpack)) {}

  // A place is an object's own offset, or that of the object stream which holds it.
  void add(uint64_t number, uint64_t place);
  // `index` is the part of an object stream before its first object.
  void add_container(uint64_t place, std::string_view index);

  // Of the last definition in the file, or 0.
  uint64_t place(uint64_t number) const;
  // All the places of each object that is defined more than once.
  const std::map<uint64_t, std::vector<uint64_t>>& rivals() const { return rivals_; }
  bool is_container(uint64_t place) const { return containers_.contains(place); }
  // Adds to `cost` the bytes that had to be unpacked.
  std::shared_ptr<const Container> container(uint64_t place, size_t& cost);

  const Bytes& file;

 private:
  Unpack unpack_;
  std::vector<uint64_t> places_;  // by number
  std::unordered_map<uint64_t, uint64_t> high_places_;
  std::map<uint64_t, std::vector<uint64_t>> rivals_;
  std::unordered_map<uint64_t, std::shared_ptr<const Container>> containers_;  // null unless it is kept
  std::deque<uint64_t> kept_;
  size_t kept_bytes_ = 0;
};

// A value, or a part of one, which keeps the whole alive. Never null.
using Shared = std::shared_ptr<const Value>;

// What stands for an object or an entry that is not there.
const Shared& missing();

// Follows references for one task. It throws OverLimit if the task reads far more than any real one does.
class ObjectReader {
 public:
  explicit ObjectReader(Store& store) : store_(store) {}

  Shared load(uint64_t number);
  Shared get(const Shared& dictionary, std::string_view key) { return resolve(dictionary, dictionary->find(key)); }
  Shared item(const Shared& array, size_t index) {
    return resolve(array, index < array->items.size() ? &array->items[index] : nullptr);
  }
  // How many have been parsed.
  size_t values() const { return values_; }

 private:
  Shared resolve(const Shared& whole, const Value* part);
  Value parse_at(uint64_t offset);

  Store& store_;
  size_t bytes_ = 0, values_ = 0;  // that were unpacked or parsed
};

}  // namespace edgelayout::syntax
