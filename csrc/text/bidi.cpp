#include "text/bidi.h"

#include <string_view>

#include "common/unicode.h"

namespace edgelayout {
namespace {

using enum Direction;

constexpr std::u32string_view kPairs = U"()[]{}«»";

struct Cluster {
  size_t begin, end;
  Direction direction;
};

// "1,240.5" and "45%" are each one number. After Arabic letters, neither a hyphen nor a sign belongs to it.
void join_numbers(std::vector<Cluster>& clusters, const std::vector<Glyph>& line) {
  const bool arabic =
      std::any_of(line.begin(), line.end(), [](const Glyph& g) { return g.code >= 0x620 && is_right_to_left(g.code); });
  const auto is_number = [&](size_t i) { return i < clusters.size() && clusters[i].direction == kNumber; };
  for (size_t i = 0; i < clusters.size(); ++i) {
    const bool is_sign = line[clusters[i].begin].code == '-' || line[clusters[i].begin].code == '+';
    if (clusters[i].direction == kNumberSeparator && is_number(i - 1) && is_number(i + 1) && !(arabic && is_sign))
      clusters[i].direction = kNumber;
  }
  for (size_t i = 0; i < clusters.size() && !arabic; ++i)
    if (clusters[i].direction == kNumberAffix && (is_number(i - 1) || is_number(i + 1)))
      clusters[i].direction = kNumber;
}

// Reverses each stretch that runs against the line: from a letter of `direction` to the last such before one of the
// line's own direction. A number behind Latin words goes with them, as in "Windows 11".
void reverse_stretches(std::vector<Cluster>& clusters, const std::vector<Glyph>& line, Direction direction) {
  const Direction own = direction == kLeftToRight ? kRightToLeft : kLeftToRight;
  for (auto first = clusters.begin(), stop = first; first != clusters.end(); first = stop) {
    stop = first + 1;
    if (first->direction != direction) continue;
    for (auto at = stop; at != clusters.end() && at->direction != own; ++at)
      if (at->direction == direction || (direction == kLeftToRight && at->direction == kNumber)) stop = at + 1;
    // A bracket that was opened within it closes within it.
    const auto is_bracket = [&](const Cluster& cluster) {
      return kPairs.find(line[cluster.begin].code) != kPairs.npos;
    };
    if (stop != clusters.end() && is_bracket(*stop) && std::count_if(first, stop, is_bracket) % 2) ++stop;
    std::reverse(first, stop);
  }
}

// Digits are read from left to right wherever they stand.
void restore_numbers(std::vector<Cluster>& clusters) {
  const auto is_number = [](const Cluster& cluster) { return cluster.direction == kNumber; };
  for (auto at = clusters.begin(); (at = std::find_if(at, clusters.end(), is_number)) != clusters.end();) {
    const auto past = std::find_if_not(at, clusters.end(), is_number);
    std::sort(at, past, [](const Cluster& a, const Cluster& b) { return a.begin < b.begin; });
    at = past;
  }
}

// Files map a mirrored bracket to either of the pair, so what stands around it decides which one is meant.
void face_brackets(std::vector<Glyph>& line) {
  const auto is_word = [&](size_t i) {
    return i < line.size() && line[i].code != ' ' && category(line[i].code) != Category::kPunctuation;
  };
  bool open[kPairs.size() / 2] = {};
  for (size_t i = 0; i < line.size(); ++i) {
    const size_t at = kPairs.find(line[i].code);
    if (at == kPairs.npos) continue;
    const bool free_before = i == 0 || line[i - 1].code == ' ';
    const bool free_after = i + 1 == line.size() || line[i + 1].code == ' ';
    bool& opens = open[at / 2];
    opens = free_before != free_after ? free_before : is_word(i - 1) != is_word(i + 1) ? is_word(i + 1) : !opens;
    line[i].code = kPairs[at / 2 * 2 + !opens];
  }
}

}  // namespace

void to_logical_order(std::vector<Glyph>& line, bool right_to_left) {
  std::vector<Cluster> clusters;
  for (size_t i = 0; i < line.size(); ++i) {
    const Direction direction = character(line[i].code).direction;
    // A ligature, or a letter with its marks, is in logical order inside.
    const bool attached = line[i].flags & kSameCluster ||
                          (line[i].code == ' ' && i + 1 < line.size() && line[i + 1].flags & kSameCluster);
    if (i && attached) {
      clusters.back().end = i + 1;
    } else {
      clusters.push_back({i, i + 1, direction});
    }
  }
  join_numbers(clusters, line);
  reverse_stretches(clusters, line, right_to_left ? kLeftToRight : kRightToLeft);
  if (right_to_left) std::reverse(clusters.begin(), clusters.end());
  restore_numbers(clusters);
  std::vector<Glyph> logical;
  for (const Cluster& cluster : clusters)
    logical.insert(logical.end(), &line[cluster.begin], line.data() + cluster.end);
  line = std::move(logical);
  face_brackets(line);
}

}  // namespace edgelayout
