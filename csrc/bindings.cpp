// The module edgelayout._core. Its interface is written out in sdk/edgelayout/_core.pyi.
#include <pybind11/native_enum.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "codes.h"
#include "errors.h"
#include "fonts.h"
#include "graph_features.h"
#include "ink.h"
#include "layout.h"
#include "pdfium/document.h"
#include "repair.h"
#include "typeset.h"
#include "visibility.h"

namespace py = pybind11;
using namespace edgelayout;
using namespace pybind11::literals;

namespace {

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

std::span<const float> checked(const Array<float>& array, size_t size) {
  if (static_cast<size_t>(array.size()) != size) throw py::value_error("the prediction does not fit the graph");
  return {array.data(), size};
}

// Hundredths of a point, so that results print briefly and survive JSON unchanged.
double rounded(float value) { return std::round(value * 100.0) / 100 + 0.0; }
std::array<double, 4> rounded(const Box& b) { return {rounded(b.x0), rounded(b.y0), rounded(b.x1), rounded(b.y1)}; }

Content make_content(float width, float height, const Array<Glyph>& glyphs, const Array<Span>& spans,
                     const Array<Shape>& shapes) {
  check_glyphs(glyphs.size()), check_shapes(shapes.size());
  if (!(width > 0 && height > 0 && width * height < kInfinity)) throw Damaged("it has no size");
  Content content{width, height, to_vector(glyphs), to_vector(spans), to_vector(shapes), {}};
  for (const Glyph& glyph : content.glyphs)
    if (glyph.span >= content.spans.size()) throw py::index_error("a glyph names a span that does not exist");
  return content;
}

py::dict network_inputs(const Graph& graph) {
  const py::ssize_t count = graph.nodes.size(), slots = kSlots;
  Array<float> nodes({count, py::ssize_t{kNodeFeatures}}), edges({count, slots, py::ssize_t{kEdgeFeatures}});
  Array<int64_t> tokens({count, py::ssize_t{kTokens}}), neighbours({count, slots});
  float *const node_data = nodes.mutable_data(), *const edge_data = edges.mutable_data();
  int64_t *token = tokens.mutable_data(), *neighbour = neighbours.mutable_data();
  released([&] {
    write_node_features(graph, node_data);
    write_edge_features(graph, edge_data);
    for (py::ssize_t i = 0; i < count; ++i) {
      token = std::copy(graph.nodes[i].tokens.begin(), graph.nodes[i].tokens.end(), token);
      // An empty slot points at its own node, so that gathering needs no special case.
      for (const int j : graph.neighbours[i]) *neighbour++ = j == kNoNode ? i : j;
    }
  });
  return py::dict("nodes"_a = nodes, "edges"_a = edges, "tokens"_a = tokens, "neighbours"_a = neighbours);
}

// The groups that the first stage found, between the two stages.
struct Draft {
  const Layout& layout;
  std::vector<Role> roles;
  std::vector<Group> groups;
};

Prediction to_prediction(const Graph& graph, size_t labels, const Array<float>& classes, const Array<float>& links,
                         const Array<float>& margins, const Array<float>& extents) {
  const size_t count = graph.nodes.size();
  return {checked(classes, count * (labels + 1)), checked(links, count * kSlots), checked(margins, count * 4),
          checked(extents, count * 4)};
}

// `owners` has each node's group, or -1.
Draft gather(const Layout& layout, const Array<int>& owners, const Array<float>& boxes, const Array<int>& labels,
             const Array<float>& scores, const std::vector<Role>& roles) {
  const size_t count = labels.size();
  const float *box = checked(boxes, 4 * count).data(), *score = checked(scores, count).data();
  if (static_cast<size_t>(owners.size()) != layout.graph.nodes.size())
    throw py::value_error("the owners do not fit the graph");
  Draft draft{layout, roles, std::vector<Group>(count)};
  for (size_t i = 0; i < count; ++i, box += 4) {
    Group& group = draft.groups[i];
    group.box = {box[0], box[1], box[2], box[3]}, group.label = labels.data()[i], group.score = score[i];
    if (static_cast<size_t>(group.label) >= roles.size() || !group.box.valid())
      throw py::value_error("a group has no label or no box");
    group.shares.assign(roles.size() + 1, 0);
  }
  for (int node = 0; node < owners.size(); ++node)
    if (owners.data()[node] >= 0) draft.groups.at(owners.data()[node]).nodes.push_back(node);
  return draft;
}

// A row of floats for each item.
template <class Items, class MakeRow>
Array<float> table_of(const Items& items, size_t columns, MakeRow make_row) {
  Array<float> table({items.size(), columns});
  float* out = table.mutable_data();
  for (const auto& item : items) std::ranges::copy(make_row(item), out), out += columns;
  return table;
}

py::dict rescorer_inputs(const Draft& draft) {
  std::vector<int64_t> labels;
  for (const Group& group : draft.groups) labels.push_back(group.label);
  const auto evidence = table_of(draft.groups, kEvidences, [](const Group& group) { return group.evidence; });
  return py::dict("labels"_a = to_array(labels), "evidence"_a = evidence);
}

py::bytes packed(const std::vector<Box>& boxes) {
  std::vector<std::array<double, 4>> values;
  values.reserve(boxes.size());
  for (const Box& box : boxes) values.push_back(rounded(box));
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof values[0]};
}

