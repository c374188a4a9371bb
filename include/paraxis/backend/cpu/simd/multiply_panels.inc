// sums += a' b, for two blocks of stacked panels with the same rows.

inline constexpr int tile_vectors = 3;

/// One tile held in registers: `Rows` columns of a, broadcast, against `Vectors` strips of b.
template <class P, int Rows, int Vectors, int Lanes = lanes<P>>
void multiply_tile(const P* a, const P* const (&b)[tile_vectors], index_t depth, double* sums, index_t stride,
                   lookahead& ahead) {
  constexpr index_t step = panels<P>::width;
  vec<P, Lanes> tile[Rows][Vectors];
  PARAXIS_UNROLL
  for (int i = 0; i < Rows; ++i) {
    PARAXIS_UNROLL
    for (int j = 0; j < Vectors; ++j) tile[i][j] = vec<P, Lanes>{};
  }

  const index_t* next_line = ahead.next;
  for (index_t at = 0; at < depth * step; at += step) {
    if ((at & step) != 0 && next_line != ahead.end) __builtin_prefetch(ahead.base + *next_line++, 0, 2);
    vec<P, Lanes> strips[Vectors];
    PARAXIS_UNROLL
    for (int j = 0; j < Vectors; ++j) strips[j] = load<P, Lanes>(b[j] + at);
    PARAXIS_UNROLL
    for (int i = 0; i < Rows; ++i) {
      PARAXIS_UNROLL
      for (int j = 0; j < Vectors; ++j) tile[i][j] += a[at + i] * strips[j];
    }
  }
  ahead.next = next_line;

  P finished[Rows][Vectors * Lanes];
  PARAXIS_UNROLL
  for (int i = 0; i < Rows; ++i) {
    PARAXIS_UNROLL
    for (int j = 0; j < Vectors; ++j) store<P, Lanes>(finished[i] + j * Lanes, tile[i][j]);
  }
  for (int i = 0; i < Rows; ++i, sums += stride) {
    PARAXIS_UNROLL
    for (int j = 0; j < Vectors * Lanes; j += lanes<double>) {
      store(sums + j, load<double>(sums + j) + load<double>(finished[i] + j));
    }
  }
}

template <class P>
using tile_kernel = void (*)(const P*, const P* const (&)[tile_vectors], index_t, double*, index_t,
                             lookahead&);

template <class P, int Rows>
inline constexpr tile_kernel<P> tile_kernels[tile_vectors] = {
    multiply_tile<P, Rows, 1>, multiply_tile<P, Rows, 2>, multiply_tile<P, Rows, 3>};

/// `sums` has a row per column of a and a column per column of b, and room for both padded to whole panels.
template <class P>
void multiply_panels(isa /*tag*/, const panels<P>& a, const panels<P>& b, index_t depth,
                     const matrix_ref<double>& sums, bool lower_only, lookahead ahead) {
  constexpr int short_tile = 4;
  for (index_t col = 0; col < sums.cols; col += tile_vectors * lanes<P>) {
    const P* strips[tile_vectors];
    for (index_t j = 0; j < tile_vectors; ++j)
      strips[j] = b.column(std::min(col + j * lanes<P>, sums.cols - 1));
    for (index_t row = lower_only ? col / tile_rows * tile_rows : 0; row < sums.rows; row += tile_rows) {
      const index_t width = (lower_only ? std::min(sums.cols, row + tile_rows) : sums.cols) - col;
      index_t vectors = std::min<index_t>(tile_vectors, ceil_div(width, lanes<P>));
      // Some processors run the widest vectors in two halves, so an unwanted half is worth leaving out.
      if constexpr (constexpr int half = lanes<P> / 2; half >= 8) {
        if (width <= vectors * lanes<P> - half && sums.rows - row > short_tile) {
          --vectors;
          multiply_tile<P, tile_rows, 1, half>(a.column(row), {strips[vectors]}, depth,
                                               &sums(row, col + vectors * lanes<P>), sums.row_stride, ahead);
          if (vectors == 0) continue;
        }
      }
      const auto& kernels =
          sums.rows - row > short_tile ? tile_kernels<P, tile_rows> : tile_kernels<P, short_tile>;
      kernels[vectors - 1](a.column(row), strips, depth, &sums(row, col), sums.row_stride, ahead);
    }
  }
}
