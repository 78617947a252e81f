#include "tables/features.h"

#include <stdexcept>

#include "common/collections.h"
#include "tables/marks.h"
#include "tables/wording.h"

namespace edgelayout::tables {
namespace {

// A rule under this part of a table's or a strip's width runs across it.
constexpr float kAcrossShare = 0.6f;
// Sides that are this close are flush.
constexpr float kFlushEm = 0.12f;
// Lengths beyond this look alike.
constexpr float kFarEm = 30;
// A header that is printed again repeats the text of this many lines at most.
constexpr int kHeadLines = 3;

// The same heading recurs no more strips away, under the heading of each group of columns.
constexpr int kMaxGroupStrips = 16;

enum Side { kSelf, kLeft, kRight, kAbove, kBelow };

// One row of features.
class Row {
 public:
  Row(float* table, int index, int size) : next_(table + static_cast<size_t>(index) * size), end_(next_ + size) {}

  template <class... Values>
  void put(Values... values) {
    if (next_ + sizeof...(values) > end_) throw std::logic_error("a table has more features than it declares");
    ((*next_++ = static_cast<float>(values)), ...);
  }
  // Keeps the sign, and tells tenths of an em apart as well as whole ems.
  template <class... Lengths>
  void put_lengths(Lengths... lengths) {
    put(std::copysign(std::sqrt(std::min(std::abs(lengths), kFarEm) + 0.01f) - 0.1f, lengths)...);
  }
  template <class Kind>
  void put_kind(Kind kind) {
    for (int other = 0; other < static_cast<int>(Kind::kCount); ++other) put(other == static_cast<int>(kind));
  }
  // Sets the rest to zero.
  void finish() { std::fill(next_, end_, 0.0f); }

 private:
  float *next_, *end_;
};

// Means over the sites with text of a line, a strip or the table.
struct Means {
  float count = 0, numbers = 0, figures = 0, years = 0, lower = 0, markers = 0, bold = 0, words = 0, height = 0;
  float twins = 0;  // of a line

  void add(const Site& site, const Wording& w) {
    const float step = 1 / ++count;
    const auto move = [&](float& mean, float value) { mean += (value - mean) * step; };
    move(numbers, w.is_number), move(figures, w.is_figure), move(years, w.has_year), move(bold, w.bold);
    move(lower, w.start == Start::kLower), move(markers, w.start == Start::kMarker || w.start == Start::kBullet);
    move(words, w.words), move(height, site.box.height());
  }
};

// Where else in its line a site's text stands.
struct Twins {
  bool precedes = false, follows = false;
  bool begins_group = false;  // it is the first text of the line that recurs
};

float ratio(float part, float whole) { return whole > 0 ? part / whole : 0; }

class Describer {
 public:
  Describer(const Lattice& lattice, const Features& out)
      : lattice_(lattice),
        out_(out),
        height_(lattice.height()),
        width_(lattice.width()),
        marks_(lattice),
        line_means_(height_),
        strip_means_(width_) {
    wordings_.reserve(lattice.sites.size());
    for (const Site& site : lattice.sites) {
      const size_t index = wordings_.size();
      const Wording& wording = wordings_.emplace_back(wording_of(*lattice.sheet, site));
      if (!site.has_text()) continue;
      for (Means* means : {&line_means_[index / width_], &strip_means_[index % width_], &table_means_})
        means->add(site, wording);
    }
  }

  void write() {
    write_neighbours();
    find_twins();
    find_least_pitch();
    for (const Strip& strip : lattice_.strips) framed_strips_ += strip.ruled > kAcrossShare;
    for (int strip = 0; strip < width_; ++strip) write_sites_of(strip), write_strip(strip);
    write_lines();
  }

 private:
  int64_t& nearest(int site, Side side) const { return out_.nearest_text[site * kSiteNeighbours + side]; }

