#include "navigation/structure_tree.h"

#include "syntax/text_string.h"

namespace edgelayout::navigation {
namespace {

using syntax::ObjectReader;
using syntax::Shared;
using syntax::Value;

// A value takes some 70 bytes. An object with fewer than the first is quicker to parse again than to keep.
constexpr size_t kLeastKeptValues = 200, kMaxKeptValues = 300'000;

std::optional<int> to_int(const Shared& value) {
  const std::optional<float> number = value->to_float();
  return number && std::abs(*number) < 1e9f ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

// Of the object that an entry refers to, or 0.
uint64_t reference(const Value& dictionary, std::string_view key) {
  const Value* entry = dictionary.find(key);
  return entry ? entry->number : 0;
}

}  // namespace

// The parent tree lists the elements that hold a page's content. They and their ancestors are the page's elements.
class StructureTree::Source final : public TagSource {
 public:
  Source(StructureTree& tree, ObjectReader& reader, const Shared& catalog, uint64_t page)
      : tree_(tree), reader_(reader), page_(page) {
    const Shared marked = get(get(catalog, "MarkInfo"), "Marked");
    if (marked->text != "true" && !to_int(marked).value_or(0)) return;
    root_.entries = get(catalog, "StructTreeRoot"), roles_ = get(root_.entries, "RoleMap");
    const std::optional<int> key = to_int(get(reader.load(page), "StructParents"));
    const Shared holders = key ? look_up(get(root_.entries, "ParentTree"), *key, 0) : nullptr;
    if (!holders || !holders->is_array()) return;
    for (const Value& holder : holders->items)
      if (Node* node = add_with_ancestors(holder.number, 0)) node->holds_content = true;
  }

  std::vector<Child> children(Element element) override {
    if (nodes_.empty()) return {};
    const Node& parent = element ? node(element) : root_;
    const Value* entry = parent.entries->find("K");
    if (!entry) return {};
    const Shared kids = nodes_.contains(entry->number) ? nullptr : resolve(parent.entries, *entry);
    if (!kids || !kids->is_array()) return {child(parent, parent.entries, *entry)};
    std::vector<Child> all;
    all.reserve(kids->items.size());
    for (const Value& kid : kids->items) all.push_back(child(parent, kids, kid));
    return all;
  }

  std::string type(Element element) override {
    const Shared own = get(node(element).entries, "S"), standard = get(roles_, own->name());
    return std::string(standard->name().empty() ? own->name() : standard->name());
  }

  std::u32string alt_text(Element element) override {
    const std::u32string text = syntax::decode_text(get(node(element).entries, "Alt")->text);
    return text.substr(0, text.find(U'\0'));
  }

  std::optional<float> attribute(Element element, const char* name) override {
    const Shared sets = get(node(element).entries, "A");
    if (!sets->is_array()) return get(sets, name)->to_float();
    for (const Value& set : sets->items)
      if (const std::optional<float> number = get(resolve(sets, set), name)->to_float()) return number;
    return std::nullopt;
  }

 private:
  struct Node {
    Shared entries;
    const Node* parent = nullptr;
    bool holds_content = false;
  };

  static const Node& node(Element element) { return *static_cast<const Node*>(element); }

  // Trees can share or repeat their branches, so all steps of a page are counted.
  void step() { check_limit(static_cast<double>(++steps_), 2e6, "2,000,000 steps through its tags"); }

  Shared load(uint64_t number) {
    if (const auto kept = tree_.kept_.find(number); kept != tree_.kept_.end()) return kept->second;
    const size_t before = reader_.values();
    const Shared value = reader_.load(number);
    if (const size_t size = reader_.values() - before; size >= kLeastKeptValues)
      tree_.kept_.emplace(number, value), tree_.kept_values_ += size;
    return value;
  }

  Shared resolve(const Shared& whole, const Value& part) {
    step();
    return part.number ? load(part.number) : Shared(whole, &part);
  }

  Shared get(const Shared& dictionary, std::string_view key) {
    const Value* entry = dictionary->find(key);
    return entry ? resolve(dictionary, *entry) : syntax::missing();
  }

  // In a number tree. Null if it is not there.
  Shared look_up(const Shared& branch, int key, int depth) {
    const Shared limits = get(branch, "Limits"), pairs = get(branch, "Nums"), kids = get(branch, "Kids");
    if (limits->items.size() >= 2 &&
        (key < to_int(resolve(limits, limits->items[0])) || key > to_int(resolve(limits, limits->items[1]))))
      return nullptr;
    for (size_t i = 0; i + 1 < pairs->items.size(); i += 2)
      if (to_int(resolve(pairs, pairs->items[i])) == key) return resolve(pairs, pairs->items[i + 1]);
    for (const Value& kid : kids->items)
      if (Shared found = depth < kMaxTagDepth ? look_up(resolve(kids, kid), key, depth + 1) : nullptr) return found;
    return nullptr;
  }

  Node* add_with_ancestors(uint64_t number, int depth) {
    if (const auto found = nodes_.find(number); found != nodes_.end()) return &found->second;
    const Shared entries = number && depth <= kMaxTagDepth ? load(number) : syntax::missing();
    if (!entries->is_dictionary()) return nullptr;
    if (get(entries, "Type")->name() == "StructTreeRoot") return &root_;
    Node& added = nodes_[number] = {entries};
    const uint64_t parent = reference(*entries, "P");
    added.parent = parent ? add_with_ancestors(parent, depth + 1) : &root_;
    return &added;
  }

  Child child(const Node& parent, const Shared& whole, const Value& kid) {
    step();
    if (const auto found = nodes_.find(kid.number); found != nodes_.end())
      return {found->second.parent == &parent ? &found->second : nullptr};
    // The elements of other pages are not loaded.
    if (kid.number && !parent.holds_content) return {};
    const Shared content = resolve(whole, kid);
    const uint64_t own_page = reference(*content, "Pg");
    if ((own_page ? own_page : reference(*parent.entries, "Pg")) != page_) return {};
    const bool is_reference = get(content, "Type")->name() == "MCR";
    return {.mark = to_int(is_reference ? get(content, "MCID") : content).value_or(-1)};
  }

  StructureTree& tree_;
  ObjectReader& reader_;
  uint64_t page_;
  Node root_;
  Shared roles_;
  std::unordered_map<uint64_t, Node> nodes_;
  size_t steps_ = 0;
};

std::optional<TagTree> StructureTree::read(ObjectReader& reader, const Shared& catalog, uint64_t page) {
  if (kept_values_ > kMaxKeptValues) kept_.clear(), kept_values_ = 0;
  Source source(*this, reader, catalog, page);
  return flatten(source);
}

}  // namespace edgelayout::navigation
