// Finished regions as the named columns of sdk/edgelayout/models/found.py. This is the only way that they leave C++.
#include "bindings/columns.h"

namespace edgelayout::bindings {
namespace {

using namespace pybind11::literals;

Array<double> box_table(size_t count) { return Array<double>({count, size_t{4}}); }

double* put(const Box& box, double* out) { return std::ranges::copy(rounded(box), out).out; }

py::object rule_boxes(const std::vector<Box>& rules) {
  if (rules.empty()) return py::none();
  Array<double> boxes = box_table(rules.size());
  double* out = boxes.mutable_data();
  for (const Box& rule : rules) out = put(rule, out);
  return boxes;
}

py::object shape_rows(const std::vector<Shape>& shapes) {
  if (shapes.empty()) return py::none();
  Array<double> rows({shapes.size(), size_t{6}});
  double* out = rows.mutable_data();
  for (const Shape& shape : shapes) out = put(shape.box, out), *out++ = shape.color, *out++ = shape.flags;
  return rows;
}

py::slice slice(size_t begin, size_t end) { return {py::int_(begin), py::int_(end), py::none()}; }

py::dict region_columns(const std::vector<Region>& regions) {
  py::list labels, scores, boxes, texts, styles, sizes, angles, fonts, artifacts, rules, shapes, panels, words, lines;
  size_t first_word = 0, first_line = 0;
  for (const Region& region : regions) {
    const Text& text = region.text;
    const size_t end_word = first_word + text.words.size();
    const size_t end_line = first_line + std::ranges::count(text.words, Break::kLine, &Word::before);
    labels.append(region.label), scores.append(std::round(region.score * 1e4) / 1e4), boxes.append(rounded(region.box));
    texts.append(to_str(text.characters)), styles.append(to_str(text.styles));
    sizes.append(rounded(text.size)), angles.append(text.angle), fonts.append(text.font);
    artifacts.append(text.is_artifact), rules.append(rule_boxes(region.rules));
    shapes.append(shape_rows(region.shapes)), panels.append(region.panel);
    words.append(slice(first_word, end_word)), lines.append(slice(first_line, end_line));
    first_word = end_word, first_line = end_line;
  }
  return py::dict("label"_a = labels, "score"_a = scores, "box"_a = boxes, "text"_a = texts, "styles"_a = styles,
                  "size"_a = sizes, "angle"_a = angles, "font"_a = fonts, "artifact"_a = artifacts, "rules"_a = rules,
                  "shapes"_a = shapes, "panel"_a = panels, "words"_a = words, "lines"_a = lines);
}

py::dict formula_columns(std::span<const math::Formula> formulas) {
  py::list texts, latex, mathml, numbers, displayed;
  for (const math::Formula& formula : formulas) {
    texts.append(to_str(formula.text)), latex.append(formula.latex), mathml.append(formula.mathml);
    numbers.append(to_str(formula.number)), displayed.append(formula.is_displayed);
  }
  return py::dict("text"_a = texts, "latex"_a = latex, "mathml"_a = mathml, "number"_a = numbers,
                  "is_displayed"_a = displayed);
}

}  // namespace

py::dict to_columns(const std::vector<Region>& regions, std::span<const math::Formula> formulas) {
  size_t count = 0;
  for (const Region& region : regions) count += region.text.words.size();
  Array<double> boxes = box_table(count);
  Array<int32_t> segments(count), lines(count), owners(count), styles(count), first_styles(count);
  std::vector<int32_t> line_starts;
  std::vector<uint8_t> spaced_lines;

  double* box = boxes.mutable_data();
  int32_t *segment = segments.mutable_data(), *line = lines.mutable_data(), *owner = owners.mutable_data();
  int32_t *style = styles.mutable_data(), *first_style = first_styles.mutable_data();
  int32_t at = 0, segment_count = 0;
  for (int32_t id = 0; id < std::ssize(regions); ++id)
    for (const Word& word : regions[id].text.words) {
      if (word.before >= Break::kSegment) ++segment_count;
      if (word.before == Break::kLine) line_starts.push_back(at), spaced_lines.push_back(word.after_space);
      box = put(word.box, box);
      segment[at] = segment_count - 1, line[at] = static_cast<int32_t>(line_starts.size()) - 1, owner[at] = id;
      style[at] = word.style, first_style[at] = word.first_style;
      ++at;
    }
  return py::dict(
      "regions"_a = region_columns(regions), "formulas"_a = formula_columns(formulas),
      "lines"_a = py::dict("first_word"_a = to_array(line_starts), "after_space"_a = to_array(spaced_lines)),
      "words"_a = py::dict("box"_a = boxes, "segment"_a = segments, "line"_a = lines, "region"_a = owners,
                           "style"_a = styles, "first_style"_a = first_styles));
}

py::tuple to_words(const std::vector<Text>& texts) {
  size_t count = 0;
  for (const Text& text : texts) count += text.words.size();
  py::list words;
  Array<double> boxes = box_table(count);
  double* box = boxes.mutable_data();
  std::vector<int32_t> segments;
  int32_t segment = -1;
  for (const Text& text : texts) {
    size_t begin = 0;
    for (const Word& word : text.words) {
      const size_t end = text.characters.find_first_of(U" \n", begin);
      words.append(to_str(text.characters.substr(begin, end - begin)));
      box = put(word.box, box), begin = end + 1;
      segments.push_back(segment += word.before >= Break::kSegment);
    }
  }
  return py::make_tuple(words, boxes, to_array(segments));
}

}  // namespace edgelayout::bindings
