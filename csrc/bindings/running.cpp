// The lines that may be running lines, for sdk/edgelayout/structure/margins.py.
#include "bindings/convert.h"
#include "running/features.h"

namespace edgelayout::bindings {
namespace {

using namespace running;

// Unlike pybind11's own conversion, this lets a lone surrogate through.
std::u32string to_text(const py::str& string) {
  std::u32string text(PyUnicode_GET_LENGTH(string.ptr()), 0);
  if (!PyUnicode_AsUCS4(string.ptr(), reinterpret_cast<Py_UCS4*>(text.data()), std::ssize(text), 0))
    throw py::error_already_set();
  return text;
}

using RegionRow = std::tuple<int, float, float, std::array<float, 4>, py::str, int, uint32_t, uint32_t, bool>;
using PageRow = std::tuple<int, float, float, std::vector<RegionRow>>;

std::vector<Page> to_pages(const std::vector<PageRow>& rows) {
  std::vector<Page> pages;
  for (const auto& [index, width, height, regions] : rows) {
    Page& page = pages.emplace_back(Page{index, width, height, {}});
    for (const auto& [kind, score, size, box, text, line_breaks, font, style, is_artifact] : regions)
      page.regions.push_back(
          {Kind{kind}, score, size, to_box(box), to_text(text), line_breaks, font, style, is_artifact});
  }
  return pages;
}

py::tuple margin_lines(const std::vector<PageRow>& rows) {
  const std::vector<Page> pages = to_pages(rows);
  py::list found;
  std::vector<float> features;
  for (const std::vector<Line>& lines : find_lines(pages))
    for (const Line& line : lines) {
      const auto [least_size, most_size] = std::minmax(line.page_size, line.nearby_size);
      const Recurrence& seen = line.seen;
      found.append(py::make_tuple(line.page - pages.data(), line.region - line.page->regions.data(), line.depth,
                                  line.gap > 0, line.is_low, least_size, most_size, is_imprint(line.region->text),
                                  seen.copies, seen.renumbered_copies, seen.earlier_copies > 0,
                                  seen.copies + seen.moved_copies + seen.counting > 0, seen.counting, seen.twins,
                                  seen.pages));
      const auto own = features_of(line, lines);
      features.insert(features.end(), own.begin(), own.end());
    }
  return py::make_tuple(found, Array<float>({found.size(), kFeatures}, features.data()));
}

}  // namespace

void bind_running(py::module_& m) {
  m.attr("REACH_PAGES") = kReachPages;
  m.attr("MARGIN") = kMargin;
  m.attr("USUAL_SIZE") = kUsualSize;
  m.def("margin_lines", &margin_lines);
}

}  // namespace edgelayout::bindings
