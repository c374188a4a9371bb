// Householder's reduction, with one pass over the lower triangle for each reflector.

/// A -= u z' + z u', and then w = A v, on the first `size` rows. The blocks on the diagonal, one vector wide,
/// are kept whole.
inline void update_and_multiply(const padded_rows& a, index_t size, const double* u, const double* z,
                                const double* v, double* w) {
  constexpr int height = std::min(lanes<double>, 4);
  std::fill_n(w, a.length(), 0.0);
  for (index_t top = 0; top < size; top += height) {
    double* rows[height];
    vec<double> sums[height] = {};
    vec<double> own[height][3];
    PARAXIS_UNROLL
    for (int i = 0; i < height; ++i) {
      rows[i] = a[top + i];
      own[i][0] = broadcast(u[top + i]);
      own[i][1] = broadcast(z[top + i]);
      own[i][2] = broadcast(v[top + i]);
    }
    for (index_t col = 0; col <= top; col += lanes<double>) {
      const vec<double> along[] = {load<double>(z + col), load<double>(u + col), load<double>(v + col)};
      vec<double> mirrored = load<double>(w + col);
      PARAXIS_UNROLL
      for (int i = 0; i < height; ++i) {
        const vec<double> entries = load<double>(rows[i] + col) - own[i][0] * along[0] - own[i][1] * along[1];
        store(rows[i] + col, entries);
        sums[i] += entries * along[2];
        mirrored += entries * own[i][2];
      }
      if (col + lanes<double> <= top) store(w + col, mirrored);
    }
    PARAXIS_UNROLL
    for (int i = 0; i < height; ++i) w[top + i] += sum_lanes(sums[i]);
  }
  std::fill(w + size, w + a.length(), 0.0);
}

/// Copies what `update_and_multiply` reads, over a power of two near its largest entry. Returns that.
inline double load_triangle(const matrix_ref<const double>& matrix, const padded_rows& a) {
  const matrix_ref<const double> rows = matrix.is_row_major() ? matrix : matrix.transposed();
  vec<double> largest{};
  for (index_t row = 0; row < rows.rows; ++row) {
    const index_t length = std::min(padded(row + 1), rows.cols);
    copy_block(rows.block(row, 0, 1, length), a.ref().block(row, 0, 1, length));
    for (index_t i = 0; i <= row; i += lanes<double>)
      largest = larger<double>(largest, magnitude(load<double>(a[row] + i)));
  }
  double unit = std::numeric_limits<double>::min();
  for (int lane = 0; lane < lanes<double>; ++lane) unit = std::max(unit, power_of_two_within(largest[lane]));
  const double scale = 1 / unit;
  for (index_t row = 0; row < rows.rows; ++row) {
    for (index_t i = 0; i <= row; i += lanes<double>) store(a[row] + i, scale * load<double>(a[row] + i));
  }
  return unit;
}

/// Works up from the last row, so that what is left is always the leading block.
inline small_tridiagonal tridiagonalize(isa /*tag*/, const matrix_ref<const double>& matrix) {
  const index_t size = matrix.rows;
  const std::vector<double> zeros(size);
  small_tridiagonal form{zeros, zeros, zeros, padded_rows(size + 1, size)};
  const padded_rows a(padded(size), size);
  form.unit = load_triangle(matrix, a);
  const padded_rows products(2, size);
  for (index_t m = size - 1; m >= 0; --m) {
    const index_t length = padded(m + 1);
    // The previous reflector's update is still owed.
    const double* u = form.reflectors[m + 1];
    const double* z = products[(m + 1) % 2];
    double* v = form.reflectors[m];
    for (index_t i = 0; i < length; i += lanes<double>)
      store(v + i, load<double>(a[m] + i) - u[m] * load<double>(z + i) - z[m] * load<double>(u + i));
    form.diagonal[m] = v[m];
    if (m == 0) break;

    const double pivot = v[m - 1];
    std::fill(v + m - 1, v + length, 0.0);
    const auto h = reflector<double>::of(pivot, dot(v, v, length));
    form.off_diagonal[m - 1] = h.beta;
    form.taus[m] = h.tau;
    for (index_t i = 0; i < length; i += lanes<double>) store(v + i, h.scale * load<double>(v + i));
    v[m - 1] = 1;

    double* w = products[m % 2];
    update_and_multiply(a, m, u, z, v, w);
    const double shift = h.tau / 2 * dot(w, v, length);
    for (index_t i = 0; i < length; i += lanes<double>)
      store(w + i, h.tau * (load<double>(w + i) - shift * load<double>(v + i)));
  }
  return form;
}

/// A strip holds one column for each lane. These are their products with v, whose entries are `stride` apart.
inline vec<double> strip_dots(const double* strip, index_t rows, const double* v, index_t stride) {
  constexpr int chains = 4;
  vec<double> sums[chains] = {};
  index_t row = 0;
  for (; row + chains <= rows; row += chains) {
    PARAXIS_UNROLL
    for (int i = 0; i < chains; ++i)
      sums[i] += v[(row + i) * stride] * load<double>(strip + (row + i) * lanes<double>);
  }
  for (; row < rows; ++row) sums[0] += v[row * stride] * load<double>(strip + row * lanes<double>);
  return sums[0] + sums[1] + (sums[2] + sums[3]);
}

/// Takes a multiple of v from each column.
inline void strip_subtract(double* strip, index_t rows, const double* v, index_t stride, vec<double> times) {
  for (index_t row = 0; row < rows; ++row, strip += lanes<double>)
    store(strip, load<double>(strip) - v[row * stride] * times);
}

/// Turns T's eigenvectors into A's.
inline void apply_reflectors(const small_tridiagonal& form, double* strip) {
  for (index_t m = 2; m < form.size(); ++m) {
    const double* v = form.reflectors[m];
    strip_subtract(strip, m, v, 1, form.taus[m] * strip_dots(strip, m, v, 1));
  }
}
