#pragma once

#include <Eigen/Core>
#include <cmath>
#include <optional>

#include "paraxis/cmace/eigen_images.hpp"

// Correntropy: the similarity of signals, as the mean of a Gaussian kernel over their samples' differences.
// Signals are rows of `std::uint8_t`, `float` or `double`. Sums and results are in double.
namespace paraxis {

/// The kernel exp(-u^2 / 2 sigma^2) / (sqrt(2 pi) sigma). Like every function that takes a `sigma`, it throws
/// `invalid_input` unless that is from 1e-300 to 1e300.
inline double gaussian_kernel(double u, double sigma) {
  return detail::checked_width(sigma).peak() * std::exp(-0.5 * detail::squared(u / sigma));
}

/// The mean over n of the kernel at a[n] - b[n], for two vectors of one length. Like all signals, they hold
/// `std::uint8_t`, `float` or `double`.
template <detail::any_backend Backend, detail::matrix_input A, detail::matrix_input B>
double correntropy(const Backend& backend, const A& a, const B& b, double sigma) {
  return detail::compare_signals(detail::executor_for(backend), detail::image_input<A, Backend>(a).table(),
                                 detail::image_input<B, Backend>(b).table(), sigma)[0] *
         detail::kernel_width{sigma}.peak();
}

/// The correntropy-induced metric of two vectors: the root of the kernel's peak less their correntropy.
template <detail::any_backend Backend, detail::matrix_input A, detail::matrix_input B>
double correntropy_metric(const Backend& backend, const A& a, const B& b, double sigma) {
  return std::sqrt(detail::compare_signals(detail::executor_for(backend),
                                           detail::image_input<A, Backend>(a).table(),
                                           detail::image_input<B, Backend>(b).table(), sigma)[1] *
                   detail::kernel_width{sigma}.peak());
}

/// (4 / 3Nd)^0.2 times the sample standard deviation of all N x d values. Throws `invalid_input` if they are
/// all equal.
template <detail::any_backend Backend, detail::matrix_input X>
double silverman_width(const Backend& backend, const X& x) {
  return detail::silverman_width_for(detail::executor_for(backend),
                                     detail::image_input<X, Backend>(x).table());
}

/// The d values v(l) of N x d signals: the mean over rows of the sum over n of the kernel at x[n] - x[n + l].
template <detail::any_backend Backend, detail::matrix_input X>
Eigen::VectorXd autocorrentropy(const Backend& backend, const X& x, double sigma,
                                const correntropy_options& options = {}) {
  const detail::kernel_width width = detail::checked_width(sigma, options.tolerance);
  const auto k = detail::executor_for(backend);
  const auto v = detail::correntropy_by_lag(k, detail::image_input<X, Backend>(x).table(), width, options);
  return detail::delivered<double>(k, v.cref().transposed(), width.peak());
}

/// T(a, b), with an entry for each row of `a` and each of `b`: the sum over k and l of the kernel at a[k] -
/// b[l], times entry (k, l) of the inverse of the Toeplitz matrix of the vector `v`. The rows and `v` have
/// one length. Throws `invalid_input` if that matrix is not positive definite.
template <detail::any_backend Backend, detail::matrix_input A, detail::matrix_input B, detail::matrix_input V>
Eigen::MatrixXd correntropy_matrix(const Backend& backend, const A& a, const B& b, const V& v, double sigma,
                                   const correntropy_options& options = {}) {
  const detail::kernel_width width = detail::checked_width(sigma, options.tolerance);
  const auto k = detail::executor_for(backend);
  const auto sums = detail::correntropy_by_pair(k, detail::image_input<A, Backend>(a).table(),
                                                detail::image_input<B, Backend>(b).table(),
                                                detail::image_input<V, Backend>(v).table(), width, options);
  return detail::delivered<double>(k, sums.cref(), width.peak());
}

}  // namespace paraxis
