#include "syntax/bytes.h"

#include <algorithm>
#include <cerrno>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace edgelayout::syntax {
namespace {

constexpr size_t kMaxBytesPerCall = 1 << 30;

// Does not depend on the file's position, which threads and forked processes share. Gives 0 on failure.
size_t read_at(intptr_t handle, uint64_t offset, char* out, size_t count) {
#ifdef _WIN32
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset), position.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD done = 0;
  ReadFile(reinterpret_cast<HANDLE>(handle), out, static_cast<DWORD>(count), &done, &position);
  return done;
#else
  for (;;) {
    const ssize_t done = pread(static_cast<int>(handle), out, count, static_cast<off_t>(offset));
    if (done >= 0 || errno != EINTR) return std::max<ssize_t>(done, 0);
  }
#endif
}

}  // namespace

void Bytes::read(uint64_t offset, char* out, size_t count) const {
  size_t done = 0;
  if (handle_ < 0) done = memory_.copy(out, count, std::min(offset, size_));
  for (size_t last = 1; handle_ >= 0 && last && done < count; done += last)
    last = read_at(handle_, start_ + offset + done, out + done, std::min(count - done, kMaxBytesPerCall));
  std::fill(out + done, out + count, '\0');
  if (done < count) has_failed_ = true;
}

}  // namespace edgelayout::syntax
