#include "kmeans/judge.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>
#include <vector>

#include "machine.hpp"

namespace paraxis::bench::kmeans_family {
namespace {

constexpr index_t search_terms = 1'000'000'000;  // What a check of the labels may cost,
constexpr index_t fewest_searches = 2000;        // unless that is fewer rows than this.
constexpr double tie = 1e-12;                    // Double's rounding, in a sum of another order.

template <class... Parts>
void require_right(bool right, const Parts&... complaint) {
  if (!right) throw std::runtime_error(detail::concat("wrong answer: ", complaint...));
}

double tolerance_of(const table& data) {
  return data.spec().type == scalar::f32 ? 1e-6 : 1e-10;
}

template <class T>
double squared_distance(const host_table<T>& x, index_t row, const centroid_rows& centroids,
                        index_t cluster) {
  double sum = 0;
  for (index_t j = 0; j < x.cols(); ++j) {
    const double gap = x(row, j) - centroids(cluster, j);
    sum += gap * gap;
  }
  return sum;
}

template <class T>
index_t wrong_labels(const host_table<T>& x, const centroid_rows& centroids, const Eigen::VectorXi& labels,
                     index_t stride) {
  index_t wrong = 0;
#pragma omp parallel for schedule(static) reduction(+ : wrong)
  for (index_t i = x.rows() - 1; i >= 0; i -= stride) {
    const double own = (1 - tie) * squared_distance(x, i, centroids, labels(i));
    index_t c = 0;
    while (c < centroids.rows() && own <= squared_distance(x, i, centroids, c)) ++c;
    if (c < centroids.rows()) ++wrong;
  }
  return wrong;
}

template <class T>
centroid_rows means_of(const host_table<T>& x, const Eigen::VectorXi& labels, index_t clusters) {
  centroid_rows means(clusters, x.cols());
  const int parts = all_threads();
#pragma omp parallel for schedule(static)
  for (int part = 0; part < parts; ++part) {
    const index_t first = clusters * part / parts;
    const index_t count = clusters * (part + 1) / parts - first;
    centroid_rows sums = centroid_rows::Zero(count, x.cols());
    std::vector<double> sizes(count);
    for (index_t i = 0; i < x.rows(); ++i) {
      const index_t c = labels(i) - first;
      if (c < 0 || c >= count) continue;
      ++sizes[c];
      for (index_t j = 0; j < x.cols(); ++j) sums(c, j) += x(i, j);
    }
    for (index_t c = 0; c < count; ++c) means.row(first + c) = sums.row(c) / sizes[c];
  }
  return means;
}

template <class T>
double inertia_of(const host_table<T>& x, const centroid_rows& centroids, const Eigen::VectorXi& labels) {
  double sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
  for (index_t i = 0; i < x.rows(); ++i) sum += squared_distance(x, i, centroids, labels(i));
  return sum;
}

}  // namespace

void require_nearest(const table& data, const centroid_rows& centroids, const Eigen::VectorXi& labels,
                     index_t count) {
  const index_t rows = data.spec().rows;
  require_right(labels.size() == rows && labels.minCoeff() >= 0 && labels.maxCoeff() < centroids.rows(),
                "a label is missing or out of range");
  const index_t searches = std::min(std::max(search_terms / count / centroids.size(), fewest_searches), rows);
  const index_t wrong =
      data.visit([&](const auto& x) { return wrong_labels(x, centroids, labels, rows / searches); });
  require_right(wrong == 0, wrong, " of some ", searches, " rows have a nearer centroid than their label's");
}

double checked_neighbours(const table& data, const centroid_rows& centroids, const Eigen::MatrixXi& labels,
                          const Eigen::MatrixXd& distances) {
  require_right(labels.minCoeff() >= 0 && labels.maxCoeff() < centroids.rows(), "a label is out of range");
  double error = 0;
  for (index_t i = 0; i < labels.rows(); ++i) {
    std::vector<double> squares(centroids.rows());
    for (index_t c = 0; c < centroids.rows(); ++c)
      squares[c] = data.visit([&](const auto& x) { return squared_distance(x, i, centroids, c); });
    for (index_t rank = 0; rank < labels.cols(); ++rank) {
      const double own = std::exchange(squares[labels(i, rank)], std::numeric_limits<double>::max());
      require_right((1 - tie) * own <= std::ranges::min(squares), "row ", i, " lacks a nearer centroid");
      const double gap = std::abs(distances(i, rank) - std::sqrt(own));
      require_right(gap <= tolerance_of(data) * std::sqrt(own), "a distance of row ", i, " is off by ", gap);
      if (own > 0) error = std::max(error, gap / std::sqrt(own));
    }
  }
  return error;
}

centroid_rows exact_means(const table& data, const Eigen::VectorXi& labels, index_t clusters) {
  return data.visit([&](const auto& x) { return means_of(x, labels, clusters); });
}

double checked_means(const table& data, const centroid_rows& centroids, const centroid_rows& exact) {
  // Every table's values are of the order of 1.
  const double error = (centroids - exact).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
  require_right(error <= tolerance_of(data), "a centroid is ", error, " from the mean of its rows");
  return error;
}

double checked_inertia(const table& data, const centroid_rows& centroids, const Eigen::VectorXi& labels,
                       double inertia) {
  const double exact = data.visit([&](const auto& x) { return inertia_of(x, centroids, labels); });
  const double error = std::abs(inertia / exact - 1);
  require_right(error <= tolerance_of(data), "the inertia has a relative error of ", error);
  return error;
}

}  // namespace paraxis::bench::kmeans_family
