#include <cusolverDn.h>

#include <algorithm>
#include <functional>

#include "cuda_calls.hpp"
#include "machine.hpp"
#include "outcome.hpp"
#include "svd/peers.hpp"

// cuSOLVER at its default settings, on the default stream.
namespace paraxis::bench::svd_family {
namespace {

constexpr cusolverEigMode_t with_vectors = CUSOLVER_EIG_MODE_VECTOR;
constexpr int thin = 1;

/// The arguments that every routine takes, all made before the clock starts.
template <class T>
struct operands {
  explicit operands(const problem& data)
      : m(static_cast<int>(data.spec.rows)),
        n(static_cast<int>(data.spec.cols)),
        count(static_cast<int>(data.spec.count)),
        original(data.entries_as<T>()),
        a(data.entries.size()),
        u(data.entries.size()),
        diagonal(data.spec.cols * count),
        v(data.spec.cols * n * count),
        statuses(count) {
    detail::require(m >= n && size_of(data.spec.type) == sizeof(T),
                    "this peer is not built for that shape or type");
  }

  /// Every routine destroys `a`.
  double time(const std::function<void()>& call, const schedule& plan) {
    const auto restore = [&] {
      a.copy_from(original);
      wait_for_gpu();
    };
    const auto work = [&] {
      call();
      wait_for_gpu();
    };
    return median_seconds(work, plan, restore);
  }

  /// A positive status says that a matrix did not converge, which the answer's error will show.
  [[nodiscard]] factors answer() const {
    const int lowest = std::ranges::min(statuses.to_host());
    detail::require(lowest >= 0, "cuSOLVER refused its argument ", -lowest);
    return {u.template to_host<double>(), diagonal.template to_host<double>(), v.template to_host<double>()};
  }