  void write_neighbours() const {
    const int count = height_ * width_;
    const auto link = [&](int site, Side side, bool has_neighbour, int step) {
      const int next = has_neighbour ? site + step : site;
      out_.adjacent[site * kSiteNeighbours + side] = next;
      const bool is_found = next == site || lattice_.sites[next].has_text();
      nearest(site, side) = is_found ? next : nearest(next, side) == next ? site : nearest(next, side);
    };
    for (int site = 0; site < count; ++site)
      link(site, kSelf, false, 0), link(site, kLeft, site % width_, -1), link(site, kAbove, site >= width_, -width_);
    for (int site = count - 1; site >= 0; --site)
      link(site, kRight, (site + 1) % width_, 1), link(site, kBelow, site + width_ < count, width_);
    for (auto [next, size] : {std::pair(out_.around_lines, height_), std::pair(out_.around_strips, width_)})
      for (int band = 0; band < size; ++band)
        for (const int step : {0, -1, 1}) *next++ = std::clamp(band + step, 0, size - 1);
  }

  // The nearest site with text on that side, if there is one.
  const Site* beside(int site, Side side) const {
    return nearest(site, side) == site ? nullptr : &lattice_.sites[nearest(site, side)];
  }

  // Headings such as "Mean SD Mean SD" show where groups of columns begin and end.
  void find_twins() {
    twins_.resize(wordings_.size());
    for (int line = 0; line < height_; ++line) {
      const Wording* first = nullptr;  // that recurs
      for (int s = 0; s < width_; ++s) {
        const int index = line * width_ + s;
        const Wording& w = wordings_[index];
        for (int step = 1; w.words && step <= kMaxGroupStrips && s + step < width_ && !twins_[index].follows; ++step)
          if (wordings_[index + step].hash == w.hash) twins_[index].follows = twins_[index + step].precedes = true;
        if (!first && twins_[index].follows) first = &w;
        twins_[index].begins_group = first && w.words && first->hash == w.hash;
        line_means_[line].twins += (twins_[index].follows || twins_[index].precedes) / line_means_[line].count;
      }
    }
  }

  void find_least_pitch() {
    for (int index = width_; index < height_ * width_; ++index)
      if (const Site* above = beside(index, kAbove); above && lattice_.sites[index].has_text())
        least_pitch_ = std::min(least_pitch_, lattice_.sites[index].y - above->y);
  }

  void write_sites_of(int s) const {
    const Strip& strip = lattice_.strips[s];
    bool is_ruled_off = false, is_seamed_off = false;  // from the nearest text above
    for (int line = 0; line < height_; ++line) {
      const int index = line * width_ + s;
      const Site& site = lattice_.sites[index];
      const Marks &marks = marks_.at(line, s), &under = marks_.at(line + 1, s);
      const Marks &over = marks_.at(std::max(line - 1, 0), s), &before = marks_.at(line, std::max(s - 1, 0));
      const Site *left = beside(index, kLeft), *right = beside(index, kRight);
      const Site *above = beside(index, kAbove), *below = beside(index, kBelow);
      is_ruled_off |= marks.rule_above > kAcrossShare, is_seamed_off |= marks.seam_above > kAcrossShare;
      const float y = lattice_.lines[line].y;
      const Box box = site.has_text() ? site.box : Box::around({strip.x, y});

      Row row(out_.sites, index, kSiteFeatures);
      row.put(site.has_text(), marks.is_covered, marks.is_crossed, !left, !right, !above, !below);
      row.put(marks.rule_above, under.rule_above, marks.rule_runs_in, under.rule_runs_in, marks.rule_left,
              marks.seam_above, marks.seam_left, is_ruled_off, is_seamed_off);
      row.put(marks.tint != kWhite, darkness(marks.tint), marks.tint != over.tint, marks.tint != before.tint);
      row.put(marks.in_best_centred, marks.in_widest_centred, marks.in_centred_down);
      row.put_lengths(left ? box.x0 - left->box.x1 : 0, right ? right->box.x0 - box.x1 : 0,
                      above ? y - above->y - 1 : 0, below ? below->y - y - 1 : 0);
      row.put(twins_[index].precedes, twins_[index].follows, twins_[index].begins_group,
              below && twins_[nearest(index, kBelow)].begins_group);
      if (site.has_text()) {
        write_text(row, index, marks);
        if (above) write_pair(row, index, static_cast<int>(nearest(index, kAbove)));
        is_ruled_off = is_seamed_off = false;
      }
      row.finish();
    }
  }

