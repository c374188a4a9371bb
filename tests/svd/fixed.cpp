#include "paraxis/fixed.hpp"

#include <Eigen/Geometry>
#include <Eigen/LU>
#include <cmath>
#include <limits>

#include "support/scalar_rig.hpp"

namespace paraxis::test {
namespace {

template <class T, int Rows, int Cols>
exact exact_of(const fixed_matrix<T, Rows, Cols>& a) {
  return a.template as<Eigen::Matrix<T, Rows, Cols>>();
}

template <class T, int Count>
exact exact_of(const T (&values)[Count]) {
  return Eigen::Vector<T, Count>::Map(values);
}

template <class T, int Rows, int Cols>
void check_fixed_svd(const Eigen::Matrix<T, Rows, Cols>& a) {
  const auto found = fixed_svd(a);
  REQUIRE(found.status == batch_status::done);
  CHECK(factorizes(a, exact_of(found.u), exact_of(found.values).as_diagonal(), exact_of(found.v),
                   promised_error<T>({Rows, Cols})));
  CHECK(descending(exact_of(found.values)));
  CHECK(follows_sign_rule(exact_of(found.v)));
}

template <class T, int N>
void check_fixed_polar(const Eigen::Matrix<T, N, N>& a) {
  for (const polar_factor wanted : {polar_factor::orthogonal, polar_factor::rotation}) {
    const auto found = fixed_polar(a, wanted);
    CHECK(factorizes(a, exact_of(found.q), exact_of(found.p), exact::identity(N), promised_error<T>({N, N})));
    CHECK(close(exact_of(found.p), exact_of(found.p).adjoint(), 0));
    const auto stretches = fixed_eigh(found.p);
    const T least = wanted == polar_factor::rotation ? stretches.values[N - 2] : 0;
    CHECK(stretches.values[N - 1] + least >= -promised_error<T>({N, N}) * stretches.values[0]);
    if (wanted == polar_factor::rotation) CHECK(exact_of(found.q).template as<double>().determinant() > 0);
  }
}

template <class T, int N>
void check_fixed_square(hardness kind, std::uint64_t seed) {
  CAPTURE(N);
  const Eigen::Matrix<T, N, N> symmetric = hermitian<T>(kind, N, seed);
  const auto found = fixed_eigh(symmetric);
  REQUIRE(found.status == batch_status::done);
  const exact v = exact_of(found.vectors);
  CHECK(factorizes(symmetric, v, exact_of(found.values).as_diagonal(), v, promised_error<T>({N, N})));
  CHECK(descending(exact_of(found.values)));
  CHECK(follows_sign_rule(v));
  check_fixed_svd<T, N, N>(hard<T>(kind, {N, N}, seed));
  check_fixed_polar<T, N>(hard<T>(kind, {N, N}, seed));
}

TEST_CASE("fixed-size decompositions factorise hard matrices", "[fixed]") {
  for (int turn = 0; turn < 8 * hardness_count; ++turn) {
    const auto kind = static_cast<hardness>(turn % hardness_count);
    CAPTURE(kind, turn);
    check_fixed_square<float, 2>(kind, turn);
    check_fixed_square<float, 3>(kind, turn);
    check_fixed_square<double, 3>(kind, turn);
    check_fixed_square<float, 8>(kind, turn);
    check_fixed_svd<double, 5, 2>(hard<double>(kind, {5, 2}, turn));
    check_fixed_svd<float, 2, 3>(hard<float>(kind, {2, 3}, turn));
  }
}

TEST_CASE("fixed-size decompositions hold from the least subnormal number to the greatest", "[fixed]") {
  using limits = std::numeric_limits<float>;
  for (int exponent = limits::min_exponent - limits::digits; exponent < limits::max_exponent - 2;
       ++exponent) {
    CAPTURE(exponent);
    const float unit = std::ldexp(1.0F, exponent);
    const float a[2][2] = {{2 * unit, unit}, {unit, 2 * unit}};
    for (const exact& values : {exact_of(fixed_eigh(a).values), exact_of(fixed_svd(a).values)})
      CHECK(each_close(values, exact::by_rows({{3}, {1}}) * unit, 4 * limits::epsilon()));
  }
}

TEST_CASE("fixed_polar finds the rotation that a stretch hides, in an Eigen expression", "[fixed]") {
  const Eigen::Matrix3d turn = Eigen::AngleAxisd(2, Eigen::Vector3d(1, 2, 2) / 3).toRotationMatrix();
  const Eigen::Matrix3d mirror = Eigen::Vector3d(3, -0.5, 2).asDiagonal();
  const auto proper = fixed_polar(turn * mirror, polar_factor::rotation);
  CHECK(close(exact_of(proper.q), turn, 1e-14));
  CHECK(close(exact_of(proper.p), mirror, 1e-14));
  CHECK(close(exact_of(fixed_polar(turn * mirror).p), mirror.cwiseAbs(), 1e-14));
}

TEST_CASE("a bad fixed-size matrix gets a status and NaN", "[fixed]") {
  using limits = std::numeric_limits<float>;
  const fixed_matrix<float, 2> half{{{2, limits::quiet_NaN()}, {1, 2}}};
  CHECK(fixed_eigh(half).status == batch_status::non_finite);
  CHECK(fixed_eigh(half, triangle::upper).status == batch_status::non_finite);
  CHECK(fixed_eigh(half, triangle::lower).values[0] == Approx(3));
  CHECK(fixed_svd(half).status == batch_status::non_finite);
  CHECK(std::isnan(fixed_polar(half, polar_factor::rotation).q(1, 0)));
  CHECK(fixed_eigh(fixed_matrix<float, 2>{{{1, 2}, {3, 4}}}).status == batch_status::asymmetric);

  const fixed_matrix<float, 2> vast{{{limits::max(), limits::max()}, {limits::max(), limits::max()}}};
  CHECK(fixed_svd(vast).status == batch_status::out_of_range);
  CHECK(fixed_eigh(vast).status == batch_status::out_of_range);
  CHECK(std::isnan(fixed_eigh(vast).vectors(0, 0)));
}

}  // namespace
}  // namespace paraxis::test
