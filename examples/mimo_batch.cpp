// The capacity of many MIMO radio channels, from the singular values of each one's matrix.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <limits>
#include <paraxis/batched.hpp>
#include <random>
#include <string>
#include <vector>

int main() {
  using gain = std::complex<float>;
  using paraxis::index_t;
  constexpr index_t channels = 100'000;
  constexpr index_t antennas = 4;  // At each end.
  constexpr double snr_db = 10;

  // Rayleigh fading: independent complex Gaussian gains of unit power.
  std::mt19937 random(1);
  std::normal_distribution<float> normal(0, std::sqrt(0.5F));
  std::vector<gain> gains(channels * antennas * antennas);
  for (gain& entry : gains) entry = {normal(random), normal(random)};
  const auto batch = paraxis::host_batch(gains.data(), channels, antennas, antennas, paraxis::row_major);
  batch[7](1, 2) = std::numeric_limits<float>::quiet_NaN();  // A failed measurement.

  // Beamforming would keep the vectors too: svd.v(i) precodes, and svd.u(i) combines.
  paraxis::batched_svd<gain> svd({.vectors = paraxis::svd_vectors::none});
  svd.compute(batch);

  std::printf("%td Rayleigh channels of %td x %td antennas at %g dB\n\n", channels, antennas, antennas,
              snr_db);
  const double snr_per_antenna = std::pow(10, snr_db / 10) / antennas;
  double total_capacity = 0;
  double worst_condition = 0;
  for (index_t i = 0; i < channels; ++i) {
    if (svd.statuses()[i] != paraxis::batch_status::done) {
      std::printf("Left out channel %td: %s\n", i, std::string(name_of(svd.statuses()[i])).c_str());
      continue;
    }
    const auto values = svd.singular_values().col(i);
    for (const double value : values) total_capacity += std::log2(1 + snr_per_antenna * value * value);
    worst_condition = std::max<double>(worst_condition, values[0] / values[antennas - 1]);
  }
  std::printf("Mean capacity: %.2f bit/s/Hz\n",
              total_capacity / static_cast<double>(channels - svd.failures()));
  std::printf("Worst condition number: %.0f\n", worst_condition);
}
