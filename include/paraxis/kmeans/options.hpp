#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

#include "paraxis/core/optional_count.hpp"
#include "paraxis/core/options.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/data/matrix_input.hpp"

namespace paraxis {

/// How a start improves its centroids.
enum class kmeans_method {
  automatic,       ///< `moving_average` for a large job or a `batch_size`, and otherwise `lloyd`.
  lloyd,           ///< Exact steps over the whole table, until the centroids rest.
  moving_average,  ///< Steps on batches for some `passes`, while the least useful centroids are relocated.
};

/// How a start's centroids are chosen from the rows.
enum class kmeans_init {
  automatic,  ///< `plus_plus`; in a large job `random`, or for `lloyd` with many clusters `scalable`.
  plus_plus,  ///< Greedy k-means++: a pass over the table for each centroid.
  scalable,   ///< k-means||: a few passes gather candidates, and k-means++ chooses among those.
  random,     ///< Different rows, with chances in proportion to their weights.
};

/// What stands for a cluster.
enum class centroid_kind {
  mean,       ///< The weighted arithmetic mean.
  geometric,  ///< The exponential of the mean logarithm. Distances stay Euclidean.
  spherical,  ///< Rows and centroids are taken at length 1, so the largest cosine is the nearest.
};

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(kmeans_method method) {
  constexpr std::string_view names[] = {"automatic", "lloyd", "moving_average"};
  return names[static_cast<int>(method)];
}

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(kmeans_init init) {
  constexpr std::string_view names[] = {"automatic", "plus_plus", "scalable", "random"};
  return names[static_cast<int>(init)];
}

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(centroid_kind kind) {
  constexpr std::string_view names[] = {"mean", "geometric", "spherical"};
  return names[static_cast<int>(kind)];
}

/// Nothing, or a copy of a real Eigen matrix with a centroid in each row.
class starting_centroids {
 public:
  starting_centroids() = default;

  /// Copies k x d centroids, as doubles.
  template <detail::eigen_dense X>
  starting_centroids(const X& centroids) {
    assign(centroids.eval(), centroids.rows(), centroids.cols());
  }

  /// \private
  template <class T>
  explicit starting_centroids(const detail::matrix_ref<T>& on_host) {
    assign(on_host, on_host.rows, on_host.cols);
  }

  /// Whether centroids were given.
  explicit operator bool() const noexcept { return are_given_; }

  /// The k x d centroids. The view lasts as long as this object.
  [[nodiscard]] matrix_view<const double, host_space> values() const& {
    return host_view(values_.data(), rows_, cols_, row_major);
  }
  void values() const&& = delete;

  /// \private
  static auto fields(auto& self) { return std::tie(self.values_, self.rows_, self.cols_, self.are_given_); }

 private:
  void assign(const auto& given, index_t rows, index_t cols) {
    std::tie(rows_, cols_, are_given_) = std::tuple(rows, cols, true);
    for (index_t row = 0; row < rows; ++row) {
      for (index_t col = 0; col < cols; ++col) values_.push_back(static_cast<double>(given(row, col)));
    }
  }

  std::vector<double> values_;
  index_t rows_ = 0;
  index_t cols_ = 0;
  bool are_given_ = false;
};

struct kmeans_options {
  index_t clusters = 8;  ///< k: from 1 to the number of distinct rows of positive weight.
  kmeans_method method = kmeans_method::automatic;  ///< How each start is improved.
  /// Trades time for quality: how often `moving_average` reads the table. Unset, it suits the job.
  optional_count passes{};
  /// No cluster gets more rows than this. Some rows then have a centroid that is not their nearest.
  optional_count max_cluster_size{};
  kmeans_init init = kmeans_init::automatic;  ///< How each start is seeded.
  starting_centroids initial_centroids{};     ///< k x d. If given, there is one start, from these.
  /// How many times to seed and fit. The start of least inertia is kept. Unset, it is 10 for `lloyd`, else 1.
  optional_count starts{};
  index_t max_iterations = 300;  ///< The most of Lloyd's steps in each start, or of `passes`.
  /// A start ends when the centroids' squared shifts add up to at most this share of the mean column
  /// variance, and none is large beside that centroid's distance to the next.
  double tol = 1e-4;
  centroid_kind centroid = centroid_kind::mean;  ///< What stands for a cluster.
  /// Mini-batch k-means: each step of `moving_average` sees about this many rows.
  optional_count batch_size{};
  std::uint64_t seed = 0;  ///< The same seed gives the same fit.

  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

namespace detail {

inline constexpr index_t most_clusters = index_t{1} << 30;

template <class T>
void require_finite_centroids(const matrix_ref<const T>& centroids, std::string_view name) {
  for_each_stored(centroids, [&](index_t row, index_t col) {
    if (is_finite(centroids(row, col))) return;
    throw invalid_input(concat(name, " hold a value that is not a finite ", scalar_name<T>, " at row ", row,
                               ", column ", col, " (counting from 0)"));
  });
}

template <>
struct option_list<kmeans_options> {
  static void visit(auto& options, auto&& option) {
    option("clusters", options.clusters, at_least{1, "the number of clusters"});
    option("method", options.method, may_be_unsaved{});
    option("passes", options.passes, may_be_unsaved{}, at_least{1, "the number of passes"});
    option("max_cluster_size", options.max_cluster_size, may_be_unsaved{}, at_least{1, "max_cluster_size"});
    option("init", options.init);
    option("initial_centroids", options.initial_centroids);
    option("starts", options.starts, at_least{1, "the number of starts"});
    option("max_iterations", options.max_iterations, at_least{1, "max_iterations"});
    option("tol", options.tol, not_negative{"tol"});
    option("centroid", options.centroid);
    option("batch_size", options.batch_size, at_least{1, "the batch size"});
    option("seed", options.seed);
  }
};

/// The checks that need no data.
inline void validate(const kmeans_options& options) {
  check_each_option(options);
  require(options.clusters <= most_clusters, "there can be at most ", most_clusters, " clusters");
  require(options.method != kmeans_method::lloyd || (!options.passes && !options.batch_size),
          "passes and a batch size are for moving averages, not for the method lloyd");
  if (!options.initial_centroids) return;
  const matrix_ref<const double> given = ref_of(options.initial_centroids.values());
  require(given.rows == options.clusters, "the starting centroids have ", given.rows, " rows, but ",
          options.clusters, " clusters are asked for; set the option `clusters` to match");
  require_finite_centroids(given, "the starting centroids");
}

}  // namespace detail
}  // namespace paraxis