  void write_text(Row& row, int index, const Marks& marks) const {
    const int s = index % width_;
    const Strip& strip = lattice_.strips[s];
    const Site& site = lattice_.sites[index];
    const Wording& w = wordings_[index];
    row.put_kind(w.start), row.put_kind(w.end);
    row.put(1.0f / w.words, w.characters == 1, w.digits, w.capitals, w.bold, w.italic, w.code, w.raised, w.is_number,
            w.is_figure, w.has_year, w.has_currency, w.has_percent, w.has_fraction, std::clamp(w.open_brackets, -1, 1));
    row.put(marks.is_underlined, site.last_strip > s, std::min(ratio(site.box.width(), strip.end - strip.start), 2.0f));
    row.put_lengths(site.box.width() / 8, site.box.x0 - strip.start, strip.end - site.box.x1,
                    site.box.center().x - (strip.start + strip.end) / 2, site.box.height() - table_means_.height);
  }

  // Whether the text goes on from that above it.
  void write_pair(Row& row, int index, int upper) const {
    const Strip& strip = lattice_.strips[index % width_];
    const Site &site = lattice_.sites[index], &above = lattice_.sites[upper];
    const Wording &w = wordings_[index], &up = wordings_[upper];
    const float room = std::max(strip.end - strip.start, site.box.width());
    const float ruled_room = lattice_.right_of(index % width_) - strip.x;
    row.put_lengths(site.y - above.y - least_pitch_, site.box.x0 - above.box.x0, std::abs(site.box.x1 - above.box.x1),
                    std::abs(site.box.center().x - above.box.center().x), room - above.box.width() - w.first_word_width,
                    ruled_room - above.box.width() - w.first_word_width, site.box.height() - above.box.height());
    row.put(std::abs(w.bold - up.bold), std::abs(w.italic - up.italic), w.start == up.start,
            w.is_figure && up.is_figure,
            up.end == End::kHyphen || up.end == End::kComma || up.end == End::kOpenWord || up.open_brackets > 0,
            std::min(std::abs(w.digits - up.digits) * 2, 1.0f), w.hash == up.hash);
  }

  void write_strip(int s) const {
    const Strip& strip = lattice_.strips[s];
    const Means& means = strip_means_[s];
    // Lines in which text ends just left of the border and starts just right of it.
    float pairs = 0, least_gap = kFarEm, flush_left = 0, flush_right = 0, centred = 0, ruled = 0, seamed = 0, alone = 0;
    for (int line = 0; line < height_; ++line) {
      const Site& site = lattice_.at(line, s);
      ruled += marks_.at(line, s).rule_above > kAcrossShare, seamed += marks_.at(line, s).seam_left;
      if (!site.has_text()) continue;
      if (const Site* left = beside(line * width_ + s, kLeft); left && left->last_strip >= s - 1)
        ++pairs, least_gap = std::min(least_gap, site.box.x0 - left->box.x1);
      flush_left += site.box.x0 - strip.start < kFlushEm, flush_right += strip.end - site.box.x1 < kFlushEm;
      centred += std::abs(site.box.center().x - (strip.start + strip.end) / 2) < kFlushEm;
      alone += site.first_strip == site.last_strip;
    }
    Row row(out_.strips, s, kStripFeatures);
    row.put(s == 0, s == width_ - 1, 1.0f / width_, std::min(strip.ruled, 1.0f), strip.ruled > 0, seamed / height_,
            ruled / height_, ratio(strip.crossings, height_), 1.0f / (1 + strip.crossings), pairs / height_,
            1 / (1 + pairs), ratio(pairs, pairs + strip.crossings), means.count / height_, 1 / (1 + alone));
    row.put(ratio(flush_left, means.count), ratio(flush_right, means.count), ratio(centred, means.count), means.numbers,
            means.figures, means.lower, means.markers, means.bold, ratio(1, means.words));
    row.put_lengths(strip.high - strip.low, pairs ? least_gap : 0, (strip.end - strip.start) / 8,
                    (lattice_.right_of(s) - strip.x) / 8, s ? strip.start - lattice_.strips[s - 1].end : 0);
    row.put(framed_strips_ / width_, 1 / (1 + framed_strips_));
    row.finish();
  }

