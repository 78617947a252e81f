#include "graph/order.h"

#include "common/collections.h"

namespace edgelayout {
namespace {

// Boxes of neighbouring areas may overlap by this much and still have a cut between them.
constexpr float kSlackEm = 0.3f;
// White space of this height across all columns ends a band, where a heading or a figure follows it.
constexpr float kBandGapEm = 0.9f;
// A stray word in the gutter widens its paragraph by a small part of the column.
constexpr float kSlackShare = 0.035f;
// Obstacles are looked for by comparing all pairs, which only a page of ordinary size can afford.
constexpr size_t kMaxPairwise = 300;
constexpr int kMaxDepth = 40;

using Group = std::vector<int>;

// The stretches of x that areas cover. Gutters lie between them.
class Cover {
 public:
  void add(float x0, float x1) {
    std::erase_if(spans_, [&](const Point& span) {
      const bool meets = span.x <= x1 && x0 <= span.y;
      if (meets) x0 = std::min(x0, span.x), x1 = std::max(x1, span.y);
      return meets;
    });
    spans_.push_back({x0, x1});
  }
  size_t columns() const { return spans_.size(); }

 private:
  std::vector<Point> spans_;
};

class Reader {
 public:
  Reader(const std::vector<Area>& areas, float em) : areas_(areas), em_(em) {}

  void read(Group group, int depth) {
    sort_by(group, [&](int i) { return std::pair(box(i).y0, box(i).x0); });
    if (group.size() <= 1 || depth > kMaxDepth) return void(order.insert(order.end(), group.begin(), group.end()));
    if (const auto inset = find_inset(group); inset != group.end()) return read_around(group, inset, depth);
    const std::vector<Group> strips = cut(group, false);
    std::vector<Group> parts = join_into_bands(strips);
    if (parts.size() == 1) {
      parts = cut(group, true);
      if (strips.size() > 1 && (parts.size() == 1 || reads_by_rows(parts))) parts = strips;
    }
    if (parts.size() == 1) return read_around(group, widest_obstacle(group), depth);
    for (Group& part : parts) read(std::move(part), depth + 1);
  }

  Group order;

 private:
  const Box& box(int i) const { return areas_[i].box; }
  Box extent(const Group& group) const {
    Box all = Box::none();
    for (const int i : group) all |= box(i);
    return all;
  }

  // Splits at every white line across the group: into columns, or into strips.
  std::vector<Group> cut(Group group, bool into_columns) const {
    const auto view = [&](int i) { return into_columns ? box(i).transposed() : box(i); };
    sort_by(group, [&](int i) { return view(i).y0; });
    std::vector<Group> parts;
    float reach = -kInfinity;
    for (const int i : group) {
      if (view(i).y0 > reach) parts.emplace_back();
      parts.back().push_back(i);
      reach = std::max(reach, view(i).y1);
    }
    return parts;
  }

  Cover cover(Cover so_far, const Group& group) const {
    for (const int i : group) so_far.add(box(i).x0, box(i).x1);
    return so_far;
  }

  // A heading with white space beside it, under columns that have all ended and over columns that all begin anew.
  bool opens_band(const std::vector<Group>& strips, size_t at, const Box& band) const {
    if (strips[at].size() > 1 || areas_[strips[at][0]].kind != LabelKind::kHeading || at + 1 == strips.size())
      return false;
    const Box& heading = box(strips[at][0]);
    if (heading.y0 - band.y1 < (kBandGapEm + 2 * kSlackEm) * em_ || heading.x0 > band.x0 + em_) return false;
    const std::vector<Group> below = cut(strips[at + 1], true);
    const float top = extent(strips[at + 1]).y0;
    return below.size() > 1 && std::all_of(below.begin(), below.end(),
                                           [&](const Group& column) { return extent(column).y0 - top < 0.5f * em_; });
  }

  // Several lines with the very measure of an area below are the top of that column, however far above it.
  bool heads_column(const Box& band, const Group& strip) const {
    return band.height() > 3 * em_ && std::any_of(strip.begin(), strip.end(), [&](int i) {
             return std::abs(box(i).x0 - band.x0) + std::abs(box(i).x1 - band.x1) < 2 * em_;
           });
  }

