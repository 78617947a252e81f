// What the two readers of bookmarks and links share: the quick one of this folder, and the one that asks PDFium.
#pragma once

#include <optional>
#include <string_view>

#include "content/markup.h"

namespace edgelayout {

struct Bookmark {
  std::u32string text;
  int level, page;  // from 1 and from 0
};

constexpr int kMaxBookmarkLevel = 32;
// A tree can list one branch many times over. Real ones stay far below this.
constexpr size_t kMaxBookmarks = 50'000;
// Many bookmarks can share one long string. A title is cut after this many bytes or characters.
constexpr size_t kMaxTitleLength = 4096;
// A dense page of an index has some hundreds.
constexpr size_t kMaxLinksOfPage = 10'000;

constexpr float kOpen = std::numeric_limits<float>::quiet_NaN();
constexpr Point kNoPoint{kOpen, kOpen};

// The top left corner of what a destination shows, in its page's own space. It may give one side, or none.
struct Corner {
  std::optional<float> left, top;
};

// `parameter` gives each of the numbers that follow the name of the view.
template <class Parameter>
Corner corner_of(std::string_view view, Parameter parameter) {
  if (view == "XYZ") return {parameter(0), parameter(1)};
  if (view == "FitR") return {parameter(0), parameter(3)};
  if (view == "FitH" || view == "FitBH") return {{}, parameter(0)};
  if (view == "FitV" || view == "FitBV") return {parameter(0), {}};
  return {};
}

// The nearest point on the displayed `page`.
inline Point displayed_point(Corner corner, const Matrix& to_display, const Box& page) {
  const Point point = to_display(Point{corner.left.value_or(0), corner.top.value_or(0)});
  if (to_display.a == 0) std::swap(corner.left, corner.top);  // the page is turned sideways
  return {corner.left ? std::max(std::min(point.x, page.x1), 0.0f) : kOpen,
          corner.top ? std::max(std::min(point.y, page.y1), 0.0f) : kOpen};
}

inline void add_internal_link(Content& content, const Box& rect, std::span<const Box> quads, Destination destination) {
  const size_t first = content.links.size();
  if (first >= kMaxLinksOfPage) return;
  add_link(content, rect, quads, "");
  for (Hyperlink& part : std::span(content.links).subspan(first)) part.destination = destination;
}

}  // namespace edgelayout