  float ruled_share(int line) const {
    float length = 0, whole = 0;
    for (int s = 0; s < width_; ++s) {
      const float width = lattice_.strips[s].end - lattice_.strips[s].start;
      length += width * marks_.at(line, s).rule_above, whole += width;
    }
    return ratio(length, whole);
  }

  // The part of a line's text that one of the first lines has in the same strip.
  float repeated_share(int line) const {
    float repeated = 0;
    for (int s = 0; s < width_ && line >= kHeadLines; ++s) {
      const Wording& w = wordings_[line * width_ + s];
      bool is_repeated = false;
      for (int head = 0; head < kHeadLines; ++head) is_repeated |= wordings_[head * width_ + s].hash == w.hash;
      repeated += w.words && is_repeated;
    }
    return repeated / line_means_[line].count;
  }

  void write_lines() const {
    std::vector<float> pitches, ruled;
    // A band is the lines between two rules that run across the table.
    std::vector<int> band_of, band_sizes{0};
    float fullest = 0;
    for (int line = 0; line < height_; ++line) {
      if (line) pitches.push_back(lattice_.lines[line].y - lattice_.lines[line - 1].y);
      ruled.push_back(ruled_share(line));
      if (line && ruled.back() > kAcrossShare) band_sizes.push_back(0);
      band_of.push_back(static_cast<int>(band_sizes.size()) - 1), ++band_sizes.back();
      fullest = std::max(fullest, line_means_[line].count);
    }
    if (pitches.empty()) pitches.push_back(0);
    std::ranges::sort(pitches);
    const float bands = band_sizes.size() - 1;
    float figures_above = 0, tint_changes = 0, style_changes = 0;
    for (int line = 0; line < height_; ++line) {
      const int last = std::max(line - 1, 0);
      const Line &own = lattice_.lines[line], &previous = lattice_.lines[last];
      const Means& means = line_means_[line];
      const Leading& leading = marks_.leadings[line];
      const float pitch = own.y - previous.y, indent = own.phrases[0].box.x0 - lattice_.box.x0;
      tint_changes += marks_.at(line, width_ - 1).tint != marks_.at(last, width_ - 1).tint;
      style_changes += std::abs(means.bold - line_means_[last].bold) > 0.5f;

      Row row(out_.lines, line, kLineFeatures);
      for (const float part : {0.0f, 0.2f, 0.5f, 0.85f})
        row.put_lengths(line ? pitch - pitches[static_cast<size_t>(part * (pitches.size() - 1))] : 0);
      row.put_lengths(line ? pitch - 1.2f : 0, indent, leading.rules ? own.y - leading.lowest_rule - 0.5f : 0,
                      4 * leading.thickness, means.height - table_means_.height);
      row.put(line && pitch < 0.85f, line == 0, 1.0f / (line + 1), line == height_ - 1, 1.0f / height_);
      row.put(means.count / fullest, means.count == fullest, 1 / means.count, means.figures, means.years, means.lower,
              means.bold, means.bold - table_means_.bold, table_means_.figures, repeated_share(line), means.twins);
      row.put(ruled[line], leading.rules > 0, leading.rules > 1,
              std::min(ratio(leading.longest_rule, lattice_.box.width()), 1.2f), band_of[line] == 0, band_of[line] == 1,
              1.0f / band_sizes[band_of[line]], bands / height_, std::min(bands, 6.0f) / 3, bands > 1);
      row.put(1 / (1 + figures_above), 1 / (1 + tint_changes), 1 / (1 + style_changes),
              std::min(own.y - lattice_.lines[0].y, kFarEm) / 10, lattice_.at(line, 0).has_text(),
              1 / (1 + framed_strips_));
      row.finish();
      figures_above += means.figures * means.count;
    }
  }

  const Lattice& lattice_;
  const Features& out_;
  const int height_, width_;
  const Markings marks_;
  std::vector<Wording> wordings_;
  std::vector<Twins> twins_;
  std::vector<Means> line_means_, strip_means_;
  Means table_means_;
  float framed_strips_ = 0;     // that have a rule on most of their left border
  float least_pitch_ = kFarEm;  // between two sites with text, one above the other
};

}  // namespace

void write_features(const Lattice& lattice, const Features& out) { Describer(lattice, out).write(); }

}  // namespace edgelayout::tables
