// Boxes, matrices and grids. Coordinates are points from the top left of the page.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace edgelayout {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kRadiansPerDegree = 0.017453292f;

struct Point {
  float x, y;
};

struct Box {
  float x0, y0, x1, y1;

  static constexpr Box none() { return {kInfinity, kInfinity, -kInfinity, -kInfinity}; }
  static constexpr Box around(Point p) { return {p.x, p.y, p.x, p.y}; }

  float width() const { return x1 - x0; }
  float height() const { return y1 - y0; }
  float area() const { return valid() ? width() * height() : 0; }
  Point center() const { return {(x0 + x1) / 2, (y0 + y1) / 2}; }
  // False for none(), for the intersection of boxes that do not meet, and for NaN.
  bool valid() const { return x0 <= x1 && y0 <= y1; }
  bool contains(Point p) const { return x0 <= p.x && p.x <= x1 && y0 <= p.y && p.y <= y1; }
  Box grown(float dx, float dy) const { return {x0 - dx, y0 - dy, x1 + dx, y1 + dy}; }
  Box transposed() const { return {y0, x0, y1, x1}; }
  Box operator&(const Box& o) const {
    return {std::max(x0, o.x0), std::max(y0, o.y0), std::min(x1, o.x1), std::min(y1, o.y1)};
  }
  Box operator|(const Box& o) const {
    return {std::min(x0, o.x0), std::min(y0, o.y0), std::max(x1, o.x1), std::max(y1, o.y1)};
  }
  // The nearest box within `o`, which is valid even if the two do not meet.
  Box within(const Box& o) const {
    return {std::clamp(x0, o.x0, o.x1), std::clamp(y0, o.y0, o.y1), std::clamp(x1, o.x0, o.x1),
            std::clamp(y1, o.y0, o.y1)};
  }
  Box& operator|=(const Box& o) { return *this = *this | o; }
  // The part of this box that lies in `o`, from 0 to 1. Also defined for a box as thin as a line.
  float share_in(const Box& o) const {
    const Box padded = grown(0.01f, 0.01f);
    return (padded & o).area() / std::max(padded.area(), 1e-6f);
  }
};

// PDF's convention: x' = a x + c y + e, y' = b x + d y + f.
struct Matrix {
  float a = 1, b = 0, c = 0, d = 1, e = 0, f = 0;

  // Takes a line of text that runs `degrees` clockwise to one that runs left to right.
  static Matrix levelling(int degrees) {
    float cos = std::cos(degrees * kRadiansPerDegree), sin = std::sin(degrees * kRadiansPerDegree);
    if (degrees % 90 == 0) cos = std::round(cos), sin = std::round(sin);
    return {cos, -sin, sin, cos, 0, 0};
  }
  Point operator()(Point p) const { return {a * p.x + c * p.y + e, b * p.x + d * p.y + f}; }
  Box operator()(const Box& box) const {
    const float ax0 = a * box.x0, ax1 = a * box.x1, cy0 = c * box.y0, cy1 = c * box.y1;
    const float bx0 = b * box.x0, bx1 = b * box.x1, dy0 = d * box.y0, dy1 = d * box.y1;
    return {std::min(ax0, ax1) + std::min(cy0, cy1) + e, std::min(bx0, bx1) + std::min(dy0, dy1) + f,
            std::max(ax0, ax1) + std::max(cy0, cy1) + e, std::max(bx0, bx1) + std::max(dy0, dy1) + f};
  }
  Matrix then(const Matrix& m) const {
    const Point shift = m(Point{e, f});
    return {a * m.a + b * m.c, a * m.b + b * m.d, c * m.a + d * m.c, c * m.b + d * m.d, shift.x, shift.y};
  }
};

// floor(value), kept within [0, count). Safe for any float, NaN included.
inline int bin_of(float value, int count) {
  return value > 0 ? static_cast<int>(std::min<float>(value, count - 1)) : 0;
}

// Square cells over a box. What lies outside falls into the cells at the edge.
class Grid {
 public:
  Grid(const Box& extent, int cells_on_long_side)
      : extent_(extent),
        per_point_(cells_on_long_side / std::max({extent.width(), extent.height(), 1e-3f})),
        columns_(bin_of(extent.width() * per_point_, cells_on_long_side) + 1),
        rows_(bin_of(extent.height() * per_point_, cells_on_long_side) + 1) {}

  int size() const { return columns_ * rows_; }
  int cell(Point p) const { return row(p.y) * columns_ + column(p.x); }
  template <class Visit>
  void each_cell(const Box& box, Visit visit) const {
    const int left = column(box.x0), right = column(box.x1), bottom = row(box.y1);
    for (int y = row(box.y0); y <= bottom; ++y)
      for (int x = left; x <= right; ++x) visit(y * columns_ + x);
  }

 private:
  int column(float x) const { return bin_of((x - extent_.x0) * per_point_, columns_); }
  int row(float y) const { return bin_of((y - extent_.y0) * per_point_, rows_); }

  Box extent_;
  float per_point_;
  int columns_, rows_;
};

}  // namespace edgelayout
