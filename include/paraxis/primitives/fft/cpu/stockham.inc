// A `fourier_pass` on vectors of lanes.

/// i times each of a vector's complex numbers.
template <int... Lane>
[[gnu::always_inline]] inline vec<double> times_i(vec<double> value,
                                                  std::integer_sequence<int, Lane...> /*lanes*/) {
  return shuffle<double, (Lane % 2 == 0 ? lanes<double> + Lane + 1 : Lane - 1)...>(value, -value);
}

/// The terms times the roots' real parts and times their imaginary parts are summed apart, so that the loop
/// needs no shuffle.
template <int Vectors>
void sum_vectors(const fourier_pass& pass, const fourier_pass::terms& of, index_t lane, phasor* to) {
  vec<double> by_real[Vectors] = {};
  vec<double> by_imaginary[Vectors] = {};
  for (index_t i = 0, root = 0; i < pass.radix; ++i, root = pass.next_root(root, of)) {
    const double* const term = &of.first[i * of.stride + lane].re;
    PARAXIS_UNROLL
    for (index_t v = 0; v < Vectors; ++v) {
      by_real[v] += pass.roots[root].re * load<double>(term + v * lanes<double>);
      by_imaginary[v] += pass.roots[root].im * load<double>(term + v * lanes<double>);
    }
  }
  PARAXIS_UNROLL
  for (index_t v = 0; v < Vectors; ++v) {
    const vec<double> turned = times_i(by_imaginary[v], std::make_integer_sequence<int, lanes<double>>{});
    store(&to[lane].re + v * lanes<double>, pass.is_inverse ? by_real[v] - turned : by_real[v] + turned);
  }
}

inline void sum_place(isa /*tag*/, const fourier_pass& pass, index_t place, index_t lane, index_t count) {
  constexpr index_t each = lanes<double> / 2;
  const fourier_pass::terms of = pass.terms_of(place);
  phasor* const to = pass.to + place * pass.inner;
  const index_t end = lane + count;
  for (; lane + 4 * each <= end; lane += 4 * each) sum_vectors<4>(pass, of, lane, to);
  // The last vector may overlap the one before, which it writes again.
  for (; lane < end && count >= each; lane += each) sum_vectors<1>(pass, of, std::min(lane, end - each), to);
  for (; lane < end; ++lane) to[lane] = pass.sum(of, lane);
}
