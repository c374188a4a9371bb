#include "apply_tables.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include "hints.hpp"
#include "open_table.hpp"
#include "stopwatch.hpp"

namespace cli {
namespace {

/// Without labels.
applied_rows apply_to(const loaded_model& model, const dataset& data) try {
  const stopwatch watch;
  return {
      data.sparse ? model.map(*data.sparse) : model.map(data.values), data.part.rows(), {}, watch.seconds()};
} catch (const paraxis::non_finite_value& fault) {
  data.refuse_cell(fault);
} catch (const paraxis::invalid_entry& fault) {
  refuse(data.part.locate(fault.row(), 0),
         ": spherical clusters need a direction, but the row's length is 0 or out of range; leave it out "
         "with --drop-rows");
}

/// Widens a few rows at a time, or makes them dense.
applied_rows apply_in_runs(const loaded_model& model, const dataset& data) {
  constexpr index_t entries_at_once = index_t{1} << 22;
  const index_t step = std::max<index_t>(entries_at_once / data.part.variables(), 1);
  std::vector<applied_rows> runs;
  for (index_t first = 0; first < data.part.rows(); first += step)
    runs.push_back(apply_to(model, data.dense_rows(first, std::min(step, data.part.rows() - first))));
  return joined(runs);
}

/// `visit` takes each file's number and settings. Among several files, a message says which is at fault.
void for_each_file(const table_files& files,
                   const std::function<void(std::size_t, const table_settings&)>& visit) {
  table_settings table = files.reading;
  for (std::size_t file = 0; file < files.names.size(); ++file) {
    table.file = files.names[file];
    try {
      visit(file, table);
    } catch (const paraxis::invalid_input& fault) {
      if (files.names.size() == 1) throw;
      refuse("in ", quote(table.file), ": ", with_flags(fault));
    }
  }
}

/// How many rows of results fit in `memory` as JSON.
index_t rows_to_keep(const loaded_model& model, index_t memory) {
  constexpr index_t bytes_per_value = 128;
  return std::max(memory / (bytes_per_value * (std::ssize(model.headings()) + 2)), most_rows_shown);
}

}  // namespace

void result_files::write_in_pieces(const loaded_model& model, bool has_row_names,
                                   const row_producer& produce) {
  const std::vector<std::string> headings = model.headings();
  const result_type numbers = numbers_of(model.type());
  out.write_in_pieces(model.gives_labels() ? result_type::labels : numbers, headings, has_row_names,
                      [&](const row_writer& first) {
                        distances.write_in_pieces(
                            numbers, numbered("distance", std::ssize(headings)), has_row_names,
                            [&](const row_writer& second) {
                              produce([&](const row_results& results, const std::vector<std::string>& names) {
                                first(results, names);
                                second(results, names);
                              });
                            });
                      });
}

applied_rows apply_to_tables(const loaded_model& model, const table_files& files) {
  std::vector<applied_rows> pieces;
  for_each_file(files, [&](std::size_t /*file*/, const table_settings& table) {
    const dataset data = load_dataset(table, files.backend);
    const bool needs_runs = data.narrow || (data.sparse && !model.takes_sparse());
    pieces.push_back(needs_runs ? apply_in_runs(model, data) : apply_to(model, data));
    pieces.back().labels = data.part.row_labels();
  });
  return joined(pieces);
}

applied_rows apply_in_pieces(const loaded_model& model, const table_files& files, result_files& out,
                             bool needs_all) {
  std::vector<std::unique_ptr<table_stream>> streams;
  bool writes_labels = false;  // CSV must know before its first row, which can cost a pass.
  for_each_file(files, [&](std::size_t /*file*/, const table_settings& table) {
    streams.push_back(open_stream(table, files.backend, table.may_remove_rows()));
    writes_labels = writes_labels || (out.take_row_names() && streams.back()->labels_rows());
  });

  const index_t room = rows_to_keep(model, files.backend.memory.value_or(0));
  std::vector<applied_rows> kept;
  applied_rows all;
  const std::vector<std::string> no_labels;
  const auto take = [&](const dataset& piece, const row_writer& write) {
    applied_rows applied = apply_to(model, piece);
    const bool is_kept = all.count < room;
    if (writes_labels || is_kept) applied.labels = piece.part.all_names();
    write(applied.results, writes_labels ? applied.labels : no_labels);
    if (!is_kept && needs_all)
      refuse("--json cannot hold so many results within --memory; write them with --out");
    all.count += applied.count;
    all.seconds += applied.seconds;
    if (is_kept) kept.push_back(std::move(applied));
  };
  bool has_labels = false;
  out.write_in_pieces(model, writes_labels, [&](const row_writer& write) {
    for_each_file(files, [&](std::size_t file, const table_settings& /*table*/) {
      const std::unique_ptr<table_stream> stream = std::move(streams[file]);
      stream->for_each("applying", [&](const dataset& piece) { take(piece, write); });
      has_labels = has_labels || stream->labels_rows();
    });
  });
  applied_rows first = joined(kept);
  if (!has_labels) first.labels.clear();
  return {std::move(first.results), all.count, std::move(first.labels), all.seconds,
          first.count == all.count};
}

}  // namespace cli
