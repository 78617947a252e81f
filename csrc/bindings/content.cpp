// A page's content, which parsers that are written in Python also fill.
#include "bindings/convert.h"
#include "common/errors.h"
#include "content/blackout.h"
#include "content/codes.h"
#include "content/fonts.h"
#include "content/ink.h"
#include "content/markup.h"
#include "content/repair.h"
#include "content/typeset.h"
#include "content/visibility.h"
#include "navigation/destinations.h"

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

using Boxes = std::vector<std::array<float, 4>>;

std::vector<Box> to_boxes(const Boxes& all) {
  std::vector<Box> boxes;
  for (const auto& box : all) boxes.push_back(to_box(box));
  return boxes;
}

// As sdk/edgelayout/pdf/links.py takes it.
py::object target_of(const Hyperlink& link) {
  const auto [page, point] = link.destination;
  const auto given = [](float value) { return std::isnan(value) ? std::nullopt : std::optional(rounded(value)); };
  return page < 0 ? py::object(py::bytes(link.address)) : py::make_tuple(page, given(point.x), given(point.y));
}

template <auto function>
void with_pixels(Content& content, const Array<uint8_t>& rgb) {
  if (rgb.ndim() != 3 || rgb.shape(2) != 3 || !rgb.size()) throw py::value_error("expected rows of RGB pixels");
  const int rows = static_cast<int>(rgb.shape(0)), columns = static_cast<int>(rgb.shape(1));
  released([&] { function(rgb.data(), rows, columns, content); });
}

// Returns whether some of the glyphs that stay are in doubt.
bool drop_likely_unseen(Content& content) {
  // These parsers do not say how an image is stored. A large one is taken for a picture.
  constexpr float kMostPlainArea = 0.25f;
  const auto may_be_plain = [&](const Shape& image) {
    return image.box.area() < kMostPlainArea * content.page().area();
  };
  const std::vector<Sight> sights = find_sights(content, may_be_plain).of_glyph;
  drop_unseen(content, sights);
  return std::ranges::count(sights, Sight::kLikelySeen) > 0;
}

}  // namespace

void bind_content(py::module_& m) {
  PYBIND11_NUMPY_DTYPE(Point, x, y);
  PYBIND11_NUMPY_DTYPE(Box, x0, y0, x1, y1);
  PYBIND11_NUMPY_DTYPE(Glyph, code, box, origin, span, flags);
  PYBIND11_NUMPY_DTYPE(Span, size, angle, font, color, order, flags, clip);
  PYBIND11_NUMPY_DTYPE(Shape, box, color, order, flags, line_width);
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
                                                      {"ARTIFACT", kArtifact},      {"NO_CHARACTER", kNoCharacter},
                                                      {"INK_PIXELS", kInkPixels}};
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
      .def_readwrite("has_inks", &Content::has_inks)
      .def_property_readonly("glyphs", [](const Content& content) { return to_array(content.glyphs); })
      .def_property_readonly("spans", [](const Content& content) { return to_array(content.spans); })
      .def_property_readonly("shapes", [](const Content& content) { return to_array(content.shapes); })
      .def_property_readonly("is_empty", [](const Content& c) { return c.spans.empty() && c.shapes.empty(); })
      .def_property_readonly("may_be_scan", &may_be_scan)
      .def("add_ink", &with_pixels<add_ink>)
      .def("drop_blacked_out", &with_pixels<drop_blacked_out>)
      .def_property_readonly("links",
                             [](const Content& content) {
                               py::list links;
                               for (const Hyperlink& link : content.links) links.append(target_of(link));
                               return links;
                             })
      .def_property_readonly("link_boxes",
                             [](const Content& content) {
                               py::list boxes;
                               for (const Hyperlink& link : content.links) boxes.append(rounded(link.box));
                               return boxes;
                             })
      .def(
          "add_link",
          [](Content& content, std::array<float, 4> box, const std::string& address, const Boxes& quads) {
            add_link(content, to_box(box), to_boxes(quads), address);
          },
          py::arg("box"), py::arg("address"), py::arg("quads") = Boxes())
      .def("add_internal_link",
           [](Content& content, std::array<float, 4> box, int page, std::optional<float> x, std::optional<float> y,
              const Boxes& quads) {
             add_internal_link(content, to_box(box), to_boxes(quads), {page, {x.value_or(kOpen), y.value_or(kOpen)}});
           })
      .def("strike_out", [](Content& content, const Boxes& boxes) { strike_out(content, to_boxes(boxes)); })
      .def("rename", &rename_glyphs, Released())
      .def("drop_unseen", &drop_likely_unseen, Released())
      .def("typeset", [](Content& content, const std::u32string& text, std::array<float, 4> box) {
        typeset(text, to_box(box), main_angle(content), content);
      });
}

}  // namespace edgelayout::bindings
