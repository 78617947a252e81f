#include "pdfium/objects.h"

#include <unordered_map>

#include "common/collections.h"
#include "common/errors.h"
#include "content/fonts.h"
#include "pdfium/marks.h"

namespace edgelayout::pdfium {
namespace {

// How far the top of a slanted letter lies to the right of its foot, for each unit of its height.
constexpr float kLeastLean = 0.14f, kMostLean = 0.45f;
enum RenderMode { kStroke = 1, kFillStroke, kNoInk, kStrokeClip = 5, kClipOnly = 7 };
enum SegmentType { kLineTo, kBezierTo, kMoveTo };

// An edge that strays less than this from level or upright counts as straight, in points.
constexpr float kStraightTolerance = 0.3f;
// PDFium drops a text object that repeats one of this many before it.
constexpr size_t kRepeatWindow = 5;
// Smaller paths are neither tick boxes nor frames, and a page with more of the larger ones has a drawing.
constexpr float kLeastOutlinePoints = 4.5f;
constexpr int kMaxOutlines = 400;

struct Scope {
  Handle form;
  Matrix matrix;
  Box clip;
  int depth, alpha;
  bool is_artifact;
};

Point point_of(Handle segment) {
  Point point{};
  FPDFPathSegment_GetPoint(segment, &point.x, &point.y);
  return point;
}

bool is_slant(Point a, Point b) { return std::min(std::abs(a.x - b.x), std::abs(a.y - b.y)) > kStraightTolerance; }

uint32_t color_of(Handle object, bool stroke, const Scope& scope) {
  unsigned r = 0, g = 0, b = 0, a = 255;
  (stroke ? FPDFPageObj_GetStrokeColor : FPDFPageObj_GetFillColor)(object, &r, &g, &b, &a);
  return std::min<unsigned>(a, scope.alpha) << 24 | r << 16 | g << 8 | b;
}

Matrix matrix_of(Handle object, const Scope& scope) {
  Matrix matrix;
  FPDFPageObj_GetMatrix(object, &matrix);
  return matrix.then(scope.matrix);
}

// kRounded, kHollow and kSlanted, for a path that is no rectangle.
uint32_t describe_outline(Handle path, const Matrix& matrix, const Box& box) {
  // Two outlines whose corners are several curves each. More is a letter or a drawing.
  constexpr int kMostPoints = 220;
  // A circle fills 0.785 of its box. A ring's hole is smaller, and so is a path beside its stroke.
  constexpr float kLeastFill = 0.76f, kLeastArea = 0.45f;
  const int count = FPDFPath_CountSegments(path);
  if (count > kMostPoints) return 0;
  Box part = Box::none();
  Point first{}, last{};
  float area = 0;
  int outlines = 0;
  bool is_slanted = false, has_slanted = false;
  const auto finish = [&] {
    outlines += !is_slanted && std::abs(area) > kLeastFill * part.area() && part.area() > kLeastArea * box.area();
    has_slanted |= is_slanted, is_slanted = false, part = Box::none(), area = 0;
  };
  for (int i = 0; i < count; ++i) {
    const Handle segment = FPDFPath_GetPathSegment(path, i);
    const int type = FPDFPathSegment_GetType(segment);
    const Point point = matrix(point_of(segment));
    if (type == kMoveTo) finish(), first = last = point;
    is_slanted |= type == kLineTo && is_slant(last, point);
    area += ((last.x - first.x) * (point.y - first.y) - (point.x - first.x) * (last.y - first.y)) / 2;
    part |= Box::around(last = point);
  }
  finish();
  return (outlines ? kRounded : 0u) | (outlines > 1 ? kHollow : 0u) | (has_slanted ? kSlanted : 0u);
}

class Walk {
 public:
  Walk(bool has_layers, Content& content) : has_layers_(has_layers), content_(content) {}

  void visit(Handle object, const Scope& scope) {
    const int type = FPDFPageObj_GetType(object);
    const Box clip = clip_of(object, scope);
    if (type == kFormObject) return visit_form(object, scope, clip);
    Box bounds{};
    FPDFPageObj_GetBounds(object, &bounds.x0, &bounds.y0, &bounds.x1, &bounds.y1);
    bounds = scope.matrix(bounds);
    const Box box = bounds & clip;
    bool has_ink = true;
    if (type == kTextObject) {
      has_ink = add_span(object, scope, bounds, clip);
    } else if (!box.valid()) {
      return;
    } else if (type == kPathObject) {
      has_ink = add_path(object, scope, box);
    } else {
      const uint32_t opacity = color_of(object, false, scope) & kBlack;
      content_.shapes.push_back({box, opacity | 0x808080, order(), type == kImageObject ? kImage : kShading | kFilled});
    }
    check_shapes(content_.shapes.size());
    check_glyphs(content_.spans.size());
    const Handle mark = has_layers_ ? layer_mark(object) : nullptr;
    objects.push_back({object, box, {scope.form, mark}, type == kTextObject, has_ink && box.area() > 0});
  }

