#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/primitives/fft/cpu/fourier_job.hpp"
#include "paraxis/primitives/fft/signals.hpp"
#include "paraxis/primitives/fft/tasks.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/fft/cpu/fourier.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

// Correlates signals by FFT, two at a time as the parts of a complex one, so that they stay in the cache.
namespace paraxis::detail::cpu {

/// FFTs of one length: 1, 3 or 5 times a power of two.
class transforms {
 public:
  /// `roots` come from `make_roots`, for the same level and length.
  transforms(simd_level simd, index_t least_length, const double* roots = nullptr)
      : simd_(simd),
        lanes_(with_simd(simd, [](auto isa) { return double_lanes(isa); })),
        vectors_(fewest_vectors(ceil_div(least_length, lanes_))),
        roots_(roots) {}

  /// The twiddle factors of each pass along the vectors in turn, and then those of the lanes. It keeps a
  /// pointer to them.
  [[nodiscard]] buffer<double> make_roots() {
    buffer<double> roots = host_buffer<double>(2, 2 * vectors_);
    const buffer<phasor> circle = host_buffer<phasor>(vectors_, 1);
    for (index_t j = 0; j < vectors_; ++j) circle.data()[j] = root_of_unity(j, vectors_);
    auto* root = reinterpret_cast<phasor*>(roots.data());
    for (index_t span = vectors_; span > 1; span /= radix_for(span)) {
      const index_t radix = radix_for(span);
      for (index_t j = 0, step = vectors_ / span; j < span / radix; ++j) {
        for (index_t i = 1; i < radix; ++i) *root++ = circle.data()[i * j * step];
      }
    }
    fill_lane_roots(&roots.ref()(1, 0), 0, vectors_, 0);
    roots_ = roots.data();
    return roots;
  }

  /// So many spectra. Their padding, an odd number of cache lines, avoids conflicts in the cache's sets.
  [[nodiscard]] buffer<double> spectra(index_t count) const {
    return host_buffer<double>(count, size() + 136);
  }

  [[nodiscard]] index_t size() const { return 2 * lanes_ * vectors_; }

  /// Gives `to` the spectrum of the signals 2 * pair and 2 * pair + 1, and makes any inverses of it.
  void forward(const signal_set& signals, index_t pair, double* to,
               std::span<const inverse_transform> inverses = {}) const {
    with_simd(simd_, [&](auto isa) {
      for (const index_t part : {0, 1})
        load_signal(isa, signals, 2 * pair + part, vectors_, to + part * lanes_);
    });
    run({to, true, inverses, lane_roots()});
  }

  void invert(double* spectrum) const {
    const std::array in_place{inverse_transform{nullptr, spectrum}};
    run({spectrum, false, in_place, lane_roots()});
  }

  /// Gives the one or two rows of `out` the signals that an inverse has made.
  void store(const double* from, const matrix_ref<double>& out) const {
    const double scale = 1 / static_cast<double>(lanes_ * vectors_);
    with_simd(simd_, [&](auto isa) {
      for (index_t part = 0; part < out.rows; ++part)
        store_signal(isa, from + part * lanes_, scale, out.middle_rows(part, 1));
    });
  }

  void add_cross_spectrum(const double* a, const double* b, double* sum) const {
    with_simd(simd_, [&](auto isa) { add_cross_spectra(isa, a, b, vectors_, sum); });
  }

 private:
  void run(const fourier_job& job) const {
    with_simd(simd_,
              [&](auto isa) { transform(isa, job, 0, vectors_, reinterpret_cast<const phasor*>(roots_)); });
  }

  [[nodiscard]] const double* lane_roots() const { return roots_ + 2 * vectors_; }

  /// The power of two is at least 8, which makes whole squares of the widest vectors.
  static index_t fewest_vectors(index_t least) {
    const auto with_factor = [=](index_t odd) {
      return odd * std::max<index_t>(power_of_two_from(ceil_div(least, odd)), 8);
    };
    return std::min({with_factor(1), with_factor(3), with_factor(5)});
  }

