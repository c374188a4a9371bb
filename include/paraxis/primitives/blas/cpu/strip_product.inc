// Products with strips: row-major matrices of `strip_cols` columns.

/// A register tile of `Rows` rows and `Vectors` vectors: out += a b. Entries of a are broadcast, so it may
/// have any strides, and nothing is packed.
template <int Rows, int Vectors, class R>
[[gnu::always_inline]] inline void add_tile(const matrix_ref<const R>& a, const R* b, index_t b_stride,
                                            R* out, index_t out_stride) {
  vec<R> tile[Rows][Vectors] = {};
  const R* column = a.data;
  for (index_t at = 0; at < a.cols; ++at, column += a.col_stride, b += b_stride) {
    vec<R> strip[Vectors];
    PARAXIS_UNROLL
    for (int j = 0; j < Vectors; ++j) strip[j] = load<R>(b + j * lanes<R>);
    PARAXIS_UNROLL
    for (int i = 0; i < Rows; ++i) {
      const R entry = column[i * a.row_stride];
      PARAXIS_UNROLL
      for (int j = 0; j < Vectors; ++j) tile[i][j] += entry * strip[j];
    }
  }
  PARAXIS_UNROLL
  for (int i = 0; i < Rows; ++i, out += out_stride) {
    PARAXIS_UNROLL
    for (int j = 0; j < Vectors; ++j) store(out + j * lanes<R>, load<R>(out + j * lanes<R>) + tile[i][j]);
  }
}

template <int Rows, int Vectors, class R>
[[gnu::always_inline]] inline void add_tiles(const matrix_ref<const R>& a, const matrix_ref<const R>& b,
                                             const matrix_ref<R>& out) {
  for (int col = 0; col < strip_cols; col += Vectors * lanes<R>)
    add_tile<Rows, Vectors>(a, b.data + col, b.row_stride, out.data + col, out.row_stride);
}

/// out += a b, where b and out are row-major with `strip_cols` columns. Meanwhile it prefetches `ahead`,
/// whose rows are as long.
template <class R>
void add_strip_product(isa /*tag*/, const matrix_ref<const R>& a, const matrix_ref<const R>& b,
                       const matrix_ref<R>& out, const matrix_ref<const R>& ahead) {
  constexpr int vectors = std::min(strip_cols / lanes<R>, vector_bytes == 64 ? 4 : 2);
  constexpr int height = vector_bytes == 64 ? 16 / vectors : 4;
  const index_t lines_per_tile = ceil_div(ahead.rows * height, std::max<index_t>(a.rows, 1));
  index_t line = 0;
  index_t row = 0;
  for (; row + height <= a.rows; row += height) {
    for (const index_t end = std::min(ahead.rows, line + lines_per_tile); line < end; ++line) {
      for (int col = 0; col < strip_cols; col += 64 / static_cast<int>(sizeof(R)))
        __builtin_prefetch(&ahead(line, col), 0, 2);
    }
    add_tiles<height, vectors>(a.corner(row, 0), b, out.corner(row, 0));
  }
  for (; row < a.rows; ++row) add_tiles<1, vectors>(a.corner(row, 0), b, out.corner(row, 0));
}
