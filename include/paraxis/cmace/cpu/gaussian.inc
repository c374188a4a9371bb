// Gaussian kernels and Gaussian draws, a vector at a time. The C library has no portable vector functions.

using int64_lanes = vec<std::int64_t, lanes<double>>;
using int32_lanes = vec<std::int32_t, lanes<double>>;

inline constexpr int mantissa_bits = 52;

/// e^x, and 1 - e^x without cancellation.
struct decay {
  vec<double> left;
  vec<double> lost;
};

/// For x <= 0. What would be subnormal is 0.
[[gnu::always_inline]] inline decay decay_of(vec<double> x) {
  const vec<double> halvings = larger<double>(x * std::numbers::log2e, broadcast(-1023.0));
  const int32_lanes whole = __builtin_convertvector(halvings - 0.5, int32_lanes);
  const vec<double> rest = (halvings - __builtin_convertvector(whole, vec<double>)) * std::numbers::ln2;
  vec<double> expm1{};
  PARAXIS_UNROLL
  for (int term = 13; term > 0; --term) expm1 = expm1 * (rest * (1.0 / term)) + rest * (1.0 / term);
  const auto power =
      __builtin_bit_cast(vec<double>, __builtin_convertvector(whole + 1023, int64_lanes) << mantissa_bits);
  return {power + power * expm1, (1 - power) - power * expm1};
}

/// For a normal, positive x. With x = 2^e m and m within sqrt(2) of 1, log m = 2 atanh((m - 1) / (m + 1)).
[[gnu::always_inline]] inline vec<double> logarithm(vec<double> x) {
  const auto bits = __builtin_bit_cast(int64_lanes, x);
  const int64_lanes exponent =
      (bits - __builtin_bit_cast(std::int64_t, std::numbers::sqrt2 / 2)) >> mantissa_bits;
  const auto mantissa = __builtin_bit_cast(vec<double>, bits - exponent * (std::int64_t{1} << mantissa_bits));
  const vec<double> ratio = (mantissa - 1) / (mantissa + 1);
  vec<double> series{};
  PARAXIS_UNROLL
  for (int power = 21; power > 0; power -= 2) series = series * (ratio * ratio) + 2.0 / power;
  return __builtin_convertvector(__builtin_convertvector(exponent, int32_lanes), vec<double>) *
             std::numbers::ln2 +
         ratio * series;
}

/// cos(pi x) for x within 1 of 0, as the sine of an angle within pi / 2.
[[gnu::always_inline]] inline vec<double> cos_pi(vec<double> x) {
  const vec<double> angle = std::numbers::pi * (0.5 - magnitude(x));
  vec<double> series = broadcast(1.0);
  PARAXIS_UNROLL
  for (int power = 21; power > 1; power -= 2)
    series = 1 - series * (angle * angle * (1.0 / (power * (power - 1))));
  return angle * series;
}

/// The sums over `count` entries of the kernel at a[i] - b[i], and of 1 - kernel.
inline std::array<double, 2> sum_kernel(isa /*tag*/, const double* a, const double* b, index_t count,
                                        double per_sigma) {
  const auto kernel_at = [per_sigma](vec<double> gap) {
    return decay_of(-0.5 * (gap * per_sigma) * (gap * per_sigma));
  };
  const index_t whole = count - count % lanes<double>;
  vec<double> last_gaps{};
  for (index_t i = whole; i < count; ++i) last_gaps[i - whole] = a[i] - b[i];
  decay sums = kernel_at(last_gaps);
  sums.left = first_lanes<double>(count - whole) ? sums.left : vec<double>{};
  for (index_t i = 0; i < whole; i += lanes<double>) {
    const decay kernel = kernel_at(load<double>(a + i) - load<double>(b + i));
    sums = {sums.left + kernel.left, sums.lost + kernel.lost};
  }
  return {sum_lanes(sums.left), sum_lanes(sums.lost)};
}

/// Does the task for the columns from `first` to `end` of a row. These are `standard_normal`'s draws.
inline void draw_normals(isa /*tag*/, const normal_draws task, index_t row, index_t first, index_t end) {
  for (index_t col = first; col < end; col += lanes<double>) {
    vec<double> tails;
    vec<double> turns;
    for (int lane = 0; lane < lanes<double>; ++lane) {
      const std::uint64_t counter = task.counter(row, col + lane);
      tails[lane] = 1 - unit_uniform(task.seed, 2 * counter);
      turns[lane] = signed_uniform(task.seed, 2 * counter + 1);
    }
    const vec<double> draws = square_roots<double>(-2 * logarithm(tails)) * cos_pi(turns);
    for (int lane = 0; lane < lanes<double> && col + lane < end; ++lane)
      task.put(row, col + lane, draws[lane]);
  }
}
