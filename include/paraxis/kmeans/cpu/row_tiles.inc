// Packs rows into tiles, and measures their direct distances.

template <class T>
inline constexpr index_t tile_height = index_t{tile_vectors} * lanes<T>;

template <class T>
constexpr index_t height_of_tiles(isa /*tag*/) {
  return tile_height<T>;
}

/// Rows up to this long have kernels for their own length. In the others, a row that is shorter than a vector
/// would cost as much as a whole one.
template <class T>
inline constexpr int most_short_cols = std::max(8, lanes<T>);

template <class T>
bool has_short_rows(isa /*tag*/, const cluster_table<T>& table) {
  return cpu::has_short_rows(table, most_short_cols<T>);
}

/// Where the last span of a vector starts.
template <class T>
inline constexpr int last_span = lanes<T> - span<T>;

template <class T>
[[gnu::always_inline]] inline vec<T> load_from_two_rows(const T* first, const T* second) {
  return load_spans(first, second - last_span<T>, std::make_integer_sequence<int, lanes<T>>{});
}

/// Reads whole vectors. The compiler drops the shuffles of columns past `Width`.
template <int Width, class T>
[[gnu::always_inline]] inline void transpose_rows(const T* const (&rows)[lanes<T>], index_t col, T* to) {
  vec<T> square[span<T>];
  PARAXIS_UNROLL
  for (int i = 0; i < span<T>; ++i)
    square[i] = load_from_two_rows(rows[i] + col, rows[i + last_span<T>] + col);
  transpose<T, span<T>>(square);
  PARAXIS_UNROLL
  for (int i = 0; i < Width; ++i) store(to + (col + i) * tile_height<T>, square[i]);
}

template <class T>
[[gnu::always_inline]] inline void transpose_rows(const T* const (&rows)[lanes<T>], index_t cols, T* to) {
  constexpr int half = span<T> / 2;
  constexpr int quarter = std::max(half / 2, 1);
  index_t col = 0;
  for (; col + half < cols; col += span<T>) transpose_rows<span<T>>(rows, col, to);
  if (col + quarter < cols) {
    transpose_rows<half>(rows, col, to);
  } else if (col < cols) {
    transpose_rows<quarter>(rows, col, to);
  }
}

/// One copy of it for all the narrow types.
[[gnu::noinline]] inline void transpose_strip(const float* const (&rows)[lanes<float>], index_t cols,
                                              float* to) {
  transpose_rows(rows, cols, to);
}

/// Packs one vector of a tile: the rows from `place` on.
template <class T>
[[gnu::always_inline]] inline void pack_vector(const matrix_ref<const T>& x, const row_list& rows,
                                               index_t place, T* to) {
  const bool is_run = rows.chosen == nullptr && place + lanes<T> <= rows.count;
  const bool is_at_an_end = rows[place + last_span<T>] * x.row_stride < last_span<T> ||
                            (x.rows - 1 - rows[place + lanes<T> - 1]) * x.row_stride < lanes<T>;
  const T* starts[lanes<T>];
  if (is_run && x.row_stride == 1) {
    for (index_t col = 0; col < x.cols; ++col) {
      const T* from = &x(rows.first + place, col);
      __builtin_prefetch(from + 4 * tile_height<T>);
      store(to + col * tile_height<T>, load<T>(from));
    }
  } else if (x.col_stride != 1 || is_at_an_end) {
    for (int i = 0; i < lanes<T>; ++i) starts[i] = x.data + rows[place + i] * x.row_stride;
    for (index_t col = 0; col < x.cols; ++col) {
      PARAXIS_UNROLL
      for (int i = 0; i < lanes<T>; ++i) to[col * tile_height<T> + i] = starts[i][col * x.col_stride];
    }
  } else if (is_run) {
    PARAXIS_UNROLL
    for (int i = 0; i < lanes<T>; ++i) starts[i] = x.data + (rows.first + place + i) * x.row_stride;
    transpose_rows(starts, x.cols, to);
  } else {
    for (int i = 0; i < lanes<T>; ++i) starts[i] = x.data + rows[place + i] * x.row_stride;
    transpose_rows(starts, x.cols, to);
  }
}

/// The same for narrow rows. Contiguous ones are widened a strip at a time, and transposed from the cache.
template <narrow_scalar Stored>
[[gnu::noinline]] void pack_vector(const matrix_ref<const Stored>& x, const row_list& rows, index_t place,
                                   float* to) {
  constexpr index_t height = tile_height<float>;
  if (rows.chosen == nullptr && place + lanes<float> <= rows.count && x.row_stride == 1) {
    for (index_t col = 0; col < x.cols; ++col)
      store(to + col * height, load<float>(&x(rows.first + place, col)));
    return;
  }
  constexpr index_t strip_cols = 64;
  alignas(vector_bytes) float strip[lanes<float> + 2][strip_cols];  // Loads reach a little past either end.
  const float* starts[lanes<float>];
  for (int i = 0; i < lanes<float>; ++i) starts[i] = strip[i + 1];
  for (index_t first = 0; first < x.cols; first += strip_cols) {
    const index_t width = std::min(strip_cols, x.cols - first);
    for (int i = 0; i < lanes<float>; ++i) {
      const Stored* from = &x(rows[place + i], first);
      if (x.col_stride == 1) {
        widen_run(from, width, strip[i + 1]);
      } else {
        for (index_t col = 0; col < width; ++col) strip[i + 1][col] = from[col * x.col_stride];
      }
    }
    transpose_strip(starts, width, to + first * height);
  }
}

