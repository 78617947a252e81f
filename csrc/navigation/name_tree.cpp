#include "navigation/name_tree.h"

#include <unordered_set>
#include <utility>

namespace edgelayout::navigation {

using syntax::ObjectReader;
using syntax::Shared;

Shared NameTree::find(ObjectReader& reader, const Shared& catalog, const std::string& name) {
  if (!root_) {
    add(reader, reader.get(catalog, "Dests"));  // the plain dictionary of PDF 1.1
    root_ = read(reader, reader.get(reader.get(catalog, "Names"), "Dests"));
  }
  if (!entries_.contains(name) && !is_all_read_) read_towards(reader, name);
  // Some writers do not sort the names.
  if (!entries_.contains(name) && !is_all_read_) read_all(reader);
  const auto found = entries_.find(name);
  return found == entries_.end() ? nullptr
         : found->second.value   ? found->second.value
                                 : reader.load(found->second.number);
}

void NameTree::add(ObjectReader& reader, const Shared& pairs) {
  for (size_t i = 0; i + 1 < pairs->items.size(); i += 2) {
    const syntax::Value& value = pairs->items[i + 1];
    const Shared name = reader.item(pairs, i);
    entries_.try_emplace(name->text, Entry{value.number, value.number ? nullptr : Shared(pairs, &value)});
  }
}

std::shared_ptr<const NameTree::Node> NameTree::read(ObjectReader& reader, const Shared& node) {
  add(reader, reader.get(node, "Names"));
  const Shared limits = reader.get(node, "Limits");
  return std::make_shared<Node>(
      Node{reader.item(limits, 0)->text, reader.item(limits, 1)->text, reader.get(node, "Kids")});
}

std::shared_ptr<const NameTree::Node> NameTree::kid(ObjectReader& reader, const Node& parent, size_t index) {
  // A node must be an indirect object. One that is not is taken for missing.
  const uint64_t number = parent.kids->items[index].number;
  if (const auto found = nodes_.find(number); found != nodes_.end()) return found->second;
  syntax::check_values(values_);
  const size_t before = reader.values();
  const auto node = read(reader, reader.load(number));
  values_ += reader.values() - before;
  return nodes_.try_emplace(number, node).first->second;
}

void NameTree::read_towards(ObjectReader& reader, const std::string& name) {
  constexpr int kMaxDepth = 32;  // as in PDFium
  auto node = root_;
  for (int depth = 0; node && depth < kMaxDepth; ++depth) {
    const auto parent = std::exchange(node, nullptr);
    for (size_t low = 0, high = parent->kids->items.size(); low < high && !node;) {
      const size_t middle = (low + high) / 2;
      const auto tried = kid(reader, *parent, middle);
      if (name < tried->first) {
        high = middle;
      } else if (name > tried->last) {
        low = middle + 1;
      } else {
        node = tried;
      }
    }
  }
}

void NameTree::read_all(ObjectReader& reader) {
  std::unordered_set<const Node*> seen;
  for (std::vector waiting{root_}; !waiting.empty();) {
    const auto parent = std::move(waiting.back());
    waiting.pop_back();
    for (size_t i = 0; i < parent->kids->items.size(); ++i)
      if (auto node = kid(reader, *parent, i); seen.insert(node.get()).second) waiting.push_back(std::move(node));
  }
  is_all_read_ = true;
}

}  // namespace edgelayout::navigation
