// Scores a tile against every centroid, keeping each row's two best. See `centroid_filter`.

constexpr index_t widest_group(isa /*tag*/) {
  return tile_rows;
}

template <class T>
using label_vector = decltype(vec<T>{} < vec<T>{});

template <class T>
struct top_two {
  vec<T> best[tile_vectors];
  vec<T> second[tile_vectors];
  label_vector<T> label[tile_vectors];
};

/// Centres and scales a tile in place.
template <class T>
[[gnu::always_inline]] inline void centre_tile(const cluster_table<T>& table, T* tile,
                                               vec<T> (&squared_lengths)[tile_vectors]) {
  const auto scale = static_cast<T>(table.scale);
  const double* centre = table.centre;
  const index_t cols = table.cols();
  for (index_t col = 0; col < cols; ++col, tile += tile_height<T>) {
    const auto origin = static_cast<T>(centre[col]);
    PARAXIS_UNROLL
    for (index_t i = 0; i < tile_vectors; ++i) {
      const vec<T> value = (load<T>(tile + i * lanes<T>) - origin) * scale;
      store(tile + i * lanes<T>, value);
      squared_lengths[i] += value * value;
    }
  }
}

template <class T>
[[gnu::always_inline]] inline void update_top_two(vec<T> score, label_vector<T> candidate, vec<T>& best,
                                                  vec<T>& second, label_vector<T>& label) {
  const vec<T> winner = smaller<T>(score, best);
  second = smaller<T>(larger<T>(score, best), second);
  label = winner < best ? candidate : label;
  best = winner;
}

/// Sets the lanes of `ambiguous` whose best label may be wrong. The margin bounds |c|^2 by twice the sum of
/// the row's squared length and its squared distance.
template <class T>
[[gnu::always_inline]] inline void flag_ambiguous(const centroid_filter<T>& filter, vec<T> squared_length,
                                                  vec<T> best, vec<T> second, vec<T>& ambiguous) {
  const vec<T> margin = filter.error * (10 * squared_length + 9 * best) + filter.underflow;
  const vec<T> gap = smaller<T>(second - best, broadcast(filter.widest_margin));
  ambiguous = gap > margin ? ambiguous : broadcast(T{1});
}

template <class T>
[[gnu::always_inline]] inline void store_labels(int* to, label_vector<T> labels) {
  using narrow = vec<int, lanes<T>>;
  store<int, lanes<T>>(to, __builtin_convertvector(labels, narrow));
}

template <int Group, class T>
[[gnu::always_inline]] inline void score_group(const T* tile, index_t cols, const T* panel,
                                               vec<T> (&scores)[Group][tile_vectors]) {
  PARAXIS_UNROLL
  for (int j = 0; j < Group; ++j) {
    PARAXIS_UNROLL
    for (int i = 0; i < tile_vectors; ++i) scores[j][i] = broadcast(panel[j]);
  }
  for (index_t col = 0; col < cols; ++col, tile += tile_height<T>) {
    panel += Group;
    vec<T> values[tile_vectors];
    PARAXIS_UNROLL
    for (index_t i = 0; i < tile_vectors; ++i) values[i] = load<T>(tile + i * lanes<T>);
    PARAXIS_UNROLL
    for (int j = 0; j < Group; ++j) {
      PARAXIS_UNROLL
      for (int i = 0; i < tile_vectors; ++i) scores[j][i] += panel[j] * values[i];
    }
  }
}

/// Each row's two best among a group's scores, labelled by their places in it.
template <int Group, class T>
[[gnu::always_inline]] inline void rank_places(const vec<T> (&scores)[Group][tile_vectors], top_two<T>& top) {
  PARAXIS_UNROLL
  for (int i = 0; i < tile_vectors; ++i) {
    vec<T> best = scores[0][i];
    vec<T> second = broadcast(std::numeric_limits<T>::max());
    label_vector<T> label{};
    PARAXIS_UNROLL
    for (int j = 1; j < Group; ++j)
      update_top_two<T>(scores[j][i], j - label_vector<T>{}, best, second, label);
    top.best[i] = best;
    top.second[i] = second;
    top.label[i] = label;
  }
}

/// Think of the scores as a grid, with a line for each group. The best is the least of its line and of its
/// column, and the second best is the least of another line or of another column. So a score costs two
/// minima, where ranking it costs five operations. If two tie for best, the label may be neither's, or
/// padding.
template <int Group, class T>
[[gnu::noinline]] void score_centroids(const T* tile, index_t cols, const centroid_filter<T>& filter,
                                       top_two<T>& top) {
  vec<T> scores[Group][tile_vectors];
  score_group<Group>(tile, cols, filter.panels, scores);
  if (filter.groups == 1) return rank_places<Group, T>(scores, top);
  const auto least_of_line = [&](int i) __attribute__((always_inline)) {
    vec<T> least = scores[0][i];
    PARAXIS_UNROLL
    for (int j = 1; j < Group; ++j) least = smaller<T>(scores[j][i], least);
    return least;
  };
  vec<T> columns[Group][tile_vectors];
  top_two<T> lines;
  PARAXIS_UNROLL
  for (int i = 0; i < tile_vectors; ++i) {
    lines.best[i] = least_of_line(i);
    lines.second[i] = broadcast(std::numeric_limits<T>::max());
    lines.label[i] = label_vector<T>{};
    PARAXIS_UNROLL
    for (int j = 0; j < Group; ++j) columns[j][i] = scores[j][i];
  }
  for (index_t group = 1; group < filter.groups; ++group) {
    score_group<Group>(tile, cols, filter.panels + group * (cols + 1) * Group, scores);
    const auto first_label = static_cast<int>(group * Group) - label_vector<T>{};
    PARAXIS_UNROLL
    for (int i = 0; i < tile_vectors; ++i) {
      update_top_two<T>(least_of_line(i), first_label, lines.best[i], lines.second[i], lines.label[i]);
      PARAXIS_UNROLL
      for (int j = 0; j < Group; ++j) columns[j][i] = smaller<T>(scores[j][i], columns[j][i]);
    }
  }
  rank_places<Group, T>(columns, top);
  PARAXIS_UNROLL
  for (int i = 0; i < tile_vectors; ++i) {
    top.second[i] = smaller<T>(lines.second[i], top.second[i]);
    top.label[i] += lines.label[i];
  }
}

/// Overwrites the tile. Returns whether every label is certain.
template <class T>
bool score_tile(isa /*tag*/, const cluster_table<T>& table, const centroid_filter<T>& filter, T* tile,
                tile_scores<T>& out) {
  vec<T> squared_lengths[tile_vectors] = {};
  centre_tile(table, tile, squared_lengths);
  top_two<T> top;
  if (filter.group == 1) {
    score_centroids<1>(tile, table.cols(), filter, top);
  } else if (filter.group == 2) {
    score_centroids<2>(tile, table.cols(), filter, top);
  } else if (filter.group == 4) {
    score_centroids<4>(tile, table.cols(), filter, top);
  } else {
    score_centroids<tile_rows>(tile, table.cols(), filter, top);
  }

  vec<T> ambiguous{};
  PARAXIS_UNROLL
  for (index_t i = 0; i < tile_vectors; ++i) {
    flag_ambiguous(filter, squared_lengths[i], top.best[i], top.second[i], ambiguous);
    store(out.best + i * lanes<T>, top.best[i]);
    store(out.second + i * lanes<T>, top.second[i]);
    store(out.squared_length + i * lanes<T>, squared_lengths[i]);
    store_labels<T>(out.labels + i * lanes<T>, top.label[i]);
  }
  return is_zero<T>(ambiguous);
}
