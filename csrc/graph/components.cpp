#include "graph/components.h"

#include <queue>
#include <tuple>
#include <unordered_map>

#include "common/collections.h"

namespace edgelayout {
namespace {

constexpr float kPositive = 0.5f;

struct Between {
  float sum = 0, count = 0;
  float mean() const { return sum / count; }
};

}  // namespace

std::vector<std::vector<int>> find_components(int node_count, const std::vector<Link>& links) {
  // Only links within a plain connected component can ever count, and most of those have no doubt in them at all.
  DisjointSets plain(node_count), sets(node_count);
  for (const Link& link : links)
    if (link.probability > kPositive) plain.join(link.a, link.b);
  std::vector<bool> disputed(node_count);
  for (const Link& link : links)
    if (link.probability <= kPositive && plain.find(link.a) == plain.find(link.b)) disputed[plain.find(link.a)] = true;

  std::vector<std::unordered_map<int, Between>> adjacent(node_count);
  for (const Link& link : links) {
    if (link.a == link.b || plain.find(link.a) != plain.find(link.b)) continue;
    if (!disputed[plain.find(link.a)]) {
      sets.join(link.a, link.b);
      continue;
    }
    Between& between = adjacent[link.a][link.b];
    between.sum += link.probability, ++between.count;
    adjacent[link.b][link.a] = between;
  }
  std::priority_queue<std::tuple<float, int, int>> queue;
  const auto offer = [&](int a, int b, const Between& between) {
    if (between.mean() > kPositive) queue.emplace(between.mean(), std::min(a, b), std::max(a, b));
  };
  for (int a = 0; a < node_count; ++a)
    for (const auto& [b, between] : adjacent[a])
      if (a < b) offer(a, b, between);

  while (!queue.empty()) {
    auto [mean, keeper, other] = queue.top();
    queue.pop();
    const auto current = adjacent[keeper].find(other);
    if (current == adjacent[keeper].end() || current->second.mean() != mean) continue;
    // Moving the shorter list keeps the whole near-linear.
    if (adjacent[keeper].size() < adjacent[other].size()) std::swap(keeper, other);
    sets.join(keeper, other);
    for (const auto& [third, moved] : std::exchange(adjacent[other], {})) {
      adjacent[third].erase(other);
      if (third == keeper) continue;
      Between& between = adjacent[keeper][third];
      between.sum += moved.sum, between.count += moved.count;
      offer(keeper, third, adjacent[third][keeper] = between);
    }
  }
  return sets.sets();
}

}  // namespace edgelayout
