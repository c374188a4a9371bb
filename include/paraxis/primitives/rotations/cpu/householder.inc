// Updates a QR triangle with more rows, by Householder reflectors.

inline constexpr int reflected_together = 4;

/// Applies reflectors [first, last) to `Count` columns that start at `col`. The pass that applies one
/// reflector also takes the dot products that the next one needs.
template <int Count>
void reflect_columns(matrix_ref<double> triangle, matrix_ref<double> rows, const double* taus, index_t first,
                     index_t last, index_t col) {
  if (first == last) return;
  double* columns = &rows(0, col);
  double dots[Count];
  for (int c = 0; c < Count; ++c) dots[c] = dot(&rows(0, first), columns + c * rows.col_stride, rows.rows);

  for (index_t j = first; j < last; ++j) {
    double steps[Count];
    vec<double> next_dots[Count];
    PARAXIS_UNROLL
    for (int c = 0; c < Count; ++c) {
      steps[c] = taus[j] * (triangle(j, col + c) + dots[c]);
      triangle(j, col + c) -= steps[c];
      next_dots[c] = vec<double>{};
    }
    const double* current = &rows(0, j);
    const double* next = &rows(0, std::min(j + 1, last - 1));
    for (index_t i = 0; i < rows.rows; i += lanes<double>) {
      const vec<double> current_part = load<double>(current + i);
      const vec<double> next_part = load<double>(next + i);
      PARAXIS_UNROLL
      for (int c = 0; c < Count; ++c) {
        double* part = columns + c * rows.col_stride + i;
        const vec<double> reflected = load<double>(part) - steps[c] * current_part;
        store(part, reflected);
        next_dots[c] += reflected * next_part;
      }
    }
    PARAXIS_UNROLL
    for (int c = 0; c < Count; ++c) dots[c] = sum_lanes(next_dots[c]);
  }
}

/// Replaces `triangle` by the R of [triangle; rows]. `rows` is column-major, padded with zeros to whole
/// vectors, and is overwritten. `taus` is scratch, a value per column.
inline void absorb_rows(isa /*tag*/, matrix_ref<double> triangle, matrix_ref<double> rows, double* taus) {
  for (index_t group = 0; group < rows.cols; group += reflected_together) {
    const bool is_whole = group + reflected_together <= rows.cols;
    if (is_whole) reflect_columns<reflected_together>(triangle, rows, taus, 0, group, group);
    for (index_t col = group; col < std::min(group + reflected_together, rows.cols); ++col) {
      reflect_columns<1>(triangle, rows, taus, is_whole ? group : 0, col, col);
      double* tail = &rows(0, col);
      const auto h = reflector<double>::of(triangle(col, col), dot(tail, tail, rows.rows));
      triangle(col, col) = h.beta;
      taus[col] = h.tau;
      for (index_t i = 0; i < rows.rows; i += lanes<double>)
        store(tail + i, h.scale * load<double>(tail + i));
    }
  }
}
