// The vector type, and the operations that the other kernels share.

/// Passing this tag to a kernel picks this instruction set's version of it.
struct isa {};

inline constexpr int vector_bytes = PARAXIS_VECTOR_BYTES;

/// The gemm micro-kernel's register tile, which nearly fills the vector registers.
inline constexpr int tile_rows = vector_bytes == 64 ? 8 : 4;
inline constexpr int tile_vectors = 3;

template <class P>
inline constexpr int lanes = vector_bytes / static_cast<int>(sizeof(P));

template <class Element, int Count>
struct vector_type {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias.
  typedef Element type __attribute__((vector_size(Count * sizeof(Element))));
};

template <class P, int Lanes = lanes<P>>
using vec = typename vector_type<P, Lanes>::type;

/// GCC makes one instruction of this, but four of `__builtin_convertvector` where that widens.
template <class P, class Vector, int... Lane>
[[gnu::always_inline]] inline auto convert(const Vector& from,
                                           std::integer_sequence<int, Lane...> /*lanes*/) {
  return vec<P, sizeof...(Lane)>{static_cast<P>(from[Lane])...};
}

/// Unaligned, converting from the type in memory.
template <class P, int Lanes = lanes<P>, class T>
[[gnu::always_inline]] inline vec<P, Lanes> load(const T* from) {
  vec<T, Lanes> stored;
  __builtin_memcpy(&stored, from, sizeof(stored));
  if constexpr (std::is_same_v<P, T>) {
    return stored;
  } else {
    return convert<P>(stored, std::make_integer_sequence<int, Lanes>{});
  }
}

template <class P, int Lanes = lanes<P>>
[[gnu::always_inline]] inline void store(P* to, vec<P, Lanes> value) {
  __builtin_memcpy(to, &value, sizeof(value));
}

template <class P>
[[gnu::always_inline]] inline vec<P> broadcast(P value) {
  return value - vec<P>{};
}

/// A mask of the first `count` lanes.
template <class P, int Lanes = lanes<P>>
[[gnu::always_inline]] inline auto first_lanes(index_t count) {
  vec<P, Lanes> lane{};
  for (int i = 0; i < Lanes; ++i) lane[i] = static_cast<P>(i);
  return lane < static_cast<P>(count);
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

template <class Vector>
[[gnu::always_inline]] inline Vector magnitude(Vector value) {
  using bits = decltype(value < Vector{});
  return __builtin_bit_cast(Vector, __builtin_bit_cast(bits, value) & ~__builtin_bit_cast(bits, -Vector{}));
}

template <class P>
[[gnu::always_inline]] inline vec<P> square_roots(vec<P> x) {
  // A loop would be left scalar for errno's sake, and <immintrin.h> is slow to compile.
  if constexpr (vector_bytes == 16) {
    for (int i = 0; i < lanes<P>; ++i) x[i] = std::sqrt(x[i]);
  } else if constexpr (std::is_same_v<P, float>) {
    asm("vsqrtps %0, %0" : "+v"(x));
  } else {
    asm("vsqrtpd %0, %0" : "+v"(x));
  }
  return x;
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

/// The width of an in-lane shuffle, in elements. AVX2 is slow to cross between its 128-bit halves.
template <class P>
inline constexpr int span = vector_bytes == 32 ? lanes<P> / 2 : lanes<P>;

/// Indices count through `a` and then `b`.
template <class P, int... Source>
[[gnu::always_inline]] inline vec<P> shuffle(vec<P> a, vec<P> b) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, Source...);
#else
  return __builtin_shuffle(a, b, decltype(a < b){Source...});
#endif
}

/// The first span of the vector at `low`, and any second span of the one at `high`.
template <class P, int... Lane>
[[gnu::always_inline]] inline vec<P> load_spans(const P* low, const P* high,
                                                std::integer_sequence<int, Lane...> /*lanes*/) {
  return shuffle<P, (Lane < span<P> ? Lane : lanes<P> + Lane)...>(load<P>(low), load<P>(high));
}

/// In each `Span` lanes, interleaves those of `a` from lane `First` with those of `b` from lane `Second`.
template <class P, int First, int Second = First, int Span = lanes<P>, int... Lane>
[[gnu::always_inline]] inline vec<P> interleave(vec<P> a, vec<P> b,
                                                std::integer_sequence<int, Lane...> /*lanes*/) {
  return shuffle<P, (Lane / Span * Span + Lane % Span / 2 + (Lane % 2 == 0 ? First : lanes<P> + Second))...>(
      a, b);
}

/// In-register transpose by perfect shuffles: packed rows of `Cols` values, one row for each lane, become one
/// vector for each column. Each `Span` lanes are transposed separately.
template <class P, int Span = lanes<P>, int Cols>
[[gnu::always_inline]] inline void transpose(vec<P> (&values)[Cols]) {
  constexpr int half = Span / 2;
  constexpr int middle = Cols % 2 * half;
  constexpr auto each_lane = std::make_integer_sequence<int, lanes<P>>{};
  PARAXIS_UNROLL
  for (int round = 0; round < __builtin_ctz(Span); ++round) {
    vec<P> shuffled[Cols];
    PARAXIS_UNROLL
    for (int i = 0; i < Cols; ++i) {
      const vec<P> a = values[i / 2];
      const vec<P> b = values[(Cols + i) / 2];
      shuffled[i] = i % 2 == 0 ? interleave<P, 0, middle, Span>(a, b, each_lane)
                               : interleave<P, half, half - middle, Span>(a, b, each_lane);
    }
    PARAXIS_UNROLL
    for (int i = 0; i < Cols; ++i) values[i] = shuffled[i];
  }
}

template <class Vector>
[[gnu::always_inline]] inline auto sum_lanes(Vector value) {
  using P = std::remove_reference_t<decltype(value[0])>;
  constexpr auto each_lane = std::make_integer_sequence<int, lanes<P>>{};
  PARAXIS_UNROLL
  for (int round = 0; round < __builtin_ctz(lanes<P>); ++round)
    value = interleave<P, 0>(value, value, each_lane) + interleave<P, lanes<P> / 2>(value, value, each_lane);
  return static_cast<P>(value[0]);
}

/// Lane i is the sum of the lanes of values[i], which are overwritten.
template <class P>
[[gnu::always_inline]] inline vec<P> sum_each(vec<P> (&values)[lanes<P>]) {
  constexpr auto each_lane = std::make_integer_sequence<int, lanes<P>>{};
  PARAXIS_UNROLL
  for (int round = __builtin_ctz(lanes<P>) - 1; round >= 0; --round) {
    PARAXIS_UNROLL
    for (int i = 0; i < (1 << round); ++i) {
      const vec<P> a = values[i];
      const vec<P> b = values[i + (1 << round)];
      values[i] = interleave<P, 0>(a, b, each_lane) + interleave<P, lanes<P> / 2>(a, b, each_lane);
    }
  }
  return values[0];
}

inline double dot(const double* x, const double* y, index_t length) {
  vec<double> sum{};
  for (index_t i = 0; i < length; i += lanes<double>) sum += load<double>(x + i) * load<double>(y + i);
  return sum_lanes(sum);
}

inline void axpy(double scale, const double* x, double* y, index_t length) {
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
  return {dot, axpy, rotate};
}
