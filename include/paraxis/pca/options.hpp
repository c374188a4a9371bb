#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "paraxis/core/error.hpp"
#include "paraxis/core/index.hpp"
#include "paraxis/core/optional_count.hpp"
#include "paraxis/core/options.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/core/serialization.hpp"
#include "paraxis/pca/metric_matrix.hpp"
#include "paraxis/svd/options.hpp"

namespace paraxis {

/// How `pca` finds its axes.
enum class pca_method {
  automatic,   ///< `covariance`, `gram` or `lanczos` by the shape, and `qr` where they would lose digits.
  covariance,  ///< Eigenvectors of the p x p covariance matrix.
  gram,        ///< Eigenvectors of the n x n matrix of the rows' products.
  qr,          ///< Singular vectors of the table's QR triangle.
  randomized,  ///< An approximation of the leading `components` axes.
  lanczos,     ///< Block Lanczos, which finds only the kept axes, to a tolerance.
};

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(pca_method method) {
  switch (method) {
    case pca_method::covariance:
      return "covariance";
    case pca_method::gram:
      return "gram";
    case pca_method::qr:
      return "qr";
    case pca_method::randomized:
      return "randomized";
    case pca_method::lanczos:
      return "lanczos";
    default:
      return "automatic";
  }
}

struct pca_options {
  /// How many axes to keep. With neither this nor `variance_share`, all min(n - 1, p).
  optional_count components{};
  /// Keep the fewest axes that hold this share of the variance, in (0, 1].
  std::optional<double> variance_share{};
  /// Divide each column by its standard deviation.
  bool standardize = false;
  /// A diagonal metric: column j's variance counts column_weights[j] times, after any standardising.
  std::vector<double> column_weights{};
  /// Or a full one: a symmetric positive definite p x p matrix. It takes a dense table or a source, and the
  /// `automatic`, `covariance` or `qr` method.
  metric_matrix metric{};
  /// Scale the scores to unit variance.
  bool whiten = false;
  /// Variances divide by the total row weight less this.
  double ddof = 1;
  pca_method method = pca_method::automatic;  ///< `randomized` and `lanczos` need `components`.
  /// What diagonalises the matrix of the `covariance` and `gram` methods.
  eigh_method eigensolver = eigh_method::automatic;
  /// An axis counts towards the rank if its deviation exceeds this share of the first one's.
  std::optional<double> rank_tolerance{};
  /// Find every axis, however few are kept, so that `rank()` is known.
  bool find_rank = false;
  /// Where all axes are kept and n is at most p, keep an nth too, though centring leaves it no variance.
  bool null_axis = false;

  /// For `lanczos`: the largest residual, relative to its value. The default is 3e-7 in float, and 3e-11 in
  /// double.
  std::optional<double> tol{};
  index_t max_iterations = 1000;  ///< For `lanczos`: the most products with a block of vectors.
  index_t oversampling = 10;      ///< For `randomized`: spare axes carried along.
  index_t power_steps = 4;        ///< For `randomized`: rounds of refinement.
  std::uint64_t seed = 0;         ///< For `lanczos` and `randomized`.

  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

namespace detail {

template <>
struct option_list<pca_options> {
  static void visit(auto& options, auto&& option) {
    visit_truncation(options, option, "; a fraction belongs in variance_share");
    option("variance_share", options.variance_share, [](double share) {
      require(share > 0 && share <= 1, "the share of the variance must be above 0 and at most 1, not ",
              share);
    });
    option("standardize", options.standardize);
    option("column_weights", options.column_weights, [](const std::vector<double>& weights) {
      for (const double weight : weights)
        require(is_finite(weight) && weight > 0, "column weights must be positive and finite, and one is ",
                weight);
    });
    option("metric", options.metric);
    option("whiten", options.whiten);
    option("ddof", options.ddof, not_negative{"ddof"});
    option("method", options.method);
    option("eigensolver", options.eigensolver);
    option("null_axis", options.null_axis, may_be_unsaved{});
  }
};

/// Throws unless any column weights or metric suit so many columns.
inline void require_metric_size(index_t cols, const pca_options& options) {
  require(options.column_weights.empty() || std::ssize(options.column_weights) == cols, "there are ",
          options.column_weights.size(), " column weights for ", cols, " columns");
  if (!options.metric) return;
  require(options.metric.size() == cols, "the metric is ", options.metric.size(), " x ",
          options.metric.size(), ", but there are ", cols, " columns");
}

/// The checks that need no data.
inline void validate(const pca_options& options) {
  require(!options.components || !options.variance_share,
          "ask for a number of components or for a share of the variance, not both");
  check_each_option(options);
  if (options.metric) {
    require(options.column_weights.empty(), "give column weights or a metric, not both");
    require(options.method == pca_method::automatic || options.method == pca_method::covariance ||
                options.method == pca_method::qr,
            "a metric takes the automatic, covariance or qr method, not ", name_of(options.method));
  }
  require_count_if_truncated(options, options.components.has_value());
}

}  // namespace detail
}  // namespace paraxis