  std::vector<Object> objects;
  std::vector<Handle> fonts;

 private:
  uint32_t order() const { return static_cast<uint32_t>(objects.size()); }

  void visit_form(Handle form, const Scope& scope, const Box& clip) {
    check_form_depth(scope.depth + 1);
    const Scope inner{form,
                      matrix_of(form, scope),
                      clip,
                      scope.depth + 1,
                      alpha(color_of(form, false, scope)),
                      scope.is_artifact || is_artifact(form)};
    const size_t first_shape = content_.shapes.size();
    const int count = FPDFFormObj_CountObjects(form);
    for (int i = 0; i < count; ++i) visit(FPDFFormObj_GetObject(form, i), inner);
    // A lone fill in a group is how browsers paint through a mask, such as that of a heading in a gradient.
    if (content_.shapes.size() == first_shape + 1 && count == 1 && FPDFPageObj_HasTransparency(form))
      content_.shapes.back().flags &= ~kRectangle;
  }

  Box clip_of(Handle object, const Scope& scope) {
    Box clip = scope.clip;
    const Handle paths = FPDFPageObj_GetClipPath(object);
    for (int path = 0, count = FPDFClipPath_CountPaths(paths); path < count; ++path) {
      // Objects share their clip's points, so the first point's address names the path.
      const Handle first = FPDFClipPath_GetPathSegment(paths, path, 0);
      if (!first) continue;
      const auto [entry, is_new] = clips_.try_emplace(first, Box::none());
      if (is_new)
        for (int i = 0, points = FPDFClipPath_CountPathSegments(paths, path); i < points; ++i)
          entry->second |= Box::around(point_of(FPDFClipPath_GetPathSegment(paths, path, i)));
      clip = clip & scope.matrix(entry->second);
    }
    return clip;
  }

  Font font_of(Handle object) {
    const Handle handle = FPDFTextObj_GetFont(object);
    const auto [entry, is_new] = fonts_.try_emplace(handle);
    Font& font = entry->second;
    if (!is_new) return font;
    fonts.push_back(handle);
    char name[256] = {};
    FPDFFont_GetBaseFontName(handle, name, sizeof name - 1);
    font = describe_font(name, std::max(0, FPDFFont_GetFlags(handle)));
    size_t bytes = 0;
    FPDFFont_GetFontData(handle, nullptr, 0, &bytes);
    // Only a Type 3 font is embedded without a font program.
    if (FPDFFont_GetIsEmbedded(handle) == 1) font.flags |= bytes ? kEmbedded : kType3;
    if (!name[0]) font.id = static_cast<uint32_t>(fonts_.size());
    // PDFium's two stand-ins for any font are "Chrome Sans MM" and "Chrome Serif MM".
    if (!(font.flags & (kEmbedded | kType3)) && FPDFFont_GetFamilyName(handle, name, sizeof name - 1) &&
        std::string_view(name).starts_with("Chrome S") && std::string_view(name).ends_with(" MM"))
      font.flags |= kGenericFont;
    return font;
  }

