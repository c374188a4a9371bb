#include "text_reader.hpp"

#include <cmath>
#include <utility>

#include "paraxis/core/memory.hpp"

namespace paraxis::detail {
namespace {

std::vector<index_t> find_all_totals(const std::shared_ptr<const text_file>& file) {
  text_reader whole(file, 0, 1);
  for (index_t column = 0; column < std::ssize(whole.head()->columns); ++column) whole.ignore(column);
  std::vector<index_t> rows;
  while (const std::optional<table_data> piece = whole.next()) {
    for (const index_t row : piece->total_rows) rows.push_back(piece->origin.row() + row);
  }
  return rows;
}

}  // namespace

text_reader::text_reader(std::shared_ptr<const text_file> file, index_t part, index_t parts)
    : piece_reader(file->input),
      file_(std::move(file)),
      range_(file_->part(part, parts)),
      part_name_(parts > 1 ? concat("in part ", part + 1, " of ", parts, ", ") : ""),
      origin_{0, std::async(std::launch::deferred, &text_file::rows_before, file_, range_.begin),
              std::async(std::launch::deferred, &text_file::lines_before, file_, range_.begin)},
      is_ignored_(file_->parser.head.data.columns.size()) {
  keep_notes(file_->parser.head.data);
}

std::optional<index_t> text_reader::expected_rows() const {
  if (census_) return census_->rows;
  const index_t head_rows = file_->parser.head.census.rows;
  if (file_->is_all_head && starts_file() && ends_file()) return head_rows;
  const std::optional<index_t> size = input().size();
  if (!size) return std::nullopt;
  const index_t bytes = std::min(range_.end, *size) - std::min(range_.begin, *size);
  return std::llround(bytes_of<char>(bytes, head_rows) / static_cast<double>(file_->head_bytes));
}

note_list text_reader::notes() const {
  note_list skipped;
  if (census_) census_->note_skipped(skipped);
  note_list all = piece_reader::notes();
  for (const io::message& note : skipped) all.push_back(compose(part_name_, note));
  return all;
}

std::optional<table_data> text_reader::next() {
  if (range_.begin == range_.end) return std::nullopt;
  if (!pass_) {
    pass_.emplace(*file_, range_, [lines = origin_.lines_before_part] { return lines.get(); });
    totals_ = total_finder();
    ahead_ = pass_->next();
  }
  if (!ahead_) return std::nullopt;
  table_data piece = *std::exchange(ahead_, pass_->next());
  piece.origin = {piece.origin.rows_within_part, origin_.rows_before_part, origin_.lines_before_part};
  const row_census& seen = pass_->census();
  if (!ahead_) finish_pass(seen, piece);
  keep_notes(piece);
  if (!ahead_ || seen.rows > file_->parser.head.census.rows) check_kinds(seen, piece);
  if (file_->parser.refuses_totals) piece.total_rows = find_totals(piece, !ahead_);
  return piece;
}

bool text_reader::needs_survey() const {
  if (needs_survey_ || !pass_) return needs_survey_;
  if (file_->is_surveyed || !can_rewind()) return false;
  const row_census& head = file_->parser.head.census;
  const row_census& seen = pass_->census();
  for (std::size_t i = 0; i < seen.tallies.size() && seen.rows > 0 && !file_->is_all_head; ++i) {
    const bool has_words = head.shows_numbers(i) && seen.tallies[i].words > 0;
    if (has_words || seen.tallies[i].kind(seen.rows) != head.tallies[i].kind(head.rows)) return true;
  }
  return pass_->is_cut_in_a_cell();
}

/// The other way round needs no check: a word among numbers is refused where it is used.
void text_reader::check_kinds(const row_census& seen, const table_data& piece) const {
  const row_census& head = file_->parser.head.census;
  for (std::size_t i = 0; i < is_ignored_.size() && !file_->is_all_head && !file_->is_surveyed; ++i) {
    if (is_ignored_[i] || head.shows_numbers(i) || !seen.shows_numbers(i)) continue;
    const table_column& column = piece.columns[i];
    refuse("column ", column.name.empty() ? std::to_string(i + 1) : excerpt(column.name),
           column.kind == io::column_kind::empty ? " is empty" : " is mostly text", " in the first ",
           head.rows,
           " rows, which settle its kind in a file read in pieces, but holds numbers further down; leave it "
           "out with ",
           hint{hint_kind::ignore_column, static_cast<index_t>(i)}, ", or move some such rows to the top");
  }
}

void text_reader::finish_pass(const row_census& seen, table_data& last) {
  input().require_unchanged();
  if (file_->parser.finish) file_->parser.finish(last.notes);
  if (ends_file() && file_->parser.check_size)
    file_->parser.check_size(last.origin.row() + last.lines.size());
  census_ = seen;
  if (starts_file()) census_->comments += file_->parser.comments_above;
}

/// A part reads the whole file, once, if its own rows leave a doubt.
std::vector<index_t> text_reader::find_totals(const table_data& piece, bool is_last) {
  if (starts_file() && ends_file()) return totals_.find(piece, is_last);
  if (!file_totals_) {
    const bool is_first = piece.origin.rows_within_part == 0;
    if (!file_->is_all_head &&
        !may_depend_on_other_parts(piece, *head(), is_first && starts_file(), is_last && ends_file()))
      return totals_.find(piece, false);
    file_totals_ = find_all_totals(file_);
  }
  std::vector<index_t> rows;
  for (const index_t total : *file_totals_) {
    const index_t row = total - piece.origin.row();
    if (row >= 0 && row < piece.lines.size()) rows.push_back(row);
  }
  return rows;
}

}  // namespace paraxis::detail
