#include "syntax/store.h"

#include <utility>

#include "common/errors.h"

namespace edgelayout::syntax {
namespace {

// Numbers below this are looked up in an array. Few files have more objects.
constexpr uint64_t kLowNumbers = 1 << 20;
// Some 200 object streams of the usual size. The links of a page lead all over a file.
constexpr size_t kMaxKeptBytes = 3'000'000, kLeastKept = 8;
constexpr size_t kFirstReadBytes = 512;
// For one task. 50,000 bookmarks with named destinations have 2,000,000 values.
constexpr double kMaxBytes = 100e6, kMaxValues = 3e6;

// The numbers and offsets of an object stream in turn. None if anything else stands among them.
std::vector<uint64_t> read_index(std::string_view index) {
  std::vector<uint64_t> numbers;
  for (size_t at = 0; at < index.size();) {
    if (class_of(index[at]) == kSpace) {
      ++at;
      continue;
    }
    at += index[at] == '+' || index[at] == '-';
    if (at == index.size() || !is_digit(index[at])) return {};
    uint64_t number = 0;
    for (; at < index.size() && is_digit(index[at]); ++at) number = 10 * number + (index[at] - '0');
    numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

const Shared& missing() {
  static const Shared value = std::make_shared<Value>();
  return value;
}

Container::Container(std::string unpacked, size_t first) : data(std::move(unpacked)) {
  const std::vector<uint64_t> index = read_index(std::string_view(data).substr(0, first));
  starts.reserve(index.size() / 2);
  for (size_t i = 0; i + 1 < index.size(); i += 2)
    starts.emplace_back(index[i], std::min<uint64_t>(first + index[i + 1], data.size()));
  std::ranges::stable_sort(starts, {}, &std::pair<uint64_t, size_t>::first);
}

std::string_view Container::member(uint64_t number) const {
  const auto after = std::ranges::upper_bound(starts, number, {}, &std::pair<uint64_t, size_t>::first);
  return after != starts.begin() && after[-1].first == number ? std::string_view(data).substr(after[-1].second) : "";
}

void Store::add(uint64_t number, uint64_t place) {
  if (number < kLowNumbers && number >= places_.size()) places_.resize(number + 1);
  uint64_t& last = number < kLowNumbers ? places_[number] : high_places_[number];
  if (last) {
    std::vector<uint64_t>& all = rivals_[number];
    if (all.empty()) all.push_back(last);
    all.push_back(place);
  }
  last = std::max(last, place);
}

void Store::add_container(uint64_t place, std::string_view index) {
  containers_[place];
  const std::vector<uint64_t> numbers = read_index(index);
  for (size_t i = 0; i < numbers.size(); i += 2) add(numbers[i], place);
}

uint64_t Store::place(uint64_t number) const {
  if (number < places_.size()) return places_[number];
  const auto found = high_places_.find(number);
  return found == high_places_.end() ? 0 : found->second;
}

std::shared_ptr<const Container> Store::container(uint64_t place, size_t& cost) {
  if (auto kept = containers_.at(place)) return kept;
  const auto unpacked = std::make_shared<const Container>(unpack_(place));
  cost += unpacked->data.size();
  if (containers_[place]) return unpacked;
  containers_[place] = unpacked, kept_.push_back(place), kept_bytes_ += unpacked->data.size();
  for (; kept_bytes_ > kMaxKeptBytes && kept_.size() > kLeastKept; kept_.pop_front())
    kept_bytes_ -= std::exchange(containers_[kept_.front()], nullptr)->data.size();
  return unpacked;
}

Shared ObjectReader::load(uint64_t number) {
  const uint64_t place = store_.place(number);
  if (!place) return missing();
  check_limit(static_cast<double>(bytes_), kMaxBytes, "100 MB of objects for its links or bookmarks");
  check_limit(static_cast<double>(values_), kMaxValues, "3,000,000 values for its links or bookmarks");
  const auto value = std::make_shared<Value>();
  if (store_.is_container(place)) {
    const auto container = store_.container(place, bytes_);
    Tokens tokens{container->member(number)};
    *value = take_value(tokens, values_);
    bytes_ += tokens.at;
  } else {
    *value = parse_at(place);
  }
  value->number = number;
  return value;
}

Value ObjectReader::parse_at(uint64_t offset) {
  const uint64_t rest = store_.file.size() - std::min(offset, store_.file.size());
  std::string text;
  for (uint64_t count = kFirstReadBytes;; count *= 8) {
    text.resize(std::min(count, rest));
    store_.file.read(offset, text.data(), text.size());
    Tokens tokens{text};
    Value value = take_value(tokens, values_);
    bytes_ += tokens.at;
    if (tokens.at < count || bytes_ > kMaxBytes) return value;
  }
}

Shared ObjectReader::resolve(const Shared& whole, const Value* part) {
  return !part ? missing() : part->number ? load(part->number) : Shared(whole, part);
}

}  // namespace edgelayout::syntax
