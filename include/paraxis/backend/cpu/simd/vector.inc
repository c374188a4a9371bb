// The vector type, and the operations that the other kernels share.

template <class P>
inline constexpr int lanes = vector_bytes / static_cast<int>(sizeof(P));

template <class Element, int Count>
struct vector_type {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias.
  typedef Element type __attribute__((vector_size(Count * sizeof(Element))));
};

template <class P, int Lanes = lanes<P>>
using vec = typename vector_type<P, Lanes>::type;

/// Unaligned, converting from the type in memory.
template <class P, int Lanes = lanes<P>, class T>
[[gnu::always_inline]] inline vec<P, Lanes> load(const T* from) {
  using converted = vec<P, Lanes>;
  vec<T, Lanes> stored;
  __builtin_memcpy(&stored, from, sizeof(stored));
  return __builtin_convertvector(stored, converted);
}

template <class P, int Lanes = lanes<P>>
[[gnu::always_inline]] inline void store(P* to, vec<P, Lanes> value) {
  __builtin_memcpy(to, &value, sizeof(value));
}

template <class P>
[[gnu::always_inline]] inline vec<P> broadcast(P value) {
  return value - vec<P>{};
}

/// `b` where either is NaN.
template <class P>
[[gnu::always_inline]] inline vec<P> smaller(vec<P> a, vec<P> b) {
  return a < b ? a : b;
}

template <class P>
[[gnu::always_inline]] inline vec<P> larger(vec<P> a, vec<P> b) {
  return a > b ? a : b;
}

/// Whether no bit is set.
template <class P>
[[gnu::always_inline]] inline bool is_zero(vec<P> value) {
  std::uint64_t words[vector_bytes / 8];
  __builtin_memcpy(words, &value, sizeof(value));
  std::uint64_t bits = 0;
  PARAXIS_UNROLL
  for (const std::uint64_t word : words) bits |= word;
  return bits == 0;
}

/// Lanes taken in turn from `a` and `b`, starting at lane `First`.
template <class P, int First, int... Lane>
[[gnu::always_inline]] inline vec<P> interleave(vec<P> a, vec<P> b,
                                                std::integer_sequence<int, Lane...> /*lanes*/) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, (First + Lane / 2 + Lane % 2 * lanes<P>)...);
#else
  using order = decltype(a < b);
  return __builtin_shuffle(a, b, order{(First + Lane / 2 + Lane % 2 * lanes<P>)...});
#endif
}

template <class P>
[[gnu::always_inline]] inline void transpose(vec<P> (&square)[lanes<P>]) {
  constexpr int half = lanes<P> / 2;
  constexpr auto each_lane = std::make_integer_sequence<int, lanes<P>>{};
  PARAXIS_UNROLL
  for (int round = 0; round < __builtin_ctz(lanes<P>); ++round) {
    vec<P> shuffled[lanes<P>];
    PARAXIS_UNROLL
    for (index_t i = 0; i < half; ++i) {
      shuffled[2 * i] = interleave<P, 0>(square[i], square[i + half], each_lane);
      shuffled[2 * i + 1] = interleave<P, half>(square[i], square[i + half], each_lane);
    }
    PARAXIS_UNROLL
    for (int i = 0; i < lanes<P>; ++i) square[i] = shuffled[i];
  }
}

[[gnu::always_inline]] inline double sum_lanes(vec<double> value) {
  constexpr auto each_lane = std::make_integer_sequence<int, lanes<double>>{};
  PARAXIS_UNROLL
  for (int round = 0; round < __builtin_ctz(lanes<double>); ++round) {
    value = interleave<double, 0>(value, value, each_lane) +
            interleave<double, lanes<double> / 2>(value, value, each_lane);
  }
  return value[0];
}

inline double dot(const double* x, const double* y, index_t length) {
  vec<double> sum{};
  for (index_t i = 0; i < length; i += lanes<double>) sum += load<double>(x + i) * load<double>(y + i);
  return sum_lanes(sum);
}

inline void add_scaled(double scale, const double* x, double* y, index_t length) {
  for (index_t i = 0; i < length; i += lanes<double>) {
    store(y + i, load<double>(y + i) + scale * load<double>(x + i));
  }
}

/// (x, y) <- (cosine * x + sine * y, cosine * y - sine * x)
inline void rotate(double cosine, double sine, double* x, double* y, index_t length) {
  for (index_t i = 0; i < length; i += lanes<double>) {
    const vec<double> old_x = load<double>(x + i);
    const vec<double> old_y = load<double>(y + i);
    store(x + i, cosine * old_x + sine * old_y);
    store(y + i, cosine * old_y - sine * old_x);
  }
}

inline vector_kernels vector_kernels_of(isa /*tag*/) {
  return {dot, add_scaled, rotate};
}
