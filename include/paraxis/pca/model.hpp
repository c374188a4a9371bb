#pragma once

#include <optional>
#include <vector>

#include "paraxis/core/warning.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/data/per_device.hpp"
#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/pca/options.hpp"

namespace paraxis::detail {

class prepared_projection;
class sparse_projection;

/// A fitted PCA, on the host and tied to no back end.
template <class T>
struct pca_model {
  stored_matrix<T> components;
  stored_matrix<T> factors;  ///< With a metric M, components M. Otherwise empty.
  stored_vector<T> variances;
  stored_vector<T> deviations;
  stored_vector<T> variance_ratio;
  stored_vector<T> mean;
  stored_vector<T> scale;
  stored_vector<T> residuals;
  std::optional<index_t> rank;
  index_t rows = 0;  ///< Of positive weight. This and their total weight are 0 if a file did not say.
  double weight = 0;
  pca_method method = pca_method::automatic;
  std::vector<warning> warnings;

  /// The maps on either side of the product with `components`. They keep the digits that T would lose.
  struct projection {
    std::vector<column_map> before;
    std::vector<column_map> after;
    per_device<prepared_projection> prepared;
  };
  projection to_scores;
  projection to_table;
  per_device<sparse_projection> for_sparse;  ///< `to_scores`, prepared for sparse rows.

  /// The rows that a scaled table is multiplied by, for its scores.
  [[nodiscard]] matrix_ref<const T> scoring_axes() const {
    return (factors.rows() > 0 ? factors : components).cref();
  }
};

}  // namespace paraxis::detail
