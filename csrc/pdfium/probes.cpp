#include "pdfium/probes.h"

#include <map>

#include "common/collections.h"
#include "common/unicode.h"
#include "content/markup.h"
#include "pdfium/flattened.h"

namespace edgelayout::pdfium {
namespace {

// Each probe passes over all objects. Past this many, the remaining groups count as visible.
constexpr int kMaxLayerProbes = 2000;
constexpr int kProbesPerLayer = 4;
constexpr float kLayerProbePixels = 128;

struct Resolution {
  float pixels_per_point, most_pixels_a_side;
};
// Enough for a full stop of 6-point type to leave a trace.
constexpr Resolution kCoarse{1.5f, 2000};
// Enough to tell one digit of 7-point type from another.
constexpr Resolution kFine{4, 3000};
constexpr int kProbeCells = 48;
// Type smaller than this may vanish in the rendering although it is there.
constexpr float kLeastPixelsPerEm = 4;
// In text that shows with less contrast than this, a thin letter can slip through the pixels.
constexpr int kFaintContrast = 4 * kLeastContrast;
// With this much, every letter would leave a trace.
constexpr int kStrongContrast = 10 * kLeastContrast;

// An image of one colour is stored in few pixels, or compresses to next to nothing: JPEG takes a byte for some 60
// pixels.
constexpr double kFewPixels = 4096, kMostPlainPixels = 1e6, kLeastPlainPixelsPerByte = 30, kHeaderBytes = 1000;
// An image no higher than a few lines is cheap to draw however it is stored, and is what a redaction looks like.
constexpr float kMostBarHeight = 40;

void activate(const Object& object, bool active) { FPDFPageObj_SetIsActive(object.handle, active); }

bool leaves_ink(const Page& page, const Object& object) {
  activate(object, true);
  const Box area = object.box.grown(1, 1);
  Bitmap bitmap(area, kLayerProbePixels / std::max(area.width(), area.height()), 0);
  page.draw(bitmap, false);
  activate(object, false);
  return std::any_of(bitmap.pixels.begin(), bitmap.pixels.end(), [](uint32_t pixel) { return alpha(pixel) > 0; });
}

bool may_be_plain(const Object& image) {
  unsigned columns = 0, rows = 0;
  FPDFImageObj_GetImagePixelSize(image.handle, &columns, &rows);
  const double pixels = 1.0 * columns * rows;
  if (FPDFPageObj_HasTransparency(image.handle)) return false;  // as a drop shadow has
  if (pixels <= kFewPixels || std::min(image.box.width(), image.box.height()) <= kMostBarHeight) return true;
  return pixels <= kMostPlainPixels &&
         FPDFImageObj_GetImageDataRaw(image.handle, nullptr, 0) <= kHeaderBytes + pixels / kLeastPlainPixelsPerByte;
}

// Draws the objects whose order passes `test`, and the annotations from the one at `first_annotation` on.
template <class Test>
Bitmap render(const Scene& scene, const Box& area, uint32_t background, size_t first_annotation, Test test,
              Resolution resolution = kCoarse) {
  const float side = std::max(area.width(), area.height());
  const float scale = std::min(resolution.pixels_per_point, resolution.most_pixels_a_side / side);
  for (size_t i = 0; i < scene.objects.size(); ++i) activate(scene.objects[i], test(i));
  Bitmap bitmap = scene.annotations.render(scene.page, scene.shown, area, scale, background, first_annotation);
  for (const Object& object : scene.objects) activate(object, true);
  return bitmap;
}

// The largest contrast between two renderings of an area, within `box`.
int difference(const Bitmap& a, const Bitmap& b, const Box& box) {
  int most = 0;
  a.each_pixel(box, [&](size_t i) { most = std::max(most, contrast(a.pixels[i], b.pixels[i])); });
  return most;
}

// The rim of a glyph's box is shared with its neighbours.
Box without_rim(const Box& box) { return box.grown(-0.2f * box.width(), -0.1f * box.height()); }

// Where a part of the scene lets nothing under it show.
class Cover {
 public:
  template <class Test>
  Cover(const Scene& scene, const Box& area, size_t first_annotation, Test test)
      : on_white_(render(scene, area, kWhite, first_annotation, test)),
        on_black_(render(scene, area, kBlack, first_annotation, test)) {}
  // Of annotations alone.
  Cover(const Scene& scene, const Box& area, size_t first_annotation)
      : Cover(scene, area, first_annotation, [](size_t) { return false; }) {}

