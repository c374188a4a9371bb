// The gemm micro-kernel and macro-kernel: sums += a' b, for two packed blocks with the same rows.

/// One register tile: `Rows` columns of a, broadcast, times `Vectors` vectors of b.
template <class P, int Rows, int Vectors, int Lanes = lanes<P>>
void micro_kernel(const P* a, const P* const (&b)[tile_vectors], index_t depth, double* sums, index_t stride,
                  prefetch_list& ahead) {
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
using micro_kernel_ptr = void (*)(const P*, const P* const (&)[tile_vectors], index_t, double*, index_t,
                                  prefetch_list&);

template <class P, int Rows>
inline constexpr micro_kernel_ptr<P> micro_kernels[tile_vectors] = {
    micro_kernel<P, Rows, 1>, micro_kernel<P, Rows, 2>, micro_kernel<P, Rows, 3>};

/// One tile of at most `tile_rows` x `tile_vectors` vectors, by the smallest micro-kernels that cover `sums`.
template <class P>
void dispatch_micro_kernel(const P* a, const P* const (&b)[tile_vectors], index_t depth,
                           const matrix_ref<double>& sums, prefetch_list& ahead) {
  constexpr int short_tile = 4;
  const bool is_short = sums.rows <= short_tile;
  index_t vectors = ceil_div(sums.cols, lanes<P>);
  // Some processors run AVX-512 as two 256-bit halves, so skipping an unused half saves time.
  if constexpr (constexpr int half = lanes<P> / 2; half >= 8) {
    if (!is_short && sums.cols <= vectors * lanes<P> - half) {
      --vectors;
      micro_kernel<P, tile_rows, 1, half>(a, {b[vectors]}, depth, &sums(0, vectors * lanes<P>),
                                          sums.row_stride, ahead);
    }
  }
  const auto& kernels = is_short ? micro_kernels<P, short_tile> : micro_kernels<P, tile_rows>;
  if (vectors > 0) kernels[vectors - 1](a, b, depth, sums.data, sums.row_stride, ahead);
}

/// `sums` has a row for each column of a and a column for each column of b, both padded to whole panels.
template <class P>
void macro_kernel(isa /*tag*/, const panels<P>& a, const panels<P>& b, index_t depth,
                  const matrix_ref<double>& sums, bool lower_only, prefetch_list ahead) {
  constexpr index_t tile_cols = index_t{tile_vectors} * lanes<P>;
  for (index_t col = 0; col < sums.cols; col += tile_cols) {
    const P* strips[tile_vectors];
    for (index_t j = 0; j < tile_vectors; ++j)
      strips[j] = b.column(std::min(col + j * lanes<P>, sums.cols - 1));
    for (index_t row = lower_only ? col / tile_rows * tile_rows : 0; row < sums.rows; row += tile_rows) {
      const index_t height = std::min<index_t>(tile_rows, sums.rows - row);
      const index_t end = std::min({col + tile_cols, sums.cols, lower_only ? row + height : sums.cols});
      dispatch_micro_kernel(a.column(row), strips, depth, sums.block(row, col, height, end - col), ahead);
    }
  }
}

template <class R>
void apply_epilogue(isa /*tag*/, const matrix_ref<double>& tile, const epilogue& how,
                    const matrix_ref<R>& out) {
  constexpr int count = lanes<double>;
  const index_t whole = out.col_stride == 1 ? out.cols / count * count : 0;
  for (index_t row = 0; row < out.rows; ++row) {
    const double* from = &tile(row, 0);
    R* to = &out(row, 0);
    for (index_t col = 0; col < whole; col += count) {
      const vec<double> sum =
          how.alpha * load<double>(from + col) + (how.accumulates ? load<double>(to + col) : vec<double>{});
      store<R, count>(to + col, __builtin_convertvector(sum, vec<R, count>));
    }
    for (index_t col = whole; col < out.cols; ++col) how.store(out(row, col), static_cast<R>(from[col]));
  }
}
