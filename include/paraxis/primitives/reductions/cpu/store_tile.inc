// The epilogue that writes a tile of sums to the caller's matrix.

/// Rounds a vector of doubles into memory.
template <class U>
[[gnu::always_inline]] inline void store_rounded(U* to, vec<double> value) {
  const auto rounded = __builtin_convertvector(value, typename vector_type<U, lanes<double>>::type);
  __builtin_memcpy(to, &rounded, sizeof(rounded));
}

/// Copies the whole squares of `tile` into a matrix whose columns are contiguous. Returns the rows done.
template <class U>
index_t store_transposed(const matrix_ref<double>& tile, const matrix_ref<U>& out) {
  const index_t rows = out.rows / lanes<double> * lanes<double>;
  for (index_t col = 0; col < out.cols; col += lanes<double>) {
    for (index_t row = 0; row < rows; row += lanes<double>) {
      vec<double> square[lanes<double>];
      PARAXIS_UNROLL
      for (int i = 0; i < lanes<double>; ++i) square[i] = load<double>(&tile(row + i, col));
      transpose<double>(square);
      PARAXIS_UNROLL
      for (int i = 0; i < lanes<double>; ++i) {
        if (col + i < out.cols) store_rounded(&out(row, col + i), square[i]);
      }
    }
  }
  return rows;
}

/// Maps row i of `tile` by `maps[i]`, if there are maps, and rounds it into `out`. Overwrites `tile`, whose
/// rows are padded to whole vectors. Returns whether every result is finite.
template <class U>
bool store_tile(isa /*tag*/, const matrix_ref<double>& tile, const column_map* maps,
                const matrix_ref<U>& out) {
  using flags = decltype(vec<double>{} < 0);
  constexpr double largest = std::numeric_limits<U>::max();
  constexpr index_t magnitude_bits = std::numeric_limits<index_t>::max();
  const bool contiguous = out.col_stride == 1;
  const index_t whole = out.cols / lanes<double> * lanes<double>;

  // Magnitudes are compared as integers, which puts NaN above infinity whatever the compiler's flags.
  flags out_of_range{};
  for (index_t row = 0; row < out.rows; ++row) {
    double* values = &tile(row, 0);
    U* to = &out(row, 0);
    const column_map map = maps != nullptr ? maps[row] : column_map{};
    for (index_t col = out.cols; col < round_up(out.cols, lanes<double>); ++col) values[col] = values[0];
    for (index_t col = 0; col < out.cols; col += lanes<double>) {
      const vec<double> value =
          (load<double>(values + col) * map.prescale - map.origin) * map.factor - map.offset;
      out_of_range |=
          reinterpret_cast<flags>(broadcast(largest)) - (reinterpret_cast<flags>(value) & magnitude_bits);
      if (contiguous && col < whole) {
        store_rounded(to + col, value);
      } else {
        store(values + col, value);
      }
    }
  }

  const index_t rows_done = !contiguous && out.row_stride == 1 ? store_transposed(tile, out) : 0;
  for (index_t col = contiguous ? whole : 0; col < out.cols; ++col) {
    for (index_t row = rows_done; row < out.rows; ++row) out(row, col) = static_cast<U>(tile(row, col));
  }
  for (int i = 0; i < lanes<double>; ++i) {
    if (out_of_range[i] < 0) return false;
  }
  return true;
}
