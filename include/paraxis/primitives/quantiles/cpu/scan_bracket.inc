// Classifies values as below, inside or above a bracket.

/// Branch-free: each lane records its comparisons as bits of a word.
inline void scan_bracket(isa /*tag*/, const double* values, index_t count, bracket& into) {
  using words = decltype(vec<double>{} < vec<double>{});
  constexpr index_t width = lanes<double>;
  const vec<double> low = broadcast(into.low);
  const vec<double> high = broadcast(into.high);
  const index_t whole = count / width * width;
  for (index_t first = 0; first < whole; first += 63 * width) {
    words below{};
    words inside{};
    words bit = words{} + 1;
    for (index_t i = first; i < std::min(whole, first + 63 * width); i += width, bit <<= 1) {
      const vec<double> value = load<double>(values + i);
      below = value < low ? below | bit : below;
      inside = value <= high ? inside | bit : inside;
    }
    // Most lanes have two hits or fewer, so two are always written, which avoids a mispredicted loop exit.
    int hits[64 * width];
    int listed = 0;
    for (int lane = 0; lane < width; ++lane) {
      into.below += __builtin_popcountll(below[lane]);
      std::uint64_t bits = inside[lane] & ~below[lane];
      int* next = hits + listed;
      listed += __builtin_popcountll(bits);
      do {
        PARAXIS_UNROLL
        for (int i = 0; i < 2; ++i, bits &= bits - 1)
          *next++ = static_cast<int>(__builtin_ctzll(bits | 1ULL << 63U) * width + lane);
      } while (bits != 0);
    }
    for (int i = 0; i < listed; ++i) into.take(values[first + hits[i]]);
  }
  for (index_t i = whole; i < count; ++i) {
    if (values[i] < into.low) {
      ++into.below;
    } else if (values[i] <= into.high) {
      into.take(values[i]);
    }
  }
}
