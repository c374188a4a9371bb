// Kernels over labelled rows: their clusters' sums, and their distances.

/// The summands of a row's columns from `col` on.
template <int Lanes, class From>
[[gnu::always_inline]] inline vec<double, Lanes> load_summands(const From* row, const double* base,
                                                               index_t col) {
  const vec<double, Lanes> stored = load<double, Lanes>(row + col);
  if constexpr (std::is_same_v<From, float>) return stored;
  return stored - load<double, Lanes>(base + col);
}

/// `Vectors` is the number of whole vectors in a row, or -1 if it is known only at run time. The remaining
/// columns and the weight fit in `Last` lanes. It prefetches `ahead` entries on, so that labelling the next
/// rows does not wait for memory.
template <int Lanes, int Vectors, bool Weighted, class From, int Last = Lanes>
[[gnu::noinline]] void add_rows(matrix_ref<const From> rows, index_t ahead, const double* base,
                                const double* weights, const int* labels, partial_sums sums) {
  const index_t whole = (Vectors >= 0 ? Vectors : rows.cols / Lanes) * Lanes;
  const auto is_column = first_lanes<double, Last>(rows.cols - whole);
  const vec<double, Last> one = 1 - vec<double, Last>{};

  const auto add_row = [&](index_t row, double* copy) __attribute__((always_inline)) {
    const double weight = Weighted ? weights[row] : 1;
    if (labels[row] == no_cluster || weight == 0) return;
    const From* from = rows.data + row * rows.row_stride;
    double* to = copy + labels[row] * sums.stride;
    const auto add_vector = [&](index_t col) __attribute__((always_inline)) {
      store<double, Lanes>(to + col,
                           load<double, Lanes>(to + col) + weight * load_summands<Lanes>(from, base, col));
    };
    constexpr index_t line = 64 / sizeof(From);
    index_t col = 0;
    for (; col + line <= whole; col += line) {
      __builtin_prefetch(from + ahead + col);
      PARAXIS_UNROLL
      for (index_t i = 0; i < line; i += Lanes) add_vector(col + i);
    }
    if (Vectors >= 0 || col < rows.cols) __builtin_prefetch(from + ahead + col);
    PARAXIS_UNROLL
    for (index_t i = 0; i < line - Lanes; i += Lanes) {
      if (col + i < whole) add_vector(col + i);
    }
    if (Vectors == 0 || whole < rows.cols) {
      const vec<double, Last> last = is_column ? load_summands<Last>(from, base, whole) : one;
      store<double, Last>(to + whole, load<double, Last>(to + whole) + weight * last);
    } else {
      to[whole] += weight;
    }
  };
  constexpr int copies = partial_sums::most_copies;
  index_t row = 0;
  for (; Vectors >= 0 && row + copies <= rows.rows; row += copies) {
    PARAXIS_UNROLL
    for (int i = 0; i < copies; ++i) add_row(row + i, sums.data + i * sums.copy_stride);
  }
  for (; row < rows.rows; ++row) add_row(row, sums.data + (row & (copies - 1)) * sums.copy_stride);
}

/// Reads as many values of each row, and of `base`, as `sums.stride`.
template <class From>
void add_rows(isa /*tag*/, const matrix_ref<const From>& rows, index_t ahead, const double* base,
              const double* weights, const int* labels, const partial_sums& sums) {
  constexpr int wide = lanes<double>;
  constexpr int narrow = std::min(4, wide);
  const auto kernel = [&]() -> decltype(&add_rows<wide, -1, false, From>) {
    if (sums.stride == 4 && weights != nullptr) return add_rows<narrow, -1, true, From>;
    if (weights != nullptr) return add_rows<wide, -1, true, From>;
    if (rows.cols < narrow) return add_rows<narrow, 0, false, From>;
    if (rows.cols < wide) return add_rows<wide, 0, false, From>;
    if (rows.cols < wide + narrow) return add_rows<wide, 1, false, From, narrow>;
    if (rows.cols < index_t{2} * wide) return add_rows<wide, 1, false, From>;
    if (rows.cols < index_t{3} * wide) return add_rows<wide, 2, false, From>;
    return add_rows<wide, -1, false, From>;
  }();
  kernel(rows, ahead, base, weights, labels, sums);
}

/// Each row's weight in each of a few clusters: 0 in all but its own.
struct cluster_shares {
  static constexpr int group = 4;

  alignas(vector_bytes) double of[group][row_chunks::unit];
  index_t clusters;  ///< Of the group, how many there are.
};

template <int Cols, class T>
[[gnu::always_inline]] inline void add_columns(const matrix_ref<const T>& block, index_t col,
                                               const double* base, const cluster_shares& shares, double* sums,
                                               index_t stride) {
  vec<double> totals[cluster_shares::group][Cols] = {};
  for (index_t row = 0; row < block.rows; row += lanes<double>) {
    PARAXIS_UNROLL
    for (int i = 0; i < Cols; ++i) {
      const T* from = block.data + (col + i) * block.col_stride + row;
      __builtin_prefetch(from + block.rows);
      vec<double> summands = load<double>(from);
      if constexpr (std::is_same_v<T, double>) summands -= base[col + i];
      PARAXIS_UNROLL
      for (int j = 0; j < cluster_shares::group; ++j)
        totals[j][i] += load<double>(shares.of[j] + row) * summands;
    }
  }
  PARAXIS_UNROLL
  for (int j = 0; j < cluster_shares::group; ++j) {
    PARAXIS_UNROLL
    for (int i = 0; i < Cols; ++i) {
      if (j < shares.clusters) sums[j * stride + col + i] += sum_lanes(totals[j][i]);
    }
  }
}

