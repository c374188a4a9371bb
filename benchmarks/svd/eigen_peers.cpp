#include "machine.hpp"
#include "svd/native_eigen.hpp"
#include "svd/peers.hpp"

namespace paraxis::bench::svd_family {
namespace {

std::string eigen_description() {
  return detail::concat("Eigen ", native::eigen_version(), " at -O3 with ", native::instruction_sets(),
                        " on ", all_threads(), " threads");
}

}  // namespace

peer_answer time_eigen_bdcsvd(const problem& data, const schedule& plan) {
  const problem_spec& spec = data.spec;
  detail::require(spec.count == 1 && spec.type == scalar::f64, "BDCSVD is built for one matrix of doubles");
  std::vector<double> u(spec.rows * spec.rank());
  std::vector<double> values(spec.rank());
  std::vector<double> v(spec.cols * spec.rank());
  const double seconds = median_seconds(
      [&] { native::bdcsvd(data.entries.data(), spec.rows, spec.cols, u.data(), values.data(), v.data()); },
      plan);
  return {seconds, {u, values, v}, eigen_description()};
}

peer_answer time_eigen_jacobi_loop(const problem& data, const schedule& plan) {
  const problem_spec& spec = data.spec;
  detail::require(
      spec.rows == native::batch_side && spec.cols == native::batch_side && spec.type == scalar::f32,
      "the loop over JacobiSVD is built for squares of floats with a side of ", native::batch_side);
  const std::vector<float> a = data.entries_as<float>();
  std::vector<float> u(a.size());
  std::vector<float> values(spec.rank() * spec.count);
  std::vector<float> v(a.size());
  const double seconds = median_seconds(
      [&] { native::jacobi_loop(a.data(), spec.count, u.data(), values.data(), v.data()); }, plan);
  return {seconds,
          {{u.begin(), u.end()}, {values.begin(), values.end()}, {v.begin(), v.end()}},
          eigen_description()};
}

}  // namespace paraxis::bench::svd_family
