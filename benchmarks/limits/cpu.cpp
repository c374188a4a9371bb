#include <cstddef>
#include <memory>
#include <paraxis/core/simd_level.hpp>

#include "limits/limits.hpp"
#include "timing.hpp"

namespace paraxis::bench {
namespace {

constexpr std::size_t cache_line = 64;

/// Independent chains of multiply-adds in registers: enough to hide their latency. Returns the flops done.
template <class T, int Bytes>
[[gnu::always_inline]] inline double multiply_adds() {
  using lanes [[gnu::vector_size(Bytes)]] = T;
  constexpr int chains = 12;
  constexpr int rounds = 2'000'000;
  volatile T unknown = 0.5;  // Keeps the compiler from working the loop out, or dropping it.
  const T half = unknown;
  const lanes factor = lanes{} + half;
  lanes sums[chains];
  for (int chain = 0; chain < chains; ++chain) sums[chain] = factor + static_cast<T>(chain);
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (lanes& sum : sums) sum = sum * factor + factor;
  }
  lanes total{};
  for (const lanes& sum : sums) total += sum;
  constexpr int width = Bytes / sizeof(T);
  for (int lane = 0; lane < width; ++lane) unknown = total[lane];
  return 2.0 * chains * rounds * width;
}

#ifdef __x86_64__
template <class T>
[[gnu::target("avx2,fma")]] double avx2_multiply_adds() {
  return multiply_adds<T, 32>();
}

template <class T>
[[gnu::target("avx512f,fma")]] double avx512_multiply_adds() {
  return multiply_adds<T, 64>();
}
#endif

template <class T>
double widest_multiply_adds() {
#ifdef __x86_64__
  if (simd_supported(simd_level::avx512)) return avx512_multiply_adds<T>();
  if (best_simd_level() == simd_level::avx2) return avx2_multiply_adds<T>();
#endif
  return multiply_adds<T, 16>();
}

template <class T>
double peak_flops(int threads) {
  double flops = 0;
  const double seconds = least_seconds([&] {
    double done = 0;
#pragma omp parallel num_threads(threads) reduction(+ : done)
    done += widest_multiply_adds<T>();
    flops = done;
  });
  return flops / seconds;
}

double read_bandwidth(int threads) {
  constexpr std::size_t size = std::size_t{1} << 30U;  // Far beyond any cache.
  const auto bytes = std::make_unique_for_overwrite<char[]>(size);
#pragma omp parallel for schedule(static) num_threads(threads)
  for (std::size_t i = 0; i < size; i += cache_line) bytes[i] = 1;
  return size / read_seconds({bytes.get(), size}, threads);
}

}  // namespace

double read_seconds(std::span<const char> bytes, int threads) {
  // One byte brings in its whole cache line, so the instruction set plays no part. Several streams keep more
  // lines in flight than one does.
  constexpr std::size_t streams = 4;
  const std::size_t length = bytes.size() / streams;
  [[maybe_unused]] volatile unsigned kept = 0;
  return least_seconds([&] {
    unsigned sum = 0;
#pragma omp parallel for schedule(static) num_threads(threads) reduction(+ : sum)
    for (std::size_t i = 0; i < length; i += cache_line) {
      for (std::size_t part = 0; part < streams; ++part)
        sum += static_cast<unsigned char>(bytes[part * length + i]);
    }
    kept = sum;
  });
}

rates cpu_limits(int threads) {
  return {{"memory", read_bandwidth(threads)},
          {"f64", peak_flops<double>(threads)},
          {"f32", peak_flops<float>(threads)}};
}

}  // namespace paraxis::bench
