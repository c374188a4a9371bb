#pragma once

#include <optional>
#include <paraxis/io/table.hpp>
#include <paraxis/svd.hpp>
#include <string>
#include <vector>

#include "any_matrix.hpp"
#include "selection.hpp"
#include "table_flags.hpp"

namespace cli {

/// What a command computes on, and the way back from the library's indices to the file's lines and names.
struct dataset {
  selection part;
  any_matrix values;  ///< Not scanned under `--missing refuse`: the library's first pass finds a NaN.
  std::optional<paraxis::io::shared_matrix<double>> weights;
  index_t all_rows = part.rows();  ///< More than those, in the outline of a table that is read in pieces.
  bool is_filled = false;          ///< Whether means stand in for some cells.
  bool has_gaps = false;           ///< Whether those cells are NaN instead, which is then no fault.
  /// For a command that `reads_narrow`: the numbers as the file stores them. `values` then has no rows.
  std::optional<paraxis::widening_view> narrow{};
  /// Likewise, for a command that `reads_sparse`.
  std::optional<any_sparse> sparse{};
  double most_dense_bytes = 0;  ///< What `make_dense` may take.

  [[nodiscard]] dtype type() const { return is_single(values) ? dtype::f32 : dtype::f64; }

  /// Fills `values`, for what cannot read `narrow`.
  void widen();

  /// Calls `work` with `sparse`, or else with `values`, which must be real.
  template <class Work>
  auto visit(Work work) const {
    return sparse ? std::visit(work, *sparse) : visit_real(work, values);
  }

  /// Whether the cells are so few that sparsity saves nothing.
  [[nodiscard]] bool is_tiny() const;
  [[nodiscard]] bool may_be_dense() const;

  /// Fills `values` with a note, for a `need` that cannot read `sparse`. Refuses unless that `may_be_dense`.
  void make_dense(const std::string& need);

  /// A run of the rows, in `values` however they are held.
  [[nodiscard]] dataset dense_rows(index_t first, index_t count) const;

  /// Without what `--missing mean` filled in, for judging which values are odd.
  [[nodiscard]] dataset with_gaps() const;

  /// `rows` are ascending. Means that stand in for missing cells are taken again.
  [[nodiscard]] dataset without_rows(const std::string& flag, const std::vector<index_t>& rows,
                                     missing_rule rule) const;

  [[noreturn]] void refuse_cell(const paraxis::non_finite_value& fault) const;
  /// `advice` ends the message.
  [[noreturn]] void refuse_asymmetry(const paraxis::asymmetric_matrix& fault, const char* advice) const;
  /// With the names of the columns that they concern.
  void print_warnings(const std::vector<paraxis::warning>& warnings) const;
};

/// Prints notes on what was assumed or left out, and applies the selecting flags.
dataset make_dataset(const paraxis::io::table& table, const table_settings& settings,
                     std::optional<index_t> memory);

// Its steps, which the pieces of a table share.

/// Prints the reader's notes, and refuses complex numbers where they are not expected.
void accept_table(const paraxis::io::table& table, const std::vector<paraxis::io::message>& notes,
                  const table_settings& settings);
bool reads_as_single(const paraxis::io::table& table, const table_settings& settings);
/// Reports nothing. Without `means`, any are the selection's own.
dataset real_dataset(selection part, bool single, missing_rule rule, const std::vector<double>& means = {});

}  // namespace cli
