#include "content/tag_tree.h"

#include <string_view>
#include <utility>

namespace edgelayout {
namespace {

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

// What is not standard is taken for a span of text.
Kind kind_of(std::string_view name) {
  using enum Type;
  static const std::unordered_map<std::string_view, Kind> kKinds{{"P", {kBlock}},
                                                                 {"BibEntry", {kBlock}},
                                                                 {"H", {kBlock, TagRole::kHeading}},
                                                                 {"Title", {kBlock, TagRole::kHeading}},
                                                                 {"LI", {kBlock, TagRole::kItem}},
                                                                 {"Note", {kBlock, TagRole::kNote}},
                                                                 {"FENote", {kBlock, TagRole::kNote}},
                                                                 {"Caption", {kBlock, TagRole::kCaption}},
                                                                 {"TOCI", {kBlock, TagRole::kContentsEntry}},
                                                                 {"Figure", {kBlock, TagRole::kFigure}},
                                                                 {"Lbl", {kLabel}},
                                                                 {"L", {kList}},
                                                                 {"Table", {kTable}},
                                                                 {"THead", {kTableHead}},
                                                                 {"TR", {kRow}},
                                                                 {"TD", {kCell}},
                                                                 {"TH", {kHeaderCell}},
                                                                 {"Document", {kGroup}},
                                                                 {"Part", {kGroup}},
                                                                 {"Art", {kGroup}},
                                                                 {"Sect", {kGroup}},
                                                                 {"Div", {kGroup}},
                                                                 {"Aside", {kGroup}},
                                                                 {"BlockQuote", {kGroup}},
                                                                 {"TOC", {kGroup}},
                                                                 {"Index", {kGroup}}};
  if (name.size() == 2 && name[0] == 'H' && name[1] >= '1' && name[1] <= '9')
    return {kBlock, TagRole::kHeading, name[1] - '0'};
  const auto found = kKinds.find(name);
  return found == kKinds.end() ? Kind{kInline} : found->second;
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
  explicit TreeWalk(TagSource& source) : source_(source) {
    for (const TagSource::Child& child : source.children(nullptr)) visit(child.element, {});
  }

  Tags tags;
  std::unordered_map<int, int> block_of_mark;

 private:
  using Element = TagSource::Element;

  void visit(Element element, Scope scope) {
    if (!element || ++scope.depth > kMaxTagDepth || ++elements_ > kMaxElements) return;
    const Kind kind = kind_of(source_.type(element));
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

  void enter(Element element, const Kind& kind, Scope& scope) {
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
      tags.blocks[open_].alt_text = source_.alt_text(element);
    }
  }

  int span_of(Element cell, const char* name) {
    return std::max(1, bin_of(source_.attribute(cell, name).value_or(1), kMaxSpan));
  }

  void add_cell(Element element, const Kind& kind, Scope& scope) {
    if (scope.table == kUntagged || scope.row == kUntagged) return;
    scope.cell = static_cast<int>(tags.cells.size());
    tags.cells.push_back({scope.table, scope.row, span_of(element, "RowSpan"), span_of(element, "ColSpan"),
                          scope.is_table_head || kind.type == Type::kHeaderCell});
  }

  void visit_children(Element element, const Scope& scope, bool is_row = false) {
    for (const auto& [child, mark] : source_.children(element)) {
      if (child) {
        visit(child, scope);
      } else if (mark >= 0) {
        add_content(mark, scope);
      } else if (is_row && scope.table != kUntagged && ++elements_ <= kMaxElements) {
        // A cell that has nothing on this page still takes its place.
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

  TagSource& source_;
  int open_ = kUntagged;    // the block that takes the next content
  bool is_marker_ = false;  // it has only a label so far
  bool item_has_text_ = false;
  int elements_ = 0, tables_ = 0, rows_ = 0;
};

}  // namespace

std::optional<TagTree> flatten(TagSource& source) {
  TreeWalk walk(source);
  if (walk.block_of_mark.empty()) return std::nullopt;
  return TagTree{std::move(walk.tags), std::move(walk.block_of_mark)};
}

}  // namespace edgelayout
