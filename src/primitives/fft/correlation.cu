// Correlates signals by FFT. A thread block packs two real signals into one complex one, and keeps it in
// shared memory from input to result if it fits. Frequencies stay in digit-reversed order.

#include <algorithm>
#include <cstddef>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/primitives/fft/kernels.hpp"
#include "paraxis/primitives/fft/signals.hpp"
#include "paraxis/primitives/fft/tasks.hpp"

namespace paraxis::detail::cuda {
namespace {

constexpr int widest_transform = 1024;

/// A block's transforms of one length. The whole block must make each call.
struct block_transform {
  index_t length;
  const phasor* roots;
  phasor* overflow;  ///< Global scratch for each block, if shared memory is too small.

  [[nodiscard]] __device__ phasor* scratch() const {
    return overflow != nullptr ? overflow + blockIdx.x * length : shared_memory<phasor>();
  }

  /// The spectrum of the signals 2 * pair and 2 * pair + 1.
  __device__ void forward(const signal_set& signals, index_t pair) const {
    phasor* const x = scratch();
    const bool has_second = 2 * pair + 1 < signals.count();
    const signal_set::signal first = signals[2 * pair];
    const signal_set::signal second = signals[2 * pair + (has_second ? 1 : 0)];
    __syncthreads();
    for (const index_t at : share(block_team{}, length)) {
      const bool is_inside = at < signals.length();
      x[at] = {is_inside ? signals.sample(first, at) : 0,
               is_inside && has_second ? signals.sample(second, at) : 0};
    }
    int bits = __ffsll(length) - 1;
    if (bits % 2 == 1) pass<2, false>(bits--);
    for (; bits > 0; bits -= 2) pass<4, false>(bits);
    __syncthreads();
  }

  /// Unnormalised: the result is multiplied by the length.
  __device__ void inverse() const {
    const int most = __ffsll(length) - 1;
    for (int bits = 2; bits <= most; bits += 2) pass<4, true>(bits);
    if (most % 2 == 1) pass<2, true>(most);
    __syncthreads();
  }

 private:
  template <int Radix, bool Inverse>
  __device__ static void butterfly(phasor (&x)[Radix]) {
    const phasor sum = x[0] + x[Radix / 2];
    const phasor difference = x[0] - x[Radix / 2];
    if constexpr (Radix == 2) {
      x[0] = sum;
      x[1] = difference;
    } else {
      const phasor odd_sum = x[1] + x[3];
      const phasor gap = Inverse ? x[3] - x[1] : x[1] - x[3];
      const phasor quarter_turned(gap.im, -gap.re);
      x[0] = sum + odd_sum;
      x[1] = difference + quarter_turned;
      x[2] = sum - odd_sum;
      x[3] = difference - quarter_turned;
    }
  }

  /// One butterfly pass over spans of 2^bits elements.
  template <int Radix, bool Inverse>
  __device__ void pass(int bits) const {
    phasor* const values = scratch();
    const index_t part = (index_t{1} << bits) / Radix;
    __syncthreads();
    for (const index_t i : share(block_team{}, length / Radix)) {
      const index_t j = i & (part - 1);
      phasor* const place = values + (i - j) * Radix + j;
      phasor twiddles[Radix] = {1, conjugate_if(Inverse, roots[j * (length >> bits)])};
      phasor x[Radix];
#pragma unroll
      for (int r = 0; r < Radix; ++r) {
        if (r > 1) twiddles[r] = twiddles[r - 1] * twiddles[1];
        x[r] = Inverse && r > 0 ? place[r * part] * twiddles[r] : place[r * part];
      }
      butterfly<Radix, Inverse>(x);
#pragma unroll
      for (int r = 0; r < Radix; ++r) place[r * part] = !Inverse && r > 0 ? x[r] * twiddles[r] : x[r];
    }
  }
};

/// Owns what a `block_transform` points to, and launches the kernels that take one.
class transform_plan {
 public:
  template <class Kernel>
  transform_plan(const session& gpu, Kernel busiest, index_t least_length, index_t pairs)
      : gpu_(gpu),
        length_(power_of_two_from(std::max<index_t>(least_length, 4))),
        roots_(gpu.allocate<phasor>(length_, 1)) {
    for_each(gpu, length_, entry_at<fill_roots>{length_, {roots_.data(), length_}});
    const std::size_t bytes = length_ * sizeof(phasor);
    const bool fits = bytes <= gpu.limits().shared_bytes;
    shape_ = {0, static_cast<int>(std::clamp<index_t>(length_ / 4, warp_size, widest_transform)),
              fits ? bytes : 0};
    const auto affordable = static_cast<index_t>(gpu.limits().memory_bytes / 64 / bytes);
    shape_.blocks = std::min({pairs, blocks_at_once(gpu, busiest, shape_), std::max<index_t>(affordable, 1)});
    if (!fits) overflow_ = gpu.allocate<phasor>(shape_.blocks, length_);
  }

  [[nodiscard]] index_t length() const { return length_; }
  [[nodiscard]] index_t blocks() const { return shape_.blocks; }

  template <class Kernel, class... Arguments>
  void run(Kernel kernel, index_t blocks, const Arguments&... arguments) const {
    reserve_shared_memory(gpu_, kernel);
    launch(gpu_, kernel, {blocks, shape_.threads, shape_.shared_bytes},
           block_transform{length_, roots_.data(), overflow_.data()}, arguments...);
  }

