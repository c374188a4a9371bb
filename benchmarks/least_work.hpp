#pragma once

#include <algorithm>
#include <cmath>

#include "scalar.hpp"

// What each job needs by the cheapest usual method, whichever method a row times. Keep docs/benchmarks.md in
// step with these formulas.
namespace paraxis::bench {

struct least_work {
  double bytes = 0;        ///< Read and written. With none, a row has no share of the limit.
  double input_bytes = 0;  ///< What must cross to a GPU, if it starts on the host.
  double flops = 0;
  int bits = 64;  ///< Of the narrowest arithmetic that can do them.
};

/// A tridiagonal reduction, and its reflectors applied to the vectors.
constexpr double eigh_flops(double n) {
  return 10 * n * n * n / 3;
}

/// One triangle of X'X.
constexpr double gram_flops(double rows, double cols) {
  return rows * cols * (cols + 1);
}

/// Reads `input` entries and writes `output`.
constexpr least_work one_pass(scalar type, double input, double output, double flops) {
  return {(input + output) * size_of(type), input * size_of(type), flops, 8 * size_of(type)};
}

constexpr least_work pca_work(scalar type, double rows, double cols) {
  const double side = std::min(rows, cols);
  const double axes_of_wide = rows < cols ? 2 * rows * rows * cols : 0;
  return one_pass(type, rows * cols, side * cols,
                  gram_flops(std::max(rows, cols), side) + eigh_flops(side) + axes_of_wide);
}

constexpr least_work randomized_pca_work(scalar type, double rows, double cols, double axes, double steps) {
  const double passes = 2 * steps + 2;
  least_work work = one_pass(type, rows * cols, 0, passes * 2 * rows * cols * axes);
  work.bytes *= passes;
  return work;
}

constexpr least_work transform_work(scalar type, double rows, double cols, double axes) {
  return one_pass(type, rows * cols, rows * axes, 2 * rows * cols * axes);
}

/// By the eigenvectors of A'A, for `count` matrices that are not wide.
constexpr least_work svd_work(scalar type, double rows, double cols, double count) {
  return one_pass(type, count * rows * cols, count * (rows + cols + 1) * cols,
                  count * (gram_flops(rows, cols) + eigh_flops(cols) + 2 * rows * cols * cols));
}

constexpr least_work eigh_work(scalar type, double n, double count) {
  return one_pass(type, count * n * n, count * n * (n + 1), count * eigh_flops(n));
}

constexpr least_work bidiagonalize_work(scalar type, double n, bool with_factors) {
  return one_pass(type, n * n, with_factors ? 2 * n * n : 0, (with_factors ? 16 : 8) * n * n * n / 3);
}

/// Narrow arithmetic can rule out nearly every centroid, whatever the table's type.
constexpr least_work lloyd_work(scalar type, double rows, double cols, double clusters, double steps,
                                bool has_half_precision) {
  const double table = rows * cols * size_of(type);
  return {steps * table, table, steps * 2 * rows * cols * clusters, has_half_precision ? 16 : 32};
}

constexpr least_work describe_work(scalar type, double rows, double cols) {
  return one_pass(type, rows * cols, 0, gram_flops(rows, cols));
}

/// For each of the kernel's `rank` features: three real FFTs of each padded image, and their Gram matrix.
inline least_work cmace_fit_work(double images, double pixels, double rank) {
  const double fft = 5 * pixels * std::log2(2 * pixels);
  return {images * pixels, images * pixels, rank * (3 * images * fft + gram_flops(pixels, images))};
}

constexpr least_work cmace_score_work(double images, double pixels) {
  return {images * (pixels + 8), images * pixels, images * pixels};
}

}  // namespace paraxis::bench
