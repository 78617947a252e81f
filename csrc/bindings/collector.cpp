// Hides finished results from Python's cycle collector, which holds the GIL while it visits every object that it knows.
#include "bindings/convert.h"

namespace edgelayout::bindings {
namespace {

int untrack_object(PyObject* object, void* classes) {
  if (!PyObject_GC_IsTracked(object)) return 0;
  bool is_result = PyTuple_Check(object);
  for (const py::handle known : *static_cast<py::tuple*>(classes)) is_result |= py::type::handle_of(object).is(known);
  if (!is_result) return 0;
  PyObject_GC_UnTrack(object);
  return Py_TYPE(object)->tp_traverse(object, untrack_object, classes);
}

// Python does this for plain tuples, but not for named ones. They are still freed when their last reference goes.
void untrack(const py::handle result, py::tuple classes) { untrack_object(result.ptr(), &classes); }

}  // namespace

void bind_collector(py::module_& m) { m.def("untrack", &untrack); }

}  // namespace edgelayout::bindings
