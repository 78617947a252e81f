#include "running/lines.h"

#include "common/collections.h"

namespace edgelayout::running {
namespace {

// Each line is compared with the rest of its page. No real page has more of them in its margins.
constexpr size_t kMaxLines = 24;
// Copies of a line differ by no more than this in height and in size, in points.
constexpr float kMostDrift = 3, kMostResize = 0.5f;

// A page of small print has more characters than this, but no more say in what the body's size is.
constexpr float kFullPageCharacters = 1500;

// The text that the page model took for the body.
struct Block {
  std::vector<Box> boxes;
  float size = 0, weight = 0;  // of most of it, and how much that says about other pages
};

Block block_of(const Page& page) {
  Block block;
  Tally<float> sizes;
  for (const Region& region : page.regions) {
    // A picture that reaches from the top margin to the bottom one says nothing about where the text ends.
    const bool is_backdrop = region.kind == Kind::kPicture && region.box.height() > (1 - kMargin / 2) * page.height;
    if (region.text.empty() || region.kind == Kind::kRunning || is_backdrop) continue;
    // Other kinds give the body's size only where there is no text.
    const bool is_prose = region.kind == Kind::kText || region.kind == Kind::kItem;
    const float weight = static_cast<float>(region.text.size()) / (is_prose                        ? 1
                                                                   : region.kind == Kind::kHeading ? 1024
                                                                                                   : 32);
    block.boxes.push_back(region.box), sizes.add(region.size, weight);
    block.weight = std::min(block.weight + weight, kFullPageCharacters);
  }
  block.size = sizes.most();
  return block;
}

void place(Line& line, const Block& block) {
  const Box& box = line.region->box;
  Box rest = Box::none();  // without its own row, where the other parts of a running line stand
  for (const Box& other : block.boxes)
    if (std::max(std::abs(other.y0 - box.y0), std::abs(other.y1 - box.y1)) > line.region->size) rest |= other;
  const float down = box.center().y / line.page->height, across = box.center().x / line.page->width;
  const float above = rest.y0 - box.y1, below = box.y0 - rest.y1, beside = std::max(rest.x0 - box.x1, box.x0 - rest.x1);
  // The last page of a chapter can end high up, and its footer with it.
  line.is_low = down > 0.5f || (rest.valid() && below > 0 && down > kMargin);
  line.depth = std::min(down, 1 - down), line.gap = line.is_low ? below : above, line.indent = box.x0 - rest.x0;
  const bool is_beside = beside > 0 && line.gap < 0, is_sideways = box.height() > 4 * box.width();
  if (is_beside) line.gap = beside;
  if (is_beside || is_sideways) line.depth = std::min({across, 1 - across, line.depth});
}

// Of a text such as "xix", which numbers a page of the front matter. 0 for any other text.
int roman_value(std::u32string_view text) {
  constexpr std::u32string_view kNumerals = U"ivxl";
  constexpr int kValues[] = {1, 5, 10, 50};
  int total = 0, last = 0;
  for (const char32_t code : text) {
    const size_t at = kNumerals.find(code | 0x20);  // blind to case
    if (at == kNumerals.npos) return 0;
    total += kValues[at] - (last < kValues[at] ? 2 * last : 0);
    last = kValues[at];
  }
  return total;
}

void read_numbers(Line& line) {
  constexpr int kLargest = 100'000'000;
  if (const int value = roman_value(line.region->text)) {
    line.numbers = {value}, line.words = hashed(line.words, '0');
    return;
  }
  bool is_in_number = false;
  for (const char32_t code : line.region->text) {
    const bool is_digit = code >= '0' && code <= '9';
    if (is_digit && !is_in_number) line.numbers.push_back(0);
    if (is_digit) line.numbers.back() = line.numbers.back() % kLargest * 10 + static_cast<int>(code - '0');
    if (!is_digit || !is_in_number) line.words = hashed(line.words, is_digit ? '0' : code);
    is_in_number = is_digit;
  }
}

std::vector<Line> lines_of(const Page& page, const Block& block) {
  // The model may have taken the first or the last row for body text.
  float top = kInfinity, bottom = 0;
  for (const Box& box : block.boxes) top = std::min(top, box.y1), bottom = std::max(bottom, box.y0);
  std::vector<Line> lines;
  for (const Region& region : page.regions)
    if (region.text.size() <= kMaxCharacters &&
        (region.kind == Kind::kRunning || region.is_artifact || region.box.y0 < top || region.box.y1 > bottom))
      lines.push_back({&page, &region});
  if (lines.size() > kMaxLines) lines.erase(lines.begin() + kMaxLines / 2, lines.end() - kMaxLines / 2);
  for (Line& line : lines) place(line, block), read_numbers(line);
  return lines;
}

bool is_copy(const Line& line, const Line& other, int step) {
  const Box &a = line.region->box, &b = other.region->box;
  if (line.region->text.empty() && std::abs(a.width() - b.width()) + std::abs(a.height() - b.height()) > kMostDrift)
    return false;
  return line.words == other.words && std::ranges::equal(line.numbers, other.numbers, [&](int own, int theirs) {
           return theirs == own || theirs == own + step;
         });
}

void compare(Line& line, const std::vector<Line>& others, const Block& block, int step) {
  const Region& own = *line.region;
  bool copied = false, renumbered = false, moved = false, marked = false, counts = false, twinned = false;
  for (const Line& other : others) {
    if (other.is_low != line.is_low || std::abs(other.region->size - own.size) > kMostResize) continue;
    const bool is_level = std::abs(other.region->box.y0 - own.box.y0) <= kMostDrift;
    const bool is_labelled = other.region->kind == Kind::kRunning;
    twinned |= is_level && is_labelled;
    for (const int number : other.numbers)
      counts |=
          !line.numbers.empty() && (number == line.numbers.front() + step || number == line.numbers.back() + step);
    if (!is_copy(line, other, step)) continue;
    renumbered |= other.numbers != line.numbers;
    copied |= is_level, moved |= !is_level, marked |= is_labelled || other.region->is_artifact;
  }
  Recurrence& seen = line.seen;
  ++seen.pages, seen.copies += copied, seen.earlier_copies += copied && step < 0, seen.moved_copies += moved;
  seen.renumbered_copies += renumbered, seen.marked_copies += marked, seen.counting += counts, seen.twins += twinned;
  seen.taken += std::ranges::any_of(block.boxes, [&](const Box& b) { return b.y0 < own.box.y1 && b.y1 > own.box.y0; });
}

}  // namespace

std::vector<std::vector<Line>> find_lines(const std::vector<Page>& pages) {
  std::vector<Block> blocks;
  std::vector<std::vector<Line>> lines;
  for (const Page& page : pages) blocks.push_back(block_of(page)), lines.push_back(lines_of(page, blocks.back()));
  for (int at = 0, count = static_cast<int>(pages.size()); at < count; ++at) {
    Tally<float> sizes;
    sizes.add(blocks[at].size, blocks[at].weight);
    for (int other = std::max(at - kReachPages, 0); other <= std::min(at + kReachPages, count - 1); ++other) {
      const int step = pages[other].index - pages[at].index;
      if (!step || std::abs(step) > kReachPages) continue;
      sizes.add(blocks[other].size, blocks[other].weight);
      for (Line& line : lines[at]) compare(line, lines[other], blocks[other], step);
    }
    const float nearby_size = sizes.most() > 0 ? sizes.most() : kUsualSize;
    for (Line& line : lines[at])
      line.nearby_size = nearby_size, line.page_size = blocks[at].size > 0 ? blocks[at].size : nearby_size;
  }
  return lines;
}

}  // namespace edgelayout::running
