// Reads narrow scalars as floats.

/// One instruction widens a vector. It is in assembly because the intrinsics' header takes seconds to
/// compile, and every processor that has AVX2 has F16C.
template <int Lanes, narrow_scalar Stored>
[[gnu::always_inline]] inline vec<float, Lanes> load_widened(const Stored* from) {
  vec<float, Lanes> values{};
#if PARAXIS_VECTOR_BYTES > 16
  const auto& stored = *reinterpret_cast<const char(*)[Lanes * sizeof(Stored)]>(from);
  vec<std::int32_t, Lanes> words{};
  if constexpr (std::is_same_v<Stored, float16>) {
    asm("vcvtph2ps {%1, %0|%0, %1}" : "=v"(values) : "m"(stored));
  } else if constexpr (std::is_same_v<Stored, bfloat16>) {
    asm("vpmovzxwd {%1, %0|%0, %1}" : "=v"(words) : "m"(stored));
    values = __builtin_bit_cast(decltype(values), words << 16);
  } else if constexpr (std::is_same_v<Stored, std::int8_t>) {
    asm("vpmovsxbd {%1, %0|%0, %1}" : "=v"(words) : "m"(stored));
    values = __builtin_convertvector(words, decltype(values));
  } else {
    asm("vpmovzxbd {%1, %0|%0, %1}" : "=v"(words) : "m"(stored));
    values = __builtin_convertvector(words, decltype(values));
  }
#else
  PARAXIS_UNROLL
  for (int i = 0; i < Lanes; ++i) values[i] = static_cast<float>(from[i]);
#endif
  return values;
}

template <class P, int Lanes = lanes<P>, narrow_scalar Stored>
[[gnu::always_inline]] inline vec<P, Lanes> load(const Stored* from) {
  if constexpr (std::is_same_v<P, float>) {
    return load_widened<Lanes>(from);
  } else {
    return convert<P>(load_widened<Lanes>(from), std::make_integer_sequence<int, Lanes>{});
  }
}

/// Touches exactly `count` values of each.
template <int Lanes = lanes<float>, narrow_scalar Stored>
[[gnu::always_inline]] inline void widen_run(const Stored* from, index_t count, float* to) {
  if (count >= Lanes) {
    for (index_t i = 0; i + Lanes < count; i += Lanes)
      store<float, Lanes>(to + i, load<float, Lanes>(from + i));
    store<float, Lanes>(to + count - Lanes, load<float, Lanes>(from + count - Lanes));
  } else if constexpr (Lanes > 4) {
    widen_run<Lanes / 2>(from, count, to);
  } else {
    for (index_t i = 0; i < count; ++i) to[i] = static_cast<float>(from[i]);
  }
}

/// It is quick if both have contiguous rows, or both contiguous columns.
template <narrow_scalar Stored>
void widen_block(isa /*tag*/, matrix_ref<const Stored> from, matrix_ref<float> to) {
  if (!from.is_row_major()) {
    from = from.transposed();
    to = to.transposed();
  }
  if (from.col_stride != 1 || to.col_stride != 1) {
    for (index_t row = 0; row < from.rows; ++row) {
      for (index_t col = 0; col < from.cols; ++col) to(row, col) = static_cast<float>(from(row, col));
    }
  } else if (from.row_stride == from.cols && to.row_stride == to.cols) {
    widen_run(from.data, from.rows * from.cols, to.data);
  } else {
    for (index_t row = 0; row < from.rows; ++row) widen_run(&from(row, 0), from.cols, &to(row, 0));
  }
}
