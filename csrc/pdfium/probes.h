// Questions that only rendering can answer. They change objects, so the page is not fit to draw afterwards.
#pragma once

#include "content/visibility.h"
#include "pdfium/annotations.h"
#include "pdfium/objects.h"

namespace edgelayout::pdfium {

// All that is painted on a page.
struct Scene {
  const Page& page;
  const std::vector<Object>& objects;
  Annotations& annotations;
  std::span<const Annotation> shown;
};

// Removes the shapes, and empties the clip of the spans, that lie on a layer which is switched off.
void drop_hidden_layers(const Page& page, const std::vector<Object>& objects, Content& content);

// What `find_sights` finds, with the annotations taken into account and every doubt settled.
std::vector<Sight> find_sights(const Scene& scene, const Content& content);

// Removes the words that annotations after the one at `index` hide. Its own glyphs are those from `first_glyph` on.
// Returns whether that took a rendering.
bool drop_covered_words(const Scene& scene, size_t index, size_t first_glyph, Content& content);

// Keeps a text object out of the next text page, where it would displace a visible copy of itself.
void banish(const Object& object);

}  // namespace edgelayout::pdfium
