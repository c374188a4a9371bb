#include "body.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "paraxis/core/buffer.hpp"
#include "pieces.hpp"
#include "row_store.hpp"

namespace paraxis::detail {
namespace {

using io::column_kind;

std::vector<column_kind> judge_sample(const layout& table, const std::vector<column_traits>& traits) {
  std::vector<tally> tallies(table.width);
  index_t rows = 0;
  for (const record& row : table.rows) {
    if (!table.fits(row)) continue;
    ++rows;
    for (std::size_t i = 0; i < table.width; ++i) tallies[i].add(row.cells[i]);
  }
  return judge_columns(traits, {rows, std::move(tallies)});
}

/// Threads read the pieces of the text straight into one matrix, each to where its lines say that it starts.
class body_reader {
 public:
  body_reader(const body_source& source, line_cursor text)
      : source_(source),
        text_(text),
        pieces_(source.file, text_.rest, source.threads),
        starts_(pieces_.count() + 1) {
    pieces_.for_each([&](index_t piece) {
      const index_t lines = count_lines(pieces_[piece]) - (piece + 1 < pieces_.count() ? 1 : 0);
      // Empty lines need no room, and a row has a character for each column.
      const auto most_rows = static_cast<index_t>(pieces_[piece].size() / source.table.width + 2);
      starts_[piece + 1] = {lines, std::min(lines, most_rows)};
    });
    starts_[0].line = text_.line;
    for (index_t piece = 0; piece < pieces_.count(); ++piece) {
      starts_[piece + 1].line += starts_[piece].line;
      starts_[piece + 1].row += starts_[piece].row;
    }
  }

  /// Returns the kinds that the whole file shows.
  std::vector<column_kind> read(const std::vector<column_kind>& kinds) {
    row_store empty;
    for (const column_kind kind : kinds)
      empty.columns.push_back({"", kind, kind == column_kind::numeric ? empty.slots++ : 0});
    matrix_.reset();
    matrix_ = std::make_shared<buffer<double>>(host_buffer<double>(starts_.back().row + 1, empty.slots));
    empty.values = matrix_->data();
    empty.limit = empty.values + matrix_->rows() * empty.slots;
    empty.census.tallies.resize(kinds.size());
    all_ = empty;

    // A fault may be only a quoted cell that was cut in two, so the rest is read as one.
    if (const index_t failed = read_pieces(empty); failed < pieces_.count()) {
      const std::string_view rest = text_.rest.substr(pieces_[failed].data() - text_.rest.data());
      all_.append(read_piece(empty, failed, rest));
    }
    return judge_columns(source_.traits, all_.census);
  }

  text_rows finish() && {
    for (std::size_t i = 0; i < source_.traits.size(); ++i) {
      const column_traits& traits = source_.traits[i];
      all_.columns[i].name = traits.name;
      all_.columns[i].is_index = traits.is_identifier || traits.names_rows;
      all_.columns[i].has_capital_codes = traits.has_capital_codes;
    }
    const auto view = host_view<const double>(all_.values, all_.lines.size(), all_.slots, row_major);
    return {{.values = io::shared_matrix<double>{view, matrix_},
             .columns = std::move(all_.columns),
             .lines = std::move(all_.lines),
             .numbers = std::move(all_.numbers),
             .format = source_.format,
             .bad_cells = std::move(all_.bad_cells)},
            std::move(all_.census),
            {text_.rest.substr(text_.rest.size()), starts_.back().line - 1}};
  }

 private:
  struct start {
    index_t line = 0;
    index_t row = 0;
  };

  [[nodiscard]] row_store read_piece(row_store rows, index_t piece, std::string_view text) const {
    rows.values += starts_[piece].row * rows.slots;
    rows.read(source_, {text, starts_[piece].line});
    return rows;
  }

  /// Growing by steps would copy the text over and over while the other threads wait.
  void expect_more_text() {
    for (table_column& column : all_.columns) column.text.reserve_times(pieces_.count());
  }

  /// Appends pieces as soon as those before them are in. Returns how many came before the first fault.
  index_t read_pieces(const row_store& empty) {
    std::vector<std::optional<row_store>> waiting(pieces_.count());
    std::atomic<bool> has_failed = false;
    std::mutex mutex;
    index_t next = 0;
    pieces_.for_each([&](index_t piece) {
      if (has_failed) return;
      try {
        row_store rows = read_piece(empty, piece, pieces_[piece]);
        const std::lock_guard lock(mutex);
        waiting[piece] = std::move(rows);
        for (; next < pieces_.count(); ++next) {
          const std::optional<row_store> ready = std::exchange(waiting[next], std::nullopt);
          if (!ready) break;
          all_.append(*ready);
          if (next == 0) expect_more_text();
        }
      } catch (const invalid_input&) {
        has_failed = true;
      }
    });
    return next;
  }

  const body_source& source_;
  line_cursor text_;
  text_pieces pieces_;
  std::vector<start> starts_;
  std::shared_ptr<buffer<double>> matrix_;
  row_store all_;
};

}  // namespace

std::vector<column_kind> judge_columns(const std::vector<column_traits>& traits, const row_census& rows) {
  std::vector<column_kind> kinds(traits.size());
  for (std::size_t i = 0; i < kinds.size(); ++i) kinds[i] = traits[i].kind(rows.tallies[i], rows.rows);
  return kinds;
}

/// Takes the kinds from the sample, and reads again in the rare case that the whole file overturns one.
text_rows read_body(const body_source& source) {
  body_reader body(source, source.table.rows.front().start);
  const std::vector<column_kind> guessed = judge_sample(source.table, source.traits);
  if (const std::vector<column_kind> found = body.read(guessed); found != guessed) body.read(found);
  return std::move(body).finish();
}

text_rows read_body(const body_source& source, line_cursor text, const std::vector<column_kind>& kinds) {
  body_reader body(source, text);
  body.read(kinds);
  return std::move(body).finish();
}

}  // namespace paraxis::detail
