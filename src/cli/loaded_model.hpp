#pragma once

#include <paraxis/io/model_file.hpp>
#include <string>
#include <vector>

#include "backend.hpp"
#include "model_notes.hpp"
#include "model_step.hpp"
#include "table_flags.hpp"

namespace cli {

/// A file's models, ready to map one piece of a table after another to its results.
class loaded_model {
 public:
  /// The back end must have been started.
  loaded_model(const std::string& path, const backend_settings& backend);
  /// `name` is for messages.
  loaded_model(paraxis::io::model_file file, const backend_settings& backend,
               const std::string& name = "the model");

  /// From now on, `map` gives each row's `m` nearest centroids.
  void ask_for_nearest(index_t m);

  /// `rows` has the columns of `inputs()`, in the precision of `type()`.
  [[nodiscard]] row_results map(const any_matrix& rows) const;
  /// Only if it `takes_sparse`.
  [[nodiscard]] row_results map(const any_sparse& rows) const;
  [[nodiscard]] bool takes_sparse() const { return steps_.front().map_sparse != nullptr; }

  /// Its only step, which has a `search` and a `shape`. Refuses any other model.
  [[nodiscard]] const model_step& searching_filter() const;

  /// Such as "minmax_scaler" and "kmeans".
  [[nodiscard]] std::vector<std::string> kinds() const { return file_.kinds(); }
  [[nodiscard]] dtype type() const;
  [[nodiscard]] bool is_complex() const { return file_.scalar().starts_with("complex"); }
  [[nodiscard]] bool gives_labels() const {
    return kinds().back() == "kmeans" || kinds().back().ends_with("_bank");
  }
  /// Whether it ends in a filter.
  [[nodiscard]] bool takes_images() const;

  [[nodiscard]] model_inputs inputs() const;
  /// Whether the fit was given `--missing mean`.
  [[nodiscard]] bool fills_missing_cells() const { return !noted_means(file_).empty(); }
  [[nodiscard]] image_preparation preparation() const;
  /// For the results' columns.
  [[nodiscard]] std::vector<std::string> headings() const;

 private:
  /// Passes the first step's results through the others.
  [[nodiscard]] row_results finish(row_results results) const;

  paraxis::io::model_file file_;
  std::vector<model_step> steps_;
};

}  // namespace cli