  bool hides(const Glyph& glyph, const Span& span) const {
    return difference(on_white_, on_black_, without_rim(core_of(glyph, span))) <= kLeastContrast;
  }

  // Whether `box` is all one colour: `color`, if that is given.
  bool is_blank(const Box& box, std::optional<uint32_t> color) const {
    constexpr float kEdge = 2;  // for an outline and for smoothing, in points
    bool is_even = true;
    on_white_.each_pixel(box.grown(-std::min(kEdge, box.width() / 2), -std::min(kEdge, box.height() / 2)),
                         [&](size_t i) {
                           if (!color) color = on_white_.pixels[i];
                           is_even &= contrast(*color, on_white_.pixels[i]) <= kLeastContrast;
                         });
    return is_even;
  }

 private:
  Bitmap on_white_, on_black_;
};

// Whether the glyph is known to have ink in its core. It cannot be read by a tip that sticks out from under a cover.
bool fills_core(const Glyph& glyph) {
  constexpr uint32_t kEndOfCyrillic = 0x530;
  return glyph.code < kEndOfCyrillic && is_alphanumeric(glyph.code) && category(glyph.code) != Category::kLetter &&
         !(glyph.flags & (kUnmapped | kRaisedForm | kLoweredForm));
}

// Whether its colour differs well from all that lies behind it.
bool stands_out(const Glyph& glyph, const Span& span, const Bitmap& backdrop) {
  int least = 255;
  backdrop.each_pixel(glyph.box, [&](size_t i) { least = std::min(least, contrast(span.color, backdrop.pixels[i])); });
  return alpha(span.color) == 255 && least >= kStrongContrast;
}

// Brings back the glyphs under an image that shows them. `shown` is a coarse rendering of an area that holds them all.
void restore_flattened(const Scene& scene, const Content& content, const Bitmap& shown, size_t first_annotation,
                       Sights& all) {
  std::vector<size_t> covered = all.under_images;
  std::erase_if(covered, [&](size_t i) { return all.of_glyph[i] != Sight::kHidden; });
  if (covered.size() < kLeastFlattenedGlyphs) return;
  std::vector<bool> is_covered(scene.objects.size());
  Box area = Box::none();
  for (const size_t i : covered) {
    is_covered[content.span(content.glyphs[i]).order] = true;
    area |= content.glyphs[i].box;
  }
  const auto ink_of = [&](const Box& part, Resolution resolution) {
    return render(scene, part, 0, scene.shown.size(), [&](size_t i) -> bool { return is_covered[i]; }, resolution);
  };
  if (!may_be_flattened(content, covered, ink_of(shown.area, kCoarse), shown)) return;
  area = area.grown(1, 1) & scene.page.box;
  const auto is_drawn = [&](size_t i) { return !scene.objects[i].is_text || is_covered[i]; };
  const Bitmap in_detail = render(scene, area, kWhite, first_annotation, is_drawn, kFine);
  for (const size_t i : find_flattened(content, covered, ink_of(area, kFine), in_detail))
    all.of_glyph[i] = Sight::kSeen;
}

// Settles the doubts about glyphs with ink of their own, by whether the page looks different without them.
void settle_inked(const Scene& scene, const Content& content, size_t first_annotation, Sights& all) {
  std::vector<Sight>& sights = all.of_glyph;
  const auto is_open = [&](size_t i) { return is_doubt(sights[i]) && !all.is_pictured[i]; };
  Box area = Box::none();
  const Grid grid(scene.page.box, kProbeCells);
  std::vector<bool> has_doubt(grid.size());
  for (size_t i = 0; i < sights.size(); ++i) {
    if (!is_open(i)) continue;
    const Glyph& glyph = content.glyphs[i];
    area |= glyph.box;
    grid.each_cell(glyph.box, [&](int cell) { has_doubt[cell] = true; });
  }
  area = area & scene.page.box;
  if (!area.valid()) return;
  // A few glyphs far apart should not cost the drawing of all that lies between them.
  std::vector<bool> matters(scene.objects.size());
  for (size_t i = 0; i < matters.size(); ++i)
    if (!scene.objects[i].is_text)
      grid.each_cell(scene.objects[i].box, [&](int cell) { matters[i] = matters[i] || has_doubt[cell]; });
  const auto is_shape = [&](size_t i) -> bool { return matters[i]; };
  const Bitmap without = render(scene, area, kWhite, first_annotation, is_shape);
  // Most doubts are of print on an image that could have had its colour. The image alone shows that it has not.
  std::vector<bool> doubted(scene.objects.size());
  std::vector<int> traces(sights.size());
  for (size_t i = 0; i < sights.size(); ++i) {
    if (!is_open(i)) continue;
    const Glyph& glyph = content.glyphs[i];
    if (!all.is_covered[i] && stands_out(glyph, content.span(glyph), without)) {
      sights[i] = Sight::kSeen, traces[i] = kStrongContrast;
    } else {
      doubted[content.span(glyph).order] = true;
    }
  }
  if (std::ranges::find(doubted, true) == doubted.end()) return;
  const Bitmap with =
      render(scene, area, kWhite, first_annotation, [&](size_t i) { return is_shape(i) || doubted[i]; });

  for (size_t i = 0; i < sights.size(); ++i) {
    const Glyph& glyph = content.glyphs[i];
    const Span& span = content.span(glyph);
    if (!is_open(i) || span.size * with.scale < kLeastPixelsPerEm) continue;
    const bool by_core = fills_core(glyph) && !(span.flags & kMathFont);
    traces[i] = difference(with, without, without_rim(by_core ? core_of(glyph, span) : glyph.box));
    sights[i] = traces[i] > kLeastContrast ? Sight::kSeen : Sight::kHidden;
  }
  // A faint letter, or a sign with its ink at the rim, can leave no trace. It shows if both neighbours left one.
  for (size_t i = 1; i + 1 < sights.size(); ++i) {
    const int beside = std::min(traces[i - 1], traces[i + 1]);
    if (sights[i] == Sight::kHidden && beside > kLeastContrast &&
        content.glyphs[i - 1].span == content.glyphs[i + 1].span &&
        (beside < kFaintContrast || !is_alphanumeric(content.glyphs[i].code)))
      sights[i] = Sight::kSeen;
  }
  restore_flattened(scene, content, with, first_annotation, all);
}

// A patch hides a part of a scan if it is opaque. It may also be where the words are shown: an image that is a piece
// of the scan, or a panel with their outlines on it. Then it is not blank.
void settle_patches(const Scene& scene, const Content& content, Sights& sights) {
  Box area = Box::none();
  std::vector<bool> is_patch(scene.objects.size());
  size_t first = scene.objects.size();
  for (const auto& [glyph, shape, has_picture_under] : sights.patches)
    area |= shape.box, is_patch[shape.order] = true, first = std::min<size_t>(first, shape.order);
  area = area & scene.page.box;
  if (!area.valid()) return;
  const Cover cover(scene, area, scene.shown.size(), [&](size_t i) {
    return is_patch[i] || (i > first && FPDFPageObj_GetType(scene.objects[i].handle) == kPathObject);
  });
  std::map<std::tuple<uint32_t, float, float>, bool> blank;
  for (const auto& [i, shape, has_picture_under] : sights.patches) {
    const Span& span = content.span(content.glyphs[i]);
    const auto [entry, is_new] = blank.try_emplace({shape.order, shape.box.x0, shape.box.y0});
    if (is_new) entry->second = cover.is_blank(shape.box, has_picture_under ? std::nullopt : std::optional(kBlack));
    const bool may_show_words = (shape.flags & kImage || span.flags & kInvisible) && !entry->second;
    sights.of_glyph[i] = !may_show_words && cover.hides(content.glyphs[i], span) ? Sight::kHidden : Sight::kSeen;
  }
}

// The glyphs that are not known to be hidden, and have an annotation over them that could hide them.
std::vector<int> under_annotations(const Scene& scene, const Content& content, const std::vector<Sight>& sights) {
  if (scene.shown.empty()) return {};
  const GlyphFinder finder(content);
  std::vector<int> found;
  std::vector<bool> is_found(sights.size());
  for (const Annotation& annotation : scene.shown) {
    std::vector<int> under = finder.within(annotation.box);
    // Most fields lie on a blank, and it is not worth a rendering to know whether that shows.
    std::erase_if(under, [&](int i) {
      const uint32_t code = content.glyphs[i].code;
      return is_found[i] || sights[i] == Sight::kHidden || (annotation.subtype == kWidget && code == '_');
    });
    if (under.empty() || !annotation.may_cover()) continue;
    for (const int i : under) is_found[i] = true, found.push_back(i);
  }
  return found;
}

}  // namespace

void banish(const Object& object) {
  const Matrix far_away{1, 0, 0, 1, 1e7f, 1e7f};
  FPDFPageObj_TransformF(object.handle, &far_away);
}

// PDFium honours layers when it renders, but has no call that says which are on.
void drop_hidden_layers(const Page& page, const std::vector<Object>& objects, Content& content) {
  std::map<std::pair<Handle, Handle>, size_t> position;
  std::vector<std::vector<int>> groups;
  for (int i = 0; i < static_cast<int>(objects.size()); ++i) {
    if (!objects[i].layer.first && !objects[i].layer.second) continue;
    const auto [entry, is_new] = position.try_emplace(objects[i].layer, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(i);
  }
  if (groups.empty()) return;
  for (auto& members : groups) sort_by(members, [&](int i) { return !objects[i].is_text; });
  sort_by(groups, [&](const auto& members) { return !objects[members[0]].is_text; });

  for (const Object& object : objects) activate(object, false);
  std::vector<bool> hidden(objects.size());
  int budget = kMaxLayerProbes;
  for (const auto& members : groups) {
    int tried = 0;
    bool shows = false;
    for (const int i : members)
      if (objects[i].has_ink && !shows && tried < kProbesPerLayer && budget > 0)
        shows = leaves_ink(page, objects[i]), ++tried, --budget;
    if (tried && !shows)
      for (const int i : members) hidden[i] = true;
  }
  for (const Object& object : objects) activate(object, true);

  std::erase_if(content.shapes, [&](const Shape& shape) { return hidden[shape.order]; });
  for (Span& span : content.spans)
    if (hidden[span.order]) span.clip = Box::none(), banish(objects[span.order]);
}

std::vector<Sight> find_sights(const Scene& scene, const Content& content) {
  std::vector<std::optional<bool>> plain(scene.objects.size());
  Sights sights = find_sights(content, [&](const Shape& image) {
    if (!plain[image.order]) plain[image.order] = may_be_plain(scene.objects[image.order]);
    return *plain[image.order];
  });
  settle_patches(scene, content, sights);

  const std::vector<int> under = under_annotations(scene, content, sights.of_glyph);
  Box pictured = Box::none();
  for (const int i : under) {
    if (sights.is_pictured[i]) {
      pictured |= content.glyphs[i].box;
    } else {
      sights.of_glyph[i] = std::max(sights.of_glyph[i], Sight::kLikelySeen), sights.is_covered[i] = true;
    }
  }
  settle_inked(scene, content, under.empty() ? scene.shown.size() : 0, sights);
  if (pictured = pictured & scene.page.box; pictured.valid()) {
    const Cover cover(scene, pictured, 0);
    for (const int i : under)
      if (sights.is_pictured[i] && cover.hides(content.glyphs[i], content.span(content.glyphs[i])))
        sights.of_glyph[i] = Sight::kHidden;
  }
  return std::move(sights.of_glyph);
}

bool drop_covered_words(const Scene& scene, size_t index, size_t first_glyph, Content& content) {
  std::vector<Glyph>& glyphs = content.glyphs;
  Box area = Box::none();
  for (size_t i = first_glyph; i < glyphs.size(); ++i) area |= glyphs[i].box;
  if (!area.valid()) return false;
  const Span& span = content.span(glyphs.back());
  const auto may_hide = [&](const Annotation& later) {
    const Box shared = later.box & area;
    return std::min(shared.width(), shared.height()) > 0.4f * span.size && later.may_cover();
  };
  if (std::ranges::none_of(scene.shown.subspan(index + 1), may_hide)) return false;
  const Cover cover(scene, area, index + 1);
  // The places of these glyphs are estimates, so a word goes or stays as a whole.
  std::vector<bool> hidden(glyphs.size());
  for (size_t begin = first_glyph, end; begin < glyphs.size(); begin = end) {
    size_t covered = cover.hides(glyphs[begin], span);
    const float touch = 0.1f * span.size;
    for (end = begin + 1; end < glyphs.size() && (glyphs[end].box.grown(touch, touch) & glyphs[end - 1].box).valid();
         ++end)
      covered += cover.hides(glyphs[end], span);
    std::fill(hidden.begin() + begin, hidden.begin() + end, 3 * covered >= end - begin);
  }
  remove_glyphs(content, [&](size_t i) { return hidden[i]; });
  return true;
}

}  // namespace edgelayout::pdfium
