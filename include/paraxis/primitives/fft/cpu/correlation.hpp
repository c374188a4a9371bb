#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/segments.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/primitives/fft/signals.hpp"
#include "paraxis/primitives/fft/tasks.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/fft/cpu/fourier.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

// Correlates signals by FFT, a few vectors' worth at a time, so that each group stays in a core's cache.
namespace paraxis::detail::cpu {

/// A plan for FFTs of one length: the twiddle factors, and each worker's scratch buffers.
class transforms {
 public:
  transforms(const executor& cpu, index_t length, index_t signals, index_t buffers_each)
      : simd_(cpu.simd),
        length_(length),
        groups_{signals, with_simd(simd_, [](auto isa) { return signals_at_once(isa); })},
        buffers_each_(buffers_each),
        roots_(host_buffer<phasor>(length, 1)),
        // The padding, an odd number of cache lines, avoids cache-set conflicts between the buffers.
        scratch_(host_buffer<double>(cpu.workers_for(groups_.count()) * buffers_each, size() + 136)) {
    const buffer<phasor> circle = host_buffer<phasor>(length, 1);
    cpu.for_entries(length, 1, fill_roots{circle.data(), length});
    phasor* root = roots_.data();
    for (index_t span = length; span > 1; span /= radix_for(span)) {
      for (index_t j = 0; j < span / radix_for(span); ++j) {
        for (index_t i = 1; i < radix_for(span); ++i) *root++ = circle.data()[i * j * (length / span)];
      }
    }
  }

  [[nodiscard]] const partition& groups() const { return groups_; }
  [[nodiscard]] index_t size() const { return length_ * groups_.piece; }
  [[nodiscard]] double* scratch(int worker, int which) const {
    return &scratch_.ref()(worker * buffers_each_ + which, 0);
  }

  /// The spectra of a group of signals.
  void forward(const signal_set& signals, index_t group, double* to) const {
    const index_t width = groups_.piece;
    const index_t count = partition{signals.count(), width}.size(group);
    std::fill(to + (count == width ? signals.length() * width : 0), to + size(), 0.0);
    if (count == width && signals.map.table != nullptr) {
      with_simd(simd_, [&](auto isa) { load_from_table(isa, signals, group * width, to); });
    } else {
      load(signals, group * width, count, to);
    }
    with_simd(simd_, [&](auto isa) { transform_spans<false>(isa, to, length_, length_, roots_.data()); });
  }

  /// Unnormalised: the result is multiplied by the length.
  void inverse(double* spectra, const matrix_ref<double>& out) const {
    with_simd(simd_, [&](auto isa) {
      transform_spans<true>(isa, spectra, length_, length_, roots_.data());
      store_signals(isa, spectra, out);
    });
  }

  /// The sum over the lanes at one frequency, divided by the length.
  [[nodiscard]] phasor total_at(const double* spectra, index_t at) const {
    const double* re = spectra + at * groups_.piece;
    const double* im = re + groups_.piece / 2;
    return phasor(std::accumulate(re, im, 0.0), std::accumulate(im, re + groups_.piece, 0.0)) *
           (1 / static_cast<double>(length_));
  }

 private:
  void load(signal_set signals, index_t first, index_t count, double* to) const {
    std::vector<signal_set::signal> members(count);
    for (index_t i = 0; i < count; ++i) members[i] = signals[first + i];
    for (index_t at = 0; at < signals.length(); ++at, to += groups_.piece) {
      for (index_t i = 0; i < count; ++i) to[i] = signals.sample(members[i], at);
    }
  }

  simd_level simd_;
  index_t length_;
  partition groups_;
  index_t buffers_each_;
  buffer<phasor> roots_;  ///< The twiddle factors of each pass in turn.
  buffer<double> scratch_;
};

PARAXIS_INLINE void filter_signals(const executor& cpu, const filtering& job) {
  const index_t length = job.length();
  const transforms fft(cpu, length, job.signals.count(), 2);
  const buffer<phasor> gains = host_buffer<phasor>(job.filters.rows, length);
  for (index_t f = 0; f < job.filters.rows; ++f) {
    fft.forward({job.filters.middle_rows(f, 1)}, 0, fft.scratch(0, 0));
    for (index_t at = 0; at < length; ++at)
      gains.ref()(f, at) = conjugate(fft.total_at(fft.scratch(0, 0), at));
  }
  cpu.for_each(fft.groups().count(), {}, [&](index_t group, int worker) {
    fft.forward(job.signals, group, fft.scratch(worker, 0));
    for (index_t f = job.filters.rows - 1; f >= 0; --f) {
      double* product = fft.scratch(worker, static_cast<int>(f));
      with_simd(cpu.simd, [&](auto isa) {
        multiply_spectra(isa, fft.scratch(worker, 0), &gains.cref()(f, 0), length, product);
      });
      fft.inverse(product, job.out[f].middle_rows(fft.groups().first(group), fft.groups().size(group)));
    }
  });
}

/// Segments of signals are summed apart and added in order, so the bits are the same on any number of
/// threads.
PARAXIS_INLINE void sum_correlations(const executor& cpu, const summed_correlation& job, const stage& stage) {
  const index_t length = job.length();
  const transforms fft(cpu, length, job.signals.count(), 3);
  const partition segments = partition::into(fft.groups().count(), 32, 1);
  const buffer<phasor> partials = host_buffer<phasor>(segments.count(), length);
  cpu.for_each(segments.count(), stage, [&](index_t segment, int worker) {
    double* const sums = fft.scratch(worker, 0);
    double* const signals = fft.scratch(worker, 1);
    double* const filters = job.is_auto ? signals : fft.scratch(worker, 2);
    std::fill_n(sums, fft.size(), 0.0);
    for (index_t i = 0; i < segments.size(segment); ++i) {
      fft.forward(job.signals, segments.first(segment) + i, signals);
      if (!job.is_auto) fft.forward(job.filters, segments.first(segment) + i, filters);
      with_simd(cpu.simd, [&](auto isa) { add_cross_spectra(isa, filters, signals, length, sums); });
    }
    for (index_t at = 0; at < length; ++at) partials.ref()(segment, at) = fft.total_at(sums, at);
  });

  double* const total = fft.scratch(0, 0);
  const index_t width = fft.groups().piece;
  std::fill_n(total, fft.size(), 0.0);
  for (index_t at = 0; at < length; ++at) {
    for (index_t segment = 0; segment < segments.count(); ++segment) {
      total[at * width] += partials.cref()(segment, at).re;
      total[at * width + width / 2] += partials.cref()(segment, at).im;
    }
  }
  fft.inverse(total, packed_ref(job.out, 1, job.lags));
}

}  // namespace paraxis::detail::cpu
