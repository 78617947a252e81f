#include "content/tags.h"

namespace edgelayout {

std::vector<int> blocks_of_words(const Tags& tags, const std::vector<Box>& words, const Box& page) {
  // A square of the grid is about two lines high. Only a pile of overprinted text fills one.
  constexpr int kSquaresOnLongSide = 32;
  constexpr size_t kMostRunsInSquare = 256;
  const Grid grid(page, kSquaresOnLongSide);
  std::vector<std::vector<const TagRun*>> squares(grid.size());
  for (const TagRun& run : tags.runs)
    grid.each_cell(run.box, [&](int square) {
      if (squares[square].size() < kMostRunsInSquare) squares[square].push_back(&run);
    });
  std::vector<int> blocks;
  for (const Box& word : words) {
    int block = kUntagged;
    float most = 0;
    for (const TagRun* run : squares[grid.cell(word.center())]) {
      // The boxes of tight lines overlap, so the run that is most nearly the word's own line wins.
      const float fit = word.share_in(run->box) + run->box.share_in({run->box.x0, word.y0, run->box.x1, word.y1});
      if (run->box.contains(word.center()) && fit > most) block = run->block, most = fit;
    }
    blocks.push_back(block);
  }
  return blocks;
}

}  // namespace edgelayout
