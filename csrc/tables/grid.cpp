#include "tables/grid.h"

#include <optional>

#include "common/collections.h"
#include "tables/marks.h"
#include "text/text.h"

namespace edgelayout::tables {
namespace {

// Parting one table does more harm than leaving two together, so it takes better than even odds.
constexpr float kLeastPartingOdds = 1.5f;
constexpr int kLeastTableLines = 2;
// So does joining two texts across an empty position.
constexpr float kLeastBridgingOdds = 3;
// Texts with an empty position and more white than this between them are never one cell.
constexpr float kMaxBridgeEm = 4;
// A ruled row or column with no text in it is at least this large. Smaller ones are spacing.
constexpr float kLeastBlankEm = 1.0f;
// A rule beside this part of the lines frames a column.
constexpr float kFramedShare = 0.5f;
constexpr int kNone = -1;

// Rows and columns, of which the last are part of it.
struct Block {
  int top, bottom, left, right;
};

// Rows as runs of lines and columns as runs of strips, with the blocks of those positions that hold text.
class Draft {
 public:
  Draft(const Lattice& lattice, const Odds& odds) : lattice_(lattice), odds_(odds) {
    for (int line = 0; line < lattice.height(); ++line)
      if (!line || odds.lines[line].begins_row > 0) first_lines.push_back(line);
    for (int strip = 0; strip < lattice.width(); ++strip)
      if (!strip || odds.begins_column[strip] > 0) first_strips.push_back(strip);
    height = static_cast<int>(first_lines.size()), width = static_cast<int>(first_strips.size());
    first_lines.push_back(lattice.height()), first_strips.push_back(lattice.width());
    owners_.assign(height * width, kNone);
    for (int row = 0; row < height; ++row)
      for (int column = 0; column < width; ++column)
        if (owner(row, column) == kNone && has_text({row, row, column, column})) grow({row, row, column, column});
  }

  int owner(int row, int column) const { return owners_[row * width + column]; }

  template <class Visit>
  void each_site(const Block& block, Visit visit) const {
    for (int line = first_lines[block.top]; line < first_lines[block.bottom + 1]; ++line)
      for (int strip = first_strips[block.left]; strip < first_strips[block.right + 1]; ++strip) visit(line, strip);
  }

  std::vector<int> first_lines, first_strips;  // each with one more, for the end
  int height, width;
  std::vector<Block> blocks;

 private:
  bool has_text(const Block& block) const {
    bool found = false;
    each_site(block, [&](int line, int strip) { found |= lattice_.at(line, strip).has_text(); });
    return found;
  }

  Box extent(const Block& block) const {
    Box box = Box::none();
    each_site(block, [&](int line, int strip) { box |= lattice_.at(line, strip).box; });
    return box;
  }

  bool is_free(const Block& block) const {
    if (block.top < 0 || block.left < 0 || block.bottom >= height || block.right >= width) return false;
    for (int row = block.top; row <= block.bottom; ++row)
      for (int column = block.left; column <= block.right; ++column)
        if (owner(row, column) != kNone) return false;
    return true;
  }

  const SiteOdds& site(int line, int strip) const { return odds_.sites[line * lattice_.width() + strip]; }

  // The mean odds that the block's rows join across the left border of `column`.
  float joins_left(const Block& block, int column) const {
    const int first = first_lines[block.top], end = first_lines[block.bottom + 1];
    float sum = 0;
    for (int line = first; line < end; ++line) sum += site(line, first_strips[column]).joins_left;
    return sum / (end - first);
  }

  float joins_above(const Block& block, int row) const {
    const int first = first_strips[block.left], end = first_strips[block.right + 1];
    float sum = 0;
    for (int strip = first; strip < end; ++strip) sum += site(first_lines[row], strip).joins_above;
    return sum / (end - first);
  }