// Unlike pybind11's own conversion, this lets a lone surrogate through and takes no leading U+FEFF for a mark.
py::str to_str(const std::u32string& text) {
  PyObject* string = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text.data(), text.size());
  if (!string) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(string);
}

py::list to_python(const std::vector<Region>& regions) {
  py::list list;
  for (const auto& [label, score, box, text, rules] : regions)
    list.append(py::make_tuple(label, std::round(score * 1e4) / 1e4, rounded(box), to_str(text.characters),
                               packed(text.boxes), to_str(text.styles), rounded(text.size), text.angle, packed(rules),
                               text.font));
  return list;
}

// Each part of `text` that is in one style, with that style.
py::list stretches(const py::str& text, const py::str& styles) {
  const int kind = PyUnicode_KIND(styles.ptr());
  const void* data = PyUnicode_DATA(styles.ptr());
  py::list list;
  for (py::ssize_t begin = 0, end, count = PyUnicode_GET_LENGTH(styles.ptr()); begin < count; begin = end) {
    const Py_UCS4 style = PyUnicode_READ(kind, data, begin);
    for (end = begin + 1; end < count && PyUnicode_READ(kind, data, end) == style;) ++end;
    const auto part = py::reinterpret_steal<py::object>(PyUnicode_Substring(text.ptr(), begin, end));
    if (!part) throw py::error_already_set();
    list.append(py::make_tuple(part, style));
  }
  return list;
}

// Where the first of the PDF names begins in data[start:], or -1. A regular expression takes ten times as long.
py::ssize_t find_name(std::string_view data, const std::vector<std::string>& names, size_t start) {
  for (size_t at = data.find('/', start); at != data.npos; at = data.find('/', at + 1))
    for (const std::string& name : names)
      if (data.substr(at + 1).starts_with(name)) return at;
  return -1;
}

Box to_box(const std::array<float, 4>& sides) { return {sides[0], sides[1], sides[2], sides[3]}; }

