#include "text_file.hpp"

#include <algorithm>
#include <utility>

#include "arff.hpp"
#include "arff_header.hpp"
#include "delimited.hpp"
#include "matrix_market.hpp"
#include "piece_reader.hpp"
#include "pieces.hpp"
#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

constexpr std::size_t small_step = 1U << 16U;

/// Gives `parse` about `size` bytes of lines that do not end within a quoted cell, unless the text does.
template <class Parse>
auto with_whole_rows(text_window& window, std::size_t size, Parse parse) {
  for (;; size *= 2) {
    const std::string_view text = window.peek(size);
    try {
      return parse(text);
    } catch (const open_quote& cut) {
      if (window.ends_after(text.size())) throw;
      if (2 * cut.row_bytes() < text.size()) return parse(text.substr(0, text.size() - cut.row_bytes()));
    }
  }
}

/// Returns the number of the next line.
index_t skip_top(text_window& window, index_t lines) {
  if (window.peek(small_step).starts_with(byte_order_mark)) window.drop(byte_order_mark.size());
  index_t line = 1;
  while (line <= lines && !window.ends_after(0)) {
    const std::string_view text = window.peek(small_step);
    line_cursor cursor{text, line};
    while (cursor.line <= lines && !cursor.rest.empty()) cursor.take();
    window.drop(text.size() - cursor.rest.size());
    line = cursor.line;
  }
  return line;
}

/// Enough for the sample that a whole file is judged by, even below a long header or in a wide table.
std::size_t size_of_head(text_window& window) {
  constexpr index_t fewest_rows = 25;
  std::size_t size = 1U << 18U;
  for (; size < longest_line; size *= 2) {
    const std::string_view text = window.peek(size);
    index_t rows = 0;
    for (line_cursor cursor{text}; rows < fewest_rows && !cursor.rest.empty();) {
      const std::string_view line = trim(cursor.take());
      rows += line.empty() || line.find_first_of("#%@") == 0 ? 0 : 1;
    }
    if (rows == fewest_rows || window.ends_after(text.size())) break;
  }
  return size;
}

index_t find_row_after(const text_file& file, index_t offset) {
  text_window window(*file.input, file.options.encoding, {offset});
  for (bool is_whole_line = false;; is_whole_line = true) {
    const std::string_view text = window.peek(small_step);
    if (text.empty()) return byte_range::file_end;
    line_cursor cursor{text};
    if (is_whole_line && file.parser.starts_row(cursor)) return window.position();
    cursor.take();
    window.drop(text.size() - cursor.rest.size());
  }
}

/// Shows `visit` the text from `offset` on, which starts that `line`, for as long as it returns true.
void look_ahead(byte_input& input, const std::string& encoding, index_t offset, index_t line,
                const std::function<bool(line_cursor)>& visit) {
  constexpr std::size_t step = 1U << 18U;
  input.stop_remembering();
  text_window window(input, encoding, {offset});
  for (bool goes_on = true; goes_on && !window.peek(step).empty();) {
    goes_on = with_whole_rows(window, step, [&](std::string_view text) {
      const bool wants_more = visit({text, line});
      line += count_lines(text) - 1;
      window.drop(text.size());
      return wants_more;
    });
  }
}

text_file open_top(const std::shared_ptr<byte_input>& input, const io::read_options& options,
                   std::size_t memory, const std::optional<row_census>& census) {
  // Numbers can take four times the room of their text, and three pieces may be alive at once.
  const std::size_t piece_bytes = std::min<std::size_t>(memory / 16, thread_count(options.threads) << 22U);
  text_window window(*input, options.encoding);
  const index_t line = skip_top(window, options.skip_rows);
  text_file file = with_whole_rows(window, size_of_head(window), [&](std::string_view text) {
    const shared_bytes top{text, nullptr};
    if (is_matrix_market({text})) throw io::whole_file_needed("a Matrix Market file");
    const bool has_attributes = is_arff({text});
    require_text(top, line, options, has_attributes);
    const bool is_whole = window.ends_after(text.size());
    rest_of_file rest{.is_empty = is_whole, .census = census};
    if (input->can_rewind()) {
      rest.look_ahead = std::bind_front(look_ahead, std::ref(*input), options.encoding,
                                        window.position() + std::ssize(text), line + count_lines(text) - 1);
    }
    row_parser parser = has_attributes ? open_arff({text, line}, static_cast<index_t>(memory / 32), options)
                                       : open_delimited(top, {text, line}, rest, options);
    return text_file{.input = input,
                     .options = options,
                     .piece_bytes = piece_bytes,
                     .body_start = window.position() + (parser.body.rest.data() - text.data()),
                     .head_bytes = parser.head.end.rest.data() - parser.body.rest.data(),
                     .is_all_head = is_whole && parser.head.end.rest.empty(),
                     .is_arff = has_attributes,
                     .parser = std::move(parser)};
  });
  input->stop_remembering();
  return file;
}

}  // namespace

