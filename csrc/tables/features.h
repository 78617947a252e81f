// What the table network sees of each site, line and strip. Retrain it after any change here.
#pragma once

#include "tables/lattice.h"

namespace edgelayout::tables {

constexpr int kSiteFeatures = 84, kLineFeatures = 41, kStripFeatures = 30;
// A site, and its neighbours to the left, to the right, above and below.
constexpr int kSiteNeighbours = 5;
// A line or a strip, and the ones before and after it.
constexpr int kBandNeighbours = 3;

// Each points at a row for every site, line or strip. What has no neighbour on some side stands in for it itself.
struct Features {
  float *sites, *lines, *strips;
  int64_t* adjacent;      // the sites next to each site
  int64_t* nearest_text;  // the nearest sites that have text
  int64_t *around_lines, *around_strips;
};

void write_features(const Lattice& lattice, const Features& out);

}  // namespace edgelayout::tables
