// Labels rows of a few columns against a few centroids, without leaving the registers.

/// How many vectors of rows are scored at once. Longer rows leave room for fewer.
template <int Cols>
inline constexpr int short_vectors = Cols <= 8 ? tile_vectors : 1;

/// `pack_tile` and `score_tile` fused. Returns whether every label is certain. The rows are packed if
/// `col_stride` is 1, and otherwise the columns are contiguous.
template <int Cols, class T>
[[gnu::always_inline]] inline bool score_short_rows(const T* rows, index_t col_stride,
                                                    const T (&origin)[Cols], T scale,
                                                    const centroid_filter<T>& filter, int* labels) {
  constexpr int vectors = short_vectors<Cols>;
  vec<T> values[vectors][Cols];
  vec<T> squared_lengths[vectors] = {};
  PARAXIS_UNROLL
  for (index_t i = 0; i < vectors; ++i) {
    if (col_stride == 1) {
      const T* from = rows + i * Cols * lanes<T>;
      load_short_rows(from, values[i]);
      // Summing a block prefetches the next, but memory would lie idle in between. Shorter rows do not wait
      // for it.
      constexpr index_t fetched = Cols * sizeof(T) >= 32 ? Cols * lanes<T> : 0;
      PARAXIS_UNROLL
      for (index_t at = 0; at < fetched; at += panels<T>::width)
        __builtin_prefetch(from + 2 * row_chunks::unit * Cols + at, 0, 2);
    } else {
      PARAXIS_UNROLL
      for (int col = 0; col < Cols; ++col) values[i][col] = load<T>(rows + col * col_stride + i * lanes<T>);
    }
    PARAXIS_UNROLL
    for (int col = 0; col < Cols; ++col) {
      values[i][col] = (values[i][col] - origin[col]) * scale;
      squared_lengths[i] += values[i][col] * values[i][col];
    }
  }
  const T* terms = filter.panels;
  const auto score_of = [&](int i) __attribute__((always_inline)) {
    vec<T> score = broadcast(terms[0]);
    PARAXIS_UNROLL
    for (int col = 0; col < Cols; ++col) score += terms[col + 1] * values[i][col];
    return score;
  };

  top_two<T> top;
  PARAXIS_UNROLL
  for (int i = 0; i < vectors; ++i) {
    top.best[i] = score_of(i);
    top.second[i] = broadcast(std::numeric_limits<T>::max());
    top.label[i] = label_vector<T>{};
  }
  label_vector<T> candidate{};
  for (index_t j = 1; j < filter.groups; ++j) {
    terms += Cols + 1;
    candidate += 1;
    PARAXIS_UNROLL
    for (int i = 0; i < vectors; ++i)
      update_top_two<T>(score_of(i), candidate, top.best[i], top.second[i], top.label[i]);
  }
  vec<T> ambiguous{};
  PARAXIS_UNROLL
  for (index_t i = 0; i < vectors; ++i) {
    flag_ambiguous(filter, squared_lengths[i], top.best[i], top.second[i], ambiguous);
    store_labels<T>(labels + i * lanes<T>, top.label[i]);
  }
  return is_zero<T>(ambiguous);
}

template <int Cols, class T>
index_t label_short_rows(const cluster_table<T>& table, centroid_filter<T> filter, index_t first,
                         index_t count, int* labels) {
  constexpr index_t height = index_t{short_vectors<Cols>} * lanes<T>;
  const auto scale = static_cast<T>(table.scale);
  T origin[Cols];
  std::copy_n(table.centre, Cols, origin);
  const T* rows = &table.values.wide()(first, 0);
  index_t done = 0;
  while (done + height <= count &&
         score_short_rows(rows + done * table.values.row_stride, table.values.col_stride, origin, scale,
                          filter, labels + done))
    done += height;
  return done;
}

template <class T, int... Less>
constexpr auto short_row_labellers(std::integer_sequence<int, Less...> /*cols_less_one*/) {
  return std::array{label_short_rows<Less + 1, T>...};
}

/// `filter` has groups of one. Returns how many rows from `first` on got labels that are surely right.
template <class T>
index_t label_short_rows(isa /*tag*/, const cluster_table<T>& table, const centroid_filter<T>& filter,
                         index_t first, index_t count, int* labels) {
  static constexpr auto kernels =
      short_row_labellers<T>(std::make_integer_sequence<int, most_short_cols<T>>{});
  return kernels[table.cols() - 1](table, filter, first, count, labels);
}
