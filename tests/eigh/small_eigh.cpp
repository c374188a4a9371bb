#include <cmath>
#include <vector>

#include "paraxis/primitives/condensed/kernels.hpp"
#include "support/cpu_backends.hpp"
#include "support/reference_leading.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

/// Whether the rows of `vectors` are orthonormal eigenvectors of `a`, whose norm is at most 1 or so.
verdict are_eigenpairs(const matrix& a, const std::vector<double>& values, const matrix& vectors) {
  const index_t count = std::ssize(values);
  const matrix scaled = vector::Map(values.data(), count).asDiagonal() * vectors;
  const double allowed = 60 * epsilon<double>;
  if (verdict fit = near(matrix(vectors * a), scaled, allowed); !fit) return fit;
  return near(matrix(vectors * vectors.transpose()), matrix(matrix::Identity(count, count)), allowed);
}

/// Its large values come in pairs that agree to more digits the larger they are.
matrix wilkinson(index_t size) {
  matrix w = matrix::Zero(size, size);
  for (index_t i = 0; i < size; ++i) w(i, i) = std::abs(static_cast<double>(2 * i + 1 - size)) / 2;
  w.diagonal(1).setOnes();
  w.diagonal(-1).setOnes();
  return w / static_cast<double>(size);
}

TEST_CASE("small eigenproblems are solved to rounding, however close their values", "[eigh][kernels]") {
  std::vector<matrix> matrices{wilkinson(15), wilkinson(25), wilkinson(61)};
  for (const index_t size : {1, 2, 9, 24, 67}) {
    for (const double gap : {1e-2, 1e-9, 5e-12, 1e-15}) {
      vector values = harmonic(size).array() - 0.2;
      for (index_t i = 1; i < size; ++i)
        values(i) = i % 4 == 0 ? values(i) : values(i - 1) - gap / 100 - gap * values(i);
      matrices.push_back(with_eigenvalues(values));
    }
  }
  for (const simd_level level : supported_simd_levels()) {
    const auto k = detail::cpu::serial_executor(level);
    for (const matrix& a : matrices) {
      CAPTURE(level, a.rows());
      const placed<double> whole(a, {row_major}, false);
      const std::vector<double> values = syev(k, whole.ref(), true);
      CHECK(are_eigenpairs(a, values, whole.read()));

      const index_t count = a.rows() / 3 + 1;
      const placed<double> vectors(shape{count, a.rows()}, {row_major}, false);
      std::vector<double> leading =
          syev_leading(k, placed<double>(matrix(a * 0x1p-200), {}, false).cref(), vectors.ref());
      for (double& value : leading) value *= 0x1p200;
      const vector expected = vector::Map(values.data(), count);
      if (leading.empty()) {
        REQUIRE(count > 1);
        CHECK((expected.head(count - 1) - expected.tail(count - 1)).minCoeff() < 1e-11);
      } else {
        CHECK(near(vector(vector::Map(leading.data(), count)), expected, 20 * epsilon<double>));
        CHECK(are_eigenpairs(a, leading, vectors.read()));
      }
    }
  }
}

}  // namespace
}  // namespace paraxis::test
