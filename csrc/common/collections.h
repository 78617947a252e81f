// Small containers and algorithms that several stages share.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

namespace edgelayout {

inline std::vector<int> indices(size_t count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

template <class T, class Key>
void sort_by(std::vector<T>& items, Key key) {
  const auto before = [&](const T& a, const T& b) { return key(a) < key(b); };
  // A stable sort allocates, and many lists are in order as they come.
  if (!std::is_sorted(items.begin(), items.end(), before)) std::stable_sort(items.begin(), items.end(), before);
}

// As `sort_by`, for indices with a float each. Most of a comparison sort's time goes on branches that it guessed wrong.
template <class Key>
void sort_by_float(std::vector<int>& items, Key key) {
  constexpr size_t kMostCounted = 96;
  const size_t count = items.size();
  std::vector<uint32_t> keys(count);
  for (size_t i = 0; i < count; ++i) {
    // Unsigned numbers in the floats' order. Adding 0 makes -0 equal to it.
    const auto bits = std::bit_cast<uint32_t>(key(items[i]) + 0.0f);
    keys[i] = bits >> 31 ? ~bits : bits | 1u << 31;
  }
  std::vector<int> moved(count);
  if (count <= kMostCounted) {
    for (size_t i = 0; i < count; ++i) {
      uint32_t place = 0;
      for (size_t j = 0; j < i; ++j) place += keys[j] <= keys[i];
      for (size_t j = i + 1; j < count; ++j) place += keys[j] < keys[i];
      moved[place] = items[i];
    }
    return items.swap(moved);
  }
  std::vector<uint32_t> moved_keys(count);
  for (int shift = 0; shift < 32; shift += 8) {
    uint32_t places[256] = {};
    for (const uint32_t bits : keys) ++places[bits >> shift & 255];
    std::exclusive_scan(places, places + 256, places, 0u);
    for (size_t i = 0; i < count; ++i) {
      const uint32_t place = places[keys[i] >> shift & 255]++;
      moved[place] = items[i], moved_keys[place] = keys[i];
    }
    items.swap(moved), keys.swap(moved_keys);
  }
}

// Reorders `values`, which must not be empty.
inline float median(std::vector<float>& values) {
  const auto middle = values.begin() + (values.size() - 1) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

// FNV-1a. Models are trained on its values, so it cannot be std::hash, which differs between platforms.
constexpr uint32_t kHashSeed = 2166136261u;
constexpr uint32_t hashed(uint32_t hash, uint32_t value) { return (hash ^ value) * 16777619u; }

// Sums weights by key, for the few distinct fonts, sizes or angles of a line or a page.
template <class Key>
class Tally {
 public:
  void add(Key key, float weight) {
    if (!entries_.empty() && entries_.back().first == key) {
      entries_.back().second += weight;
    } else {
      entries_.emplace_back(key, weight);
    }
  }
  // The heaviest key; the largest of them in a tie.
  Key most(Key fallback = {}) {
    std::sort(entries_.begin(), entries_.end());
    float best = 0, sum = 0;
    for (size_t i = 0; i < entries_.size(); ++i) {
      sum = (i && entries_[i - 1].first == entries_[i].first ? sum : 0) + entries_[i].second;
      if (sum >= best) best = sum, fallback = entries_[i].first;
    }
    return fallback;
  }

 private:
  std::vector<std::pair<Key, float>> entries_;
};

class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parent_(indices(count)) {}
  int find(int item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }
  // The root of `keeper` stays the root.
  void join(int keeper, int other) {
    const int root = find(keeper);
    parent_[find(other)] = root;
  }
  // The members of each set, ordered by their first member.
  std::vector<std::vector<int>> sets() {
    std::vector<std::vector<int>> found;
    std::vector<int> position(parent_.size(), -1);
    for (int item = 0; item < static_cast<int>(parent_.size()); ++item) {
      int& at = position[find(item)];
      if (at < 0) at = static_cast<int>(found.size()), found.emplace_back();
      found[at].push_back(item);
    }
    return found;
  }

 private:
  std::vector<int> parent_;
};

}  // namespace edgelayout
