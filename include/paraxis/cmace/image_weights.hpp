#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/cmace/model.hpp"
#include "paraxis/core/error.hpp"
#include "paraxis/core/scalar.hpp"

// Weighs a filter's training images so that each one scores its target.
namespace paraxis::detail {

inline void require_target_each(const std::vector<double>& targets, index_t images) {
  require(targets.empty() || std::ssize(targets) == images, "there are ", targets.size(), " targets for ",
          images, " images");
}

/// One for each image; all 1 if none is given.
inline std::vector<double> checked_targets(const std::vector<double>& targets, index_t images) {
  if (targets.empty()) return std::vector(images, 1.0);  // NOLINT(*-braced-init-list)
  require_target_each(targets, images);
  for (index_t image = 0; image < images; ++image)
    require(is_finite(targets[image]), "the target of image ", image, " (counting from 0) is not finite");
  require(std::ranges::count(targets, 0.0) < images, "every target is 0, so the filter would be too");
  return targets;
}

/// In four partial sums, which are quicker than one and round less.
inline double dot_product(const double* x, const double* y, index_t size) {
  std::array<double, 4> sums{};
  index_t i = 0;
  for (; i + 4 <= size; i += 4) {
    for (index_t lane = 0; lane < 4; ++lane) sums[lane] += x[i + lane] * y[i + lane];
  }
  for (index_t lane = 0; lane < 2; ++lane) {
    sums[lane] += sums[lane + 2];
    if (i + 2 <= size) sums[lane] += x[i + lane] * y[i + lane];
  }
  return sums[0] + sums[1] + (size % 2 == 1 ? x[size - 1] * y[size - 1] : 0);
}

// These two solve with the top left corner of a column-major upper triangle U.

/// U' x = b.
inline std::vector<double> substitute_forwards(const matrix_ref<double>& upper, std::vector<double> b) {
  for (index_t i = 0; i < std::ssize(b); ++i)
    b[i] = (b[i] - dot_product(&upper(0, i), b.data(), i)) / upper(i, i);
  return b;
}

/// U x = b.
inline std::vector<double> substitute_backwards(const matrix_ref<double>& upper, std::vector<double> b) {
  for (index_t i = std::ssize(b) - 1; i >= 0; --i) {
    b[i] /= upper(i, i);
    for (index_t row = 0; row < i; ++row) b[row] -= b[i] * upper(row, i);
  }
  return b;
}

inline index_t place_of_largest(const std::vector<double>& values) {
  return std::ranges::max_element(values, {}, [](double value) { return std::abs(value); }) - values.begin();
}

/// Solves T w = targets by Cholesky's method. An image that follows from those before it gets no weight if
/// its target does too, and is an error if not.
inline image_weights weigh_images(std::vector<double> t_by_rows, const std::vector<double>& targets,
                                  double regularization, std::vector<index_t> blanks) {
  constexpr double negligible_pivot = 1e-10;
  constexpr double negligible_miss = 1e-4;
  constexpr double most_strain = 1e3;
  const double largest_target = std::abs(targets[place_of_largest(targets)]);
  const index_t images = std::ssize(targets);
  const matrix_ref<double> t = packed_ref(t_by_rows.data(), images, images);
  double trace = 0;
  for (index_t image = 0; image < images; ++image) trace += t(image, image);
  for (index_t image = 0; image < images; ++image)
    t(image, image) += regularization * (trace / static_cast<double>(images));

  const buffer<double> factor = host_buffer<double>(images, images, column_major);
  const matrix_ref<double> upper = factor.ref();
  std::vector<double> solved;
  std::vector<index_t> kept;
  std::vector<index_t> redundant;
  std::vector<index_t> straining;
  for (index_t image = 0; image < images; ++image) {
    const index_t rank = std::ssize(kept);
    std::vector<double> overlaps(rank);
    std::ranges::transform(kept, overlaps.begin(), [&](index_t other) { return t(other, image); });
    const std::vector<double> column = substitute_forwards(upper, std::move(overlaps));
    const double pivot = t(image, image) - dot_product(column.data(), column.data(), rank);
    const double miss = targets[image] - dot_product(column.data(), solved.data(), rank);
    if (pivot > negligible_pivot * t(image, image)) {
      std::ranges::copy(column, &upper(0, rank));
      upper(rank, rank) = std::sqrt(pivot);
      solved.push_back(miss / upper(rank, rank));
      kept.push_back(image);
      // The energy that this image adds to the filter, against what one unlike the others would.
      if (std::pow(solved[rank] / largest_target, 2) * t(image, image) > most_strain)
        straining.push_back(image);
    } else if (std::abs(miss) <= negligible_miss * largest_target) {
      redundant.push_back(image);
    } else {
      if (t(image, image) <= 0) throw conflicting_images(image, std::nullopt);
      throw conflicting_images(image, kept[place_of_largest(substitute_backwards(upper, column))]);
    }
  }

  const std::vector<double> weights = substitute_backwards(upper, std::move(solved));
  image_weights result{std::vector<double>(images), {}};
  for (index_t i = 0; i < std::ssize(weights); ++i) result.weights[kept[i]] = weights[i];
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
