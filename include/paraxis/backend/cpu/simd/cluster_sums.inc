// Adds rows to their clusters' sums.

template <int Lanes, bool Weighted, class From>
void add_rows(matrix_ref<const From> rows, const double* base, const double* weights, const int* labels,
              partial_sums sums) {
  using values = vec<double, Lanes>;
  const auto summands = [&](const From* row, index_t col) __attribute__((always_inline)) {
    const values stored = load<double, Lanes>(row + col);
    if constexpr (std::is_same_v<From, float>) return stored;
    return stored - load<double, Lanes>(base + col);
  };
  const index_t whole = rows.cols / Lanes * Lanes;
  values lane{};
  for (int i = 0; i < Lanes; ++i) lane[i] = i;
  const auto is_column = lane < static_cast<double>(rows.cols - whole);
  const values one = 1 - values{};

  for (index_t row = 0; row < rows.rows; ++row) {
    const double weight = Weighted ? weights[row] : 1;
    if (labels[row] == no_cluster || weight == 0) continue;
    const From* from = rows.data + row * rows.row_stride;
    double* to = sums.data + (row & (sums.copies - 1)) * sums.copy_stride + labels[row] * sums.stride;
    for (index_t col = 0; col < whole; col += Lanes)
      store<double, Lanes>(to + col, load<double, Lanes>(to + col) + weight * summands(from, col));
    store<double, Lanes>(
        to + whole, load<double, Lanes>(to + whole) + weight * (is_column ? summands(from, whole) : one));
  }
}

/// Reads as many values of each row, and of `base`, as `sums.stride`.
template <class From>
void add_rows(isa /*tag*/, const matrix_ref<const From>& rows, const double* base, const double* weights,
              const int* labels, const partial_sums& sums) {
  constexpr int narrow = std::min(4, lanes<double>);
  const bool is_narrow = sums.stride == 4;
  if (weights != nullptr) {
    (is_narrow ? add_rows<narrow, true, From> : add_rows<lanes<double>, true, From>)(rows, base, weights,
                                                                                     labels, sums);
  } else {
    (is_narrow ? add_rows<narrow, false, From> : add_rows<lanes<double>, false, From>)(rows, base, weights,
                                                                                       labels, sums);
  }
}

/// A row's squared distance to a point, both contiguous.
template <class T>
double squared_distance(isa /*tag*/, const cluster_table<T>& table, const T* row, const T* point) {
  const index_t whole = table.cols() / lanes<double> * lanes<double>;
  vec<double> sums{};
  for (index_t col = 0; col < whole; col += lanes<double>) {
    const vec<double> gap = (load<double>(row + col) - load<double>(point + col)) * table.distance_scale();
    sums += gap * gap;
  }
  double sum = sum_lanes(sums);
  for (index_t col = whole; col < table.cols(); ++col) sum += table.squared_gap(row[col], point[col]);
  return sum;
}
