#include "pdfium/tags.h"

#include <string_view>
#include <unordered_map>
#include <utility>

#include "common/collections.h"
#include "pdfium/strings.h"

namespace edgelayout::pdfium {
namespace {

// For each page, PDFium passes over all children of the elements above it, and most trees have all paragraphs under
// one. At this length, that takes as long as the rest of a page's analysis.
constexpr int kMaxPages = 500;
// PDFium gives no deeper elements.
constexpr int kMaxDepth = 32;
// A tree can list one branch many times over. A real page's stays far below this.
constexpr int kMaxElements = 50'000;
// HTML's limit. It keeps the sums of spans small.
constexpr int kMaxSpan = 1000;

enum class Type { kInline, kLabel, kGroup, kList, kTable, kTableHead, kRow, kCell, kHeaderCell, kBlock };

struct Kind {
  Type type;
  TagRole role = TagRole::kParagraph;
  int level = 0;
};

// PDFium has applied the file's role map. What is still not standard is taken for a span of text.
Kind kind_of(Handle element) {
  using enum Type;
  static const std::unordered_map<std::u16string_view, Kind> kKinds{{u"P", {kBlock}},
                                                                    {u"BibEntry", {kBlock}},
                                                                    {u"H", {kBlock, TagRole::kHeading}},
                                                                    {u"Title", {kBlock, TagRole::kHeading}},
                                                                    {u"LI", {kBlock, TagRole::kItem}},
                                                                    {u"Note", {kBlock, TagRole::kNote}},
                                                                    {u"FENote", {kBlock, TagRole::kNote}},
                                                                    {u"Caption", {kBlock, TagRole::kCaption}},
                                                                    {u"TOCI", {kBlock, TagRole::kContentsEntry}},
                                                                    {u"Figure", {kBlock, TagRole::kFigure}},
                                                                    {u"Lbl", {kLabel}},
                                                                    {u"L", {kList}},
                                                                    {u"Table", {kTable}},
                                                                    {u"THead", {kTableHead}},
                                                                    {u"TR", {kRow}},
                                                                    {u"TD", {kCell}},
                                                                    {u"TH", {kHeaderCell}},
                                                                    {u"Document", {kGroup}},
                                                                    {u"Part", {kGroup}},
                                                                    {u"Art", {kGroup}},
                                                                    {u"Sect", {kGroup}},
                                                                    {u"Div", {kGroup}},
                                                                    {u"Aside", {kGroup}},
                                                                    {u"BlockQuote", {kGroup}},
                                                                    {u"TOC", {kGroup}},
                                                                    {u"Index", {kGroup}}};
  char16_t name[16] = {};
  FPDF_StructElement_GetType(element, name, sizeof name - sizeof *name);
  if (name[0] == 'H' && name[1] >= '1' && name[1] <= '9' && !name[2]) return {kBlock, TagRole::kHeading, name[1] - '0'};
  const auto found = kKinds.find(name);
  return found == kKinds.end() ? Kind{kInline} : found->second;
}

int span_of(Handle cell, const char* name) {
  for (int i = 0, count = FPDF_StructElement_GetAttributeCount(cell); i < count; ++i) {
    const Handle value = FPDF_StructElement_Attr_GetValue(FPDF_StructElement_GetAttributeAtIndex(cell, i), name);
    if (float span = 0; value && FPDF_StructElement_Attr_GetNumberValue(value, &span))
      return std::max(1, bin_of(span, kMaxSpan));
  }
  return 1;
}

// What an element hands down to those within it.
struct Scope {
  TagRole role = TagRole::kParagraph;
  int level = 0, list_depth = 0, depth = 0;
  int table = kUntagged, row = kUntagged, cell = kUntagged;
  bool is_table_head = false, is_label = false;
};

class TreeWalk {
 public:
  void visit(Handle element, Scope scope) {
    if (!element || ++scope.depth > kMaxDepth || ++elements_ > kMaxElements) return;
    const Kind kind = kind_of(element);
    // The text in a figure is the figure's, however it is tagged.
    if (kind.type == Type::kInline || kind.type == Type::kLabel || scope.role == TagRole::kFigure) {
      scope.is_label |= kind.type == Type::kLabel;
      return visit_children(element, scope);
    }
    // An item's marker is often tagged apart from its first paragraph.
    const bool follows_marker = kind.type == Type::kBlock && is_marker_ && kind.role <= TagRole::kHeading;
    const bool is_anchored = kind.role == TagRole::kFigure || kind.role == TagRole::kNote;
    const int around = open_;
    const bool was_marker = is_marker_;
    if (!follows_marker) close();
    enter(element, kind, scope);
    if (follows_marker) tags.blocks[open_].role = scope.role, tags.blocks[open_].level = scope.level;
    visit_children(element, scope, kind.type == Type::kRow);
    close();
    if (is_anchored) open_ = around, is_marker_ = was_marker;  // its paragraph goes on after it
  }

  Tags tags;
  std::unordered_map<int, int> block_of_mark;

