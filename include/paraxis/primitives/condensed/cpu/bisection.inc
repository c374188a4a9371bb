// Eigenpairs of a tridiagonal matrix, one for each lane: values by bisection, and vectors from twisted
// factorisations (Parlett and Dhillon, 1997).

using lane_bits = vec<std::uint64_t>;

[[gnu::always_inline]] inline lane_bits bits_of(vec<double> value) {
  return __builtin_bit_cast(lane_bits, value);
}

/// Sturm's sequence of the leading minors of T - x, which changes sign once for each eigenvalue below x.
struct sturm_sequence {
  vec<double> x;
  vec<double> minor;
  vec<double> previous;
  lane_bits changes;
};

/// Needs no division. `squares` are those of the entries before the diagonal, and are large enough that eight
/// steps cannot underflow. Several sequences hide each other's latency.
template <int Count>
void count_changes(const small_tridiagonal& t, const double* squares, sturm_sequence (&sequences)[Count]) {
  constexpr index_t steps = 8;
  const double* diagonal = t.diagonal.data();
  const index_t size = t.size();
  for (index_t first = 0; first < size; first += steps) {
    for (index_t i = first; i < std::min(first + steps, size); ++i) {
      PARAXIS_UNROLL
      for (sturm_sequence& s : sequences) {
        const vec<double> next = (diagonal[i] - s.x) * s.minor - squares[i] * s.previous;
        s.changes += (bits_of(next) ^ bits_of(s.minor)) >> 63;
        s.previous = s.minor;
        s.minor = next;
      }
    }
    PARAXIS_UNROLL
    for (sturm_sequence& s : sequences) {
      const lane_bits largest = bits_of(larger<double>(magnitude(s.minor), magnitude(s.previous)));
      const auto reciprocal = __builtin_bit_cast(vec<double>, ~largest & exponent_bits);
      s.minor *= reciprocal;
      s.previous *= reciprocal;
    }
  }
}

/// In descending order.
inline std::vector<double> leading_values(isa /*tag*/, const small_tridiagonal& t, index_t count) {
  constexpr int together = 3;
  constexpr index_t width = index_t{together} * lanes<double>;
  std::vector<double> squares(t.size());
  for (index_t i = 0; i < t.size(); ++i) squares[i] = std::max(squared(t.before(i)), 1e-34);
  lane_bits lane{};
  for (int i = 0; i < lanes<double>; ++i) lane[i] = i;

  const double radius = 2 * power_of_two_within(t.radius());  // So that the strides add up exactly.
  std::vector<double> middles(round_up(count, width));
  for (index_t first = 0; first < count; first += width) {
    double stride = radius;
    for (int halving = 0; halving < 56; ++halving) {
      stride /= 2;
      sturm_sequence sequences[together] = {};
      for (index_t i = 0; i < together; ++i) {
        sequences[i].x = load<double>(&middles[first + i * lanes<double>]);
        sequences[i].minor += 1;
      }
      count_changes(t, squares.data(), sequences);
      for (index_t i = 0, place = first; i < together; ++i, place += lanes<double>) {
        const sturm_sequence& s = sequences[i];
        const auto is_above =
            s.changes + lane >= broadcast<std::uint64_t>(std::max<index_t>(t.size() - place, 0));
        store(&middles[place], is_above ? s.x - stride : s.x + stride);
      }
    }
  }
  middles.resize(count);
  return middles;
}

/// Factors T - x from both ends, and solves outwards from the row at which the two meet best.
inline void twisted_vectors(const small_tridiagonal& t, vec<double> x, double* strip, double* work) {
  const auto at = [](double* line, index_t row) { return line + row * lanes<double>; };
  constexpr double least_pivot = 1e-34;
  vec<double> taken{};
  for (index_t i = 0; i < t.size(); ++i) {
    const vec<double> pivot = t.diagonal[i] - x - taken;
    const vec<double> ratio = t.off_diagonal[i] / (magnitude(pivot) < least_pivot ? least_pivot : pivot);
    store(at(work, i), pivot);
    store(at(strip, i), ratio);
    taken = ratio * t.off_diagonal[i];
  }
  vec<double> twist{};
  vec<double> least = broadcast(std::numeric_limits<double>::max());
  taken = vec<double>{};
  for (index_t i = t.size(); i-- > 0;) {
    const vec<double> misfit = magnitude(load<double>(at(work, i)) - taken);
    twist = misfit < least ? static_cast<double>(i) : twist;
    least = smaller<double>(misfit, least);
    const vec<double> pivot = t.diagonal[i] - x - taken;
    const vec<double> ratio = t.before(i) / (magnitude(pivot) < least_pivot ? least_pivot : pivot);
    store(at(work, i), ratio);
    taken = ratio * t.before(i);
  }

  vec<double> entry{};
  for (index_t i = t.size(); i-- > 0;) {
    entry = twist == static_cast<double>(i) ? 1.0 : -load<double>(at(strip, i)) * entry;
    store(at(strip, i), entry);
  }
  for (index_t i = 0; i < t.size(); ++i) {
    entry = twist < static_cast<double>(i) ? -load<double>(at(work, i)) * entry : load<double>(at(strip, i));
    // Tails can fall without end, and subnormal numbers are slow.
    entry = magnitude(entry) < 1e-100 ? 0.0 : entry;
    store(at(strip, i), entry);
  }
}

/// Gram-Schmidt for the columns from `first` to `end`, which are one strip. Strips lie end to end.
inline void orthonormalize_strip(double* strips, index_t rows, index_t first, index_t end) {
  double* strip = strips + first * rows;
  for (index_t col = 0; col < end; ++col) {
    const index_t lane = col % lanes<double>;
    const double* v = strips + (col - lane) * rows + lane;
    vec<double> dots = strip_dots(strip, rows, v, lanes<double>);
    if (col >= first) dots = first_lanes<double>(lane + 1) ? 0.0 : dots / dots[lane];
    strip_subtract(strip, rows, v, lanes<double>, dots);
  }
  const index_t entries = rows * lanes<double>;
  vec<double> scale{};
  for (index_t i = 0; i < entries; i += lanes<double>)
    scale += load<double>(strip + i) * load<double>(strip + i);
  for (int lane = 0; lane < lanes<double>; ++lane)
    scale[lane] = first + lane < end ? 1 / std::sqrt(scale[lane]) : 0;
  for (index_t i = 0; i < entries; i += lanes<double>) store(strip + i, scale * load<double>(strip + i));
}

/// A's eigenvectors for these values, as the first rows of `out`.
inline void write_vectors(isa /*tag*/, const small_tridiagonal& t, std::vector<double> values,
                          const matrix_ref<double>& out) {
  const index_t count = std::ssize(values);
  values.resize(round_up(count, lanes<double>), values.back());
  const buffer<double> strips = host_buffer<double>(std::ssize(values) + lanes<double>, t.size());
  double* work = &strips.ref()(std::ssize(values), 0);
  for (index_t first = 0; first < count; first += lanes<double>) {
    const index_t end = std::min(first + lanes<double>, count);
    double* strip = &strips.ref()(first, 0);
    twisted_vectors(t, load<double>(&values[first]), strip, work);
    orthonormalize_strip(strips.data(), t.size(), first, end);
    std::copy_n(strip, t.size() * lanes<double>, work);
    apply_reflectors(t, work);
    for (index_t col = first; col < end; ++col) {
      for (index_t row = 0; row < t.size(); ++row) out(col, row) = work[row * lanes<double> + col - first];
    }
  }
}
