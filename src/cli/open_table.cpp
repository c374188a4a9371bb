#include "open_table.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <limits>
#include <tuple>
#include <utility>

#include "gather.hpp"
#include "hints.hpp"
#include "job.hpp"
#include "launcher.hpp"
#include "memory_size.hpp"
#include "output_file.hpp"
#include "scratch_file.hpp"
#include "watched_input.hpp"

namespace cli {
namespace {

using paraxis::io::table_reader;

bool was_misled = false;     ///< By the first rows of a file that this rank has read in pieces.
bool has_read_pipe = false;  ///< The work cannot then run again.
bool surveys = false;

/// The file to read, or a copy of it.
struct input {
  std::string path;
  std::shared_ptr<scratch_file> copy{};
};

bool is_pipe(const std::string& file) {
  std::error_code absent;
  return file == "-" || std::filesystem::is_other(file, absent);
}

paraxis::io::read_options reading_for(const table_settings& settings, const backend_settings& backend) {
  paraxis::io::read_options reading = settings.reading;
  reading.map_arrays = true;
  if (settings.row_names) reading.row_names = single_items({*settings.row_names}).front();
  // A column that is asked for as numbers is not taken for codes.
  reading.numeric = single_items(settings.columns);
  for (const auto& column : {settings.weights, settings.target}) {
    if (column) reading.numeric.push_back(single_items({*column}).front());
  }
  for (const named_range& kept : settings.keep) reading.numeric.push_back(kept.column);
  if (settings.model) std::ranges::copy(settings.model->names, std::back_inserter(reading.numeric));
  reading.threads = backend.kind == backend_kind::serial ? 1 : backend.threads;
  return reading;
}

/// Stops once the copy is surely too large for `whole_need`.
input copy_of_pipe(const std::string& file, index_t memory, const std::string& whole_need) {
  constexpr index_t text_per_byte = 8;
  std::ifstream named;
  if (file != "-") named.open(file, std::ios::binary);
  std::istream& pipe = file == "-" ? std::cin : named;
  if (!pipe) return {file};  // The reader says why.

  const auto copy = std::make_shared<scratch_file>();
  index_t bytes = 0;
  progress_line line([&] { return size_in_words(bytes); });
  for (std::string chunk(1U << 16U, '\0'); pipe.read(chunk.data(), std::ssize(chunk)).gcount() > 0;) {
    copy->stream().write(chunk.data(), pipe.gcount());
    copy->flush();
    bytes += pipe.gcount();
    if (!whole_need.empty() && bytes / text_per_byte > memory)
      refuse_beyond_memory(whole_need, "more", memory);
    line.show({"reading"});
  }
  if (pipe.bad()) refuse("the input could not be read to its end");
  return {copy->path(), copy};
}

input prepare(const table_settings& settings, const backend_settings& backend, const table_needs& needs) {
  const bool needs_file = needs.several_passes || !needs.all_rows.empty() || !settings.drop_rows.empty() ||
                          (settings.missing == missing_rule::mean && !settings.model);
  if (!needs_file || !is_pipe(settings.file)) return {settings.file};
  return copy_of_pipe(settings.file, backend.memory.value_or(0), needs.all_rows);
}

table_reader reader_of(const input& file, const table_settings& settings, const backend_settings& backend,
                       bool only_measures = false) try {
  paraxis::io::read_options reading = reading_for(settings, backend);
  if (reading.threads == 0) reading.threads = job::threads();
  if (only_measures) {  // A table is as large either way round, and with or without its totals.
    reading.transpose = false;
    reading.keep_totals = true;
  }
  const paraxis::io::piece_options pieces{static_cast<std::size_t>(backend.reading_memory()), job::rank(),
                                          job::size(), surveys};
  return file.path == "-" ? table_reader(std::cin, reading, pieces)
                          : table_reader(file.path, reading, pieces);
} catch (const paraxis::io::whole_file_needed& fault) {
  refuse(fault.what(), ", nor from a pipe under --memory or mpirun; give the file's name");
}

/// Of this rank's part, as numbers. Compressed text has to be counted, which stops once it exceeds `enough`.
double bytes_in_memory(table_reader& reader, const table_settings& settings, index_t enough) {
  const paraxis::io::table head = reader.head();
  const bool single = head.single_precision() && settings.type != dtype::f64;
  const index_t row_bytes = head.cols() * (single ? 4 : 8) * (head.is_complex() ? 2 : 1);
  index_t rows = reader.expected_rows().value_or(0);
  if (!reader.expected_rows() && reader.can_rewind()) {
    for (index_t column = 0; column < head.cols(); ++column) reader.ignore(column);
    for (std::optional<paraxis::io::table> piece; rows <= enough / row_bytes && (piece = reader.next());)
      rows += piece->rows();
  }
  return static_cast<double>(rows) * static_cast<double>(row_bytes);
}

dataset read_whole(const input& file, const table_settings& settings, const backend_settings& backend) {
  const paraxis::io::read_options reading = reading_for(settings, backend);
  const paraxis::io::table table = file.path == "-" ? paraxis::io::read_table(std::cin, reading)
                                                    : paraxis::io::read_table(file.path, reading);
  watch_input(table, settings.file);
  return make_dataset(table, settings, backend.memory);
}

std::unique_ptr<table_stream> stream_of(table_reader reader, const input& file,
                                        const table_settings& settings) {
  accept_table(reader.head(), reader.note_messages(), settings);
  if (reader.head().is_complex()) refuse("a complex array cannot be shared among ranks; run without mpirun");
  has_read_pipe = has_read_pipe || is_pipe(settings.file);
  const std::shared_ptr<const void> at_its_end(nullptr, [reader, copy = file.copy](const void* /*nothing*/) {
    was_misled = was_misled || reader.needs_survey();
  });
  return std::make_unique<table_stream>(std::move(reader), settings, at_its_end);
}

}  // namespace

table_needs table_needs::with(const table_settings& settings) const {
  return {all_rows.empty() && settings.reading.transpose ? "--transpose" : all_rows, several_passes};
}

bool is_read_whole(const table_settings& settings) try {
  if (!is_pipe(settings.file))
    std::ignore = table_reader(
        settings.file,
        {.skip_rows = settings.reading.skip_rows, .encoding = settings.reading.encoding, .threads = 1},
        {.memory = 1U << 20U});
  return false;
} catch (const paraxis::io::whole_file_needed&) {
  return true;
} catch (const paraxis::error&) {
  return false;  // The real reading will say why.
}

std::string obstacle_to_sharing(const table_settings& settings, const table_needs& of_command) {
  const table_needs needs = of_command.with(settings);
  if (launcher::started_several() && is_read_whole(settings)) return "a Matrix Market or .npz file";
  return needs.all_rows.empty() && settings.file == "-" ? "standard input" : needs.all_rows;
}

void with_second_reading(const std::function<void()>& work) try {
  job::together(work);
} catch (const paraxis::invalid_input&) {
  if (std::ranges::count(job::gather_values(was_misled && !has_read_pipe), true) == 0) throw;
  surveys = true;
  run_again(work);
}

void share_table(const backend_settings& backend, const std::string& obstacle,
                 const std::function<void()>& work) {
  job::share(backend, obstacle, [&] { with_second_reading(work); });
}

opened_table open_table(const table_settings& settings, const backend_settings& backend,
                        const table_needs& of_command) {
  const table_needs needs = of_command.with(settings);
  output_file::require_none_is(settings.file);
  if (settings.file == "-") watch_standard_input();
  if (job::size() == 1 && (!backend.memory || is_read_whole(settings)))
    return {read_whole({settings.file}, settings, backend)};
  const input file = job::size() > 1 ? input{settings.file} : prepare(settings, backend, needs);
  std::optional<table_reader> reader = reader_of(file, settings, backend, !needs.all_rows.empty());
  const index_t memory = backend.memory.value_or(std::numeric_limits<index_t>::max());
  if (!reader->expected_rows() && needs.all_rows.empty())
    return {.stream = stream_of(*reader, file, settings)};
  const double bytes = bytes_in_memory(*reader, settings, memory);
  if (!needs.all_rows.empty() && bytes > static_cast<double>(memory))
    refuse_beyond_memory(
        needs.all_rows,
        reader->expected_rows() ? "about " + size_in_words(static_cast<index_t>(bytes)) : "more", memory);

  // A fit in memory makes copies, so it is chosen freely only with room to spare.
  const bool is_wide = reader->expected_rows() < reader->head().cols();
  const bool prefers_whole =
      !needs.all_rows.empty() || (is_wide ? 1 : 4) * bytes <= static_cast<double>(memory);
  if (job::size() > 1 || !reader->can_rewind() || !prefers_whole)
    return {.stream = stream_of(*reader, file, settings)};
  reader.reset();
  return {read_whole(file, settings, backend)};
}

std::unique_ptr<table_stream> open_stream(const table_settings& settings, const backend_settings& backend,
                                          bool several_passes) {
  if (settings.file == "-") watch_standard_input();
  const input file = prepare(settings, backend, {.several_passes = several_passes});
  return stream_of(reader_of(file, settings, backend), file, settings);
}

dataset load_dataset(const table_settings& settings, const backend_settings& backend) {
  return open_table(settings, backend, {"this command"}).whole.value();
}

}  // namespace cli
