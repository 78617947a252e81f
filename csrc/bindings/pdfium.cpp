// A PDF that is open in PDFium.
#include <pybind11/stl/filesystem.h>

#include "bindings/bookmarks.h"
#include "bindings/convert.h"
#include "pdfium/document.h"

namespace edgelayout::bindings {

void bind_pdfium(py::module_& m) {
  using pdfium::Document;
  using pdfium::Library;
  py::class_<Library, std::unique_ptr<Library, py::nodelete>>(m, "Pdfium");
  m.def("load_pdfium", &Library::load, py::return_value_policy::reference, Released());
  // Closing waits for PDFium's lock, which another thread may hold for a whole page.
  py::class_<Document>(m, "PdfiumDocument", py::release_gil_before_calling_cpp_dtor())
      .def(py::init([](Library& library, const syntax::Bytes& file, const std::string& password, bool has_layers) {
             return released([&] { return std::make_unique<Document>(library, file, password, has_layers); });
           }),
           py::keep_alive<1, 3>())
      .def("open_in", &Document::open_in, Released(), py::keep_alive<0, 1>())
      .def_property_readonly("page_count", &Document::page_count)
      .def_property_readonly("is_portfolio", &Document::is_portfolio)
      .def_property_readonly("form_type", &Document::form_type)
      .def("has_page", &Document::has_page, Released())
      .def("read",
           [](Document& self, int index, float unit, bool with_annotations, bool with_navigation, const TagTree* tags) {
             pdfium::ReadPage page =
                 released([&] { return self.read(index, unit, with_annotations, with_navigation, tags); });
             py::list unmapped;
             for (const auto& font : page.unmapped_fonts)
               unmapped.append(py::make_tuple(font.id, font.flags, py::bytes(font.header), font.codes));
             return py::make_tuple(std::move(page.content), unmapped);
           })
      .def("extract", [](Document& self, int first,
                         int count) { return py::bytes(released([&] { return self.extract(first, count); })); })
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
      .def("add_internal_links", &Document::add_internal_links, Released())
      .def(
          "bookmarks", [](Document& self, size_t most) { return Bookmarks{self.bookmarks(most)}; }, Released())
      .def("info",
           [](Document& self, const std::string& key) { return to_str(released([&] { return self.info(key); })); })
      .def("language", [](Document& self) { return to_str(released([&] { return self.language(); })); })
      .def("label", [](Document& self, int index) { return to_str(released([&] { return self.label(index); })); })
      .def("has_labels", &Document::has_labels, Released())
      .def("close", &Document::close, Released());
}

}  // namespace edgelayout::bindings
