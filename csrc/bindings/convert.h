// What the parts of the module share: conversions between C++ and Python values.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "common/geometry.h"

namespace edgelayout::bindings {

namespace py = pybind11;

void bind_characters(py::module_& m);
void bind_collector(py::module_& m);
void bind_content(py::module_& m);
void bind_json(py::module_& m);
void bind_layout(py::module_& m);
void bind_markdown(py::module_& m);
void bind_mathml(py::module_& m);
void bind_pdfium(py::module_& m);
void bind_syntax(py::module_& m);
void bind_running(py::module_& m);
void bind_tags(py::module_& m);
void bind_structure(py::module_& m);
void bind_tables(py::module_& m);

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;
using Released = py::call_guard<py::gil_scoped_release>;

template <class Work>
auto released(Work work) {
  const py::gil_scoped_release release;
  return work();
}

template <class T>
std::vector<T> to_vector(const Array<T>& array) {
  return {array.data(), array.data() + array.size()};
}

template <class T>
Array<T> to_array(const std::vector<T>& items) {
  return Array<T>(items.size(), items.data());
}

// Hundredths of a point, so that results print briefly and survive JSON unchanged.
inline double rounded(float value) { return std::round(value * 100.0) / 100 + 0.0; }
inline std::array<double, 4> rounded(const Box& b) {
  return {rounded(b.x0), rounded(b.y0), rounded(b.x1), rounded(b.y1)};
}

// Unlike pybind11's own conversion, this lets a lone surrogate through and takes no leading U+FEFF for a mark.
inline py::str to_str(const std::u32string& text) {
  PyObject* string = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text.data(), text.size());
  if (!string) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(string);
}

inline Box to_box(const std::array<float, 4>& sides) { return {sides[0], sides[1], sides[2], sides[3]}; }

}  // namespace edgelayout::bindings