  // The last row or column of a cell that reaches `last` at least. `slice` gives the positions that one more would add.
  // Headings side by side each claim the empty positions between them, so they part where the odds are lowest.
  template <class Slice, class Joins>
  int reach(int last, Slice slice, Joins joins) const {
    int last_text = last, weakest = last;
    for (float least = kInfinity; is_free(slice(last + 1));) {
      const float odds = joins(last + 1);
      if (!(odds > 0)) break;
      if (odds < least) least = odds, weakest = last;
      if (!has_text(slice(++last))) continue;
      if (last > last_text + 1 &&
          (least < kLeastBridgingOdds || extent(slice(last)).x0 - extent(slice(last_text)).x1 > kMaxBridgeEm))
        return weakest;
      last_text = last, least = kInfinity;
    }
    return last;
  }

  // Whether some text in the block's columns is centred on a range that holds this row and the one above.
  bool is_centred_on(const Block& block, int row) {
    if (!marks_) marks_.emplace(lattice_);
    for (int strip = first_strips[block.left]; strip < first_strips[block.right + 1]; ++strip)
      if (marks_->at(first_lines[row], strip).in_centred_down) return true;
    return false;
  }

  void grow(Block b) {
    const auto column = [&](int at) { return Block{b.top, b.bottom, at, at}; };
    const auto row = [&](int at) { return Block{at, at, b.left, b.right}; };
    while (is_free(column(b.left - 1)) && joins_left(b, b.left) > 0) --b.left;
    b.right = reach(b.right, column, [&](int at) { return joins_left(b, at); });
    while (is_free(row(b.top - 1)) && joins_above(b, b.top) > 0) --b.top;
    b.bottom = reach(b.bottom, row, [&](int at) { return joins_above(b, at); });
    // A label that spans the rows under it, and is centred on them and some free ones above, spans those too.
    if (b.top < b.bottom && is_free(row(b.top - 1)) && is_centred_on(b, b.bottom) && !is_centred_on(b, b.bottom + 1))
      while (is_free(row(b.top - 1)) && is_centred_on(b, b.top)) --b.top;
    for (int row = b.top; row <= b.bottom; ++row)
      std::fill_n(&owners_[row * width + b.left], b.right + 1 - b.left, static_cast<int>(blocks.size()));
    blocks.push_back(b);
  }

