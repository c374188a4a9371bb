#include <cstdint>

#include "paraxis/cmace/images.hpp"
#include "support/rig.hpp"

// The kernels that correlate signals, against plain sums.
namespace paraxis::test {
namespace {

/// Row s is filter s, or the only one, correlated with signal s.
matrix plain_correlations(const matrix& filters, const matrix& signals, index_t lags) {
  matrix sums(signals.rows(), lags);
  for (index_t s = 0; s < signals.rows(); ++s) {
    const vector filter = filters.row(s % filters.rows());
    const vector signal = signals.row(s);
    for (index_t lag = 0; lag < lags; ++lag) {
      long double sum = 0;
      const index_t terms = std::min(filter.size(), signal.size() - lag);
      for (const double *f = filter.data(), *x = signal.data() + lag; f < filter.data() + terms;)
        sum += *f++ * *x++;
      sums(s, lag) = static_cast<double>(sum);
    }
  }
  return sums;
}

struct correlation_shape {
  shape signals;
  index_t filter_length;
  index_t lags;
};

// Their transforms have factors of 2, 3 and 5. The last is too long for a GPU's shared memory.
constexpr correlation_shape shapes[] = {{{1, 1}, 1, 1},       {{3, 4}, 3, 4},       {{17, 9}, 9, 9},
                                        {{37, 50}, 7, 44},    {{601, 33}, 33, 33},  {{2, 200}, 200, 200},
                                        {{3, 300}, 300, 300}, {{3, 700}, 700, 700}, {{5, 8200}, 3, 8000}};

RESIDENT_TEST("signals are filtered as by plain sums", "[correlation]") {
  index_t turn = 0;
  for (const auto& [size, filter_length, lags] : shapes) {
    const matrix x = random_matrix(size);
    const matrix filters = random_matrix({2, filter_length}, 2);
    const matrix expected[] = {plain_correlations(filters.topRows(1), x, lags),
                               plain_correlations(filters.bottomRows(1), x, lags)};
    for (const layout how : layouts_in_turn(turn++)) {
      CAPTURE(size, how);
      const auto first = on.output({size.rows, lags}, how);
      const auto second = on.output({size.rows, lags}, how);
      const auto k = on.executor();
      const auto signals = on.resident(x, how);
      const auto prepared =
          transform_filters(k, on.resident(filters, how).cref(), size.rows, size.cols, lags);
      filter_signals(k, prepared, {{signals.cref()}, {first.ref(), second.ref()}});
      CHECK(near(first.read(), expected[0], 1e-13));
      CHECK(near(second.read(), expected[1], 1e-13));
      filter_signals(k, prepared, {{signals.cref()}, {detail::matrix_ref<double>{}, first.ref()}});
      CHECK(near(first.read(), expected[1], 1e-13));
    }
  }
}

RESIDENT_TEST("correlations are summed over their signals", "[correlation]") {
  index_t turn = 0;
  for (const auto& [size, filter_length, lags] : shapes) {
    const layout how = every_layout[turn++ % 6];
    CAPTURE(size, how);
    const matrix x = random_matrix(size);
    const matrix filters = random_matrix({size.rows, filter_length}, 2);
    const auto signals = on.resident(x, how);
    const auto out = on.output({1, lags});
    sum_correlations(on.executor(),
                     {{on.resident(filters, how).cref()}, {signals.cref()}, false, lags, out.data()}, {});
    CHECK(near(out.read(), plain_correlations(filters, x, lags).colwise().sum(), 1e-12));

    const index_t few = std::min<index_t>(lags, 40);
    const auto own = on.output({1, few});
    sum_correlations(on.executor(), {{signals.cref()}, {signals.cref()}, true, few, own.data()}, {});
    CHECK(near(own.read(), plain_correlations(x, x, few).colwise().sum(), 1e-11, 1e-14));
  }
}

}  // namespace
}  // namespace paraxis::test
