#include "tables/printed.h"

#include "common/collections.h"

namespace edgelayout::tables {
namespace {

// In points. Boxes without height must not divide by zero.
constexpr float kLeastFontSize = 0.01f;
// Word boxes are about this high. A font size that is off by more than the factor is not trusted.
constexpr float kWordHeightEm = 1.1f, kMaxSizeError = 2;

}  // namespace

Frame::Frame(const PrintedTable& table) : matrix(Matrix::levelling(90 * table.quarter_turns)) {
  std::vector<float> heights;
  heights.reserve(table.boxes.size());
  for (const Box& box : table.boxes) heights.push_back(table.quarter_turns % 2 ? box.width() : box.height());
  const float seen = std::max(heights.empty() ? 0 : median(heights) / kWordHeightEm, kLeastFontSize);
  em = seen / kMaxSizeError < table.font_size && table.font_size < seen * kMaxSizeError ? table.font_size : seen;
  matrix = matrix.then({(table.is_right_to_left ? -1 : 1) / em, 0, 0, 1 / em, 0, 0});
}

}  // namespace edgelayout::tables
