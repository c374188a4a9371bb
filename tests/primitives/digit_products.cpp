#include <cmath>
#include <vector>

#include "paraxis/pca/tall.hpp"
#include "support/pca_rig.hpp"
#include "support/samples.hpp"

namespace paraxis::test {
namespace {

/// Calls `body` with each rig of floats that has digit products here.
template <class Body>
void with_digit_rigs(Body body) {
  bool has_run = false;
#ifdef __x86_64__
  for (const simd_level level : {simd_level::vnni, simd_level::amx}) {
    if (!simd_supported(level)) continue;
    body(rig<float, openmp_backend, host_space>{{.threads = 3, .simd = level}});
    has_run = true;
  }
#endif
#ifdef PARAXIS_TEST_CUDA
  if (has_run && !cuda_available()) return;
  require_gpu();
  body(rig<float, cuda_backend, host_space>{{}});
  body(rig<float, cuda_backend, device_space>{{}});
  has_run = true;
#endif
  if (!has_run) WARN("this processor has no products of bytes");
}

/// Whether each entry is within six of the largest deviations that rounding to these quanta can give it.
verdict is_rounded_gram(const matrix& found, const matrix& exact, const std::vector<double>& quanta) {
  const vector steps = vector::Map(quanta.data(), exact.rows());
  const vector lengths = exact.diagonal().cwiseSqrt();
  const matrix one_way = steps * lengths.transpose();
  return near(found, exact, matrix(3 * (one_way + one_way.transpose())));
}

TEST_CASE("digits give Z'Z within their quanta, and the totals", "[kernels][digits][cuda]") {
  with_digit_rigs([](const auto& on) {
    const auto k = on.executor();
    for (const sample& table : awkward_samples<float>(map_terms::shift_only)) {
      for (const layout how : table.layouts) {
        CAPTURE(table, how);
        const placed_sample source(on, table, how);
        const placed<double> out(shape{table.size().cols, table.size().cols}, {}, on.on_device);
        const detail::digit_totals totals = digit_syrk(k, source.z(), out.ref(), {});
        CHECK(is_rounded_gram(out.read(), table.gram(), totals.quanta));
        CHECK(equal(out.read(), transposed(out.read())));
        CHECK(are_totals_of(totals.columns, table, 4 * epsilon<float>));
      }
    }
  });
}

TEST_CASE("digits have no bias on repeated values, and make room for late outliers",
          "[kernels][digits][cuda]") {
  with_digit_rigs([](auto on) {
    on.backend.memory_budget = index_t{1} << 26;  // Several chunks, and several pieces of digits.
    const auto k = on.executor();
    for (const index_t cols : {112, 140}) {
      matrix x = rounded<float>(affine((random_matrix({40'001, cols}).array() > 0).cast<double>(), 0.7, 0.1));
      x.col(1) = x.col(0);
      for (index_t i = 0; i < 20; ++i) x(1999 * i + 70, 2 + i % 3) = static_cast<double>(-2 - i);
      const matrix exact = x.transpose() * x;
      const auto check = [&](const auto& table) {
        const placed<double> out(shape{cols, cols}, {}, on.on_device);
        const auto totals = digit_syrk(k, detail::mapped_table<float>{table.cref()}, out.ref(), {});
        CHECK(is_rounded_gram(out.read(), exact, totals.quanta));
      };
      check(on.table(x));
      check(on.table(x, {column_major}));
    }
  });
}

TEST_CASE("digits settle only the axes that they resolve", "[pca][digits][cuda]") {
  with_digit_rigs([](const auto& on) {
    const auto k = on.executor();
    const matrix x = rounded<float>(affine(with_deviations({200'000, 20}, falling(20, 300)), 1, 5));
    const auto table = on.table(x);
    const detail::weighting weights = detail::weigh_column(k, std::monostate{}, x.rows());
    const auto solve = [&](index_t axes) {
      return detail::solve_summary<float>(k, detail::summarize_by_digits(k, table.cref(), weights, {}),
                                          {.components = axes});
    };
    const detail::pca_solution leading = solve(1);
    CHECK(leading.settled);
    CHECK(near(leading.metric.deviation_of(leading.axes.values[0]), reference_pca::of(x).deviations[0], 0.0,
               5e-7));
    CHECK(!solve(20).settled);
  });
}

}  // namespace
}  // namespace paraxis::test