  const Lattice& lattice_;
  const Odds& odds_;
  std::vector<int> owners_;
  std::optional<Markings> marks_;  // few tables need them
};

// Where rules part the rows, a line without one goes on with its row if only one cell would begin there, and that is a
// paragraph or stands beside a paragraph that runs on. Returns the odds so corrected, or none if there is no such line.
std::vector<LineOdds> keep_ruled_rows_whole(const Lattice& lattice, const Draft& draft, const Odds& odds) {
  std::vector<int> beginning(draft.height), crossing(draft.height), in_paragraph(draft.height);
  for (const Block& block : draft.blocks) {
    int first = lattice.height(), last = 0;
    draft.each_site(block, [&](int line, int strip) {
      if (lattice.at(line, strip).has_text()) first = std::min(first, line), last = line;
    });
    ++beginning[block.top], in_paragraph[block.top] |= first < last;
    for (int row = block.top + 1; row <= block.bottom; ++row)
      ++crossing[row], in_paragraph[row] |= first + 1 < draft.first_lines[row] && draft.first_lines[row] < last;
  }
  const auto is_doubtful = [&](int row) { return beginning[row] == 1 && crossing[row] && in_paragraph[row]; };
  if (std::ranges::none_of(indices(draft.height), is_doubtful)) return {};
  const Markings marks(lattice);
  std::vector<LineOdds> lines(odds.lines.begin(), odds.lines.end());
  int ruled = 0, unruled = 0, joined = 0;
  for (int row = 1; row < draft.height; ++row) {
    const int line = draft.first_lines[row];
    // The lines of a neighbouring cell can stand between a rule and the row under it.
    const Marks *first = &marks.at(draft.first_lines[row - 1] + 1, 0), *end = &marks.at(line + 1, 0);
    if (std::any_of(first, end, [](const Marks& m) { return m.rule_above + m.seam_above > 0; })) {
      ++ruled;
    } else if (is_doubtful(row) && lines[line].is_header < 0) {
      ++joined, lines[line].begins_row = -1;
    } else {
      ++unruled;
    }
  }
  return joined && ruled && !unruled ? lines : std::vector<LineOdds>();
}

// Which rows or columns to keep: the fewest that leave each block one, and those that are `kept` already. One that
// only continues the cells of others is none, and HTML could not show it.
std::vector<bool> needed(const std::vector<Block>& blocks, int Block::* first, int Block::* last,
                         std::vector<bool> kept) {
  for (const Block& block : blocks)
    if (block.*first == block.*last) kept[block.*first] = true;
  for (const Block& block : blocks)
    if (std::find(kept.begin() + block.*first, kept.begin() + block.*last + 1, true) == kept.begin() + block.*last + 1)
      kept[block.*first] = true;
  return kept;
}

std::vector<bool> framed_columns(const Lattice& lattice, const Draft& draft) {
  std::vector<bool> framed(draft.width);
  for (int column = 1; column + 1 < draft.width; ++column) {
    const Strip &left = lattice.strips[draft.first_strips[column]],
                &right = lattice.strips[draft.first_strips[column + 1]];
    framed[column] = std::min(left.ruled, right.ruled) > kFramedShare && right.x - left.x > kLeastBlankEm;
  }
  return framed;
}

// How many rows of a form, which are ruled all round and wait to be filled in, lie under each row.
std::vector<int> blank_rows(const Lattice& lattice, const Draft& draft) {
  std::vector<int> counts(draft.height);
  const auto framed = std::ranges::find_if(lattice.strips, [](const Strip& s) { return s.ruled > kFramedShare; });
  if (framed == lattice.strips.end()) return counts;
  const Ruling& ruling = lattice.sheet->ruling;
  const float left = lattice.strips.front().end, right = lattice.strips.back().start;
  int room = kMaxSites / draft.width;
  for (int row = 0; row < draft.height; ++row) {
    const size_t next = lattice.first_line + draft.first_lines[row + 1];
    const std::vector<Line>& lines = lattice.sheet->lines;
    float top = kInfinity;
    for (const Rule& rule : ruling.level.between(lines[next - 1].y, next < lines.size() ? lines[next].y : kInfinity)) {
      if (rule.begin > left - kLeastBlankEm / 2 || rule.end < right + kLeastBlankEm / 2) continue;
      if (rule.at - top > kLeastBlankEm && room > 0 &&
          ruling.upright.divide(framed->x - kGrazeEm, framed->x + kGrazeEm, (top + rule.at) / 2))
        ++counts[row], --room;
      top = rule.at;
    }
  }
  return counts;
}

// The rows of the draft that agree best with the odds of their lines, where no cell lies both in them and under them.
int count_header_rows(const Draft& draft, const Odds& odds, bool ends_blank) {
  std::vector<int> reach(draft.height);
  for (const Block& block : draft.blocks) reach[block.top] = std::max(reach[block.top], block.bottom);
  int best = 0, lowest = 0;
  float sum = 0, most = 0;
  for (int row = 0; row < draft.height - !ends_blank; ++row) {
    const int first = draft.first_lines[row], end = draft.first_lines[row + 1];
    for (int line = first; line < end; ++line) sum += odds.lines[line].is_header / (end - first);
    lowest = std::max(lowest, reach[row]);
    if (lowest <= row && sum > most) most = sum, best = row + 1;
  }
  return best;
}

struct LineToken {
  const Token* token;
  int line;
};

// In the order of the table's text, which is the order of reading in any script.
void fill(Cell& cell, const Sheet& sheet, std::vector<LineToken>& tokens) {
  sort_by(tokens, [](const LineToken& t) { return t.token->text.data(); });
  const bool has_lines = std::ranges::any_of(tokens, [&](const LineToken& t) { return t.line != tokens[0].line; });
  bool is_styled = false;
  for (const LineToken& t : tokens)
    is_styled |= std::u32string_view(sheet.table.styles)
                     .substr(sheet.offset(*t.token), t.token->text.size())
                     .find_first_not_of(U'\0') != std::u32string::npos;
  int line = kNone, words_in_line = 0;
  for (const auto& [token, own_line] : tokens) {
    if (line != kNone) {
      cell.text += own_line == line ? U' ' : U'\n';
      if (is_styled) cell.styles += space_style(cell.styles.back(), sheet.style(*token));
    }
    cell.text += token->text;
    if (is_styled) cell.styles.append(sheet.table.styles, sheet.offset(*token), token->text.size());
    cell.box |= sheet.table.boxes[token->word];
    cell.words.push_back(token->word);
    words_in_line = own_line == line ? words_in_line + 1 : 1, line = own_line;
    if (!has_lines) continue;
    if (words_in_line == 1) cell.lines.push_back({token->box, token->box.x1, token->box.x1});
    if (words_in_line == 2) cell.lines.back().second_word_start = token->box.x0;
    cell.lines.back().box |= token->box;
  }
}

CellGrid to_grid(const Lattice& lattice, const Draft& draft, const Odds& odds) {
  const std::vector<bool> rows = needed(draft.blocks, &Block::top, &Block::bottom, std::vector<bool>(draft.height));
  const std::vector<bool> columns = needed(draft.blocks, &Block::left, &Block::right, framed_columns(lattice, draft));
  std::vector<int> blanks = blank_rows(lattice, draft);
  for (const Block& block : draft.blocks) std::fill(blanks.begin() + block.top, blanks.begin() + block.bottom, 0);

  // How many rows and columns of the grid come before each one of the draft.
  std::vector<int> rows_before{0}, columns_before{0};
  for (int row = 0; row < draft.height; ++row) rows_before.push_back(rows_before.back() + rows[row] + blanks[row]);
  CellGrid grid;
  for (int column = 0; column < draft.width; ++column) {
    columns_before.push_back(columns_before.back() + columns[column]);
    if (columns[column]) grid.edges.push_back(lattice.strips[draft.first_strips[column]].x);
  }
  grid.edges.front() = lattice.box.x0, grid.edges.push_back(lattice.box.x1);
  if (const int count = count_header_rows(draft, odds, blanks.back()))
    grid.header_rows = rows_before[count] - blanks[count - 1];

  grid.cells.reserve(rows_before.back() * columns_before.back());
  std::vector<bool> is_written(draft.blocks.size());
  std::vector<LineToken> tokens;
  for (int row = 0; row < draft.height; ++row) {
    for (int column = 0; column < draft.width && rows[row]; ++column) {
      const int owner = draft.owner(row, column);
      if (!columns[column] || (owner != kNone && is_written[owner])) continue;
      Cell& cell = grid.cells.emplace_back(Cell{rows_before[row], columns_before[column]});
      if (owner == kNone) continue;
      const Block& block = draft.blocks[owner];
      is_written[owner] = true;
      cell.row_span = rows_before[block.bottom + 1] - blanks[block.bottom] - cell.row;
      cell.column_span = columns_before[block.right + 1] - cell.column;
      tokens.clear();
      draft.each_site(block, [&](int line, int strip) {
        const Site& site = lattice.at(line, strip);
        for (int token = site.begin; token < site.end; ++token) tokens.push_back({&lattice.sheet->tokens[token], line});
      });
      fill(cell, *lattice.sheet, tokens);
    }
    for (int blank = rows_before[row] + rows[row]; blank < rows_before[row + 1]; ++blank)
      for (int column = 0; column < columns_before.back(); ++column) grid.cells.push_back({blank, column});
  }
  return grid;
}

}  // namespace

std::vector<Lattice> stacked_tables(const Lattice& lattice, std::span<const LineOdds> lines) {
  std::vector<Lattice> parts;
  int first = 0;
  const auto add = [&](int end) {
    parts.emplace_back(lattice.sheet, lattice.first_line + first, lattice.first_line + end);
  };
  for (int line = kLeastTableLines; line + kLeastTableLines <= lattice.height(); ++line)
    if (const float odds = lines[line].begins_table;
        odds > kLeastPartingOdds && odds >= lines[line + 1].begins_table && line - first >= kLeastTableLines)
      add(line), first = line;
  if (first) add(lattice.height());
  return parts;
}

CellGrid decode(const Lattice& lattice, const Odds& odds) {
  const Draft draft(lattice, odds);
  if (const auto lines = keep_ruled_rows_whole(lattice, draft, odds); !lines.empty()) {
    const Odds corrected{odds.sites, lines, odds.begins_column};
    return to_grid(lattice, Draft(lattice, corrected), corrected);
  }
  return to_grid(lattice, draft, odds);
}

}  // namespace edgelayout::tables
