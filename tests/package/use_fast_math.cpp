// Built with -ffast-math, which lets the compiler assume that there is no NaN.

#include <bit>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <paraxis/fixed.hpp>
#include <paraxis/kmeans.hpp>
#include <paraxis/pca.hpp>

namespace {

bool is_refused(const auto& fit) try {
  fit();
  return false;
} catch (const paraxis::non_finite_value& fault) {
  return fault.row() == 77 && fault.column() == 1;
}

}  // namespace

int main() try {
  Eigen::MatrixXd x(100, 2);
  for (int row = 0; row < 100; ++row) x.row(row) << 1e12 + row % 2, row % 4 < 2 ? 1e9 : 1e9 + 4;
  const double error = (paraxis::pca<>({.ddof = 0}).fit(x).variances() - Eigen::Vector2d(4, 0.25)).norm();
  bool is_right = error < 1e-12 && std::abs(paraxis::kmeans<>({.clusters = 2}).fit(x).inertia() - 25) < 1e-9;

  // Its scale factor is out of range, unless it is applied in two steps.
  const volatile float tiny = 1e-36F;
  const float square[2][2] = {{2 * tiny, tiny}, {tiny, 2 * tiny}};
  is_right = is_right && std::abs(double{paraxis::fixed_eigh(square).values[0]} / double{tiny} - 3) < 1e-5;

  for (const std::uint64_t nan_or_infinity : {0x7ff8ULL << 48U, 0x7ff0ULL << 48U}) {
    const volatile std::uint64_t bits = nan_or_infinity;
    x(77, 1) = std::bit_cast<double>(std::uint64_t{bits});
    is_right = is_right && is_refused([&] { paraxis::pca<>().fit(x); }) &&
               is_refused([&] { paraxis::kmeans<>({.clusters = 2}).fit(x); });
  }
  return is_right ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