  bool add_span(Handle object, const Scope& scope, const Box& bounds, const Box& clip) {
    float size = 0;
    FPDFTextObj_GetFontSize(object, &size);
    const Matrix m = matrix_of(object, scope);
    const float degrees = m.b == 0 && m.a * size > 0 ? 0 : std::atan2(m.b * size, m.a * size) / kRadiansPerDegree;
    const int mode = FPDFTextObj_GetTextRenderMode(object);
    const Font font = font_of(object);
    Span span{std::abs(size * (m.a * m.d - m.b * m.c)) / std::sqrt(m.a * m.a + m.b * m.b),
              bin_of(degrees + 360.5f, 720) % 360,
              font.id,
              color_of(object, mode == kStroke || mode == kStrokeClip, scope),
              order(),
              font.flags,
              clip};
    if (scope.is_artifact || is_artifact(object)) span.flags |= kArtifact;
    if (mode == kFillStroke) span.flags |= kBold;
    // A font that has no italics is slanted by the matrix instead, by 10 to 20 degrees.
    const float lean = std::abs((m.a * m.c + m.b * m.d) / (m.a * m.d - m.b * m.c));
    if (lean > kLeastLean && lean < kMostLean) span.flags |= kItalic;
    if (mode == kNoInk || alpha(span.color) < kLeastAlpha) span.flags |= kInvisible;
    if (mode == kClipOnly) span.flags |= kInvisible | kStencil;
    // Text is often drawn once for each of several clips. Only the first copy will be read, so it gets them all.
    for (size_t back = 1; back <= std::min(kRepeatWindow, text_bounds_.size()); ++back) {
      const Box& earlier = text_bounds_[text_bounds_.size() - back];
      if (std::abs(earlier.x0 - bounds.x0) + std::abs(earlier.y0 - bounds.y0) + std::abs(earlier.x1 - bounds.x1) < 1)
        content_.spans[content_.spans.size() - back].clip |= clip;
    }
    text_bounds_.push_back(bounds);
    content_.spans.push_back(span);
    return !(span.flags & kInvisible);
  }

  bool add_path(Handle object, const Scope& scope, const Box& box) {
    int filled = 0, stroked = 0;
    FPDFPath_GetDrawMode(object, &filled, &stroked);
    const uint32_t fill = filled ? color_of(object, false, scope) : 0;
    const uint32_t stroke = stroked ? color_of(object, true, scope) : 0;
    const uint32_t flags = (alpha(fill) ? kFilled : 0u) | (alpha(stroke) ? kStroked : 0u);
    if (!flags) return false;
    const Matrix m = matrix_of(object, scope);
    float pen = 0;
    if (flags & kStroked) FPDFPageObj_GetStrokeWidth(object, &pen);
    // Under a matrix that stretches one way only, what counts is the width across the path.
    const float scale = box.width() > box.height() ? std::hypot(m.b, m.d) : std::hypot(m.a, m.c);
    const Shape whole{box, flags & kFilled ? fill : stroke, order(), flags, pen * scale};
    const size_t before = content_.shapes.size();
    if (!add_rectangles(object, m, whole)) {
      content_.shapes.resize(before);
      content_.shapes.push_back(whole);
      if (std::min(box.width(), box.height()) > kLeastOutlinePoints && ++outlines_ <= kMaxOutlines)
        content_.shapes.back().flags |= describe_outline(object, m, box);
    }
    return true;
  }

  // One path may hold all the ruling of a page. Adds each of its parts, and gives up at a curve or a slant.
  bool add_rectangles(Handle path, const Matrix& matrix, const Shape& whole) {
    constexpr int kMostCorners = 5;
    Box part = Box::none();
    Point last{};
    int corners = 0;
    const auto finish = [&] {
      const uint32_t flags = whole.flags | (corners <= kMostCorners ? kRectangle : 0u);
      if (corners > 1 && (part & whole.box).valid())
        content_.shapes.push_back({part & whole.box, whole.color, whole.order, flags, whole.line_width});
      part = Box::none(), corners = 0;
    };
    for (int i = 0, count = FPDFPath_CountSegments(path); i < count; ++i) {
      const Handle segment = FPDFPath_GetPathSegment(path, i);
      const int type = FPDFPathSegment_GetType(segment);
      const Point point = matrix(point_of(segment));
      if (type == kMoveTo) {
        finish();
      } else if (type == kBezierTo || is_slant(last, point)) {
        return false;
      }
      part |= Box::around(last = point), ++corners;
    }
    finish();
    return true;
  }

  bool has_layers_;
  Content& content_;
  int outlines_ = 0;
  std::vector<Box> text_bounds_;
  std::unordered_map<Handle, Box> clips_;
  std::unordered_map<Handle, Font> fonts_;
};

}  // namespace

std::vector<Object> read_objects(const Page& page, bool has_layers, RecentFonts& fonts, Content& content) {
  Walk walk(has_layers, content);
  const Scope scope{nullptr, page.to_display, page.box, 0, 255, false};
  const int count = FPDFPage_CountObjects(page.handle.get());
  walk.objects.reserve(count);
  for (int i = 0; i < count; ++i) walk.visit(FPDFPage_GetObject(page.handle.get(), i), scope);
  for (const Handle font : walk.fonts) fonts.keep(page.document, font);
  return std::move(walk.objects);
}

}  // namespace edgelayout::pdfium