  /// For the span at `first`, whose lowest frequency is given. Each pass puts its residues in order.
  void fill_lane_roots(double* roots, index_t first, index_t span, index_t frequency) const {
    if (span == 1) {
      const phasor root = root_of_unity(frequency, lanes_ * vectors_);
      double* const place = roots + 2 * first - first % lanes_;
      place[0] = root.re;
      place[lanes_] = root.im;
      return;
    }
    const index_t part = span / radix_for(span);
    for (index_t i = 0; i * part < span; ++i)
      fill_lane_roots(roots, first + i * part, part, frequency + i * (vectors_ / span));
  }

  simd_level simd_;
  index_t lanes_;
  index_t vectors_;
  const double* roots_;
};

PARAXIS_INLINE filter_spectra transform_filters(const executor& cpu, const matrix_ref<const double>& filters,
                                                index_t signals, index_t signal_length, index_t lags) {
  const index_t length = unwrapped_length(filters.cols, signal_length, lags);
  transforms fft(cpu.simd, length);
  filter_spectra prepared{length, fft.spectra(filters.rows), fft.make_roots(),
                          fft.spectra(cpu.workers_for(ceil_div(signals, 2)) * filters.rows)};
  for (index_t f = 0; f < filters.rows; ++f)
    fft.forward({filters.middle_rows(f, 1)}, 0, &prepared.gains.ref()(f, 0));
  return prepared;
}

PARAXIS_INLINE void filter_signals(const executor& cpu, const filter_spectra& filters, const filtering& job) {
  const transforms fft(cpu.simd, filters.least_length, filters.roots.data());
  const partition pairs{job.signals.count(), 2};
  const index_t first = job.out[0].empty() ? 1 : 0;
  const index_t count = (job.out[1].empty() ? 1 : 2) - first;
  cpu.for_each(pairs.count(), {}, [&](index_t pair, int worker) {
    const matrix_ref<double> own = filters.scratch.ref().middle_rows(worker * filters.gains.rows(), count);
    std::array<inverse_transform, 2> inverses{};
    for (index_t i = 0; i < count; ++i) inverses[i] = {&filters.gains.cref()(first + i, 0), &own(i, 0)};
    fft.forward(job.signals, pair, inverses[count - 1].to, std::span(inverses).first(count));
    for (index_t i = count - 1; i >= 0; --i)
      fft.store(inverses[i].to, job.out[first + i].middle_rows(pairs.first(pair), pairs.size(pair)));
  });
}

/// Segments of signals are summed apart and added in order, so the bits are the same on any number of
/// threads.
PARAXIS_INLINE void sum_correlations(const executor& cpu, const summed_correlation& job, const stage& stage) {
  transforms fft(cpu.simd, job.least_length());
  const buffer<double> roots = fft.make_roots();
  const partition segments = partition::into(ceil_div(job.signals.count(), 2), 32, 8);
  const buffer<double> sums = fft.spectra(segments.count());
  const index_t each = job.is_auto ? 1 : 2;
  const buffer<double> scratch = fft.spectra(cpu.workers_for(segments.count()) * each);
  cpu.for_each(segments.count(), stage, [&](index_t segment, int worker) {
    double* const sum = &sums.ref()(segment, 0);
    double* const signals = &scratch.ref()(worker * each, 0);
    double* const filters = &scratch.ref()(worker * each + each - 1, 0);
    std::fill_n(sum, fft.size(), 0.0);
    for (index_t i = 0; i < segments.size(segment); ++i) {
      fft.forward(job.signals, segments.first(segment) + i, signals);
      if (!job.is_auto) fft.forward(job.filters, segments.first(segment) + i, filters);
      fft.add_cross_spectrum(filters, signals, sum);
    }
  });

  for (index_t segment = 1; segment < segments.count(); ++segment)
    vector_kernels_for(cpu.simd).axpy(1, &sums.cref()(segment, 0), sums.data(), fft.size());
  fft.invert(sums.data());
  // The real part of a complex correlation is the sum of its two parts' own.
  fft.store(sums.data(), packed_ref(job.out, 1, job.lags));
}

}  // namespace paraxis::detail::cpu