template <class T>
[[gnu::noinline]] void pack_any_rows(const cluster_table<T>& table, const row_list& rows, T* tile) {
  const widening_ref<T> x = table.values;
  const row_list list = rows;
  for (index_t place = 0; place < tile_height<T>; place += lanes<T>) {
    x.visit([&](const auto& stored) { pack_vector(stored, list, place, tile + place); });
    if (table.lengths == nullptr) continue;
    vec<T> lengths{};
    for (int i = 0; i < lanes<T>; ++i) lengths[i] = table.lengths[list[place + i]];
    for (index_t col = 0; col < x.cols; ++col) {
      T* values = tile + col * tile_height<T> + place;
      store(values, load<T>(values) / lengths);
    }
  }
}

/// A vector for each column, from as many packed rows as it has lanes.
template <int Cols, class T>
[[gnu::always_inline]] inline void load_short_rows(const T* rows, vec<T> (&values)[Cols]) {
  PARAXIS_UNROLL
  for (index_t i = 0; i < Cols; ++i)
    values[i] = load_from_two_rows(rows + i * span<T>, rows + i * span<T> + Cols * last_span<T>);
  transpose<T, span<T>>(values);
}

template <int Cols, class T>
void pack_short_rows(const T* rows, T* tile) {
  for (index_t place = 0; place < tile_height<T>; place += lanes<T>, rows += Cols * lanes<T>) {
    vec<T> values[Cols];
    load_short_rows(rows, values);
    PARAXIS_UNROLL
    for (index_t col = 0; col < Cols; ++col) store(tile + col * tile_height<T> + place, values[col]);
  }
}

template <class T, int... Less>
constexpr auto short_row_packers(std::integer_sequence<int, Less...> /*cols_less_one*/) {
  return std::array{pack_short_rows<Less + 1, T>...};
}

/// `tile` has room for the columns rounded up to whole vectors.
template <class T>
void pack_tile(isa tag, const cluster_table<T>& table, const row_list& rows, T* tile) {
  static constexpr auto short_kernels =
      short_row_packers<T>(std::make_integer_sequence<int, most_short_cols<T>>{});
  const widening_ref<T>& x = table.values;
  const bool is_whole_run = rows.chosen == nullptr && rows.count == tile_height<T>;
  if (has_short_rows(tag, table) && x.row_stride == x.cols && is_whole_run)
    return short_kernels[x.cols - 1](&x.wide()(rows.first, 0), tile);
  pack_any_rows(table, rows, tile);
}

template <class T>
void divide_row(isa /*tag*/, T* row, index_t cols, T length) {
  index_t col = 0;
  for (; col + lanes<T> <= cols; col += lanes<T>) store(row + col, load<T>(row + col) / length);
  for (; col < cols; ++col) row[col] /= length;
}

/// Each row's squared distance to a point, as `cluster_table::squared_distance` sums it.
template <class T>
void measure_tile(isa /*tag*/, const T* tile, index_t cols, const T* point, double scale, double* squares) {
  constexpr int vectors = tile_height<T> / lanes<double>;
  vec<double> sums[vectors] = {};
  for (index_t col = 0; col < cols; ++col, tile += tile_height<T>) {
    const double coordinate = point[col];
    PARAXIS_UNROLL
    for (index_t i = 0; i < vectors; ++i) {
      vec<double> gap = load<double>(tile + i * lanes<double>) - coordinate;
      if constexpr (std::is_same_v<T, double>) gap *= scale;
      sums[i] += gap * gap;
    }
  }
  PARAXIS_UNROLL
  for (index_t i = 0; i < vectors; ++i) store(squares + i * lanes<double>, sums[i]);
}

/// Adds to `masses` the potential that each point would leave as a seed; the first one is a seed, and lowers
/// `nearest`. `weights` and `nearest` cover a whole tile, and `masses` has a cache line for each point.
template <class T>
void try_tile(isa tag, const T* tile, const matrix_ref<const T>& points, double scale, const double* weights,
              double* nearest, double* masses) {
  double squares[tile_height<T>];
  for (index_t point = 0; point < points.rows; ++point, masses += panels<double>::width) {
    measure_tile(tag, tile, points.cols, &points(point, 0), scale, squares);
    vec<double> mass = load<double>(masses);
    PARAXIS_UNROLL
    for (index_t i = 0; i < tile_height<T>; i += lanes<double>) {
      const vec<double> before = load<double>(nearest + i);
      const vec<double> square = load<double>(squares + i);
      const vec<double> least = square < before ? square : before;
      if (point == 0) store(nearest + i, least);
      mass += load<double>(weights + i) * least;
    }
    store(masses, mass);
  }
}
