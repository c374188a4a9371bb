// gemv and hemv kernels for a matrix with contiguous columns. Only real floats and doubles are vectorised.

inline constexpr int columns_together = 4;

template <int Count, class R>
void dot_columns(const matrix_ref<const R>& a, const R* x, R* sums) {
  const index_t whole = a.rows / lanes<R> * lanes<R>;
  vec<R> totals[Count] = {};
  for (index_t row = 0; row < whole; row += lanes<R>) {
    const vec<R> part = load<R>(x + row);
    PARAXIS_UNROLL
    for (int c = 0; c < Count; ++c) totals[c] += load<R>(a.data + c * a.col_stride + row) * part;
  }
  PARAXIS_UNROLL
  for (int c = 0; c < Count; ++c) {
    R sum = sum_lanes(totals[c]);
    for (index_t row = whole; row < a.rows; ++row) sum += a.data[c * a.col_stride + row] * x[row];
    sums[c] = sum;
  }
}

template <int Count, class R>
void add_columns(const matrix_ref<const R>& a, const R* x, R* sums) {
  const index_t whole = a.rows / lanes<R> * lanes<R>;
  R weights[Count];
  std::copy_n(x, Count, weights);
  for (index_t row = 0; row < whole; row += lanes<R>) {
    vec<R> total = load<R>(sums + row);
    PARAXIS_UNROLL
    for (int c = 0; c < Count; ++c) total += weights[c] * load<R>(a.data + c * a.col_stride + row);
    store(sums + row, total);
  }
  for (index_t row = whole; row < a.rows; ++row) {
    for (int c = 0; c < Count; ++c) sums[row] += weights[c] * a.data[c * a.col_stride + row];
  }
}

/// sums = A'x
template <class R>
void gemv_t(isa /*tag*/, const matrix_ref<const R>& a, const R* x, R* sums) {
  if constexpr (real_scalar<R>) {
    index_t col = 0;
    for (; col + columns_together <= a.cols; col += columns_together)
      dot_columns<columns_together>(a.corner(0, col), x, sums + col);
    for (; col < a.cols; ++col) dot_columns<1>(a.corner(0, col), x, sums + col);
  } else {
    for (index_t col = 0; col < a.cols; ++col)
      sums[col] = std::inner_product(x, x + a.rows, &a(0, col), R{0});
  }
}

/// sums = A x
template <class R>
void gemv_n(isa /*tag*/, const matrix_ref<const R>& a, const R* x, R* sums) {
  std::fill_n(sums, a.rows, R{0});
  index_t col = 0;
  if constexpr (real_scalar<R>) {
    for (; col + columns_together <= a.cols; col += columns_together)
      add_columns<columns_together>(a.corner(0, col), x + col, sums);
    for (; col < a.cols; ++col) add_columns<1>(a.corner(0, col), x + col, sums);
  }
  for (; col < a.cols; ++col) {
    for (index_t row = 0; row < a.rows; ++row) sums[row] += x[col] * a(row, col);
  }
}

/// Adds to A x the contribution of `Count` columns of a symmetric matrix's lower triangle, and of their
/// transposes. `a`, `x` and `sums` start at the first column's diagonal entry.
template <int Count, class R>
void symv_columns(const matrix_ref<const R>& a, const R* x, R* sums) {
  const index_t ragged = Count + (a.rows - Count) % lanes<R>;
  R weights[Count];
  std::copy_n(x, Count, weights);
  vec<R> totals[Count] = {};
  for (index_t row = ragged; row < a.rows; row += lanes<R>) {
    const vec<R> part = load<R>(x + row);
    vec<R> total = load<R>(sums + row);
    PARAXIS_UNROLL
    for (int c = 0; c < Count; ++c) {
      const vec<R> entries = load<R>(a.data + c * a.col_stride + row);
      totals[c] += entries * part;
      total += weights[c] * entries;
    }
    store(sums + row, total);
  }
  PARAXIS_UNROLL
  for (int c = 0; c < Count; ++c) {
    const R* column = a.data + c * a.col_stride;
    R sum = sum_lanes(totals[c]) + column[c] * weights[c];
    for (index_t row = c + 1; row < ragged; ++row) {
      sum += column[row] * x[row];
      sums[row] += weights[c] * column[row];
    }
    sums[c] += sum;
  }
}

/// The same for any number of columns of a Hermitian matrix. Only the lower triangle is read.
template <class S>
void hemv_columns(isa /*tag*/, const matrix_ref<const S>& a, const S* x, S* sums) {
  index_t col = 0;
  if constexpr (real_scalar<S>) {
    for (; col + columns_together <= a.cols; col += columns_together)
      symv_columns<columns_together>(a.corner(col, col), x + col, sums + col);
  }
  for (; col < a.cols; ++col) {
    const S* column = &a(0, col);
    const S weight = x[col];
    S sum = weight * real_part(column[col]);
    for (index_t row = col + 1; row < a.rows; ++row) {
      sum += conjugate(column[row]) * x[row];
      sums[row] += column[row] * weight;
    }
    sums[col] += sum;
  }
}