text_file open_text(const std::shared_ptr<byte_input>& input, const io::read_options& options,
                    const io::piece_options& pieces) {
  text_file by_head = open_top(input, options, pieces.memory, std::nullopt);
  if (!pieces.survey) return by_head;
  if (!input->can_rewind()) refuse("a pipe or stream cannot be surveyed; name a file");
  text_pass pass(by_head, {by_head.body_start}, [&] { return by_head.lines_before(by_head.body_start); });
  std::vector<index_t> row_starts;
  while (pass.next()) row_starts.push_back(pass.position());
  text_file file = open_top(input, options, pieces.memory, pass.census());
  file.row_starts = std::move(row_starts);
  file.is_surveyed = true;
  return file;
}

byte_range text_file::part(index_t index, index_t parts) const {
  const auto start_of = [&](index_t part) {
    if (part == 0) return body_start;
    // Other encodings, and what is compressed, cannot be entered in the middle.
    if (part == parts || !is_utf8(options.encoding) || !input->size()) return byte_range::file_end;
    const index_t even = body_start + start_of_part(input->size().value_or(0) - body_start, part, parts);
    if (!is_surveyed) return find_row_after(*this, even);
    const auto next = std::ranges::upper_bound(row_starts, even);
    return row_starts.end() - next > 1 ? *next : byte_range::file_end;
  };
  return {start_of(index), start_of(index + 1)};
}

index_t text_file::lines_before(index_t offset) const {
  index_t lines = parser.body.line - 1;
  if (offset == body_start) return lines;
  text_window window(*input, options.encoding, {body_start, offset});
  for (std::string_view text; !(text = window.peek(piece_bytes)).empty(); window.drop(text.size()))
    lines += count_lines(text) - 1;
  return lines;
}

row_place text_file::rows_before(index_t offset) const {
  if (offset == body_start) return {};
  text_pass pass(*this, {body_start, offset}, [this] { return lines_before(body_start); });
  while (pass.next()) continue;
  return {pass.census().rows, pass.census().rows + pass.census().empty_rows};
}

text_pass::text_pass(const text_file& file, byte_range range, std::function<index_t()> lines_before)
    : file_(file),
      window_(*file.input, file.options.encoding, range),
      ends_file_(range.end == byte_range::file_end),
      lines_before_(std::move(lines_before)) {}

std::optional<table_data> text_pass::next() {
  while (!window_.peek(file_.piece_bytes).empty()) {
    text_rows rows = with_whole_rows(window_, file_.piece_bytes, [&](std::string_view text) {
      text_rows parsed = parse_or_locate_fault(text);
      window_.drop(text.size() - parsed.end.rest.size());
      return parsed;
    });
    line_ = rows.end.line;
    rows.data.origin.rows_within_part = census_.rows;
    rows.data.origin.numbers_within_part = file_.parser.empty_rows_above + census_.rows + census_.empty_rows;
    census_.append(rows.census);
    if (rows.census.rows > 0) return std::move(rows.data);
  }
  if (!ends_file_) census_.empty_rows_within = census_.empty_rows;
  return std::nullopt;
}

text_rows text_pass::parse(std::string_view text, index_t line) {
  const shared_bytes bytes{text, nullptr};
  require_text(bytes, line, file_.options, file_.is_arff);
  return file_.parser.parse(bytes, line);
}

/// Faulty text is parsed again with the file's own line numbers, for the message.
text_rows text_pass::parse_or_locate_fault(std::string_view text) {
  try {
    return parse(text, line_);
  } catch (const open_quote&) {
    if (!window_.ends_after(text.size())) throw;
  } catch (const invalid_input&) {
    file_.input->require_unchanged();
  }
  try {
    return parse(text, lines_before_() + line_);
  } catch (const open_quote& fault) {
    is_cut_in_a_cell_ = !ends_file_;
    refuse(fault.what(),
           ends_file_
               ? ""
               : ", or the cell runs on into the next part; read the file as one part, without mpirun");
  }
}

}  // namespace paraxis::detail
