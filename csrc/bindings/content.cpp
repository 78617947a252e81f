// A page's content, which parsers that are written in Python also fill.
#include "bindings/convert.h"
#include "common/errors.h"
#include "content/codes.h"
#include "content/fonts.h"
#include "content/ink.h"
#include "content/repair.h"
#include "content/typeset.h"
#include "content/visibility.h"

namespace edgelayout::bindings {
namespace {

Content make_content(float width, float height, const Array<Glyph>& glyphs, const Array<Span>& spans,
                     const Array<Shape>& shapes) {
  check_glyphs(glyphs.size()), check_shapes(shapes.size());
  if (!(width > 0 && height > 0 && width * height < kInfinity)) throw Damaged("it has no size");
  Content content{width, height, to_vector(glyphs), to_vector(spans), to_vector(shapes), {}};
  for (const Glyph& glyph : content.glyphs)
    if (glyph.span >= content.spans.size()) throw py::index_error("a glyph names a span that does not exist");
  return content;
}

}  // namespace

void bind_content(py::module_& m) {
  PYBIND11_NUMPY_DTYPE(Point, x, y);
  PYBIND11_NUMPY_DTYPE(Box, x0, y0, x1, y1);
  PYBIND11_NUMPY_DTYPE(Glyph, code, box, origin, span, flags);
  PYBIND11_NUMPY_DTYPE(Span, size, angle, font, color, order, flags, clip);
  PYBIND11_NUMPY_DTYPE(Shape, box, color, order, flags);
  m.attr("GLYPH") = py::dtype::of<Glyph>();
  m.attr("SPAN") = py::dtype::of<Span>();
  m.attr("SHAPE") = py::dtype::of<Shape>();
  const std::pair<const char*, size_t> constants[] = {{"AFTER_SPACE", kAfterSpace}, {"SAME_CLUSTER", kSameCluster},
                                                      {"UNMAPPED", kUnmapped},      {"BOLD", kBold},
                                                      {"ITALIC", kItalic},          {"MONOSPACE", kMonospace},
                                                      {"MATH_FONT", kMathFont},     {"TYPE3", kType3},
                                                      {"INVISIBLE", kInvisible},    {"IMAGE", kImage},
                                                      {"FILLED", kFilled},          {"STROKED", kStroked},
                                                      {"RECTANGLE", kRectangle},    {"SHADING", kShading},
                                                      {"ARTIFACT", kArtifact},      {"INK_PIXELS", kInkPixels}};
  for (const auto& [name, value] : constants) m.attr(name) = value;

  m.def("check_glyphs", &check_glyphs).def("check_shapes", &check_shapes);
  m.def("check_form_depth", &check_form_depth).def("check_pixels", &check_pixels);
  m.def("describe_font", [](std::string_view name, int flags) {
    const Font font = describe_font(name, flags);
    return std::pair(font.id, font.flags);
  });
  py::class_<Content>(m, "Content")
      .def(py::init(&make_content))
      .def_readonly("width", &Content::width)
      .def_readonly("height", &Content::height)
      .def_property_readonly("glyphs", [](const Content& content) { return to_array(content.glyphs); })
      .def_property_readonly("spans", [](const Content& content) { return to_array(content.spans); })
      .def_property_readonly("shapes", [](const Content& content) { return to_array(content.shapes); })
      .def_property_readonly("is_empty", [](const Content& c) { return c.spans.empty() && c.shapes.empty(); })
      .def_property_readonly("may_be_scan", &may_be_scan)
      .def("add_ink",
           [](Content& content, const Array<uint8_t>& rgb) {
             if (rgb.ndim() != 3 || rgb.shape(2) != 3 || !rgb.size())
               throw py::value_error("expected rows of RGB pixels");
             const int rows = static_cast<int>(rgb.shape(0)), columns = static_cast<int>(rgb.shape(1));
             released([&] { add_ink(rgb.data(), rows, columns, content); });
           })
      .def_property_readonly("links",
                             [](const Content& content) {
                               py::list addresses;
                               for (const Hyperlink& link : content.links) addresses.append(py::bytes(link.address));
                               return addresses;
                             })
      .def("add_link", [](Content& content, std::array<float, 4> box,
                          std::string address) { content.links.push_back({to_box(box), std::move(address)}); })
      .def("rename", &rename_glyphs, Released())
      .def(
          "drop_unseen", [](Content& content) { drop_unseen(content, judge_sight(content)); }, Released())
      .def("typeset", [](Content& content, const std::u32string& text, std::array<float, 4> box) {
        typeset(text, to_box(box), main_angle(content), content);
      });
}

}  // namespace edgelayout::bindings
