#include "pdfium/probes.h"

#include <map>

#include "common/collections.h"

namespace edgelayout::pdfium {
namespace {

// Each probe passes over all objects. Past this many, the remaining groups count as visible.
constexpr int kMaxLayerProbes = 2000;
constexpr int kProbesPerLayer = 4;
constexpr float kLayerProbePixels = 128;

// Enough for a full stop of 6-point type to leave a trace.
constexpr float kPixelsPerPoint = 1.5f;
constexpr float kMaxProbePixels = 4e6f;
// Type smaller than this may vanish in the rendering although it is there.
constexpr float kLeastPixelsPerEm = 4;

void activate(const Object& object, bool active) { FPDFPageObj_SetIsActive(object.handle, active); }

bool leaves_ink(const Page& page, const Object& object) {
  activate(object, true);
  const Box area = object.box.grown(1, 1);
  const Bitmap bitmap = page.render(area, kLayerProbePixels / std::max(area.width(), area.height()), 0);
  activate(object, false);
  return std::any_of(bitmap.pixels.begin(), bitmap.pixels.end(), [](uint32_t pixel) { return alpha(pixel) > 0; });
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

void settle_doubts(const Page& page, const std::vector<Object>& objects, const Content& content,
                   std::vector<Sight>& sights) {
  Box area = Box::none();
  std::vector<bool> doubted(objects.size());
  for (size_t i = 0; i < sights.size(); ++i)
    if (is_doubt(sights[i])) area |= content.glyphs[i].box, doubted[content.span(content.glyphs[i]).order] = true;
  area = area & page.box;
  if (!area.valid()) return;
  const float scale = std::min(kPixelsPerPoint, std::sqrt(kMaxProbePixels) / std::max(area.width(), area.height()));

  for (size_t i = 0; i < objects.size(); ++i)
    if (objects[i].is_text) activate(objects[i], doubted[i]);
  const Bitmap with = page.render(area, scale, kWhite);
  for (size_t i = 0; i < objects.size(); ++i)
    if (doubted[i]) activate(objects[i], false);
  const Bitmap without = page.render(area, scale, kWhite);
  for (const Object& object : objects) activate(object, true);

  for (size_t i = 0; i < sights.size(); ++i) {
    if (!is_doubt(sights[i])) continue;
    const Glyph& glyph = content.glyphs[i];
    const float size = content.span(glyph).size;
    if (size * scale < kLeastPixelsPerEm) continue;
    // The rim of the box is shared with the neighbours.
    const Box box = glyph.box.grown(-0.2f * glyph.box.width(), -0.1f * glyph.box.height());
    const auto column = [&](float x) { return bin_of((x - area.x0) * scale, with.width); };
    const auto row = [&](float y) { return bin_of((y - area.y0) * scale, with.height); };
    bool differs = false;
    for (int y = row(box.y0); y <= row(box.y1) && !differs; ++y)
      for (int x = column(box.x0); x <= column(box.x1); ++x)
        differs |= color_distance(with.pixels[y * with.width + x], without.pixels[y * with.width + x]) > kLeastContrast;
    sights[i] = differs ? Sight::kSeen : Sight::kHidden;
  }
  // A thin or faint glyph can slip through the pixels. Between two that show, it shows too.
  for (size_t i = 1; i + 1 < sights.size(); ++i)
    if (sights[i] == Sight::kHidden && sights[i - 1] == Sight::kSeen && sights[i + 1] == Sight::kSeen &&
        content.glyphs[i - 1].span == content.glyphs[i + 1].span)
      sights[i] = Sight::kSeen;
}

}  // namespace edgelayout::pdfium
