#include "dataset.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>
#include <utility>

#include "console.hpp"
#include "hints.hpp"
#include "memory_size.hpp"
#include "missing.hpp"

namespace cli {
namespace {

template <class T>
any_matrix take_values(selection& part, missing_rule rule, const std::vector<double>& means) {
  if (rule == missing_rule::drop) return drop_incomplete_rows<T>(part);
  return rule == missing_rule::mean ? fill_with_means<T>(part, means) : part.values<T>();
}

dataset reported_dataset(selection part, bool single, missing_rule rule,
                         const std::vector<double>& means = {}) {
  part.report_changes();
  dataset data = real_dataset(std::move(part), single, rule, means);
  data.part.report_changes(!means.empty());
  return data;
}

dataset without_values(selection part, bool single) {
  any_matrix no_rows = real_dataset(part.middle_rows(0, 0), single, missing_rule::refuse).values;
  auto weights = part.weights();
  return {std::move(part), std::move(no_rows), std::move(weights)};
}

dataset narrow_dataset(selection part, bool single) {
  part.report_changes();
  dataset data = without_values(std::move(part), single);
  data.narrow = data.part.floats();
  return data;
}

dataset sparse_dataset(selection part, bool single, missing_rule rule, const std::vector<double>& means) {
  part.report_changes();
  any_sparse values = single ? any_sparse(complete_sparse<float>(part, rule, means))
                             : any_sparse(complete_sparse<double>(part, rule, means));
  dataset data = without_values(std::move(part), single);
  data.sparse = std::move(values);
  data.is_filled = data.part.changes().filled_cells > 0;
  data.part.report_changes(!means.empty());
  return data;
}

/// The file's own size is known only once it has been read.
void require_within(const any_sparse& sparse, index_t memory) {
  const auto size_of = [](const auto& x) {
    return static_cast<index_t>(x.values.size_bytes() + x.indices.size_bytes() + x.offsets.size_bytes());
  };
  if (const index_t bytes = std::visit(size_of, sparse); bytes > memory)
    refuse_beyond_memory("a sparse table", size_in_words(bytes), memory);
}

template <class T>
any_matrix expanded_rows(const shared_sparse<T>& sparse, index_t first, index_t count) {
  const index_t cols = sparse.cols();
  const auto cells = std::make_shared<std::vector<T>>(count * cols);
  for (index_t row = 0; row < count; ++row) {
    for (index_t i = sparse.offsets[first + row]; i < sparse.offsets[first + row + 1]; ++i)
      (*cells)[row * cols + sparse.indices[i]] = sparse.values[i];
  }
  return shared_matrix<T>{paraxis::host_view<const T>(cells->data(), count, cols, paraxis::row_major), cells};
}

double cells_in(const selection& part) {
  return static_cast<double>(part.rows()) * static_cast<double>(part.variables());
}

double dense_bytes(const dataset& data) {
  return cells_in(data.part) * (is_single(data.values) ? 4 : 8);
}

template <class T>
any_matrix take_complex_values(const selection& part, missing_rule rule) {
  if (rule != missing_rule::refuse) refuse("--missing ", name_of(rule), " takes real numbers only");
  return part.values<std::complex<T>>();
}

using cli::exactly;

template <class T>
std::string exactly(std::complex<T> value) {
  return exactly(value.real()) + (std::signbit(value.imag()) ? "" : "+") + exactly(value.imag()) + 'i';
}

template <class View>
std::string explain(const View& values, index_t row, index_t variable) {
  if (!std::isnan(values(row, variable))) return infinite_cell_advice;
  bool whole_row = values.cols() > 1;
  for (index_t other = 0; other < values.cols(); ++other)
    whole_row = whole_row && std::isnan(values(row, other));
  if (whole_row) return "the row has no values; pass --missing drop to leave out such rows";
  return "the value is missing; pass --missing drop to leave out such rows, or --missing mean to fill them "
         "in";
}

}  // namespace

void accept_table(const paraxis::io::table& table, const std::vector<paraxis::io::message>& notes,
                  const table_settings& settings) {
  learn_row_names(table);
  // The reader takes the name, where a number could be meant as well.
  if (settings.row_names && !settings.reading.transpose)
    std::ignore = name_list::of_columns(table).find_one("--row-names", *settings.row_names);
  for (const std::string& note : with_flags(notes)) print_finding(note);
  if (table.is_complex() && settings.expected != contents::real_or_complex_matrix)
    refuse("the array holds complex numbers, which only the svd, eigh, bidiag and tridiag commands take");
}

bool reads_as_single(const paraxis::io::table& table, const table_settings& settings) {
  if (settings.type) return *settings.type == dtype::f32;
  return table.single_precision() || (settings.reads_narrow && table.is_narrow());
}

dataset real_dataset(selection part, bool single, missing_rule rule, const std::vector<double>& means) {
  any_matrix values = single ? take_values<float>(part, rule, means) : take_values<double>(part, rule, means);
  auto weights = part.weights();
  dataset data{std::move(part), std::move(values), std::move(weights)};
  data.is_filled = data.part.changes().filled_cells > 0;
  return data;
}

dataset make_dataset(const paraxis::io::table& table, const table_settings& settings,
                     std::optional<index_t> memory) {
  accept_table(table, table.note_messages(), settings);
  selection part(table, settings);
  const bool single = reads_as_single(table, settings);
  if (table.is_complex()) {
    part.report_changes();
    any_matrix values = single ? take_complex_values<float>(part, settings.missing)
                               : take_complex_values<double>(part, settings.missing);
    return {std::move(part), std::move(values), std::nullopt};
  }
  // A model is applied to a few rows at a time, so it can widen them to doubles too.
  if (settings.reads_narrow && table.is_narrow() && settings.missing == missing_rule::refuse &&
      (single || settings.model))
    return narrow_dataset(std::move(part), single);
  const std::vector<double> means = settings.model.value_or(model_inputs()).means;
  if (!part.is_sparse() || settings.dense)
    return reported_dataset(std::move(part), single, settings.missing, means);
  dataset data = sparse_dataset(std::move(part), single, settings.missing, means);
  if (memory && data.sparse) require_within(*data.sparse, *memory);
  data.most_dense_bytes = static_cast<double>(memory.value_or(index_t{1} << 30));
  if (!settings.reads_sparse) data.make_dense("this command");
  return data;
}

void dataset::widen() {
  if (std::exchange(narrow, std::nullopt))
    values = real_dataset(part, is_single(values), missing_rule::refuse).values;
}

bool dataset::is_tiny() const {
  return cells_in(part) <= 250'000;
}

bool dataset::may_be_dense() const {
  return dense_bytes(*this) <= most_dense_bytes;
}

void dataset::make_dense(const std::string& need) {
  if (!sparse) return;
  const std::string size = size_in_words(static_cast<index_t>(std::min(dense_bytes(*this), 1e18)));
  if (!may_be_dense())
    refuse(need, " needs a dense table, and this sparse one would take ", size,
           "; pass --dense to allow that");
  if (!is_tiny()) print_note(sentence(need, " needs a dense table, so this sparse one now takes ", size));
  values = dense_rows(0, part.rows()).values;
  sparse.reset();
}

dataset dataset::dense_rows(index_t first, index_t count) const {
  selection run = part.middle_rows(first, count);
  if (!sparse) return real_dataset(std::move(run), is_single(values), missing_rule::refuse);
  return {std::move(run), std::visit([&](const auto& x) { return expanded_rows(x, first, count); }, *sparse),
          std::nullopt};
}

dataset dataset::with_gaps() const {
  if (!is_filled) return *this;
  dataset unfilled = real_dataset(part, is_single(values), missing_rule::refuse);
  unfilled.has_gaps = true;
  return unfilled;
}

dataset dataset::without_rows(const std::string& flag, const std::vector<index_t>& rows,
                              missing_rule rule) const {
  selection rest = part;
  rest.remove_rows(flag, [&](index_t row) { return std::ranges::binary_search(rows, row); });
  return reported_dataset(std::move(rest), is_single(values), rule);
}

void dataset::refuse_cell(const paraxis::non_finite_value& fault) const {
  if (narrow)
    refuse(part.locate(fault.row(), fault.column()), ": ", explain(*narrow, fault.row(), fault.column()));
  const auto explain_cell = [&](const auto& matrix) {
    return explain(cells_of(matrix), fault.row(), fault.column());
  };
  refuse(part.locate(fault.row(), fault.column()), ": ",
         is_complex(values) ? "the value is NaN or infinite" : visit(explain_cell));
}

void dataset::refuse_asymmetry(const paraxis::asymmetric_matrix& fault, const char* advice) const {
  const auto entry = [&](index_t row, index_t variable) {
    return sentence(
        part.locate(row, variable), " holds ",
        std::visit([&](const auto& matrix) { return exactly(matrix.view(row, variable)); }, values));
  };
  refuse(
      "the matrix is not ", is_complex(values) ? "Hermitian (conjugate-symmetric)" : "symmetric", ": ",
      entry(fault.row(), fault.column()),
      fault.row() == fault.column() ? ", which is not real" : ", but " + entry(fault.column(), fault.row()),
      advice);
}

void dataset::print_warnings(const std::vector<paraxis::warning>& warnings) const {
  const std::vector<std::string> names = part.variable_names();
  for (const paraxis::warning& warning : warnings) {
    std::vector<std::string> concerned;
    concerned.reserve(warning.columns.size());
    for (const index_t variable : warning.columns) concerned.push_back(names[variable]);
    print_warning(concerned.empty() ? warning.message : warning.message + ": " + some_of(concerned));
  }
}

}  // namespace cli