  int m;
  int n;
  int count;
  device_array<T> original;
  device_array<T> a;
  device_array<T> u;
  device_array<T> diagonal;
  device_array<T> v;
  device_array<int> statuses;
};

peer_answer time_gesvdp(cusolverDnHandle_t solver, const problem& data, const schedule& plan) {
  constexpr cudaDataType f64 = CUDA_R_64F;
  operands<double> x(data);
  const auto settings = make_handle(cusolverDnCreateParams, cusolverDnDestroyParams);
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  require_success(cusolverDnXgesvdp_bufferSize(solver, settings.get(), with_vectors, thin, x.m, x.n, f64,
                                               x.a.data(), x.m, f64, x.diagonal.data(), f64, x.u.data(), x.m,
                                               f64, x.v.data(), x.n, f64, &device_bytes, &host_bytes),
                  "gesvdp_bufferSize");
  const device_array<char> device_work(device_bytes);
  std::vector<char> host_work(host_bytes);

  const auto call = [&] {
    double perturbation = 0;
    require_success(cusolverDnXgesvdp(solver, settings.get(), with_vectors, thin, x.m, x.n, f64, x.a.data(),
                                      x.m, f64, x.diagonal.data(), f64, x.u.data(), x.m, f64, x.v.data(), x.n,
                                      f64, device_work.data(), device_bytes, host_work.data(), host_bytes,
                                      x.statuses.data(), &perturbation),
                    "gesvdp");
  };
  return {x.time(call, plan), x.answer()};
}

peer_answer time_gesvdj(cusolverDnHandle_t solver, const problem& data, const schedule& plan) {
  operands<double> x(data);
  const auto settings = make_handle(cusolverDnCreateGesvdjInfo, cusolverDnDestroyGesvdjInfo);
  int work_size = 0;
  require_success(
      cusolverDnDgesvdj_bufferSize(solver, with_vectors, thin, x.m, x.n, x.a.data(), x.m, x.diagonal.data(),
                                   x.u.data(), x.m, x.v.data(), x.n, &work_size, settings.get()),
      "gesvdj_bufferSize");
  const device_array<double> work(work_size);

  const auto call = [&] {
    require_success(cusolverDnDgesvdj(solver, with_vectors, thin, x.m, x.n, x.a.data(), x.m,
                                      x.diagonal.data(), x.u.data(), x.m, x.v.data(), x.n, work.data(),
                                      work_size, x.statuses.data(), settings.get()),
                    "gesvdj");
  };
  return {x.time(call, plan), x.answer()};
}

peer_answer time_gesvdj_batched(cusolverDnHandle_t solver, const problem& data, const schedule& plan) {
  operands<float> x(data);
  detail::require(x.m == x.n, "gesvdjBatched has no thin form, so its matrices must be square");
  const auto settings = make_handle(cusolverDnCreateGesvdjInfo, cusolverDnDestroyGesvdjInfo);
  int work_size = 0;
  require_success(cusolverDnSgesvdjBatched_bufferSize(solver, with_vectors, x.m, x.n, x.a.data(), x.m,
                                                      x.diagonal.data(), x.u.data(), x.m, x.v.data(), x.n,
                                                      &work_size, settings.get(), x.count),
                  "gesvdjBatched_bufferSize");
  const device_array<float> work(work_size);

  const auto call = [&] {
    require_success(cusolverDnSgesvdjBatched(solver, with_vectors, x.m, x.n, x.a.data(), x.m,
                                             x.diagonal.data(), x.u.data(), x.m, x.v.data(), x.n, work.data(),
                                             work_size, x.statuses.data(), settings.get(), x.count),
                    "gesvdjBatched");
  };
  return {x.time(call, plan), x.answer()};
}

/// syevd for one matrix, and syevBatched for more.
template <class T>
peer_answer time_syev(cusolverDnHandle_t solver, const problem& data, const schedule& plan) {
  constexpr cudaDataType type = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
  operands<T> x(data);
  const auto settings = make_handle(cusolverDnCreateParams, cusolverDnDestroyParams);
  const auto call = [&](auto routine, auto... rest) {
    require_success(routine(solver, settings.get(), with_vectors, CUBLAS_FILL_MODE_LOWER, x.n, type,
                            x.a.data(), x.n, type, x.diagonal.data(), type, rest...),
                    "syev");
  };
  const auto time = [&](auto measure, auto routine, auto... count) {
    std::size_t device_bytes = 0;
    std::size_t host_bytes = 0;
    call(measure, &device_bytes, &host_bytes, count...);
    const device_array<char> device_work(device_bytes);
    std::vector<char> host_work(host_bytes);
    return x.time(
        [&] {
          call(routine, device_work.data(), device_bytes, host_work.data(), host_bytes, x.statuses.data(),
               count...);
        },
        plan);
  };
  peer_answer result;
  if (x.count == 1) {
    result.seconds = time(cusolverDnXsyevd_bufferSize, cusolverDnXsyevd);
  } else {
#if CUSOLVER_VERSION >= 11701
    result.seconds = time(cusolverDnXsyevBatched_bufferSize, cusolverDnXsyevBatched, x.count);
#else
    throw absent_peer("cuSOLVER 11.7.1");
#endif
  }
  result.answer = {x.a.template to_host<double>(), x.diagonal.template to_host<double>()};
  result.answer.reverse(data.spec);
  return result;
}

void transpose_square(std::vector<double>& square, index_t size) {
  for (index_t col = 0; col < size; ++col) {
    for (index_t row = 0; row < col; ++row) std::swap(square[col * size + row], square[row * size + col]);
  }
}

peer_answer time_gebrd(cusolverDnHandle_t solver, const problem& data, const schedule& plan,
                       bool times_factors) {
  operands<double> x(data);
  const int n = x.n;
  detail::require(x.m == n, "the gebrd peer is built for square matrices");
  const device_array<double> superdiagonal(n);
  const device_array<double> left_taus(n);
  const device_array<double> right_taus(n);

  int reduction_size = 0;
  int left_size = 0;
  int right_size = 0;
  require_success(cusolverDnDgebrd_bufferSize(solver, n, n, &reduction_size), "gebrd_bufferSize");
  require_success(cusolverDnDorgbr_bufferSize(solver, CUBLAS_SIDE_LEFT, n, n, n, x.u.data(), n,
                                              left_taus.data(), &left_size),
                  "orgbr_bufferSize");
  require_success(cusolverDnDorgbr_bufferSize(solver, CUBLAS_SIDE_RIGHT, n, n, n, x.v.data(), n,
                                              right_taus.data(), &right_size),
                  "orgbr_bufferSize");
  const int work_size = std::max({reduction_size, left_size, right_size});
  const device_array<double> work(work_size);

  const auto form_factor = [&](cublasSideMode_t side, device_array<double>& factor,
                               const device_array<double>& taus) {
    factor.copy_from(x.a);
    require_success(cusolverDnDorgbr(solver, side, n, n, n, factor.data(), n, taus.data(), work.data(),
                                     work_size, x.statuses.data()),
                    "orgbr");
  };
  const auto form_factors = [&] {
    form_factor(CUBLAS_SIDE_LEFT, x.u, left_taus);
    form_factor(CUBLAS_SIDE_RIGHT, x.v, right_taus);
  };
  const auto call = [&] {
    require_success(
        cusolverDnDgebrd(solver, n, n, x.a.data(), n, x.diagonal.data(), superdiagonal.data(),
                         left_taus.data(), right_taus.data(), work.data(), work_size, x.statuses.data()),
        "gebrd");
    if (times_factors) form_factors();
  };
  const double seconds = x.time(call, plan);
  if (!times_factors) form_factors();

  factors answer = x.answer();
  transpose_square(answer.v, n);  // orgbr forms V'.
  answer.superdiagonal = superdiagonal.to_host();
  answer.superdiagonal.resize(n - 1);
  return {seconds, std::move(answer)};
}

std::string cusolver_description() {
  const auto part = [](libraryPropertyType which) {
    int number = 0;
    require_success(cusolverGetProperty(which, &number), "cusolverGetProperty");
    return number;
  };
  return detail::concat("cuSOLVER ", part(MAJOR_VERSION), '.', part(MINOR_VERSION), '.', part(PATCH_LEVEL),
                        " on ", gpu_name().value_or("no GPU"));
}

}  // namespace

peer_answer time_cusolver(rival routine, const problem& data, const schedule& plan) {
  const auto solver = make_handle(cusolverDnCreate, cusolverDnDestroy);
  peer_answer result = [&] {
    if (routine == rival::syevd || routine == rival::syev_batched)
      return (data.spec.type == scalar::f32 ? time_syev<float> : time_syev<double>)(solver.get(), data, plan);
    if (routine == rival::gesvdp) return time_gesvdp(solver.get(), data, plan);
    if (routine == rival::gesvdj) return time_gesvdj(solver.get(), data, plan);
    if (routine == rival::gesvdj_batched) return time_gesvdj_batched(solver.get(), data, plan);
    return time_gebrd(solver.get(), data, plan, routine == rival::gebrd_and_orgbr);
  }();
  result.description = cusolver_description();
  return result;
}

}  // namespace paraxis::bench::svd_family