/// `add_rows` for contiguous columns. It multiplies every row into every cluster, which is quicker than
/// transposing while there are no more clusters than lanes. It does nothing, and returns false, if there are
/// more, or unless the rows all count and fill whole vectors.
template <class T>
[[gnu::noinline]] bool add_columns(isa /*tag*/, matrix_ref<const T> block, const double* base,
                                   const double* weights, const int* labels, index_t clusters,
                                   partial_sums sums) {
  if (round_up(clusters, cluster_shares::group) > lanes<double> || block.rows % lanes<double> != 0)
    return false;
  const auto weights_from = [&](index_t row) __attribute__((always_inline)) {
    return weights != nullptr ? load<double>(weights + row) : broadcast(1.0);
  };
  vec<double> skipped{};
  for (index_t row = 0; row < block.rows; row += lanes<double>)
    skipped = (load<double>(labels + row) + 1) * weights_from(row) > 0 ? skipped : broadcast(1.0);
  if (!is_zero<double>(skipped)) return false;

  cluster_shares shares;
  for (index_t first = 0; first < clusters; first += cluster_shares::group) {
    shares.clusters = clusters - first;
    double* to = sums.data + first * sums.stride;
    vec<double> totals[cluster_shares::group] = {};
    for (index_t row = 0; row < block.rows; row += lanes<double>) {
      const vec<double> places = load<double>(labels + row) - static_cast<double>(first);
      const vec<double> whole = weights_from(row);
      PARAXIS_UNROLL
      for (int j = 0; j < cluster_shares::group; ++j) {
        const vec<double> share = places == static_cast<double>(j) ? whole : vec<double>{};
        store(shares.of[j] + row, share);
        totals[j] += share;
      }
    }
    for (index_t j = 0; j < std::min<index_t>(shares.clusters, cluster_shares::group); ++j)
      to[j * sums.stride + block.cols] += sum_lanes(totals[j]);
    constexpr int wide = tile_rows / 2;
    index_t col = 0;
    for (; col + wide <= block.cols; col += wide)
      add_columns<wide>(block, col, base, shares, to, sums.stride);
    for (; col < block.cols; ++col) add_columns<1>(block, col, base, shares, to, sums.stride);
  }
  return true;
}

/// Adds one contiguous row to a packed row of sums, and touches nothing beyond either.
template <class T>
void add_row(isa /*tag*/, const T* row, index_t cols, const double* base, double weight, double* sums) {
  constexpr bool has_base = std::is_same_v<T, double>;
  index_t col = 0;
  for (; col + lanes<double> <= cols; col += lanes<double>) {
    vec<double> summands = load<double>(row + col);
    if constexpr (has_base) summands -= load<double>(base + col);
    store(sums + col, load<double>(sums + col) + weight * summands);
  }
  for (; col < cols; ++col) sums[col] += weight * (has_base ? row[col] - base[col] : row[col]);
  sums[cols] += weight;
}

/// A row's squared distance to a point, both contiguous.
template <class T, class Stored>
[[gnu::always_inline]] inline double squared_distance(const cluster_table<T>& table, const Stored* row,
                                                      const T* point) {
  index_t col = 0;
  double sum = 0;
  if (table.cols() >= lanes<double>) {
    vec<double> sums{};
    for (; col + lanes<double> <= table.cols(); col += lanes<double>) {
      const vec<double> gap = (load<double>(row + col) - load<double>(point + col)) * table.distance_scale();
      sums += gap * gap;
    }
    sum = sum_lanes(sums);
  }
  for (; col < table.cols(); ++col) sum += table.squared_gap(row[col], point[col]);
  return sum;
}

template <class T>
double measure_row(isa /*tag*/, const cluster_table<T>& table, const T* row, const T* point) {
  return squared_distance(table, row, point);
}

/// Each row's squared distance to the point that its label names. Returns their weighted sum. `stored` is the
/// table's values.
template <class T, class Stored>
double measure_labelled(isa /*tag*/, cluster_table<T> table, matrix_ref<const Stored> stored,
                        matrix_ref<const T> points, const int* labels, double* squares) {
  const bool is_plain = stored.col_stride == 1 && table.lengths == nullptr;
  double total = 0;
  for (index_t row = 0; row < table.rows(); ++row) {
    double square = 0;
    if (labels[row] != no_cluster) {
      const T* point = points.data + labels[row] * points.row_stride;
      square = is_plain ? squared_distance(table, stored.data + row * stored.row_stride, point)
                        : table.squared_distance(row, point);
    }
    if (squares != nullptr) squares[row] = square;
    if (table.weight(row) > 0) total += table.weight(row) * square;
  }
  return total;
}
