#include "machine.hpp"
#include "svd/native_eigen.hpp"
#include "svd/peers.hpp"

namespace paraxis::bench::svd_family {
namespace {

std::string eigen_description(int threads) {
  return detail::concat("Eigen ", native::eigen_version(), " at -O3 with ", native::instruction_sets(),
                        " on ", threads, threads == 1 ? " thread" : " threads");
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
  return {seconds, {u, values, v}, eigen_description(all_threads())};
}

peer_answer time_eigen_jacobi_loop(const problem& data, const schedule& plan) {
  const problem_spec& spec = data.spec;
  detail::require(
      spec.rows == native::batch_side && spec.cols == native::batch_side && spec.type == scalar::f32,
      "the loop over JacobiSVD is built for squares of floats with a side of ", native::batch_side);
  peer_answer result = time_loop(native::jacobi_loop, data, plan);
  result.description = eigen_description(all_threads());
  return result;
}

peer_answer time_eigen_fixed_size(const problem& data, const schedule& plan) {
  detail::require(data.spec.rows == 3 && data.spec.cols == 3 && data.spec.type == scalar::f32,
                  "the fixed-size loops are built for 3 x 3 floats");
  peer_answer result =
      time_loop(data.spec.is_symmetric ? native::eigh_3x3_loop : native::svd_3x3_loop, data, plan);
  result.description = eigen_description(1);
  if (data.spec.is_symmetric) result.answer.reverse(data.spec);
  return result;
}

}  // namespace paraxis::bench::svd_family
