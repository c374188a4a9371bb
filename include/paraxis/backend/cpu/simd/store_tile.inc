// Writes finished sums to the caller's matrix.

/// Maps row i of `tile` by `maps[i]`, if there are maps, and rounds it into `out`. Overwrites `tile`, whose
/// rows are padded to whole vectors. Returns whether every result is finite.
template <class U>
bool store_tile(isa /*tag*/, const matrix_ref<double>& tile, const column_map* maps,
                const matrix_ref<U>& out) {
  using rounded = typename vector_type<U, lanes<double>>::type;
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
        const rounded result = __builtin_convertvector(value, rounded);
        __builtin_memcpy(to + col, &result, sizeof(result));
      } else {
        store(values + col, value);
      }
    }
  }

  for (index_t col = contiguous ? whole : 0; col < out.cols; ++col) {
    for (index_t row = 0; row < out.rows; ++row) out(row, col) = static_cast<U>(tile(row, col));
  }
  for (int i = 0; i < lanes<double>; ++i) {
    if (out_of_range[i] < 0) return false;
  }
  return true;
}
