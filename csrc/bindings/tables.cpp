// A table's lattice, which the table network reads, and the grid that its answers give.
#include "bindings/convert.h"
#include "tables/features.h"
#include "tables/grid.h"

namespace edgelayout::bindings {
namespace {

using namespace pybind11::literals;
using tables::Lattice;

// No page is this large, in points, and sums of such numbers stay finite.
constexpr double kMaxCoordinate = 1e6;
// A row of FoundRegion.shapes.
enum ShapeColumn { kColorColumn = 4, kFlagsColumn, kShapeColumns };

// Unlike std::clamp, this drops a NaN.
double bounded(double value, double low, double high) { return value > low ? std::min(value, high) : low; }

// Finite, and with its sides in order.
Box bounded_box(const double* sides) {
  const auto at = [&](int side) { return static_cast<float>(bounded(sides[side], -kMaxCoordinate, kMaxCoordinate)); };
  return Box::around({at(0), at(1)}) | Box::around({at(2), at(3)});
}

std::u32string to_codes(const py::str& text) {
  std::u32string codes(PyUnicode_GET_LENGTH(text.ptr()), 0);
  if (!PyUnicode_AsUCS4(text.ptr(), reinterpret_cast<Py_UCS4*>(codes.data()), codes.size(), 0))
    throw py::error_already_set();
  return codes;
}

std::optional<Lattice> make_lattice(const py::str& text, const py::str& styles, const Array<double>& boxes,
                                    const Array<int>& segments, const Array<double>& shapes, int quarter_turns,
                                    double font_size, bool is_right_to_left) {
  const auto size = static_cast<float>(bounded(font_size, 0, kMaxCoordinate));
  tables::PrintedTable table{to_codes(text), to_codes(styles), {}, to_vector(segments), {}, quarter_turns,
                             size,           is_right_to_left};
  if (!boxes.size()) return {};
  if (table.styles.empty()) table.styles.resize(table.text.size());
  const py::ssize_t words = std::ranges::count(table.text, U' ') + 1;
  if (boxes.size() != 4 * words || segments.size() != words || table.styles.size() != table.text.size())
    throw py::value_error("a table needs a box and a segment for each word, and a style for each character");
  if (shapes.size() % kShapeColumns) throw py::value_error("a shape is its box, its colour and its flags");
  for (py::ssize_t word = 0; word < words; ++word) table.boxes.push_back(bounded_box(boxes.data() + 4 * word));
  for (const double* row = shapes.data(); row < shapes.data() + shapes.size(); row += kShapeColumns) {
    const auto bits = [&](int column) { return static_cast<uint32_t>(bounded(row[column], 0, UINT32_MAX)); };
    table.shapes.push_back({bounded_box(row), bits(kColorColumn), 0, bits(kFlagsColumn)});
  }
  return released([&]() -> std::optional<Lattice> {
    auto sheet = std::make_shared<const tables::Sheet>(std::move(table));
    if (sheet->lines.empty()) return {};
    return Lattice(sheet, 0, static_cast<int>(sheet->lines.size()));
  });
}

py::dict network_inputs(const Lattice& lattice) {
  using namespace tables;
  const py::ssize_t height = lattice.height(), width = lattice.width();
  const auto shape = [](py::ssize_t rows, py::ssize_t columns) { return std::array{rows, columns}; };
  Array<float> sites(shape(height * width, kSiteFeatures)), lines(shape(height, kLineFeatures));
  Array<float> strips(shape(width, kStripFeatures));
  Array<int64_t> adjacent(shape(height * width, kSiteNeighbours)), nearest(shape(height * width, kSiteNeighbours));
  Array<int64_t> around_lines(shape(height, kBandNeighbours)), around_strips(shape(width, kBandNeighbours));
  const Features out{sites.mutable_data(),        lines.mutable_data(),   strips.mutable_data(),
                     adjacent.mutable_data(),     nearest.mutable_data(), around_lines.mutable_data(),
                     around_strips.mutable_data()};
  released([&] { write_features(lattice, out); });
  return py::dict("sites"_a = sites, "lines"_a = lines, "strips"_a = strips, "adjacent"_a = adjacent,
                  "nearest_text"_a = nearest, "around_lines"_a = around_lines, "around_strips"_a = around_strips);
}

// The rows of one of the network's answers.
template <class Row>
std::span<const Row> rows_of(const Array<float>& answer, size_t count) {
  if (static_cast<size_t>(answer.nbytes()) != count * sizeof(Row))
    throw py::value_error("the odds do not fit the lattice");
  return {reinterpret_cast<const Row*>(answer.data()), count};
}

py::tuple cell_lines(const tables::Cell& cell) {
  py::tuple lines(cell.lines.size());
  for (size_t i = 0; const auto& [box, first_word_end, second_word_start] : cell.lines)
    lines[i++] = py::make_tuple(box.x0, box.y0, box.x1, box.y1, first_word_end, second_word_start);
  return lines;
}

// The fields of `Grid` in sdk/edgelayout/regions/tables/model.py.
py::dict grid_columns(const Lattice& lattice, const Array<float>& sites, const Array<float>& lines,
                      const Array<float>& strips) {
  const tables::Odds odds{rows_of<tables::SiteOdds>(sites, lattice.sites.size()),
                          rows_of<tables::LineOdds>(lines, lattice.height()), rows_of<float>(strips, lattice.width())};
  const tables::CellGrid grid = released([&] { return decode(lattice, odds); });
  py::list rows, columns, row_spans, column_spans, texts, styles, boxes, printed_lines;
  std::vector<int> words, word_starts{0};
  for (const tables::Cell& cell : grid.cells) {
    rows.append(cell.row), columns.append(cell.column);
    row_spans.append(cell.row_span), column_spans.append(cell.column_span);
    texts.append(to_str(cell.text)), styles.append(to_str(cell.styles)), printed_lines.append(cell_lines(cell));
    if (cell.words.empty()) {
      boxes.append(py::none());
    } else {
      boxes.append(rounded(cell.box));
    }
    words.insert(words.end(), cell.words.begin(), cell.words.end());
    word_starts.push_back(static_cast<int>(words.size()));
  }
  return py::dict("header_rows"_a = grid.header_rows, "rows"_a = rows, "columns"_a = columns, "row_spans"_a = row_spans,
                  "column_spans"_a = column_spans, "texts"_a = texts, "styles"_a = styles, "boxes"_a = boxes,
                  "word_starts"_a = word_starts, "words"_a = words, "lines"_a = printed_lines, "edges"_a = grid.edges,
                  "em"_a = lattice.sheet->frame.em);
}

// For training: the site of each word, or -1 for a dot leader.
Array<int> word_sites(const Lattice& lattice) {
  std::vector<int> sites(lattice.sheet->table.boxes.size(), -1);
  for (int index = 0; index < std::ssize(lattice.sites); ++index)
    for (int token = lattice.sites[index].begin; token < lattice.sites[index].end; ++token)
      sites[lattice.sheet->tokens[token].word] = index;
  return to_array(sites);
}

// For training: the part of the lines that have a rule on each strip's left border, the phrases that run across it,
// and the width of its gap.
py::list borders(const Lattice& lattice) {
  py::list list;
  for (const tables::Strip& strip : lattice.strips)
    list.append(py::make_tuple(strip.ruled, strip.crossings, strip.high - strip.low));
  return list;
}

}  // namespace

void bind_tables(py::module_& m) {
  py::class_<Lattice>(m, "Lattice")
      .def_static("of", &make_lattice, "text"_a, "styles"_a, "boxes"_a, "segments"_a, "shapes"_a, "quarter_turns"_a,
                  "font_size"_a, "is_right_to_left"_a)
      .def("inputs", &network_inputs)
      .def("stacked_tables",
           [](const Lattice& lattice, const Array<float>& lines) {
             return stacked_tables(lattice, rows_of<tables::LineOdds>(lines, lattice.height()));
           })
      .def("grid", &grid_columns)
      .def("word_sites", &word_sites)
      .def("borders", &borders);
}

}  // namespace edgelayout::bindings
