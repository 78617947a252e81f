// The inputs of the structure network, from the SDK's pages and regions.
#include "bindings/convert.h"
#include "structure/features.h"

namespace edgelayout::bindings {
namespace {

using namespace pybind11::literals;

// Further from the origin than any page reaches. Results that an app has put together can hold any number.
constexpr float kMaxPoints = 1e6;

float finite(py::handle number) {
  const float value = number.cast<float>();
  return std::isnan(value) ? 0 : std::clamp(value, -kMaxPoints, kMaxPoints);
}

std::u32string part_of(const py::str& text, py::ssize_t begin, py::ssize_t end) {
  std::u32string part;
  end = std::min(end, PyUnicode_GET_LENGTH(text.ptr()));
  for (py::ssize_t at = std::max<py::ssize_t>(begin, 0); at < end; ++at) part += PyUnicode_READ_CHAR(text.ptr(), at);
  return part;
}

// Reads a `Region`. Making the attributes' names anew for each would take longer than all else.
struct RegionReader {
  const py::dict& label_numbers;
  py::str label{"label"}, score{"score"}, font_size{"font_size"}, font{"font"}, bbox{"bbox"}, text{"text"};
  py::str words{"words"}, ends{"ends"}, line_starts{"line_starts"}, styles{"styles"}, codes{"codes"}, panel{"panel"};

  void read(py::handle from, structure::Region& region) const {
    const py::object name = from.attr(label);
    if (label_numbers.contains(name)) region.label = static_cast<structure::Label>(label_numbers[name].cast<int>());
    region.score = finite(from.attr(score));
    region.size = finite(from.attr(font_size));
    region.font = py::hash(from.attr(font));
    region.panel = py::hash(from.attr(panel));

    const py::tuple box = from.attr(bbox);
    region.box = {finite(box[0]), finite(box[1]), finite(box[2]), finite(box[3])};
    const py::object printed = from.attr(words), word_ends = printed.attr(ends)();
    region.start = word_ends.is_none() ? region.box.x0 : finite(py::tuple(word_ends)[0]);
    region.end = word_ends.is_none() ? region.box.x1 : finite(py::tuple(word_ends)[1]);
    region.line_breaks = py::len(printed.attr(line_starts));

    const py::str whole = from.attr(text), style_codes = from.attr(styles).attr(codes);
    region.length = py::len(whole);
    region.opening = part_of(whole, 0, structure::kOpening);
    region.tail = part_of(whole, region.length - structure::kTail, region.length);
    region.text_hash = py::hash(whole);
    if (const size_t count = py::len(style_codes)) {
      const auto at = [&](size_t position) { return PyUnicode_READ_CHAR(style_codes.ptr(), position); };
      region.styles = {at(0), at(count / 2), at(count - 1)};
    }
  }
};

template <class T>
Array<T> to_rows(const std::vector<T>& values, size_t count) {
  return Array<T>({count, values.size() / count}, values.data());
}

py::dict structure_features(const py::sequence& pages, const py::dict& label_numbers) {
  const RegionReader reader{label_numbers};
  std::vector<structure::Region> regions;
  for (int position = 0; const py::object page : pages) {
    structure::Region on_page;
    on_page.page = position++;
    on_page.page_index = finite(page.attr("index"));
    on_page.page_size = {std::max(finite(page.attr("width")), 1.f), std::max(finite(page.attr("height")), 1.f)};
    for (const py::handle region : page.attr("regions")) reader.read(region, regions.emplace_back(on_page));
  }
  const size_t count = regions.size();
  if (count == 0) throw py::value_error("the pages have no regions");
  const structure::Features features = released([&] { return structure::features_of(regions); });
  return py::dict("labels"_a = to_rows(features.labels, count), "values"_a = to_rows(features.values, count),
                  "characters"_a = to_rows(features.characters, count), "words"_a = to_array(features.words),
                  "earlier"_a = to_array(features.earlier), "seams"_a = to_rows(features.seams, count));
}

}  // namespace

void bind_structure(py::module_& m) {
  m.attr("PAGES_BEFORE") = structure::kPagesBefore;
  m.attr("PAGES_AFTER") = structure::kPagesAfter;
  m.attr("SEAM_PAGES") = structure::kSeamPages;
  m.attr("SIZE_TOLERANCE") = structure::kSizeTolerance;
  m.attr("SHAPE_CHARACTERS") = structure::kHead + structure::kTail;
  m.attr("CHARACTER_CLASSES") = structure::kCharacterClasses;
  m.attr("WORD_HASHES") = structure::kWordHashes;
  m.def("structure_features", &structure_features);
}

}  // namespace edgelayout::bindings
