// The bytes of a file, in memory or on disk. Any thread may read them.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

namespace edgelayout::syntax {

class Bytes {
 public:
  // The caller keeps the memory, or keeps the file open. A mapping would crash if the file were truncated.
  explicit Bytes(std::string_view memory) : memory_(memory), size_(memory.size()) {}
  // `handle` is a file descriptor, or on Windows a HANDLE.
  Bytes(intptr_t handle, uint64_t start, uint64_t size) : handle_(handle), start_(start), size_(size) {}

  uint64_t size() const { return size_; }
  // What cannot be read is zeros, which PDF takes for white space, and sets `has_failed`.
  void read(uint64_t offset, char* out, size_t count) const;
  bool has_failed() const { return has_failed_; }

 private:
  std::string_view memory_;
  intptr_t handle_ = -1;
  uint64_t start_ = 0, size_;
  mutable std::atomic<bool> has_failed_ = false;
};

}  // namespace edgelayout::syntax
