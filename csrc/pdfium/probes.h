// Questions that only rendering can answer. They change objects, so the page is not fit to draw afterwards.
#pragma once

#include "content/visibility.h"
#include "pdfium/objects.h"

namespace edgelayout::pdfium {

// Removes the shapes, and empties the clip of the spans, that lie on a layer which is switched off.
void drop_hidden_layers(const Page& page, const std::vector<Object>& objects, Content& content);

// Turns every doubt into kSeen or kHidden, by whether the page looks different without the glyph.
void settle_doubts(const Page& page, const std::vector<Object>& objects, const Content& content,
                   std::vector<Sight>& sights);

// Keeps a text object out of the next text page, where it would displace a visible copy of itself.
void banish(const Object& object);

}  // namespace edgelayout::pdfium
