// The module edgelayout._core. Its interface is written out in sdk/edgelayout/_core.pyi.
#include "bindings/convert.h"
#include "common/errors.h"

using namespace edgelayout;
using namespace edgelayout::bindings;

PYBIND11_MODULE(_core, m) {
  py::register_local_exception<Damaged>(m, "Damaged");
  py::register_local_exception<Locked>(m, "Locked");
  py::register_local_exception<OverLimit>(m, "OverLimit");
  m.attr("VERSION") = EDGELAYOUT_VERSION;
  bind_characters(m);
  bind_collector(m);
  bind_content(m);
  bind_tags(m);
  bind_pdfium(m);
  bind_syntax(m);
  bind_json(m);
  bind_markdown(m);
  bind_mathml(m);
  bind_layout(m);
  bind_running(m);
  bind_structure(m);
  bind_tables(m);
}
