// A page's tags, as the named columns of sdk/edgelayout/structure/tags/tree.py.
#include "content/tags.h"

#include "bindings/convert.h"
#include "content/content.h"

namespace edgelayout::bindings {
namespace {

using namespace pybind11::literals;

py::dict block_columns(const std::vector<TagBlock>& blocks) {
  py::list roles, levels, cells, alt_texts, boxes, sizes, fonts;
  for (const TagBlock& block : blocks) {
    roles.append(static_cast<int>(block.role)), levels.append(block.level), cells.append(block.cell);
    alt_texts.append(to_str(block.alt_text)), sizes.append(rounded(block.size)), fonts.append(block.font);
    boxes.append(block.role == TagRole::kFigure && block.box.valid() ? py::cast(rounded(block.box)) : py::none());
  }
  return py::dict("role"_a = roles, "level"_a = levels, "cell"_a = cells, "alt_text"_a = alt_texts, "box"_a = boxes,
                  "size"_a = sizes, "font"_a = fonts);
}

py::dict cell_columns(const std::vector<TagCell>& cells) {
  py::list tables, rows, row_spans, column_spans, headers;
  for (const TagCell& cell : cells) {
    tables.append(cell.table), rows.append(cell.row), headers.append(cell.is_header);
    row_spans.append(cell.row_span), column_spans.append(cell.column_span);
  }
  return py::dict("table"_a = tables, "row"_a = rows, "row_span"_a = row_spans, "column_span"_a = column_spans,
                  "is_header"_a = headers);
}

py::dict tag_columns(const Content& content, const Array<float>& word_boxes) {
  if (!content.tags) throw py::value_error("the page has no tags");
  std::vector<Box> words;
  for (const float* side = word_boxes.data(); std::ssize(words) < word_boxes.size() / 4; side += 4)
    words.push_back({side[0], side[1], side[2], side[3]});
  return py::dict("blocks"_a = block_columns(content.tags->blocks), "cells"_a = cell_columns(content.tags->cells),
                  "words"_a = to_array(blocks_of_words(*content.tags, words, content.page())));
}

}  // namespace

void bind_tags(py::module_& m) {
  m.def("has_tags", [](const Content& content) { return content.tags != nullptr; });
  m.def("tag_columns", &tag_columns);
}

}  // namespace edgelayout::bindings
