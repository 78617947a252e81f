#include "graph/order.h"

#include "common/collections.h"

namespace edgelayout {
namespace {

// Boxes of neighbouring areas may overlap by this much and still have a cut between them.
constexpr float kSlackEm = 0.3f;
// White space of this height across all columns ends a band, where a heading or a figure follows it.
constexpr float kBandGapEm = 0.9f;
// Under blocks that are no running text, such as authors or figures, white space of this height ends their row.
constexpr float kRowGapEm = 1.3f;
// A stray word in the gutter widens its paragraph by a small part of the column.
constexpr float kSlackShare = 0.035f;
// Obstacles are looked for by comparing all pairs, which only a page of ordinary size can afford.
constexpr size_t kMaxPairwise = 300;
// A row of cards is no higher than this, and has no more areas.
constexpr float kMostCardEm = 16;
constexpr size_t kMaxRowAreas = 40;
// A question and its tick boxes. A longer list of them runs down its columns.
constexpr size_t kMostAnswerRows = 4;
constexpr float kMostIconEm = 4;
constexpr int kMaxDepth = 40;

using Group = std::vector<int>;

Group joined(const std::vector<Group>& parts) {
  Group all;
  for (const Group& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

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
  bool is_even() const {
    const auto [least, most] = std::ranges::minmax(spans_, {}, [](const Point& span) { return span.y - span.x; });
    return least.y - least.x > 0.8f * (most.y - most.x);
  }

 private:
  std::vector<Point> spans_;
};

class Reader {
 public:
  // The areas from `first_panel` on stand for whole panels.
  Reader(const std::vector<Area>& areas, int first_panel, float em)
      : areas_(areas), first_panel_(first_panel), em_(em) {}

  void read(Group group, int depth) {
    sort_by(group, [&](int i) { return std::pair(box(i).y0, box(i).x0); });
    if (group.size() <= 1 || depth > kMaxDepth) return void(order.insert(order.end(), group.begin(), group.end()));
    if (const auto inset = find_inset(group); inset != group.end()) return read_around(group, inset, depth);
    const std::vector<Group> strips = cut(group, false);
    std::vector<Group> parts = join_into_bands(strips);
    if (parts.size() == 1) {
      parts = cut(group, true);
      if (strips.size() > 1) parts = parts.size() == 1 ? strips : choose_parts(strips, parts);
    }
    if (parts.size() == 1) return read_around(group, widest_obstacle(group), depth);
    for (Group& part : parts) read(std::move(part), depth + 1);
  }

  Group order;

 private:
  const Box& box(int i) const { return areas_[i].box; }
  bool is_panel(int i) const { return i >= first_panel_; }
  float white_between(const Box& above, const Box& below) const { return (below.y0 - above.y1) / em_ - 2 * kSlackEm; }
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

  // An icon may stand before it.
  bool is_lone_heading(Group strip) const {
    std::erase_if(strip, [&](int i) {
      return areas_[i].kind == LabelKind::kFigure && std::max(box(i).width(), box(i).height()) < kMostIconEm * em_;
    });
    return strip.size() == 1 && areas_[strip[0]].kind == LabelKind::kHeading;
  }

  // A heading with white space beside it, under columns that have all ended and over columns that all begin anew.
  bool opens_band(const std::vector<Group>& strips, size_t at, const Box& band) const {
    if (!is_lone_heading(strips[at]) || at + 1 == strips.size()) return false;
    const Box heading = extent(strips[at]);
    if (heading.y0 - band.y1 < (kBandGapEm + 2 * kSlackEm) * em_ || heading.x0 > band.x0 + em_) return false;
    const std::vector<Group> below = cut(strips[at + 1], true);
    const float top = extent(strips[at + 1]).y0;
    const float slack = strips[at].size() > 1 ? em_ : 0.5f * em_;  // an icon marks a section, so it needs less proof
    return below.size() > 1 &&
           std::ranges::all_of(below, [&](const Group& column) { return extent(column).y0 - top < slack; });
  }

  // The first area of each column of a strip, if there are several and all begin at one height.
  Group level_heads(const Group& strip) const {
    Group heads;
    for (const Group& column : cut(strip, true))
      heads.push_back(std::ranges::min(column, {}, [&](int i) { return box(i).y0; }));
    const auto is_level = [&](int i) { return std::abs(box(i).y0 - box(heads[0]).y0) < 0.3f * em_; };
    return heads.size() > 1 && std::ranges::all_of(heads, is_level) ? heads : Group();
  }

  // Cards, authors and figures with their captions stand in rows, and the columns under such a row all begin anew.
  bool ends_row(const Group& band, const Group& last_strip, const Group& strip) const {
    if (band.size() > kMaxRowAreas) return false;
    const Group heads = level_heads(strip), first = heads.empty() ? heads : level_heads(band);
    if (first.empty()) return false;
    const auto is_kind = [&](LabelKind kind) { return [&, kind](int i) { return areas_[i].kind == kind; }; };
    const auto both_open_with = [&](auto test) {
      return std::ranges::all_of(first, test) && std::ranges::all_of(heads, test);
    };
    if (both_open_with([&](int i) { return is_panel(i); }) && band.size() == first.size()) return true;
    if (std::ranges::all_of(last_strip, is_kind(LabelKind::kHeading)) ||
        std::ranges::all_of(band, is_kind(LabelKind::kFigure)))
      return false;
    const Box above = extent(band);
    const float white = white_between(above, extent(strip));
    const auto opens_card = [&](int i) { return is_kind(LabelKind::kHeading)(i) || is_kind(LabelKind::kFigure)(i); };
    if (both_open_with(opens_card) && above.height() < kMostCardEm * em_ && white > 0) return true;
    return white > kRowGapEm && std::ranges::none_of(band, [&](int i) {
             return areas_[i].is_prose || areas_[i].kind == LabelKind::kListItem ||
                    areas_[i].kind == LabelKind::kFormula;
           });
  }

  // Several lines with the very measure of an area below are the top of that column, however far above it.
  bool heads_column(const Box& band, const Group& strip) const {
    return band.height() > 3 * em_ && std::any_of(strip.begin(), strip.end(), [&](int i) {
             return std::abs(box(i).x0 - band.x0) + std::abs(box(i).x1 - band.x1) < 2 * em_;
           });
  }

  // Two columns whose first lines are set off against each other, so that no strip has both.
  bool are_staggered(const std::vector<Group>& strips, size_t at, const Box& band, const Cover& both) const {
    return white_between(band, extent(strips[at])) < 0 && at + 2 < strips.size() &&
           cover(cover(both, strips[at + 1]), strips[at + 2]).columns() > 1;
  }

  // Paragraphs of neighbouring columns can end at one height by chance, so strips that share a gutter belong together.
  std::vector<Group> join_into_bands(const std::vector<Group>& strips) const {
    std::vector<Group> bands;
    Group row;  // the band from its first strip with several columns on
    Cover current;
    Box band = Box::none();
    for (size_t at = 0; at < strips.size(); ++at) {
      const Group& strip = strips[at];
      const Cover own = cover({}, strip), both = cover(current, strip);
      const Box strip_box = extent(strip);
      bool joins =
          at > 0 && both.columns() > 1 && !opens_band(strips, at, band) && !ends_row(row, strips[at - 1], strip);
      // Two pictures or lists side by side in one column have a gutter of their own, which ends before the page's.
      const bool closes_gutter = both.columns() < current.columns();
      if (joins && closes_gutter) joins = both.is_even() || white_between(band, strip_box) < kBandGapEm;
      // A lone area to the right, such as a date or a centred title, comes before what starts to the left under it.
      if (joins && current.columns() == 1)
        joins = own.columns() == 1 ? are_staggered(strips, at, band, both)
                                   : both.columns() == own.columns() &&
                                         (band.x0 < strip_box.x0 + 2 * em_ || strip_box.y0 - band.y1 < 2 * em_ ||
                                          heads_column(band, strip));
      // One that stands in a gutter or outside the columns is not part of them.
      else if (joins && own.columns() == 1)
        joins = both.columns() <= current.columns();
      if (!joins) bands.emplace_back(), row.clear(), band = Box::none();
      if (own.columns() > 1 || !row.empty()) row.insert(row.end(), strip.begin(), strip.end());
      bands.back().insert(bands.back().end(), strip.begin(), strip.end());
      current = joins ? both : own, band |= strip_box;
    }
    return bands;
  }

  // Labels with their values, headings in the margin and formulas with their numbers look like columns, but are rows.
  bool reads_by_rows(const std::vector<Group>& columns) const {
    const auto is_beside = [&](const Group& side, const Group& main) {
      if (side.size() * main.size() > 10'000) return false;
      size_t paired = 0, short_pairs = 0;
      for (const int i : side) {
        const LabelKind kind = areas_[i].kind;
        // Beside several columns, a lone heading is the title of them all.
        const bool may_be_tall = kind == LabelKind::kHeading ? side.size() > 1 || columns.size() == 2
                                                             : side.size() > 1 && kind == LabelKind::kFigure;
        if ((box(i).height() > 4 * em_ && !may_be_tall) || kind == LabelKind::kListItem) return false;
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

  // Whether nearly all of `right` are answers that stand beside one of their own series in `left`.
  bool holds_answers(const Group& left, const Group& right) const {
    if (left.size() * right.size() > kMaxPairwise * kMaxPairwise) return false;
    const size_t paired = std::ranges::count_if(right, [&](int i) {
      return areas_[i].marker && std::ranges::any_of(left, [&](int j) {
               return areas_[j].marker.series == areas_[i].marker.series &&
                      std::abs(box(i).y0 - box(j).y0) < 0.6f * em_;
             });
    });
    return 5 * paired >= 4 * right.size();
  }

  // How many markers follow the one before them, if the parts are read in turn.
  int count_successors(const std::vector<Group>& parts, bool are_columns) const {
    int count = 0;
    Marker last;
    for (Group part : parts) {
      sort_by(part, [&](int i) { return are_columns ? box(i).y0 : box(i).x0; });
      for (const int i : part)
        if (areas_[i].marker) count += areas_[i].marker.follows(std::exchange(last, areas_[i].marker));
    }
    return count;
  }

  // Columns of answers, cut before each question, or else into rows if that is how they count. Empty for neither.
  std::vector<Group> part_answers(const std::vector<Group>& columns) const {
    const Group& right = columns.back();
    const uint32_t series = areas_[right[right.size() / 2]].marker.series;
    const Box answers = extent(right);
    const std::vector<Group> strips = cut(joined(columns), false);
    std::vector<Group> questions(1);
    for (const Group& strip : strips) {
      const Box own = extent(strip);
      const bool is_question = own.x1 < answers.x0 && own.y0 > answers.y0 && own.y1 < answers.y1 &&
                               std::ranges::none_of(strip, [&](int i) { return areas_[i].marker.series == series; });
      if (is_question) questions.emplace_back();
      questions.back().insert(questions.back().end(), strip.begin(), strip.end());
    }
    if (questions.size() > 1) return questions;
    if (series == kTickBoxes && strips.size() <= kMostAnswerRows) return strips;
    return count_successors(strips, false) > count_successors(columns, true) ? strips : std::vector<Group>();
  }

  // For a band that could be read either way.
  std::vector<Group> choose_parts(const std::vector<Group>& strips, const std::vector<Group>& columns) const {
    // A form is filled in line by line, unless its columns have headings.
    const auto is_form = [&](const Group& column) {
      const auto is_heading = [&](int i) { return areas_[i].kind == LabelKind::kHeading; };
      const size_t entries = std::ranges::count_if(column, [&](int i) { return areas_[i].is_entry; });
      return 2 * entries >= column.size() && std::ranges::none_of(column, is_heading);
    };
    if (std::all_of(columns.begin() + 1, columns.end(), is_form)) return strips;
    std::vector<Group> parts;
    for (auto begin = columns.begin(), end = begin; begin != columns.end(); begin = end) {
      while (++end != columns.end() && holds_answers(end[-1], *end)) continue;
      const std::vector<Group> run(begin, end), answers = run.size() > 1 ? part_answers(run) : std::vector<Group>();
      if (answers.size() < 2) {
        parts.insert(parts.end(), begin, end);
      } else if (run.size() == columns.size()) {
        return answers;
      } else {
        parts.push_back(joined(run));
      }
    }
    return reads_by_rows(parts) ? strips : parts;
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
      return std::pair(areas_[a].kind == LabelKind::kFigure || is_panel(a), box(a).width()) <
             std::pair(areas_[b].kind == LabelKind::kFigure || is_panel(b), box(b).width());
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
  int first_panel_;
  float em_;
};

}  // namespace

std::vector<int> reading_order(std::vector<Area> areas, const std::vector<Box>& panels, float body_size,
                               bool right_to_left) {
  const int first_panel = static_cast<int>(areas.size());
  std::vector<Group> members(panels.size());
  for (int i = 0; i < first_panel; ++i)
    if (areas[i].panel) members[areas[i].panel - 1].push_back(i);
  // A box around one area says no more than the area's kind does.
  for (size_t at = 0; at < panels.size(); ++at)
    areas.push_back({panels[at], members[at].size() == 1 ? areas[members[at][0]].kind : LabelKind::kText});
  Group headers, body, footers;
  for (int i = 0; i < std::ssize(areas); ++i) {
    Box& box = areas[i].box;
    const LabelKind kind = areas[i].kind;
    const float slack = kSlackEm * body_size;
    box = box.grown(-std::max(std::min(slack, box.width() / 4), kSlackShare * box.width()),
                    -std::min(slack, box.height() / 3));
    if (right_to_left) box = Matrix{-1, 0, 0, 1}(box);
    if (i < first_panel ? areas[i].panel : members[i - first_panel].empty()) continue;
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
  // So is what it took for a footer, if a paragraph follows under it.
  std::erase_if(footers, [&](int i) {
    const Box& box = areas[i].box;
    const bool is_over_body = box.width() > box.height() && std::ranges::any_of(body, [&](int other) {
                                const Box& below = areas[other].box;
                                return areas[other].kind == LabelKind::kText && below.y0 > box.y1 &&
                                       below.x0 < box.x1 && below.x1 > box.x0 && below.height() > 2 * body_size;
                              });
    if (is_over_body) body.push_back(i);
    return is_over_body;
  });
  Reader reader(areas, first_panel, body_size);
  for (const Group& group : {headers, body, footers}) reader.read(group, 0);
  for (const int i : std::exchange(reader.order, {}))
    reader.read(i < first_panel ? Group{i} : members[i - first_panel], 0);
  return std::move(reader.order);
}

}  // namespace edgelayout