 private:
  const session& gpu_;
  index_t length_;
  buffer<phasor> roots_;
  buffer<phasor> overflow_;
  launch_shape shape_{};
};

__global__ void __launch_bounds__(widest_transform)
    gains_kernel(block_transform fft, matrix_ref<const double> filters, phasor* gains) {
  for (index_t f = blockIdx.x; f < filters.rows; f += gridDim.x) {
    fft.forward({filters.middle_rows(f, 1)}, 0);
    for (const index_t at : share(block_team{}, fft.length))
      gains[f * fft.length + at] = conjugate(fft.scratch()[at]) * (1 / static_cast<double>(fft.length));
  }
}

__global__ void __launch_bounds__(widest_transform)
    filter_kernel(block_transform fft, signal_set signals, const phasor* gains, matrix_ref<double> out) {
  phasor* const x = fft.scratch();
  for (index_t pair = blockIdx.x; 2 * pair < signals.count(); pair += gridDim.x) {
    fft.forward(signals, pair);
    for (const index_t at : share(block_team{}, fft.length)) x[at] = x[at] * gains[at];
    fft.inverse();
    for (const index_t at : share(block_team{}, out.cols)) {
      out(2 * pair, at) = x[at].re;
      if (2 * pair + 1 < out.rows) out(2 * pair + 1, at) = x[at].im;
    }
  }
}

/// Each block has a row of `sums`, and one of `held` for a filter's spectrum.
__global__ void __launch_bounds__(widest_transform)
    cross_spectra_kernel(block_transform fft, summed_correlation job, matrix_ref<phasor> sums,
                         matrix_ref<phasor> held) {
  const phasor* const x = fft.scratch();
  for (index_t pair = blockIdx.x; 2 * pair < job.signals.count(); pair += gridDim.x) {
    if (!job.is_auto) {
      fft.forward(job.filters, pair);
      for (const index_t at : share(block_team{}, fft.length)) held(blockIdx.x, at) = x[at];
    }
    fft.forward(job.signals, pair);
    for (const index_t at : share(block_team{}, fft.length)) {
      const phasor product = conjugate(job.is_auto ? x[at] : held(blockIdx.x, at)) * x[at];
      sums(blockIdx.x, at) = pair == blockIdx.x ? product : sums(blockIdx.x, at) + product;
    }
  }
}

__global__ void __launch_bounds__(widest_transform)
    lags_kernel(block_transform fft, const phasor* spectrum, index_t lags, double* out) {
  phasor* const x = fft.scratch();
  for (const index_t at : share(block_team{}, fft.length)) x[at] = spectrum[at];
  fft.inverse();
  for (const index_t lag : share(block_team{}, lags)) out[lag] = x[lag].re / static_cast<double>(fft.length);
}

/// Adds every row to the first.
struct fold_rows {
  matrix_ref<phasor> sums;

  __device__ void operator()(index_t at) const {
    phasor sum = sums(0, at);
    for (index_t row = 1; row < sums.rows; ++row) sum += sums(row, at);
    sums(0, at) = sum;
  }
};

}  // namespace

filter_spectra transform_filters(const executor& k, const matrix_ref<const double>& filters,
                                 index_t /*signals*/, index_t signal_length, index_t lags) {
  const index_t length = unwrapped_length(filters.cols, signal_length, lags);
  const transform_plan plan(k.gpu(), gains_kernel, length, filters.rows);
  filter_spectra prepared{length, k.allocate<double>(filters.rows, 2 * plan.length())};
  plan.run(gains_kernel, plan.blocks(), filters, reinterpret_cast<phasor*>(prepared.gains.data()));
  return prepared;
}

void filter_signals(const executor& k, const filter_spectra& filters, const filtering& job) {
  const transform_plan plan(k.gpu(), filter_kernel, filters.least_length, ceil_div(job.signals.count(), 2));
  const auto* gains = reinterpret_cast<const phasor*>(filters.gains.data());
  for (index_t f = 0; f < filters.gains.rows(); ++f) {
    if (!job.out[f].empty())
      plan.run(filter_kernel, plan.blocks(), job.signals, gains + f * plan.length(), job.out[f]);
  }
}

void sum_correlations(const executor& k, const summed_correlation& job, const stage& stage) {
  stage.report(0.0);
  const transform_plan plan(k.gpu(), cross_spectra_kernel, job.least_length(),
                            ceil_div(job.signals.count(), 2));
  const buffer<phasor> sums = k.allocate<phasor>(plan.blocks(), plan.length());
  const buffer<phasor> held =
      job.is_auto ? buffer<phasor>() : k.allocate<phasor>(plan.blocks(), plan.length());
  plan.run(cross_spectra_kernel, plan.blocks(), job, sums.ref(), held.ref());
  for_each(k.gpu(), plan.length(), fold_rows{sums.ref()});
  plan.run(lags_kernel, 1, sums.data(), job.lags, job.out);
  stage.report(1.0);
}

void run_fourier_pass(const executor& k, const fourier_pass& pass) {
  k.for_entries(pass.inner, pass.length, pass);
}

}  // namespace paraxis::detail::cuda