 private:
  void enter(Handle element, const Kind& kind, Scope& scope) {
    if (kind.type == Type::kList) ++scope.list_depth;
    if (kind.type == Type::kTable) scope = {.depth = scope.depth, .table = tables_++};
    if (kind.type == Type::kTableHead) scope.is_table_head = true;
    if (kind.type == Type::kRow) scope.row = rows_++;
    if (kind.type == Type::kCell || kind.type == Type::kHeaderCell) add_cell(element, kind, scope);
    if (kind.role == TagRole::kParagraph) return;
    scope.role = kind.role;
    scope.level = kind.role == TagRole::kItem ? std::max(scope.list_depth, 1) : kind.level;
    if (kind.role == TagRole::kItem) item_has_text_ = false;
    if (kind.role == TagRole::kFigure) {
      open_ = add_block(scope);
      tags.blocks[open_].alt_text = string_from(FPDF_StructElement_GetAltText, element);
    }
  }

  void add_cell(Handle element, const Kind& kind, Scope& scope) {
    if (scope.table == kUntagged || scope.row == kUntagged) return;
    scope.cell = static_cast<int>(tags.cells.size());
    tags.cells.push_back({scope.table, scope.row, span_of(element, "RowSpan"), span_of(element, "ColSpan"),
                          scope.is_table_head || kind.type == Type::kHeaderCell});
  }

  void visit_children(Handle element, const Scope& scope, bool is_row = false) {
    for (int i = 0, count = FPDF_StructElement_CountChildren(element); i < count; ++i) {
      if (const Handle child = FPDF_StructElement_GetChildAtIndex(element, i)) {
        visit(child, scope);
      } else if (const int mark = FPDF_StructElement_GetChildMarkedContentID(element, i); mark >= 0) {
        add_content(mark, scope);
      } else if (is_row && scope.table != kUntagged && ++elements_ <= kMaxElements) {
        // PDFium does not give a cell that has nothing on this page, but it still takes its place.
        tags.cells.push_back({scope.table, scope.row, 1, 1, false});
      }
    }
  }

  void add_content(int mark, const Scope& scope) {
    const bool is_new = open_ == kUntagged;
    if (is_new) open_ = add_block(scope);
    is_marker_ = scope.is_label && (is_new || is_marker_);
    block_of_mark.try_emplace(mark, open_);
  }

  // An item's later paragraphs are plain ones.
  int add_block(const Scope& scope) {
    const bool is_later = scope.role == TagRole::kItem && std::exchange(item_has_text_, true);
    tags.blocks.push_back({is_later ? TagRole::kParagraph : scope.role, is_later ? 0 : scope.level, scope.cell});
    return static_cast<int>(tags.blocks.size()) - 1;
  }

  void close() { open_ = kUntagged, is_marker_ = false; }

  int open_ = kUntagged;    // the block that takes the next content
  bool is_marker_ = false;  // it has only a label so far
  bool item_has_text_ = false;
  int elements_ = 0, tables_ = 0, rows_ = 0;
};

// Notes the block of each object. Those within a marked form are in the form's.
void find_marks(Handle object, int block, const TreeWalk& walk, std::unordered_map<Handle, int>& blocks) {
  if (const auto found = walk.block_of_mark.find(FPDFPageObj_GetMarkedContentID(object));
      block == kUntagged && found != walk.block_of_mark.end())
    block = found->second;
  if (block != kUntagged) blocks[object] = block;
  if (FPDFPageObj_GetType(object) != kFormObject) return;
  for (int i = 0, count = FPDFFormObj_CountObjects(object); i < count; ++i)
    find_marks(FPDFFormObj_GetObject(object, i), block, walk, blocks);
}

// For each of `objects`.
std::vector<int> find_blocks(const Page& page, const std::vector<Object>& objects, const TreeWalk& walk) {
  std::unordered_map<Handle, int> by_handle(objects.size());
  for (int i = 0, count = FPDFPage_CountObjects(page.handle.get()); i < count; ++i)
    find_marks(FPDFPage_GetObject(page.handle.get(), i), kUntagged, walk, by_handle);
  std::vector<int> blocks;
  for (const Object& object : objects) {
    const auto found = by_handle.find(object.handle);
    blocks.push_back(found == by_handle.end() ? kUntagged : found->second);
  }
  return blocks;
}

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

std::shared_ptr<const Tags> read_tags(const Page& page, const std::vector<Object>& objects, const Content& content) {
  if (!FPDFCatalog_IsTagged(page.document) || FPDF_GetPageCount(page.document) > kMaxPages) return nullptr;
  const Owned tree(FPDF_StructTree_GetForPage(page.handle.get()), FPDF_StructTree_Close);
  TreeWalk walk;
  for (int i = 0, count = FPDF_StructTree_CountChildren(tree.get()); i < count; ++i)
    walk.visit(FPDF_StructTree_GetChildAtIndex(tree.get(), i), {});
  if (walk.block_of_mark.empty()) return nullptr;
  const std::vector<int> blocks = find_blocks(page, objects, walk);
  for (size_t i = 0; i < objects.size(); ++i)
    if (blocks[i] != kUntagged && objects[i].has_ink) walk.tags.blocks[blocks[i]].box |= objects[i].box;
  add_text(content, blocks, walk.tags);
  return std::make_shared<const Tags>(std::move(walk.tags));
}

}  // namespace edgelayout::pdfium
