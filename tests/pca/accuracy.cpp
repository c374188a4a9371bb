#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "paraxis/pca/tall.hpp"
#include "support/pca_rig.hpp"

// Every kept variance is within 1e-6 of itself in float and 1e-10 in double, whichever products were tried.
namespace paraxis::test {
namespace {

template <class T>
constexpr double promised = std::same_as<T, float> ? 1e-6 : 1e-10;

/// Just large enough for float products.
constexpr shape large{15'500, 17};

/// Tables whose rounding errors repeat, or are magnified.
template <class T>
std::vector<std::pair<std::string, matrix>> testing_tables() {
  const matrix smooth = with_deviations(large, falling(large.cols, 3));
  const matrix two_valued = affine((smooth.array() > 0).cast<double>(), 0.7, 0.1);
  matrix nearly_repeated = two_valued;
  nearly_repeated.col(1).tail(large.rows - 200) = two_valued.col(0).tail(large.rows - 200);
  matrix with_outlier = smooth;
  with_outlier.row(4321) *= 3000;
  const double steepest = std::same_as<T, float> ? 90 : 9000;
  return {{"smooth, far from 0", affine(smooth, 1, 1000)},
          {"two-valued", two_valued},
          {"a column nearly repeated", nearly_repeated},
          {"an outlier", with_outlier},
          {"steep", with_deviations(large, falling(large.cols, steepest))}};
}

LARGE_TEST("every variance has the promised digits, whole and in parts", "[pca][accuracy]") {
  static const auto tables = testing_tables<T>();
  for (const auto& [name, values] : tables) {
    INFO(name);
    const matrix x = rounded<T>(values);
    const vector expected = reference_pca::of(x, {.ddof = 0}).deviations.cwiseAbs2();
    CHECK(near(fit(on, x, {.ddof = 0}).variances(), expected, 0.0, promised<T>));
    pca<T, Backend> twice({.ddof = 0}, on.backend);
    const auto table = on.table(x);
    CHECK(near(twice.partial_fit(table).partial_fit(table).variances(), expected, 0.0, promised<T>));
  }
}

TEST_CASE("float products are enough for an ordinary table", "[pca][accuracy]") {
  const auto k = detail::executor_for(serial_backend{});
  const Eigen::MatrixXf x = with_deviations(large, falling(large.cols, 3)).cast<float>();
  const detail::widening_ref<float> table = detail::packed_ref(x.data(), x.rows(), x.cols(), column_major);
  const detail::weighting weights = detail::weigh_column(k, std::monostate{}, x.rows());
  CHECK(detail::solve_summary<float>(k, summarize_scatter(k, table, weights, precision::single, {}), {})
            .settled);
}

RESIDENT_TEST("noise counts against an axis by its share in the noisy columns", "[pca][accuracy]") {
  const auto k = on.executor();
  const double half = std::sqrt(0.5);
  matrix mixed(3, 3);
  mixed << 1, 0, 0, 0, half, half, 0, half, -half;
  const auto axes = on.resident(mixed);
  const auto first_are_accurate = [&](index_t count, double noise) {
    const std::vector<detail::column_spread> columns{{4, 0, noise}, {1, 0, noise}, {1, 0, noise}};
    return detail::axes_are_accurate(k, {4, 1.99, 0.01}, axes.cref().middle_rows(0, count), columns, 0, 1e-6);
  };
  CHECK(first_are_accurate(3, 1e-20));
  CHECK(first_are_accurate(2, 1e-15));
  CHECK(!first_are_accurate(3, 1e-15));
  CHECK(!first_are_accurate(2, 1e-12));
}

}  // namespace
}  // namespace paraxis::test
