#pragma once

#include <Eigen/Core>

#include "kmeans/table.hpp"

// Naive loops in double, which share nothing with the library. Each check throws where an answer is wrong.
namespace paraxis::bench::kmeans_family {

using centroid_rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Of every row where that is cheap, else of thousands. Call it first: the others trust the labels' range.
/// The tables of a batch of `count` share what one check may cost.
void require_nearest(const table& data, const centroid_rows& centroids, const Eigen::VectorXi& labels,
                     index_t count = 1);

/// Of the table's first rows, which have their m nearest centroids in a row of `labels`, the nearest first.
/// Returns the worst relative error of `distances`.
double checked_neighbours(const table& data, const centroid_rows& centroids, const Eigen::MatrixXi& labels,
                          const Eigen::MatrixXd& distances);

centroid_rows exact_means(const table& data, const Eigen::VectorXi& labels, index_t clusters);

/// The largest gap in any coordinate.
double checked_means(const table& data, const centroid_rows& centroids, const centroid_rows& exact);

/// Its relative error.
double checked_inertia(const table& data, const centroid_rows& centroids, const Eigen::VectorXi& labels,
                       double inertia);

}  // namespace paraxis::bench::kmeans_family
