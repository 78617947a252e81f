#include "pdfium/annotation_layers.h"

namespace edgelayout::pdfium {
namespace {

constexpr int kMaxTreeDepth = 1024;
// An expression can contain itself. Real ones have a few terms.
constexpr int kMaxTerms = 256;

}  // namespace

AnnotationLayers::AnnotationLayers(Handle document) : copy_(document) {
  std::unordered_set<const Value*> seen;
  add_pages(copy_.get(copy_.catalog(), "Pages"), 0, seen);
}

void AnnotationLayers::add_pages(const Value& node, int depth, std::unordered_set<const Value*>& seen) {
  const Value& kids = copy_.get(node, "Kids");
  if (!kids.is_array()) return pages_.push_back(&node);
  if (depth > kMaxTreeDepth || !seen.insert(&kids).second) return;
  for (const Value& kid : kids.items) add_pages(copy_.resolve(kid), depth + 1, seen);
}

bool AnnotationLayers::hides(int page, int annotation) {
  if (static_cast<size_t>(page) >= pages_.size()) return false;
  const std::vector<Value>& all = copy_.get(*pages_[page], "Annots").items;
  int budget = kMaxTerms;
  return static_cast<size_t>(annotation) < all.size() &&
         !is_on(copy_.get(copy_.resolve(all[annotation]), "OC"), budget);
}

bool AnnotationLayers::is_on(const Value& content, int& budget) {
  if (--budget < 0) return true;
  int on = 0, off = 0;
  const auto count = [&](const Value& term) {
    if (term.is_array() || term.is_dictionary()) ++(is_on(term, budget) ? on : off);
  };
  if (content.is_array()) {
    for (const Value& item : content.items) count(copy_.resolve(item));
    const std::string_view operation = content.items.empty() ? "" : content.items[0].name();
    return operation == "Not" ? !on : operation == "And" ? !off : on || !off;
  }
  if (copy_.get(content, "Type").name() != "OCMD") return !content.is_dictionary() || is_group_on(content);
  if (const Value& expression = copy_.get(content, "VE"); expression.is_array()) return is_on(expression, budget);
  if (const Value& groups = copy_.get(content, "OCGs"); groups.is_array()) {
    for (const Value& group : groups.items) count(copy_.resolve(group));
  } else {
    count(groups);
  }
  const std::string_view policy = copy_.get(content, "P").name();
  if (!on && !off) return true;
  return policy == "AllOn" ? !off : policy == "AnyOff" ? off > 0 : policy == "AllOff" ? !on : on > 0;
}

// As PDFium decides for the page's content: by the group's own state for viewing, or else by the default configuration.
bool AnnotationLayers::is_group_on(const Value& group) {
  const Value& state = copy_.get(copy_.get(copy_.get(group, "Usage"), "View"), "ViewState");
  if (!state.name().empty()) return state.name() != "OFF";
  const Value& defaults = copy_.get(copy_.get(copy_.catalog(), "OCProperties"), "D");
  const auto is_in = [&](std::string_view key) {
    return std::ranges::count(copy_.get(defaults, key).items, group.number, &Value::number) > 0;
  };
  return !is_in("OFF") && (is_in("ON") || copy_.get(defaults, "BaseState").name() != "OFF");
}

}  // namespace edgelayout::pdfium
