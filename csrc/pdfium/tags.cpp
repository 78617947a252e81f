#include "pdfium/tags.h"

#include <string_view>
#include <utility>

#include "common/collections.h"
#include "pdfium/strings.h"

namespace edgelayout::pdfium {
namespace {

class PdfiumSource final : public TagSource {
 public:
  explicit PdfiumSource(const Page& page)
      : tree_(FPDF_StructTree_GetForPage(page.handle.get()), FPDF_StructTree_Close) {}

  std::vector<Child> children(Element element) override {
    std::vector<Child> all;
    if (element) {
      for (int i = 0, count = FPDF_StructElement_CountChildren(handle(element)); i < count; ++i)
        all.push_back({FPDF_StructElement_GetChildAtIndex(handle(element), i),
                       FPDF_StructElement_GetChildMarkedContentID(handle(element), i)});
    } else {
      for (int i = 0, count = FPDF_StructTree_CountChildren(tree_.get()); i < count; ++i)
        all.push_back({FPDF_StructTree_GetChildAtIndex(tree_.get(), i)});
    }
    return all;
  }

  std::string type(Element element) override {
    char16_t name[16] = {};
    FPDF_StructElement_GetType(handle(element), name, sizeof name - sizeof *name);
    std::string ascii;
    for (const char16_t unit : std::u16string_view(name)) ascii += unit < 0x80 ? static_cast<char>(unit) : '?';
    return ascii;
  }

  std::u32string alt_text(Element element) override {
    return string_from(FPDF_StructElement_GetAltText, handle(element));
  }

  std::optional<float> attribute(Element element, const char* name) override {
    for (int i = 0, count = FPDF_StructElement_GetAttributeCount(handle(element)); i < count; ++i) {
      const Handle value =
          FPDF_StructElement_Attr_GetValue(FPDF_StructElement_GetAttributeAtIndex(handle(element), i), name);
      if (float number = 0; value && FPDF_StructElement_Attr_GetNumberValue(value, &number)) return number;
    }
    return std::nullopt;
  }

 private:
  static Handle handle(Element element) { return const_cast<Handle>(element); }

  Owned tree_;
};

// The block of each of `objects`. Those within a marked form are in the form's.
class BlockFinder {
 public:
  BlockFinder(const TagTree& tree, const std::vector<Object>& objects) : tree_(tree), objects_(objects) {}

  void visit(Handle object, int block) {
    if (block == kUntagged) {
      const auto found = tree_.block_of_mark.find(FPDFPageObj_GetMarkedContentID(object));
      if (found != tree_.block_of_mark.end()) block = found->second;
    }
    // They come in the order of this walk.
    if (blocks.size() < objects_.size() && objects_[blocks.size()].handle == object) return blocks.push_back(block);
    if (FPDFPageObj_GetType(object) != kFormObject) return;
    for (int i = 0, count = FPDFFormObj_CountObjects(object); i < count; ++i)
      visit(FPDFFormObj_GetObject(object, i), block);
  }

  std::vector<int> blocks;

 private:
  const TagTree& tree_;
  const std::vector<Object>& objects_;
};

// Fills in the runs, and the type of each block.
void add_text(const Content& content, const std::vector<int>& block_of_object, Tags& tags) {
  std::vector<TagRun>& runs = tags.runs;
  std::vector<Tally<std::pair<float, uint32_t>>> types(tags.blocks.size());
  const Glyph* last = nullptr;
  for (const Glyph& glyph : content.glyphs) {
    const Span& span = content.span(glyph);
    const int block = span.order < block_of_object.size() ? block_of_object[span.order] : kUntagged;
    if (block == kUntagged) continue;
    const bool is_on_line = last && last->origin.y == glyph.origin.y;
    if (is_on_line && runs.back().block == block && (last->box.grown(span.size, 0) & glyph.box).area() > 0) {
      runs.back().box |= glyph.box;
    } else {
      runs.push_back({glyph.box, block});
    }
    types[block].add({span.size, span.font}, 1), last = &glyph;
  }
  for (size_t i = 0; i < types.size(); ++i) std::tie(tags.blocks[i].size, tags.blocks[i].font) = types[i].most();
}

}  // namespace

std::optional<TagTree> read_tag_tree(const Page& page) {
  if (!FPDFCatalog_IsTagged(page.document) || std::cmp_greater(FPDF_GetPageCount(page.document), kMaxTaggedPages))
    return std::nullopt;
  PdfiumSource source(page);
  return flatten(source);
}

std::shared_ptr<const Tags> place_tags(const TagTree& tree, const Page& page, const std::vector<Object>& objects,
                                       const Content& content) {
  const auto tags = std::make_shared<Tags>(tree.tags);
  BlockFinder finder(tree, objects);
  for (int i = 0, count = FPDFPage_CountObjects(page.handle.get()); i < count; ++i)
    finder.visit(FPDFPage_GetObject(page.handle.get(), i), kUntagged);
  const std::vector<int>& blocks = finder.blocks;
  for (size_t i = 0; i < blocks.size(); ++i)
    if (blocks[i] != kUntagged && objects[i].has_ink) tags->blocks[blocks[i]].box |= objects[i].box;
  add_text(content, blocks, *tags);
  return tags;
}

}  // namespace edgelayout::pdfium
