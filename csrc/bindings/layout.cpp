// A page on its way through a model: its graph, the groups of nodes, and the finished regions.
#include "graph/layout.h"

#include <pybind11/native_enum.h>

#include "bindings/columns.h"
#include "graph/graph_features.h"

namespace edgelayout::bindings {
namespace {

using namespace pybind11::literals;

std::span<const float> checked(const Array<float>& array, size_t size) {
  if (static_cast<size_t>(array.size()) != size) throw py::value_error("the prediction does not fit the graph");
  return {array.data(), size};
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
  std::vector<LabelKind> kinds;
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
             const Array<float>& scores, const std::vector<LabelKind>& kinds) {
  const size_t count = labels.size();
  const float *box = checked(boxes, 4 * count).data(), *score = checked(scores, count).data();
  if (static_cast<size_t>(owners.size()) != layout.graph.nodes.size())
    throw py::value_error("the owners do not fit the graph");
  Draft draft{layout, kinds, std::vector<Group>(count)};
  for (size_t i = 0; i < count; ++i, box += 4) {
    Group& group = draft.groups[i];
    group.box = {box[0], box[1], box[2], box[3]}, group.label = labels.data()[i], group.score = score[i];
    if (static_cast<size_t>(group.label) >= kinds.size() || !group.box.valid())
      throw py::value_error("a group has no label or no box");
    group.shares.assign(kinds.size() + 1, 0);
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

py::dict finish(const Draft& draft, const Draft* inset, const std::vector<std::string>& names) {
  const Layout& layout = draft.layout;
  std::optional<math::PageWithFormulas> page;
  const std::vector<Region> regions = released([&] {
    page = math::read_formulas(layout.content, layout.segments, draft.groups, draft.kinds, layout.graph.body_size);
    std::vector<Region> regions =
        layout.finish(page ? page->segments : layout.segments, page ? page->groups : draft.groups, draft.kinds, names);
    if (inset)
      insert_inset(regions, inset->layout.finish(inset->layout.segments, inset->groups, inset->kinds, names),
                   draft.kinds);
    return regions;
  });
  return to_columns(regions, page ? std::span(page->formulas) : std::span<math::Formula>());
}

}  // namespace

void bind_layout(py::module_& m) {
  py::native_enum<LabelKind>(m, "LabelKind", "enum.Enum")
      .value("TEXT", LabelKind::kText)
      .value("HEADING", LabelKind::kHeading)
      .value("LIST_ITEM", LabelKind::kListItem)
      .value("FORMULA", LabelKind::kFormula)
      .value("FIGURE", LabelKind::kFigure)
      .value("HEADER", LabelKind::kHeader)
      .value("FOOTER", LabelKind::kFooter)
      .finalize();
  m.attr("FEATURE_VERSION") = static_cast<int>(kFeatureVersion);
  m.attr("NODE_FEATURES") = static_cast<int>(kNodeFeatures);
  m.attr("EDGE_FEATURES") = static_cast<int>(kEdgeFeatures);
  m.attr("SLOTS") = static_cast<int>(kSlots);
  m.attr("EVIDENCES") = static_cast<int>(kEvidences);
  m.attr("TOKENS") = static_cast<int>(kTokens);
  m.attr("VOCABULARY") = static_cast<int>(kVocabulary);
  m.attr("WATERMARK") = kWatermark;
  m.attr("LINE_NUMBERS") = kLineNumbers;
  py::class_<Layout>(m, "Layout")
      .def(py::init([](const Content& content) { return released([&] { return Layout(content); }); }))
      .def_property_readonly("inset", [](const Layout& self) { return self.inset.get(); })
      .def_readonly("needs_ocr", &Layout::needs_ocr)
      .def_property_readonly("turn",
                             [](const Layout& self) {
                               const Matrix& t = self.turn;
                               return std::tuple(t.a, t.b, t.c, t.d, t.e, t.f);
                             })
      .def("words", [](const Layout& self) { return to_words(released([&] { return self.read_all(); })); })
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
             const Array<float>& extents, const std::vector<LabelKind>& kinds) {
            if (kinds.empty()) throw py::value_error("a model needs at least one label");
            const Prediction prediction = to_prediction(self.graph, kinds.size(), classes, links, margins, extents);
            return released([&] { return Draft{self, kinds, decode(self.graph, prediction, kinds)}; });
          },
          py::keep_alive<0, 1>())
      .def_property_readonly("has_margins", [](const Layout& self) { return self.graph.has_margins; })
      .def("gather", &gather, py::keep_alive<0, 1>());
  py::class_<Draft>(m, "Draft")
      .def("assess",
           [](Draft& self, const Array<float>& classes, const Array<float>& links, const Array<float>& margins,
              const Array<float>& extents) {
             const Graph& graph = self.layout.graph;
             assess(self.groups, graph, to_prediction(graph, self.kinds.size(), classes, links, margins, extents),
                    self.kinds);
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
             return table_of(self.groups, self.kinds.size() + 1, [](const Group& group) { return group.shares; });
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
      .def("finish", &finish, "inset"_a = nullptr, "names"_a = std::vector<std::string>());
}

}  // namespace edgelayout::bindings
