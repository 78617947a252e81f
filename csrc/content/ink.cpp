#include "content/ink.h"

#include "common/collections.h"
#include "content/blackout.h"

namespace edgelayout {
namespace {

constexpr float kScanArea = 0.7f;
// A hairline comes out as light grey at this resolution. In levels of 255 below the paper.
constexpr int kInkContrast = 45;
// OCR boxes miss the tips of their letters by about this much.
constexpr float kTextRimEm = 0.2f;
// Scanners leave dark edges.
constexpr float kEdgeShare = 0.02f;
constexpr int kLeastRulePixels = 36, kMostRuleThickness = 3;
// Dust, and the dots of letters.
constexpr int kLeastBlotPixels = 7;
// Ink this close together is one blot.
constexpr int kBlotGap = 3;

constexpr size_t kMostStampGlyphs = 120;
constexpr float kMostLinePixels = 20, kLeastPrintedWords = 12;

struct Run {
  int line, begin, end;
};

// Groups runs of ink that touch from one line to the next, and gives the box of each group.
template <class IsInk>
std::vector<Box> connected_runs(int lines, int length, int least_run, int gap, IsInk is_ink) {
  std::vector<Run> runs;
  for (int line = 0; line < lines; ++line) {
    for (int at = 0; at < length; ++at) {
      if (!is_ink(line, at)) continue;
      const int begin = at;
      int end = at + 1;
      for (; at < length && at <= end + gap; ++at)
        if (is_ink(line, at)) end = at + 1;
      --at;
      if (end - begin >= least_run) runs.push_back({line, begin, end});
    }
  }
  DisjointSets sets(runs.size());
  for (size_t i = 0, above = 0; i < runs.size(); ++i) {
    const Run& run = runs[i];
    while (runs[above].line < run.line - 1 || (runs[above].line < run.line && runs[above].end + gap < run.begin))
      ++above;
    for (size_t j = above; runs[j].line < run.line && runs[j].begin <= run.end + gap; ++j)
      sets.join(static_cast<int>(j), static_cast<int>(i));
  }
  std::vector<Box> boxes;
  for (const auto& members : sets.sets()) {
    Box& box = boxes.emplace_back(Box::none());
    for (const int i : members)
      box |= {1.0f * runs[i].begin, 1.0f * runs[i].line, 1.0f * runs[i].end, runs[i].line + 1.0f};
  }
  return boxes;
}

bool is_page_image(const Shape& shape, const Content& content) {
  return shape.flags & kImage && shape.box.width() > content.width / 2;
}

bool has_ocr_layer(const Content& content) {
  uint32_t last_image = 0;
  for (const Shape& shape : content.shapes)
    if (is_page_image(shape, content)) last_image = shape.order;
  const size_t unseen = std::count_if(content.glyphs.begin(), content.glyphs.end(), [&](const Glyph& glyph) {
    return content.span(glyph).flags & kInvisible || content.span(glyph).order < last_image;
  });
  return 2 * unseen > content.glyphs.size();
}

// Print is many blots as high as a line, and little else. A photograph is a few large ones, and speckle.
bool is_print(const std::vector<Box>& blots) {
  float words = 0, word_area = 0, area = 0;
  for (const Box& blot : blots) {
    const bool is_word = blot.height() >= 3 && blot.height() <= kMostLinePixels && blot.width() > 2 * blot.height();
    words += is_word, word_area += is_word * blot.area(), area += blot.area();
  }
  return words >= kLeastPrintedWords && word_area > 0.3f * area;
}

}  // namespace

bool may_be_scan(const Content& content) {
  float area = 0;
  for (const Shape& shape : content.shapes) area += is_page_image(shape, content) * shape.box.area();
  if (area < kScanArea * content.page().area() || content.glyphs.empty()) return false;
  return content.glyphs.size() <= kMostStampGlyphs || has_ocr_layer(content);
}

void add_ink(const uint8_t* rgb, int rows, int columns, Content& content) {
  const float scale = columns / content.width;
  std::vector<uint8_t> ink(static_cast<size_t>(rows) * columns);
  int levels[256] = {};
  for (size_t i = 0; i < ink.size(); ++i) ink[i] = std::min({rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]});
  for (size_t i = 0; i < ink.size(); i += 17) ++levels[ink[i]];
  const auto paper = std::max_element(levels, levels + 256) - levels;
  for (uint8_t& level : ink) level = level < paper - kInkContrast;

  const auto erase = [&](const Box& box) {
    const int left = bin_of(box.x0, columns), right = bin_of(box.x1, columns);
    for (int y = bin_of(box.y0, rows); y <= bin_of(box.y1, rows) && left <= right; ++y)
      std::fill_n(&ink[y * columns + left], right - left + 1, 0);
  };
  const bool is_ocr = has_ocr_layer(content);
  drop_blacked_out(rgb, rows, columns, content);
  const Matrix to_pixels{scale, 0, 0, scale}, to_points{1 / scale, 0, 0, 1 / scale};
  for (const Glyph& glyph : content.glyphs) {
    // A "letter" of an OCR layer that is several lines high is a piece of a drawing.
    const float rim = kTextRimEm * content.span(glyph).size;
    if (!is_ocr || glyph.box.height() < content.height / 30) erase(to_pixels(glyph.box.grown(rim, rim / 2)));
  }
  const Box sheet = to_pixels(content.page()), inner = sheet.grown(-kEdgeShare * sheet.x1, -kEdgeShare * sheet.y1);
  for (const Box& edge : {Box{0, 0, sheet.x1, inner.y0}, Box{0, inner.y1, sheet.x1, sheet.y1},
                          Box{0, 0, inner.x0, sheet.y1}, Box{inner.x1, 0, sheet.x1, sheet.y1}})
    erase(edge);

  // What reaches in from there is the shadow of the sheet or of the binding.
  const auto is_shadow = [&](const Box& box) { return box.grown(2, 2).share_in(inner) < 0.9999f; };
  const auto across = [&](int y, int x) { return ink[y * columns + x]; };
  const auto down = [&](int x, int y) { return ink[y * columns + x]; };
  if (!is_ocr) {
    content.shows_print = is_print(connected_runs(rows, columns, 1, kBlotGap, across));
    return;
  }
  std::vector<Box> rules = connected_runs(rows, columns, kLeastRulePixels, 0, across);
  for (const Box& box : connected_runs(columns, rows, kLeastRulePixels, 0, down)) rules.push_back(box.transposed());
  for (const Box& box : rules) {
    const bool level = box.width() > box.height();
    const float thickness = level ? box.height() : box.width(), length = level ? box.width() : box.height();
    if (thickness > kMostRuleThickness + length / 100) continue;  // a skewed scan makes a long rule look thicker
    const Box line = level ? box.grown(0, 0.5f - thickness / 2) : box.grown(0.5f - thickness / 2, 0);
    if (!is_shadow(box)) content.shapes.push_back({to_points(line), kBlack, kOnTop, kStroked | kRectangle});
    erase(box.grown(1, 1));
  }
  for (const Box& box : connected_runs(rows, columns, 1, kBlotGap, across))
    if (box.width() + box.height() >= 2 * kLeastBlotPixels && std::min(box.width(), box.height()) > 2 &&
        !is_shadow(box))
      content.shapes.push_back({to_points(box.grown(1, 1)), kBlack, kOnTop, kStroked});
}

}  // namespace edgelayout
