// The filters of streams that Python's library has no fast decoder for. Each stops soon after `most` bytes.
#pragma once

#include <string>
#include <string_view>

namespace edgelayout::syntax {

std::string decode_ascii85(std::string_view data, size_t most);
std::string decode_ascii_hex(std::string_view data, size_t most);
std::string decode_run_length(std::string_view data, size_t most);
std::string decode_lzw(std::string_view data, size_t most, bool early_change);
std::string undo_png_predictor(std::string_view data, size_t row_bytes, size_t pixel_bytes);

}  // namespace edgelayout::syntax
