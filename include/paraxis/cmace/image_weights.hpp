#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/core/warning.hpp"

// Weighs a filter's training images so that each one scores its target.
namespace paraxis::detail {

inline void require_target_each(const std::vector<double>& targets, index_t images) {
  require(targets.empty() || std::ssize(targets) == images, "there are ", targets.size(), " targets for ",
          images, " images");
}

/// One for each image; all 1 if none is given.
inline Eigen::VectorXd checked_targets(const std::vector<double>& targets, index_t images) {
  if (targets.empty()) return Eigen::VectorXd::Ones(images);
  require_target_each(targets, images);
  for (index_t image = 0; image < images; ++image)
    require(is_finite(targets[image]), "the target of image ", image, " (counting from 0) is not finite");
  require(std::ranges::count(targets, 0.0) < images, "every target is 0, so the filter would be too");
  return eigen_vector<double>(targets);
}

// These two solve with the top left corner of an upper triangle U. nvcc refuses Eigen's own.

/// U' x = b.
inline Eigen::VectorXd substitute_forwards(const Eigen::MatrixXd& upper, Eigen::VectorXd b) {
  for (index_t i = 0; i < b.size(); ++i) b[i] = (b[i] - upper.col(i).head(i).dot(b.head(i))) / upper(i, i);
  return b;
}

/// U x = b.
inline Eigen::VectorXd substitute_backwards(const Eigen::MatrixXd& upper, Eigen::VectorXd b) {
  for (index_t i = b.size() - 1; i >= 0; --i) {
    b[i] /= upper(i, i);
    b.head(i) -= b[i] * upper.col(i).head(i);
  }
  return b;
}

struct image_weights {
  std::vector<double> weights;
  std::vector<warning> warnings;

  void warn(warning_kind kind, const char* message, std::vector<index_t> images) {
    if (!images.empty()) warnings.push_back({kind, message, {}, std::move(images)});
  }
};

/// Solves T w = targets by Cholesky's method. An image that follows from those before it gets no weight if
/// its target does too, and is an error if not.
inline image_weights weigh_images(Eigen::MatrixXd t, const Eigen::VectorXd& targets, double regularization,
                                  std::vector<index_t> blanks) {
  constexpr double negligible_pivot = 1e-10;
  constexpr double negligible_miss = 1e-4;
  constexpr double most_strain = 1e3;
  const double largest_target = targets.cwiseAbs().maxCoeff();
  const index_t images = t.rows();
  t.diagonal().array() += regularization * t.diagonal().mean();

  Eigen::MatrixXd upper(images, images);
  Eigen::VectorXd solved(images);
  std::vector<index_t> kept;
  std::vector<index_t> redundant;
  std::vector<index_t> straining;
  for (index_t image = 0; image < images; ++image) {
    const index_t rank = std::ssize(kept);
    const Eigen::VectorXd overlaps =
        eigen_vector<double>(kept, [&](index_t other) { return t(other, image); });
    const Eigen::VectorXd column = substitute_forwards(upper, overlaps);
    const double pivot = t(image, image) - column.squaredNorm();
    const double miss = targets[image] - column.dot(solved.head(rank));
    if (pivot > negligible_pivot * t(image, image)) {
      upper.col(rank).head(rank) = column;
      upper(rank, rank) = std::sqrt(pivot);
      solved[rank] = miss / upper(rank, rank);
      kept.push_back(image);
      // The energy that this image adds to the filter, against what one unlike the others would.
      if (std::pow(solved[rank] / largest_target, 2) * t(image, image) > most_strain)
        straining.push_back(image);
    } else if (std::abs(miss) <= negligible_miss * largest_target) {
      redundant.push_back(image);
    } else {
      if (t(image, image) <= 0) throw conflicting_images(image, std::nullopt);
      index_t most_alike = 0;
      substitute_backwards(upper, column).cwiseAbs().maxCoeff(&most_alike);
      throw conflicting_images(image, kept[most_alike]);
    }
  }

  const Eigen::VectorXd weights = substitute_backwards(upper, solved.head(std::ssize(kept)));
  image_weights result{std::vector<double>(images), {}};
  for (index_t i = 0; i < weights.size(); ++i) result.weights[kept[i]] = weights[i];
  std::erase_if(blanks, [&](index_t image) { return targets[image] == 0; });
  result.warn(warning_kind::redundant_images,
              "the filter cannot tell some training images from earlier ones, and gives them no weight",
              redundant);
  result.warn(
      warning_kind::ill_conditioned,
      "some training images nearly follow from earlier ones but their targets do not, so scores may be "
      "wild without a regularization",
      straining);
  result.warn(warning_kind::blank_images,
              "some training images are blank, so the filter accepts blank probes", blanks);
  return result;
}

}  // namespace paraxis::detail
