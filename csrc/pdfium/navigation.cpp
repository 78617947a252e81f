#include "pdfium/navigation.h"

#include <unordered_map>
#include <unordered_set>

#include "content/markup.h"
#include "pdfium/strings.h"

namespace edgelayout::pdfium {
namespace {

constexpr int kMaxDepth = 32;
// A tree can list one branch many times over. Real ones stay far below this.
constexpr size_t kMaxEntries = 50'000;

void add_bookmarks(Handle document, Handle parent, int level, std::unordered_set<Handle>& seen,
                   std::vector<Bookmark>& all) {
  for (Handle mark = FPDFBookmark_GetFirstChild(document, parent);
       mark && seen.size() < kMaxEntries && seen.insert(mark).second;
       mark = FPDFBookmark_GetNextSibling(document, mark)) {
    const int page = FPDFDest_GetDestPageIndex(document, FPDFBookmark_GetDest(document, mark));
    if (page >= 0) all.push_back({string_from(FPDFBookmark_GetTitle, mark), level, page});
    if (level < kMaxDepth) add_bookmarks(document, mark, level + 1, seen, all);
  }
}

// Notes the heading level of each piece of marked content under `element`.
void find_headings(Handle element, int level, int depth, size_t& budget, std::unordered_map<int, int>& levels) {
  if (!element || depth > kMaxDepth || !budget) return;
  --budget;
  const std::u32string type = string_from(FPDF_StructElement_GetType, element);
  if (type.size() == 2 && type[0] == 'H' && type[1] >= '1' && type[1] <= '6') level = static_cast<int>(type[1] - '0');
  if (type == U"Table" || type == U"P" || type == U"L") level = 0;
  for (int i = 0, count = FPDF_StructElement_CountChildren(element); i < count; ++i) {
    const int content = level ? FPDF_StructElement_GetChildMarkedContentID(element, i) : -1;
    if (content >= 0) levels[content] = level;
    find_headings(FPDF_StructElement_GetChildAtIndex(element, i), level, depth + 1, budget, levels);
  }
}

}  // namespace

void read_links(Handle document, const Page& page, Content& content) {
  constexpr unsigned long kUriAction = 3;
  Handle link = nullptr;
  for (int position = 0; FPDFLink_Enumerate(page.handle.get(), &position, &link);) {
    const Handle action = FPDFLink_GetAction(link);
    Rect rect;
    if (FPDFAction_GetType(action) != kUriAction || !FPDFLink_GetAnnotRect(link, &rect)) continue;
    std::string address(FPDFAction_GetURIPath(document, action, nullptr, 0), 0);
    FPDFAction_GetURIPath(document, action, address.data(), static_cast<unsigned long>(address.size()));
    std::vector<Box> quads;
    for (Quad quad; FPDFLink_GetQuadPoints(link, static_cast<int>(quads.size()), &quad);)
      quads.push_back(page.to_display(quad.box()));
    add_link(content, page.to_display(rect.box()), quads, address.c_str());
  }
}

std::vector<Bookmark> read_bookmarks(Handle document) {
  std::unordered_set<Handle> seen;
  std::vector<Bookmark> all;
  add_bookmarks(document, nullptr, 1, seen, all);
  return all;
}

std::vector<TaggedHeading> read_tagged_headings(const Page& page) {
  const Owned tree(FPDF_StructTree_GetForPage(page.handle.get()), FPDF_StructTree_Close);
  std::unordered_map<int, int> levels;
  size_t budget = kMaxEntries;
  for (int i = 0, count = FPDF_StructTree_CountChildren(tree.get()); i < count; ++i)
    find_headings(FPDF_StructTree_GetChildAtIndex(tree.get(), i), 0, 0, budget, levels);
  std::vector<TaggedHeading> headings;
  for (int i = 0, count = levels.empty() ? 0 : FPDFPage_CountObjects(page.handle.get()); i < count; ++i) {
    const Handle object = FPDFPage_GetObject(page.handle.get(), i);
    const auto found = levels.find(FPDFPageObj_GetMarkedContentID(object));
    Box box{};
    if (found != levels.end() && FPDFPageObj_GetBounds(object, &box.x0, &box.y0, &box.x1, &box.y1))
      headings.push_back({found->second, page.to_display(box)});
  }
  return headings;
}

}  // namespace edgelayout::pdfium
