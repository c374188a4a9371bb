#include "text_reader.hpp"

#include <cmath>
#include <utility>

#include "paraxis/core/memory.hpp"

namespace paraxis::detail {
namespace {

std::vector<row_place> find_all_totals(const text_file& file) {
  total_finder totals;
  text_pass pass(file, {file.body_start}, [&] { return file.lines_before(file.body_start); });
  for (std::optional<table_data> piece = pass.next(); piece;) {
    const table_data current = *std::exchange(piece, pass.next());
    totals.add(current, !piece);
  }
  return totals.found();
}

/// It has seen a few rows from all over the file, unless a cut fell within a quoted cell.
std::optional<total_finder> sample_for_totals(text_file file) try {
  constexpr index_t places = 32;
  file.piece_bytes = 1U << 14U;
  file.is_surveyed = false;
  total_finder sample;
  for (index_t place = 0; place < places; ++place) {
    if (const auto piece = text_pass(file, file.part(place, places), [] { return 0; }).next())
      sample.add(*piece, false);
  }
  return sample;
} catch (const invalid_input&) {
  return std::nullopt;
}

}  // namespace

text_reader::text_reader(std::shared_ptr<const text_file> file, index_t part, index_t parts)
    : piece_reader(file->input),
      file_(std::move(file)),
      range_(file_->part(part, parts)),
      parts_(parts),
      origin_{0, 0, std::async(std::launch::deferred, &text_file::rows_before, file_, range_.begin),
              std::async(std::launch::deferred, &text_file::lines_before, file_, range_.begin)},
      is_ignored_(file_->parser.head.data.columns.size()) {
  keep_notes(file_->parser.head.data);
  if (file_->parser.refuses_totals && file_->is_surveyed) file_totals_ = find_all_totals(*file_);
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
  note_list all = piece_reader::notes();
  if (census_) census_->add_notes(head()->columns, all, starts_file() && ends_file());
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
  piece.origin.before_part = origin_.before_part;
  piece.origin.lines_before_part = origin_.lines_before_part;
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
    const bool has_words =
        kind_in(head, i) == io::column_kind::numeric && seen.tallies[i].words + seen.tallies[i].amounts > 0;
    if (has_words || kind_in(seen, i) != kind_in(head, i)) return true;
  }
  return pass_->is_cut_in_a_cell();
}

/// The other way round needs no check: a word among numbers is refused where it is used.
void text_reader::check_kinds(const row_census& seen, const table_data& piece) const {
  const row_census& head = file_->parser.head.census;
  for (std::size_t i = 0; i < is_ignored_.size() && !file_->is_all_head && !file_->is_surveyed; ++i) {
    if (is_ignored_[i] || kind_in(head, i) == io::column_kind::numeric ||
        kind_in(seen, i) != io::column_kind::numeric)
      continue;
    const table_column& column = piece.columns[i];
    refuse(describe_column(column.name, static_cast<index_t>(i)),
           column.kind == io::column_kind::empty ? " is empty" : " reads as text", " in the first ",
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
  if (!starts_file()) return;
  census_->comments += file_->parser.comments_above;
  census_->empty_rows_within += file_->parser.empty_rows_above;
}

/// Only the whole file settles a total. So a file is read through, once, as soon as there may be one.
std::vector<row_place> text_reader::find_totals(const table_data& piece, bool is_last) {
  if (file_totals_) return *file_totals_;
  totals_.add(piece, is_last && ends_file());
  std::vector<row_place> rows = totals_.found();
  const bool is_whole = starts_file() && ends_file();
  const bool has_doubt = is_whole ? !rows.empty() && !is_last
                                  : !rows.empty() || file_->is_all_head || (is_last && may_hold_total());
  if (can_rewind() && has_doubt) rows = file_totals_.emplace(find_all_totals(*file_));

  for (const row_place& total : rows) {
    const index_t row = total.row - piece.origin.row();
    if (row >= 0) marked_.insert(total.row);
    if (row < -piece.origin.rows_within_part || marked_.contains(total.row)) continue;
    needs_survey_ = can_rewind();
    refuse("row ", total.number, " looks like a total or summary of other rows; leave ",
           rows.size() > 1 ? "those" : "it", " out with ", leaving_out(rows),
           hint{hint_kind::keep_totals, true}, ", or pass just ", hint{hint_kind::keep_totals, true},
           " if it is an observation");
  }
  return rows;
}

bool text_reader::may_hold_total() const {
  const std::optional<total_finder> sample = sample_for_totals(*file_);
  return !sample || totals_.has_doubt(*sample, parts_ * pass_->census().rows, starts_file(), ends_file());
}

}  // namespace paraxis::detail
