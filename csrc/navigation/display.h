// From a page's own space to the page as a viewer displays it.
#pragma once

#include "common/geometry.h"

namespace edgelayout {

struct Display {
  // `crop` is what shows of the page, `degrees` its Rotate, and `unit` its UserUnit.
  Display(const Box& crop, int degrees, float unit)
      : matrix(Matrix{unit, 0, 0, -unit, 0, 0}.then(Matrix::levelling(-degrees))) {
    const Box turned = matrix(crop);
    matrix.e = -turned.x0, matrix.f = -turned.y0;
    box = {0, 0, turned.width(), turned.height()};
  }

  Matrix matrix;
  Box box;
};

}  // namespace edgelayout
