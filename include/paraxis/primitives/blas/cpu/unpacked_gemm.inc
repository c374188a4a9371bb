// out = a b for a few rows of a, with nothing packed. Vectors run along the rows of b.

/// One register tile, from the first `Rows` rows of a and the first `Vectors * Lanes` columns of b.
template <int Rows, int Vectors, int Lanes, class P>
[[gnu::noinline]] void unpacked_tile(const P* a, index_t a_stride, const matrix_ref<const P>& b, P* out,
                                     index_t out_stride) {
  vec<P, Lanes> tile[Rows][Vectors] = {};
  const P* strip = b.data;
  for (index_t at = 0; at < b.rows; ++at, strip += b.row_stride) {
    vec<P, Lanes> values[Vectors];
    PARAXIS_UNROLL
    for (index_t j = 0; j < Vectors; ++j) values[j] = load<P, Lanes>(strip + j * Lanes);
    PARAXIS_UNROLL
    for (index_t i = 0; i < Rows; ++i) {
      PARAXIS_UNROLL
      for (index_t j = 0; j < Vectors; ++j) tile[i][j] += a[i * a_stride + at] * values[j];
    }
  }
  PARAXIS_UNROLL
  for (index_t i = 0; i < Rows; ++i) {
    PARAXIS_UNROLL
    for (index_t j = 0; j < Vectors; ++j) store<P, Lanes>(out + i * out_stride + j * Lanes, tile[i][j]);
  }
}

/// The last strip of columns overlaps the one before, so nothing is read or written beyond a row's end.
template <int Vectors, int Lanes, class P>
void unpacked_strips(const matrix_ref<const P>& a, const matrix_ref<const P>& b, const matrix_ref<P>& out) {
  constexpr index_t width = index_t{Vectors} * Lanes;
  constexpr int tall = vector_bytes == 64 || Vectors < 4 ? 6 : 3;  // It nearly fills the registers.
  for (index_t next = 0; next < b.cols; next += width) {
    const index_t col = std::min(next, b.cols - width);
    const matrix_ref<const P> strip = b.middle_cols(col, width);
    index_t row = 0;
    for (; row + tall <= a.rows; row += tall)
      unpacked_tile<tall, Vectors, Lanes>(&a(row, 0), a.row_stride, strip, &out(row, col), out.row_stride);
    for (; row + 2 <= a.rows; row += 2)
      unpacked_tile<2, Vectors, Lanes>(&a(row, 0), a.row_stride, strip, &out(row, col), out.row_stride);
    if (row < a.rows)
      unpacked_tile<1, Vectors, Lanes>(&a(row, 0), a.row_stride, strip, &out(row, col), out.row_stride);
  }
}

/// All three have contiguous rows.
template <class P>
void unpacked_gemm(isa /*tag*/, const matrix_ref<const P>& a, const matrix_ref<const P>& b,
                   const matrix_ref<P>& out) {
  if (b.cols >= 4 * lanes<P>) return unpacked_strips<4, lanes<P>>(a, b, out);
  if (b.cols >= lanes<P>) return unpacked_strips<1, lanes<P>>(a, b, out);
  if (b.cols >= 2) return unpacked_strips<1, 2>(a, b, out);
  unpacked_strips<1, 1>(a, b, out);
}
