#include "table_stream.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "as_eigen.hpp"
#include "gather.hpp"
#include "hints.hpp"
#include "missing.hpp"
#include "spool.hpp"

namespace cli {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(row_changes::removal, flag, reason, rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(row_changes, removals, filled_cells, made_up_rows, made_up_names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(pass_tally, has_ended, rows, has_gaps, changes, notes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(column_means, means, weights)

namespace {

using paraxis::io::table;

dataset outline_of(const table& head, const table_settings& settings) {
  return real_dataset(selection::of_columns(head, settings), reads_as_single(head, settings),
                      missing_rule::refuse);
}

/// The library would find it too, but only when the piece has gone for good.
template <class T>
void require_finite(const dataset& piece) {
  const auto values = as_eigen(std::get<shared_matrix<T>>(piece.values));
  for (index_t row = 0; row < values.rows(); ++row) {
    if (piece.weights && piece.weights->view(row, 0) == 0) continue;
    for (index_t col = 0; col < values.cols(); ++col) {
      if (!std::isfinite(values(row, col))) piece.refuse_cell({row, col});
    }
  }
}

/// Returns how many rows it copied, from `first` on.
template <class T>
index_t copy_rows(const dataset& piece, index_t first, const paraxis::row_buffer<T>& room) {
  const auto values = as_eigen(std::get<shared_matrix<T>>(piece.values));
  const index_t count = std::min(room.rows.rows(), values.rows() - first);
  row_major_matrix<T>::Map(room.rows.data(), count, values.cols()) = values.middleRows(first, count);
  for (index_t row = 0; piece.weights && row < count; ++row)
    room.weights[row] = piece.weights->view(first + row, 0);
  return count;
}

/// A distributed fit passes a source's exception to the other ranks as text, so it must name the flags by
/// then.
template <class T>
any_source reworded(paraxis::row_source<T> rows) {
  rows.read = [read = rows.read](const paraxis::row_buffer<T>& buffer) {
    return naming_flags([&] { return read(buffer); });
  };
  return rows;
}

}  // namespace

table_stream::table_stream(paraxis::io::table_reader reader, table_settings settings,
                           std::shared_ptr<const void> input)
    : input_(std::move(input)),
      reader_(std::move(reader)),
      settings_(std::move(settings)),
      outline_(outline_of(reader_.head(), settings_)),
      means_(settings_.model.value_or(model_inputs()).means),
      notes_(with_flags(reader_.note_messages())) {
  for (index_t column = 0; column < reader_.head().cols(); ++column) {
    if (!outline_.part.would_use_numbers_in(column)) reader_.ignore(column);
  }
  if (!settings_.drop_rows.empty()) find_dropped_rows();
  if (settings_.missing == missing_rule::mean && means_.empty()) find_means();
}

void table_stream::find_dropped_rows() {
  std::pair<index_t, name_list::places> found{reader_.expected_rows().value_or(0), {}};
  auto& [rows, named] = found;
  const auto is_listed = [&](const std::string& name) {
    return std::ranges::any_of(settings_.drop_rows, [&](const std::string& list) {
      return list.find(without_padding(name)) != std::string::npos;
    });
  };
  if (!reader_.is_array()) {
    rows = 0;
    walk("finding rows", [&](const table& piece) {
      const std::vector<std::string> names = row_names(piece);
      for (index_t row = 0; row < std::ssize(names); ++row) {
        if (is_listed(names[row])) found.second.emplace_back(piece.row_number(row) - 1, names[row]);
      }
      found.first = piece.row_number(piece.rows() - 1);
    });
  }
  index_t all_rows = 0;
  name_list::places all_named;
  for (const auto& [count, places] : job::gather_values(found)) {
    all_rows = reader_.is_array() ? all_rows + count : std::max(all_rows, count);
    all_named.insert(all_named.end(), places.begin(), places.end());
  }
  dropped_rows_ =
      name_list::of_some_rows(all_rows, all_named).find_ranges("--drop-rows", settings_.drop_rows);
}

void table_stream::find_means() {
  column_means own = column_means::none(outline_.part.variables());
  walk("means", [&](const table& piece) {
    const selection part = select(piece);
    own.add(is_single(outline_.values) ? present_means<float>(part) : present_means<double>(part));
  });
  column_means all = column_means::none(outline_.part.variables());
  for (const column_means& of_rank : job::gather_values(own)) all.add(of_rank);
  means_ = all.means;
  if (std::ranges::count(all.weights, 0) == std::ssize(means_) && settings_.may_remove_rows())
    for_each("counting rows", [](const dataset&) {});  // A flag that left no rows is the better explanation.
  all.require_all(outline_.part);
}

selection table_stream::select(const table& piece) const {
  return outline_.part.in_piece(piece, settings_, dropped_rows_);
}

dataset table_stream::take(const table& piece) {
  dataset data = real_dataset(select(piece), is_single(outline_.values), settings_.missing, means_);
  pass_.rows += data.part.rows();
  pass_.changes.add(data.part.changes());
  return data;
}

void table_stream::start_pass() {
  if (reader_.can_rewind()) reader_.rewind();
  pass_ = {};
  rows_read_ = 0;
}

void table_stream::end_pass() {
  pass_.has_ended = true;
  pass_.has_gaps = reader_.has_skipped_rows();
  pass_.notes = with_flags(reader_.note_messages());
  if (!first_pass_.has_ended) first_pass_ = pass_;
}

void table_stream::walk(std::string_view stage, const std::function<void(const table&)>& visit) {
  progress_line line = progress();
  const auto total = static_cast<double>(reader_.expected_rows().value_or(0));
  start_pass();
  while (const std::optional<table> piece = reader_.next()) {
    visit(*piece);
    rows_read_ += piece->rows();
    line.show({stage, static_cast<double>(rows_read_) / std::max(total, static_cast<double>(rows_read_))});
  }
}

/// Once, after every rank has ended a pass.
void table_stream::report() {
  if (lost_rows_) return;
  const std::vector<pass_tally> tallies = job::gather_values(first_pass_);
  if (!std::ranges::all_of(tallies, &pass_tally::has_ended)) return;
  row_changes changes;
  for (const pass_tally& tally : tallies) {
    outline_.all_rows += tally.rows;
    changes.add(tally.changes);
    for (const std::string& note : tally.notes) {
      if (std::ranges::find(notes_, note) == notes_.end()) print_finding(notes_.emplace_back(note));
    }
  }
  lost_rows_ = changes.removed_rows() > 0 || std::ranges::any_of(tallies, &pass_tally::has_gaps);
  changes.report(outline_.all_rows, settings_.model.has_value());
}

void table_stream::for_each(std::string_view stage, const std::function<void(const dataset&)>& visit) {
  walk(stage, [&](const table& piece) {
    if (const dataset data = take(piece); data.part.rows() > 0) visit(data);
  });
  end_pass();
  report();
}

bool table_stream::labels_rows() {
  if (!row_names(reader_.head()).empty()) return true;
  const bool could_have_gaps = reader_.can_rewind() && !reader_.is_array();
  if (!lost_rows_ && (settings_.may_remove_rows() || could_have_gaps))
    for_each("counting rows", [](const dataset&) {});
  return lost_rows_.value_or(skips_numbers(reader_.head()));
}

progress_line table_stream::progress() const {
  if (reader_.expected_rows()) return {};
  return progress_line([this] { return count_of(rows_read_, "row"); });
}

bool table_stream::takes_table_as_it_is() const {
  const std::vector<index_t>& columns = outline_.part.variable_columns();
  return reader_.can_rewind() && !settings_.may_remove_rows() && settings_.missing == missing_rule::refuse &&
         std::ssize(columns) == reader_.head().cols() && std::ranges::is_sorted(columns);
}

/// It lets an array go straight into the library's buffers.
template <class T>
paraxis::row_source<T> table_stream::plain_source() {
  paraxis::row_source<T> source = reader_.source<T>();
  source.read = [this, read = source.read](const paraxis::row_buffer<T>& room) {
    const index_t rows = read(room);
    pass_.rows += rows;
    if (rows == 0) end_pass();
    return rows;
  };
  source.rewind = [this, rewind = source.rewind] {
    rewind();
    start_pass();
  };
  return source;
}

template <class T>
paraxis::row_source<T> table_stream::source() {
  if (takes_table_as_it_is()) return plain_source<T>();
  struct position {
    std::optional<dataset> piece;
    index_t row = 0;
  };
  const auto at = std::make_shared<position>();
  const auto read = [this, at](const paraxis::row_buffer<T>& room) -> index_t {
    while (!at->piece || at->row == at->piece->part.rows()) {
      *at = {};
      const std::optional<table> piece = reader_.next();
      if (!piece) {
        end_pass();
        return 0;
      }
      rows_read_ += piece->rows();
      at->piece = take(*piece);
      if (!reader_.can_rewind()) require_finite<T>(*at->piece);
    }
    const index_t count = copy_rows(*at->piece, at->row, room);
    at->row += count;
    return count;
  };
  const std::function<void()> rewind = [this, at] {
    *at = {};
    start_pass();
  };
  return {.cols = outline_.part.variables(),
          .read = read,
          .rewind = reader_.can_rewind() ? rewind : nullptr,
          .has_weights = outline_.weights.has_value(),
          .expected_rows = reader_.expected_rows()};
}

void table_stream::lend_source(passes count, const std::function<void(const any_source&)>& work,
                               const entry_refusal& refuse) {
  const bool spools = count == passes::many && reader_.can_rewind() && !reader_.is_array();
  const auto lend = [&](auto rows) { work(reworded(spools ? spooled(rows) : rows)); };
  try {
    job::together([&] { is_single(outline_.values) ? lend(source<float>()) : lend(source<double>()); });
  } catch (const paraxis::non_finite_value& fault) {
    refuse_row(fault.row(), [&](const dataset& piece, index_t row) {
      piece.refuse_cell({row, fault.column()});
    });
    throw;
  } catch (const paraxis::invalid_entry& fault) {
    if (refuse)
      refuse_row(fault.row(), [&](const dataset& piece, index_t row) {
        refuse(piece, {row, fault.column(), ""});
      });
    throw;
  } catch (const paraxis::invalid_input&) {
    report();  // A flag that left no rows is the better explanation.
    throw;
  }
  report();
}

/// `row` counts the rows in use, through all ranks. No rank reads further than that.
void table_stream::refuse_row(index_t row, const std::function<void(const dataset&, index_t)>& refuse) {
  const auto read_to = [&](index_t wanted, bool is_own) {
    start_pass();
    for (std::optional<table> piece; pass_.rows <= wanted && (piece = reader_.next());) {
      const index_t first = pass_.rows;
      const dataset data = take(*piece);
      if (is_own && wanted < pass_.rows) refuse(data, wanted - first);
    }
    return pass_.rows;
  };
  job::together([&] {
    const std::vector<index_t> rows = job::gather_values(read_to(row, job::rank() == 0));
    const index_t own_row = row - std::accumulate(rows.begin(), rows.begin() + job::rank(), index_t{0});
    if (own_row < rows[job::rank()]) read_to(own_row, true);
  });
}

}  // namespace cli
