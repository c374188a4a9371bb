#include "records.hpp"

#include <algorithm>
#include <new>

#include "cell.hpp"
#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

constexpr unsigned char lenient = CSV_REPALL_NL | CSV_EMPTY_IS_NULL;

}  // namespace

std::string_view line_cursor::take() {
  // A window keeps the search for an ending that the file does not use from running to its end.
  constexpr std::size_t window = 1024;
  std::size_t length = 0;
  while (length < rest.size()) {
    const std::string_view ahead = rest.substr(length, window);
    const std::string_view to_lf = ahead.substr(0, ahead.find('\n'));
    const std::size_t to_ending = std::min(to_lf.size(), to_lf.find('\r'));
    length += to_ending;
    if (to_ending < ahead.size()) break;
  }
  const std::string_view taken = rest.substr(0, length);
  rest.remove_prefix(length);
  if (!rest.empty()) {
    rest.remove_prefix(rest.size() > 1 && rest[0] == '\r' && rest[1] == '\n' ? 2 : 1);
    ++line;
  }
  return taken;
}

index_t count_lines(std::string_view text) {
  line_cursor cursor{text};
  if (text.find('\r') == std::string_view::npos) {  // Then one search a line is enough.
    for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
      ++cursor.line;
    return cursor.line;
  }
  while (!cursor.rest.empty()) cursor.take();
  return cursor.line;
}

bool is_comment(std::string_view line) {
  return line.starts_with("# ");
}

std::size_t record::filled() const {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

record_reader::record_reader(line_cursor start, char separator) : cursor_(start), separator_(separator) {
  csv_init(&parser_, lenient);
  csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser_, std::size_t{1} << 16U);
}

bool record_reader::next(record& row) {
  while (!cursor_.rest.empty()) {
    row.start = cursor_;
    const std::string_view line = cursor_.take();
    require_line_fits(line.size(), row.start.line);
    if (is_comment(line)) {
      ++comments_skipped_;
      continue;
    }
    split(line, row);
    if (row.filled() > 0) return true;
    ++empty_rows_skipped_;
  }
  return false;
}

void record_reader::split(std::string_view line, record& row) {
  row.cells.clear();
  cells_ = &row.cells;
  row_ended_ = false;
  csv_set_opts(&parser_, lenient);
  const std::size_t after_first_line = cursor_.rest.size();
  while (feed(line) && feed("\n")) {
    require_columns_fit(row.cells.size(), row.start.line);
    if (row_ended_) return;
    if (after_first_line - cursor_.rest.size() > longest_run_on)
      throw beyond_limit(
          concat("line ", row.start.line, " opens a quote that is not closed within the limit of 4 MB"));
    if (cursor_.rest.empty()) break;
    // A stray quote could swallow whole rows, so a cell that spans lines must keep to the rules.
    csv_set_opts(&parser_, lenient | CSV_STRICT);
    line = cursor_.take();
  }
  const std::string fault =
      concat("line ", row.start.line, " opens a quote that is not closed at the end of a cell");
  if (cursor_.rest.empty() && csv_error(&parser_) == CSV_SUCCESS)
    throw open_quote(fault, row.start.rest.size());
  refuse(fault);
}

bool record_reader::feed(std::string_view characters) {
  if (separator_ == ' ' && characters.find('\t') != std::string_view::npos) {
    without_tabs_ = characters;
    std::replace(without_tabs_.begin(), without_tabs_.end(), '\t', ' ');
    characters = without_tabs_;
  }
  const auto on_cell = [](void* cell, std::size_t length, void* self) {
    auto& reader = *static_cast<record_reader*>(self);
    if (cell == nullptr && reader.separator_ == ' ') return;  // The gap between two spaces of a run.
    if (reader.cells_->size() > most_columns) return;         // Enough to refuse the row.
    reader.cells_->push_back(without_padding({static_cast<const char*>(cell), length}));
  };
  const auto on_row_end = [](int /*ending*/, void* self) {
    static_cast<record_reader*>(self)->row_ended_ = true;
  };
  csv_parse(&parser_, characters.data(), characters.size(), on_cell, on_row_end, this);
  if (csv_error(&parser_) == CSV_ENOMEM) throw std::bad_alloc();
  return csv_error(&parser_) == CSV_SUCCESS;
}

}  // namespace paraxis::detail