  // Paragraphs of neighbouring columns can end at one height by chance, so strips that share a gutter belong together.
  std::vector<Group> join_into_bands(const std::vector<Group>& strips) const {
    std::vector<Group> bands;
    Cover current;
    Box band = Box::none();
    for (size_t at = 0; at < strips.size(); ++at) {
      const Group& strip = strips[at];
      const Cover own = cover({}, strip), joined = cover(current, strip);
      const Box strip_box = extent(strip);
      bool joins =
          at > 0 && joined.columns() >= std::max<size_t>(current.columns(), 2) && !opens_band(strips, at, band);
      // A lone area to the right, such as a date or a centred title, comes before what starts to the left under it.
      if (joins && current.columns() == 1)
        joins = own.columns() > 1 && joined.columns() == own.columns() &&
                (band.x0 < strip_box.x0 + 2 * em_ || strip_box.y0 - band.y1 < 2 * em_ || heads_column(band, strip));
      // One that stands in a gutter or outside the columns is not part of them.
      if (joins && own.columns() == 1) joins = joined.columns() == current.columns();
      if (!joins) bands.emplace_back(), band = Box::none();
      bands.back().insert(bands.back().end(), strip.begin(), strip.end());
      current = joins ? joined : own, band |= strip_box;
    }
    return bands;
  }

  // Labels with their values, headings in the margin and formulas with their numbers look like columns, but are rows.
  bool reads_by_rows(const std::vector<Group>& columns) const {
    const auto is_beside = [&](const Group& side, const Group& main) {
      if (side.size() * main.size() > 10'000) return false;
      size_t paired = 0, short_pairs = 0;
      for (const int i : side) {
        if (box(i).height() > 4 * em_ || areas_[i].kind == LabelKind::kListItem) return false;
        const auto partner = std::find_if(main.begin(), main.end(), [&](int j) {
          return std::abs(box(i).y0 - box(j).y0) < 0.6f * em_ ||
                 std::abs(box(i).center().y - box(j).center().y) < 0.6f * em_;
        });
        if (partner == main.end()) continue;
        ++paired, short_pairs += std::max(box(i).height(), box(*partner).height()) < em_;
      }
      const bool narrow = extent(side).width() < 0.6f * extent(main).width();
      return 4 * paired >= 3 * side.size() &&
             (narrow || (paired > 1 && short_pairs == paired && side.size() == main.size()));
    };
    return is_beside(columns[0], columns[1]) || (columns.size() == 2 && is_beside(columns[1], columns[0]));
  }

  // A picture or a quotation set across a gutter, with the text of both columns flowing round it.
  Group::iterator find_inset(Group& group) const {
    if (group.size() > kMaxPairwise) return group.end();
    return std::find_if(group.begin(), group.end(), [&](int i) {
      float first_end = kInfinity, last_start = -kInfinity;
      for (const int j : group)
        if (j != i && (box(i) & box(j)).valid() && box(j).share_in(box(i)) < 0.9f)
          first_end = std::min(first_end, box(j).x1), last_start = std::max(last_start, box(j).x0);
      return first_end < last_start;
    });
  }

  // What most likely keeps any line from separating the areas.
  Group::iterator widest_obstacle(Group& group) const {
    return std::max_element(group.begin(), group.end(), [&](int a, int b) {
      return std::pair(areas_[a].kind == LabelKind::kFigure, box(a).width()) <
             std::pair(areas_[b].kind == LabelKind::kFigure, box(b).width());
    });
  }

  // Orders the rest, then fits the obstacle in.
  void read_around(Group& group, Group::iterator obstacle, int depth) {
    const int taken = *obstacle;
    group.erase(obstacle);
    const size_t begin = order.size();
    read(std::move(group), depth + 1);
    const auto follows = [&](int i) { return box(i).y0 >= box(taken).y0 && box(i).x1 > box(taken).x0; };
    order.insert(std::find_if(order.begin() + begin, order.end(), follows), taken);
  }

  const std::vector<Area>& areas_;
  float em_;
};

}  // namespace

std::vector<int> reading_order(std::vector<Area> areas, float body_size, bool right_to_left) {
  Group headers, body, footers;
  for (int i = 0; i < static_cast<int>(areas.size()); ++i) {
    auto& [box, kind] = areas[i];
    const float slack = kSlackEm * body_size;
    box = box.grown(-std::max(std::min(slack, box.width() / 4), kSlackShare * box.width()),
                    -std::min(slack, box.height() / 3));
    if (right_to_left) box = Matrix{-1, 0, 0, 1}(box);
    (kind == LabelKind::kHeader ? headers : kind == LabelKind::kFooter ? footers : body).push_back(i);
  }
  // What the model took for a header may be kept as text. Under some of the body, it is read where it stands.
  float body_top = kInfinity;
  for (const int i : body)
    if (areas[i].kind != LabelKind::kFigure) body_top = std::min(body_top, areas[i].box.y1);
  std::erase_if(headers, [&](int i) {
    const Box& box = areas[i].box;
    const bool is_under_body = box.y0 > body_top && box.width() > box.height() && box.height() < 4 * body_size;
    if (is_under_body) body.push_back(i);
    return is_under_body;
  });
  Reader reader(areas, body_size);
  for (const Group& group : {headers, body, footers}) reader.read(group, 0);
  return std::move(reader.order);
}

}  // namespace edgelayout
