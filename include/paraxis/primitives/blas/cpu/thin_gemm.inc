// sums += (z - centres) x, with z read where it lies. Vectors run along z's contiguous side: its rows
// (`IsRowMajor`) or its columns.

/// One register tile: `Count` rows, or vectors of rows, times `tile_rows` columns of x. Each is `Lanes` long.
template <bool IsRowMajor, int Terms, int Count, int Lanes, class T>
[[gnu::noinline]] void thin_tile(const thin_block<T>& block, index_t row) {
  using values = vec<double, Lanes>;
  constexpr index_t row_step = thin_step(!IsRowMajor, Lanes);
  constexpr index_t depth_step = thin_step(IsRowMajor, Lanes);
  const index_t line = IsRowMajor ? block.z.row_stride : block.z.col_stride;
  const index_t z_gap = IsRowMajor ? line : Lanes;
  const index_t centre_gap = row_step * block.centres.row_stride;
  const T* z = &block.z(row, 0);
  const double* centre = &block.centres(row, 0);
  const double* x = block.x.data;

  values tile[Count][tile_rows] = {};
  for (index_t at = 0; at < block.z.cols; at += depth_step) {
    values centred[Count];
    PARAXIS_UNROLL
    for (int i = 0; i < Count; ++i) {
      __builtin_prefetch(z + i * z_gap + thin_lines * line, 0, 2);
      centred[i] = load<double, Lanes>(z + i * z_gap);
      if constexpr (Terms > 0) centred[i] -= load<double, Lanes>(centre + i * centre_gap);
      if constexpr (Terms > 1) centred[i] -= load<double, Lanes>(centre + i * centre_gap + block.rests);
    }
    PARAXIS_UNROLL
    for (int j = 0; j < tile_rows; ++j) {
      const double* from = x + j * block.x.col_stride;
      values factor = IsRowMajor ? load<double, Lanes>(from) : *from - values{};
#ifdef __x86_64__
      // GCC would load it again for each product, and loads are the limit.
      if constexpr (Lanes > 1) asm("" : "+v"(factor));
#endif
      PARAXIS_UNROLL
      for (int i = 0; i < Count; ++i) tile[i][j] += centred[i] * factor;
    }
    z += IsRowMajor ? Lanes : line;
    centre += depth_step * block.centres.col_stride;
    x += depth_step;
  }

  PARAXIS_UNROLL
  for (int j = 0; j < tile_rows; ++j) {
    PARAXIS_UNROLL
    for (int i = 0; i < Count; ++i) {
      double* sum = &block.sums(row + i * row_step, j);
      if constexpr (IsRowMajor && Lanes > 1) {
        *sum += sum_lanes(tile[i][j]);
      } else {
        store<double, Lanes>(sum, load<double, Lanes>(sum) + tile[i][j]);
      }
    }
  }
}

/// For a contiguous side that is a multiple of `Lanes`.
template <bool IsRowMajor, int Terms, int Lanes, class T>
void thin_tiles(thin_block<T> block) {
  constexpr index_t step = thin_step(!IsRowMajor, Lanes);
  for (; !block.z.empty() && block.x.cols > 0; block = block.without_vectors(tile_rows)) {
    index_t row = 0;
    if constexpr (Lanes > 1) {
      for (; row + tile_vectors * step <= block.z.rows; row += tile_vectors * step)
        thin_tile<IsRowMajor, Terms, tile_vectors, Lanes>(block, row);
    }
    for (; row < block.z.rows; row += step) thin_tile<IsRowMajor, Terms, 1, Lanes>(block, row);
  }
}

/// A centre has so many `Terms`.
template <int Terms, class T>
void add_thin_product(isa /*tag*/, const thin_block<T>& block) {
  const index_t rows = block.z.rows;
  const index_t cols = block.z.cols;
  if (block.z.col_stride == 1) {
    const index_t whole = cols - cols % lanes<double>;
    thin_tiles<true, Terms, lanes<double>>(block.part(0, 0, rows, whole));
    thin_tiles<true, Terms, 1>(block.part(0, whole, rows, cols - whole));
  } else {
    const index_t whole = rows - rows % lanes<double>;
    thin_tiles<false, Terms, lanes<double>>(block.part(0, 0, whole, cols));
    thin_tiles<false, Terms, 1>(block.part(whole, 0, rows - whole, cols));
  }
}