void bind_content(py::module_& m) {
  PYBIND11_NUMPY_DTYPE(Point, x, y);
  PYBIND11_NUMPY_DTYPE(Box, x0, y0, x1, y1);
  PYBIND11_NUMPY_DTYPE(Glyph, code, box, origin, span, flags);
  PYBIND11_NUMPY_DTYPE(Span, size, angle, font, color, order, flags, clip);
  PYBIND11_NUMPY_DTYPE(Shape, box, color, order, flags);
  m.attr("GLYPH") = py::dtype::of<Glyph>();
  m.attr("SPAN") = py::dtype::of<Span>();
  m.attr("SHAPE") = py::dtype::of<Shape>();
  const std::pair<const char*, size_t> constants[] = {{"AFTER_SPACE", kAfterSpace},
                                                      {"SAME_CLUSTER", kSameCluster},
                                                      {"UNMAPPED", kUnmapped},
                                                      {"BOLD", kBold},
                                                      {"ITALIC", kItalic},
                                                      {"MONOSPACE", kMonospace},
                                                      {"MATH_FONT", kMathFont},
                                                      {"TYPE3", kType3},
                                                      {"INVISIBLE", kInvisible},
                                                      {"IMAGE", kImage},
                                                      {"FILLED", kFilled},
                                                      {"STROKED", kStroked},
                                                      {"RECTANGLE", kRectangle},
                                                      {"SHADING", kShading},
                                                      {"INK_PIXELS", kInkPixels},
                                                      {"FEATURE_VERSION", kFeatureVersion},
                                                      {"NODE_FEATURES", kNodeFeatures},
                                                      {"EDGE_FEATURES", kEdgeFeatures},
                                                      {"SLOTS", kSlots},
                                                      {"EVIDENCES", kEvidences},
                                                      {"TOKENS", kTokens},
                                                      {"VOCABULARY", kVocabulary}};
  for (const auto& [name, value] : constants) m.attr(name) = value;

  m.def("check_glyphs", &check_glyphs).def("check_shapes", &check_shapes);
  m.def("check_form_depth", &check_form_depth).def("check_pixels", &check_pixels);
  m.def("stretches", &stretches).def("find_name", &find_name);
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

void bind_pdfium(py::module_& m) {
  using pdfium::Document;
  m.def("load_pdfium", &pdfium::load);
  // Closing waits for PDFium's lock, which another thread may hold for a whole page.
  py::class_<Document>(m, "PdfiumDocument", py::release_gil_before_calling_cpp_dtor())
      .def(py::init([](const py::bytes& data, const std::string& password, bool has_layers) {
             const std::string_view view = data;
             return released([&] { return std::make_unique<Document>(view, password, has_layers); });
           }),
           py::keep_alive<1, 2>())
      .def_property_readonly("page_count", &Document::page_count)
      .def("read",
           [](Document& self, int index, float unit) {
             auto [content, fonts] = released([&] { return self.read(index, unit); });
             py::list unmapped;
             for (const auto& font : fonts)
               unmapped.append(py::make_tuple(font.id, font.flags, py::bytes(font.header), font.codes));
             return py::make_tuple(std::move(content), unmapped);
           })
      .def("extract",
           [](Document& self, int index) { return py::bytes(released([&] { return self.extract(index); })); })
      .def("render",
           [](Document& self, int index, float unit, float scale, std::optional<std::array<float, 4>> box) {
             const auto area = box ? std::optional(to_box(*box)) : std::nullopt;
             const pdfium::Bitmap bitmap = released([&] { return self.render(index, unit, scale, area); });
             Array<uint8_t> rgb({bitmap.height, bitmap.width, 3});
             uint8_t* out = rgb.mutable_data();
             for (const uint32_t pixel : bitmap.pixels)
               for (const int i : {2, 1, 0}) *out++ = static_cast<uint8_t>(channel(pixel, i));
             return rgb;
           })
      .def("bookmarks",
           [](Document& self) {
             py::list list;
             for (const auto& mark : released([&] { return self.bookmarks(); }))
               list.append(py::make_tuple(to_str(mark.text), mark.level, mark.page));
             return list;
           })
      .def("tagged_headings",
           [](Document& self, int index, float unit) {
             py::list list;
             for (const auto& heading : released([&] { return self.tagged_headings(index, unit); }))
               list.append(py::make_tuple(heading.level, rounded(heading.box)));
             return list;
           })
      .def("close", &Document::close, Released());
}

void bind_layout(py::module_& m) {
  py::native_enum<Role>(m, "Role", "enum.Enum")
      .value("TEXT", Role::kText)
      .value("HEADING", Role::kHeading)
      .value("LIST_ITEM", Role::kListItem)
      .value("FORMULA", Role::kFormula)
      .value("FIGURE", Role::kFigure)
      .value("HEADER", Role::kHeader)
      .value("FOOTER", Role::kFooter)
      .finalize();
  m.attr("ASIDE") = kAside;
  py::class_<Layout>(m, "Layout")
      .def(py::init([](const Content& content) { return released([&] { return Layout(content); }); }))
      .def_property_readonly("inset", [](const Layout& self) { return self.inset.get(); })
      .def_readonly("needs_ocr", &Layout::needs_ocr)
      .def_property_readonly("turn",
                             [](const Layout& self) {
                               const Matrix& t = self.turn;
                               return std::tuple(t.a, t.b, t.c, t.d, t.e, t.f);
                             })
      .def("inputs", [](const Layout& self) { return network_inputs(self.graph); })
      .def("geometry",
           [](const Layout& self) {
             return table_of(self.graph.nodes, 7, [](const Node& node) {
               const Point unit = margin_units(node);
               return std::array{
                   node.box.x0, node.box.y0, node.box.x1, node.box.y1, unit.x, unit.y, node.counts[kGlyphCount]};
             });
           })
      .def("image_boxes",
           [](const Layout& self) {
             return table_of(self.graph.nodes, 4, [&](const Node& node) {
               const Box box = self.turn_back(node.box), &page = self.displayed;
               return std::array{box.x0 / page.x1, box.y0 / page.y1, box.x1 / page.x1, box.y1 / page.y1};
             });
           })
      .def(
          "decode",
          [](const Layout& self, const Array<float>& classes, const Array<float>& links, const Array<float>& margins,
             const Array<float>& extents, const std::vector<Role>& roles) {
            if (roles.empty()) throw py::value_error("a model needs at least one label");
            const Prediction prediction = to_prediction(self.graph, roles.size(), classes, links, margins, extents);
            return released([&] { return Draft{self, roles, decode(self.graph, prediction, roles)}; });
          },
          py::keep_alive<0, 1>())
      .def("may_be_furniture",
           [](const Layout& self, std::array<float, 4> box) {
             return self.graph.has_margins && may_be_furniture(to_box(box), self.graph);
           })
      .def("gather", &gather, py::keep_alive<0, 1>());
  py::class_<Draft>(m, "Draft")
      .def("assess",
           [](Draft& self, const Array<float>& classes, const Array<float>& links, const Array<float>& margins,
              const Array<float>& extents) {
             const Graph& graph = self.layout.graph;
             assess(self.groups, graph, to_prediction(graph, self.roles.size(), classes, links, margins, extents),
                    self.roles);
           })
      .def("owners",
           [](const Draft& self) {
             std::vector<int> owners(self.layout.graph.nodes.size(), -1);
             for (size_t i = 0; i < self.groups.size(); ++i)
               for (const int node : self.groups[i].nodes) owners[node] = static_cast<int>(i);
             return to_array(owners);
           })
      .def("shares",
           [](const Draft& self) {
             return table_of(self.groups, self.roles.size() + 1, [](const Group& group) { return group.shares; });
           })
      .def("__len__", [](const Draft& self) { return self.groups.size(); })
      .def("inputs", &rescorer_inputs)
      .def("boxes",
           [](const Draft& self) {
             return table_of(self.groups, 4,
                             [&](const Group& group) { return rounded(self.layout.turn_back(group.box)); });
           })
      .def("rescore",
           [](Draft& self, const Array<float>& scores) {
             rescore(self.groups, checked(scores, self.groups.size()), self.layout.graph);
           })
      .def("finish", [](const Draft& self) {
        return to_python(released([&] { return self.layout.finish(self.groups, self.roles); }));
      });
}

}  // namespace

PYBIND11_MODULE(_core, m) {
  py::register_local_exception<Damaged>(m, "Damaged");
  py::register_local_exception<Locked>(m, "Locked");
  py::register_local_exception<OverLimit>(m, "OverLimit");
  m.attr("VERSION") = EDGELAYOUT_VERSION;
  bind_content(m);
  bind_pdfium(m);
  bind_layout(m);
}
