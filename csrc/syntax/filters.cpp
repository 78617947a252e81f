#include "syntax/filters.h"

#include <cstdlib>
#include <vector>

#include "syntax/tokens.h"

namespace edgelayout::syntax {

std::string decode_ascii85(std::string_view data, size_t most) {
  std::string out;
  uint32_t group = 0;
  int digits = 0;
  const auto flush = [&] {
    for (int i = digits; i < 5; ++i) group = group * 85 + 84;
    for (int i = 0; i < digits - 1; ++i) out += static_cast<char>(group >> (24 - 8 * i));
    group = digits = 0;
  };
  for (const char c : data) {
    if (class_of(c) == kSpace) continue;
    if (out.size() > most || (c != 'z' && (c < '!' || c > 'u'))) break;
    if (c == 'z') out.append(4, '\0');
    if (c != 'z') group = group * 85 + (c - '!'), ++digits;
    if (digits == 5) flush();
  }
  flush();
  return out;
}

std::string decode_ascii_hex(std::string_view data, size_t most) {
  std::string out;
  bool is_low = false;
  for (const char c : data.substr(0, data.find('>'))) {
    const int digit = hex_digit(c);
    if (digit < 0 || out.size() > most) continue;
    if (is_low) out.back() = static_cast<char>(out.back() | digit);
    if (!is_low) out += static_cast<char>(digit << 4);
    is_low = !is_low;
  }
  return out;
}

std::string decode_run_length(std::string_view data, size_t most) {
  constexpr size_t kEnd = 128;
  std::string out;
  for (size_t at = 0; at + 1 < data.size() && out.size() <= most;) {
    const size_t length = static_cast<uint8_t>(data[at++]);
    if (length == kEnd) break;
    if (length < kEnd) out += data.substr(at, length + 1), at += length + 1;
    if (length > kEnd) out.append(257 - length, data[at++]);
  }
  return out;
}

std::string decode_lzw(std::string_view data, size_t most, bool early_change) {
  constexpr size_t kClear = 256, kEnd = 257, kFirstCode = 258, kMaxCodes = 4096;
  // Each string of the table has been written before, so it is kept as a stretch of the output.
  struct Stretch {
    size_t start, size;
  };
  std::vector<Stretch> table;
  std::string out;
  uint32_t bits = 0, held = 0;
  for (const uint8_t byte : data) {
    const size_t codes = kFirstCode + table.size() + early_change;
    const uint32_t width = 9 + (codes > 512) + (codes > 1024) + (codes > 2048);
    bits = bits << 8 | byte, held += 8;
    if (held < width) continue;
    held -= width;
    const size_t code = bits >> held & ((1u << width) - 1), start = out.size();
    if (code == kEnd || code >= kFirstCode + table.size() || start > most) break;
    if (code == kClear) {
      table.clear();
      continue;
    }
    if (code < kClear) {
      out += static_cast<char>(code);
    } else {
      // The last byte of the newest string is the first one that is written here.
      const Stretch known = table[code - kFirstCode];
      out.append(out, known.start, known.size - 1);
      out += out[known.start + known.size - 1];
    }
    if (kFirstCode + table.size() < kMaxCodes) table.push_back({start, out.size() - start + 1});
  }
  return out;
}

std::string undo_png_predictor(std::string_view data, size_t row_bytes, size_t pixel_bytes) {
  std::string out;
  for (size_t row = 0; row < data.size(); row += row_bytes + 1)
    for (size_t column = 0; column < row_bytes && row + 1 + column < data.size(); ++column) {
      const auto back = [&](size_t bytes) -> int { return static_cast<uint8_t>(out[out.size() - bytes]); };
      const bool has_left = column >= pixel_bytes;
      const int left = has_left ? back(pixel_bytes) : 0, up = row ? back(row_bytes) : 0;
      const int corner = row && has_left ? back(row_bytes + pixel_bytes) : 0;
      const int paeth = std::min({left, up, corner}, [mean = left + up - corner](int a, int b) {
        return std::abs(mean - a) < std::abs(mean - b);
      });
      const int guesses[] = {0, left, up, (left + up) / 2, paeth};
      const uint8_t kind = data[row];
      out += static_cast<char>(data[row + 1 + column] + guesses[kind < 5 ? kind : 0]);
    }
  return out;
}

}  // namespace edgelayout::syntax
