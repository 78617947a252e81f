#include "pdfium/navigation.h"

#include <unordered_set>

#include "content/markup.h"
#include "pdfium/strings.h"

namespace edgelayout::pdfium {
namespace {

constexpr unsigned long kGoToAction = 1, kUriAction = 3;

// PDFium also gives the destination of an action that opens another file.
bool stays_in_file(Handle action) { return !action || FPDFAction_GetType(action) == kGoToAction; }

// Or -1.
int page_of(Handle document, Handle destination) {
  const int page = FPDFDest_GetDestPageIndex(document, destination);
  return page < FPDF_GetPageCount(document) ? page : -1;
}

// PDFium walks the tree for a page that it has not met. Meeting them all in turn takes one walk.
void meet_all_pages(Handle document) {
  double width, height;
  for (int index = 0; FPDF_GetPageSizeByIndex(document, index, &width, &height);) ++index;
}

void add_bookmarks(Handle document, Handle parent, int level, size_t most, std::unordered_set<Handle>& seen,
                   std::vector<Bookmark>& all) {
  constexpr size_t kMany = 32;
  for (Handle mark = FPDFBookmark_GetFirstChild(document, parent);
       mark && all.size() < most && seen.size() < kMaxBookmarks && seen.insert(mark).second;
       mark = FPDFBookmark_GetNextSibling(document, mark)) {
    if (seen.size() == kMany) meet_all_pages(document);
    const int page =
        stays_in_file(FPDFBookmark_GetAction(mark)) ? page_of(document, FPDFBookmark_GetDest(document, mark)) : -1;
    if (page >= 0) all.push_back({string_from(FPDFBookmark_GetTitle, mark).substr(0, kMaxTitleLength), level, page});
    if (level < kMaxBookmarkLevel) add_bookmarks(document, mark, level + 1, most, seen, all);
  }
}

Corner corner_of(Handle destination) {
  constexpr std::string_view kViews[] = {"", "XYZ", "Fit", "FitH", "FitV", "FitR", "FitB", "FitBH", "FitBV"};
  int has_x = 0, has_y = 0, has_zoom = 0;
  float numbers[4] = {}, zoom;
  if (FPDFDest_GetLocationInPage(destination, &has_x, &has_y, &has_zoom, &numbers[0], &numbers[1], &zoom))
    return {has_x ? std::optional(numbers[0]) : std::nullopt, has_y ? std::optional(numbers[1]) : std::nullopt};
  unsigned long count = 0;
  const unsigned long view = FPDFDest_GetView(destination, &count, numbers);
  // It gives 0 for a number that is left open.
  return edgelayout::corner_of(view < std::size(kViews) ? kViews[view] : "", [&](size_t at) {
    return at < count && numbers[at] != 0 ? std::optional(numbers[at]) : std::nullopt;
  });
}

// Without parsing the other page, PDFium tells only its size. One of this page's size is taken to lie as this one does.
Point point_of(Handle destination, int target, const Page& page) {
  double width = 0, height = 0;
  FPDF_GetPageSizeByIndex(page.document, target, &width, &height);
  const bool is_alike = std::abs(width * page.unit - page.box.x1) + std::abs(height * page.unit - page.box.y1) < 1;
  return is_alike ? displayed_point(corner_of(destination), page.to_display, page.box) : kNoPoint;
}

std::vector<Box> quads_of(Handle link, const Page& page) {
  std::vector<Box> quads;
  for (Quad quad; FPDFLink_GetQuadPoints(link, static_cast<int>(quads.size()), &quad);)
    quads.push_back(page.to_display(quad.box()));
  return quads;
}

}  // namespace

void read_links(Handle document, const Page& page, Content& content) {
  Handle link = nullptr;
  for (int position = 0; FPDFLink_Enumerate(page.handle.get(), &position, &link);) {
    const Handle action = FPDFLink_GetAction(link);
    Rect rect;
    if (FPDFAction_GetType(action) != kUriAction || !FPDFLink_GetAnnotRect(link, &rect)) continue;
    std::string address(FPDFAction_GetURIPath(document, action, nullptr, 0), 0);
    FPDFAction_GetURIPath(document, action, address.data(), static_cast<unsigned long>(address.size()));
    add_link(content, page.to_display(rect.box()), quads_of(link, page), address.c_str());
  }
}

void read_internal_links(const Page& page, Content& content) {
  Handle link = nullptr;
  for (int position = 0; FPDFLink_Enumerate(page.handle.get(), &position, &link);) {
    Rect rect;
    if (!stays_in_file(FPDFLink_GetAction(link)) || !FPDFLink_GetAnnotRect(link, &rect)) continue;
    const Handle destination = FPDFLink_GetDest(page.document, link);
    if (const int target = page_of(page.document, destination); target >= 0)
      add_internal_link(content, page.to_display(rect.box()), quads_of(link, page),
                        {target, point_of(destination, target, page)});
  }
}

std::vector<Bookmark> read_bookmarks(Handle document, size_t most) {
  std::unordered_set<Handle> seen;
  std::vector<Bookmark> all;
  add_bookmarks(document, nullptr, 1, most, seen, all);
  return all;
}

}  // namespace edgelayout::pdfium
