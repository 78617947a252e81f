#include "navigation/navigator.h"

#include <unordered_set>

#include "syntax/text_string.h"

namespace edgelayout::navigation {
namespace {

using syntax::ObjectReader;
using syntax::Shared;

constexpr int kMaxTreeDepth = 32;  // as far as PDFium looks for what a page inherits
constexpr float kMaxUserUnit = 75'000;
constexpr Box kLetterPaper{0, 0, 612, 792};

// The box around `count` points of an array, from the number at `first` on.
Box box_of(ObjectReader& reader, const Shared& numbers, size_t first = 0, size_t count = 2) {
  Box box = Box::none();
  for (size_t at = first; at < first + 2 * count; at += 2) {
    const auto x = reader.item(numbers, at)->to_float(), y = reader.item(numbers, at + 1)->to_float();
    if (!x || !y) return Box::none();
    box |= Box::around({*x, *y});
  }
  return box;
}

}  // namespace

Navigator::Navigator(syntax::Store& store, uint64_t catalog, std::vector<uint64_t> pages)
    : store_(store), catalog_(Reader(store).load(catalog)), pages_(std::move(pages)) {
  for (size_t i = 0; i < pages_.size(); ++i) page_indices_.try_emplace(pages_[i], static_cast<int>(i));
}

Shared Navigator::destination_of(Reader& reader, const Shared& holder) {
  Shared destination = reader.get(holder, "Dest");
  if (const Shared action = reader.get(holder, "A"); reader.get(action, "S")->name() == "GoTo" && !holder->find("Dest"))
    destination = reader.get(action, "D");
  if (destination->is_string() || !destination->name().empty())
    if (const Shared named = names_.find(reader, catalog_, destination->text)) destination = named;
  return destination->is_dictionary() ? reader.get(destination, "D") : destination;
}

std::optional<std::string> Navigator::address_of(Reader& reader, const Shared& link) {
  const Shared action = reader.get(link, "A");
  if (reader.get(action, "S")->name() != "URI") return std::nullopt;
  std::string address = reader.get(action, "URI")->text;
  if (address.find(':') == std::string::npos) address = reader.get(reader.get(catalog_, "URI"), "Base")->text + address;
  return address.substr(0, address.find('\0'));
}

int Navigator::page_of(const Shared& destination) const {
  if (!destination->is_array() || destination->items.empty()) return -1;
  const syntax::Value& page = destination->items[0];
  if (page.number) {
    const auto found = page_indices_.find(page.number);
    return found == page_indices_.end() ? -1 : found->second;
  }
  // Only a link to another file should give an index, but viewers accept it.
  const float index = page.to_float().value_or(-1);
  return index >= 0 && index < static_cast<float>(pages_.size()) ? static_cast<int>(index) : -1;
}

Navigator::Frame Navigator::frame_of(Reader& reader, const Shared& node, int depth) {
  Frame frame;
  if (const syntax::Value* parent = node->find("Parent"); parent && depth < kMaxTreeDepth) {
    const auto found = parents_.find(parent->number);
    frame = found == parents_.end() ? frame_of(reader, reader.load(parent->number), depth + 1) : found->second;
    parents_.try_emplace(parent->number, frame);
  }
  if (const Box media = box_of(reader, reader.get(node, "MediaBox")); media.valid()) frame.media = media;
  if (const Box crop = box_of(reader, reader.get(node, "CropBox")); crop.valid()) frame.crop = crop;
  if (const auto degrees = reader.get(node, "Rotate")->to_float()) frame.degrees = degrees;
  return frame;
}

Display Navigator::display_of(Reader& reader, int page) {
  if (const auto found = displays_.find(page); found != displays_.end()) return found->second;
  const Shared node = reader.load(pages_[page]);
  const float unit = reader.get(node, "UserUnit")->to_float().value_or(1);
  auto [media, crop, degrees] = frame_of(reader, node, 0);
  if (!(media.area() > 0)) media = kLetterPaper;
  const int quarters = static_cast<int>(std::fmod(degrees.value_or(0) / 90, 4.0f));
  const Display display(crop.area() > 0 ? crop & media : media, 90 * quarters,
                        unit > 0 && unit <= kMaxUserUnit ? unit : 1);
  displays_.try_emplace(page, display);
  return display;
}

Point Navigator::point_of(Reader& reader, const Shared& destination, int page) {
  const Corner corner = corner_of(reader.item(destination, 1)->name(),
                                  [&](size_t at) { return reader.item(destination, 2 + at)->to_float(); });
  if (!corner.left && !corner.top) return kNoPoint;
  const Display display = display_of(reader, page);
  return displayed_point(corner, display.matrix, display.box);
}

std::vector<Bookmark> Navigator::bookmarks(size_t most) {
  Reader reader(store_);
  std::vector<Bookmark> all;
  std::unordered_set<uint64_t> seen;
  // The next entry of each level.
  for (std::vector open{reader.get(reader.get(catalog_, "Outlines"), "First")}; !open.empty() && all.size() < most;) {
    const Shared entry = open.back();
    if (!entry->is_dictionary() || seen.size() >= kMaxBookmarks ||
        (entry->number && !seen.insert(entry->number).second)) {
      open.pop_back();
      continue;
    }
    const int level = static_cast<int>(open.size());
    if (const int page = page_of(destination_of(reader, entry)); page >= 0)
      all.push_back({syntax::decode_text(reader.get(entry, "Title")->text.substr(0, kMaxTitleLength)), level, page});
    open.back() = reader.get(entry, "Next");
    if (level < kMaxBookmarkLevel) open.push_back(reader.get(entry, "First"));
  }
  return all;
}

void Navigator::add_links(int page, Content& content, bool with_addresses) {
  Reader reader(store_);
  const Shared annotations = reader.get(reader.load(pages_.at(page)), "Annots");
  for (size_t i = 0; i < annotations->items.size() && content.links.size() < kMaxLinksOfPage; ++i) {
    const Shared link = reader.item(annotations, i);
    const Box rect = box_of(reader, reader.get(link, "Rect"));
    if (reader.get(link, "Subtype")->name() != "Link" || !rect.valid()) continue;
    const Matrix to_display = display_of(reader, page).matrix;
    const Shared corners = reader.get(link, "QuadPoints");
    std::vector<Box> quads;
    for (size_t at = 0; at + 8 <= corners->items.size(); at += 8)
      quads.push_back(to_display(box_of(reader, corners, at, 4)));
    if (const auto address = with_addresses ? address_of(reader, link) : std::nullopt) {
      add_link(content, to_display(rect), quads, *address);
      continue;
    }
    const Shared destination = destination_of(reader, link);
    if (const int target = page_of(destination); target >= 0)
      add_internal_link(content, to_display(rect), quads, {target, point_of(reader, destination, target)});
  }
}

std::optional<TagTree> Navigator::tag_tree(int page) {
  if (pages_.size() > kMaxTaggedPages) return std::nullopt;
  Reader reader(store_);
  return structure_.read(reader, catalog_, pages_.at(page));
}

}  // namespace edgelayout::navigation
