// The steps that rank one row's centroids. See `centroid_panels`.

/// Some rows' scores for one panel.
inline void score_panel(isa /*tag*/, const matrix_ref<const float>& rows,
                        const matrix_ref<const float>& panel, const matrix_ref<float>& scores) {
  // Four rows that tiles of six leave over would read the panel twice, in pairs.
  const index_t first = panel.cols == index_t{4} * lanes<float> && rows.rows % 6 >= 4 ? 4 : 0;
  if (first > 0)
    unpacked_tile<4, 4, lanes<float>>(rows.data, rows.row_stride, panel, scores.data, scores.row_stride);
  if (first < rows.rows)
    unpacked_strips<4, lanes<float>>(rows.corner(first, 0), panel, scores.corner(first, 0));
}

/// Rounds a row, centred and scaled, to float, and appends a 1. Returns its squared length.
inline double frame_row(isa /*tag*/, const double* row, index_t cols, const double* centre, double scale,
                        float* framed) {
  constexpr int step = lanes<double>;
  vec<double> squares{};
  index_t col = 0;
  for (; col + step <= cols; col += step) {
    const vec<double> values = (load<double>(row + col) - load<double>(centre + col)) * scale;
    store<float, step>(framed + col, __builtin_convertvector(values, vec<float, step>));
    squares += values * values;
  }
  double squared_length = sum_lanes(squares);
  for (; col < cols; ++col) {
    const double value = (row[col] - centre[col]) * scale;
    framed[col] = static_cast<float>(value);
    squared_length += value * value;
  }
  framed[cols] = 1;
  return squared_length;
}

/// Score i belongs to group i mod `groups`. Both counts are whole vectors.
inline void group_minima(isa /*tag*/, const float* scores, index_t count, index_t groups, float* minima) {
  for (index_t group = 0; group < groups; group += lanes<float>) {
    vec<float> least = load<float>(scores + group);
    for (index_t i = group + groups; i < count; i += groups)
      least = smaller<float>(load<float>(scores + i), least);
    store(minima + group, least);
  }
}

/// The mth least of `Count` values, by counting. Unlike a selection, it has no branches to mispredict.
template <index_t Count>
float mth_least(isa /*tag*/, const float* values, index_t m) {
  const vec<float> none = broadcast(std::numeric_limits<float>::max());
  vec<float> least = none;
  for (index_t first = 0; first < Count; first += lanes<float>) {
    const vec<float> own = load<float>(values + first);
    decltype(own < own) at_most{};
    PARAXIS_UNROLL
    for (index_t i = 0; i < Count; ++i) at_most = values[i] <= own ? at_most + 1 : at_most;
    least = smaller<float>(at_most >= static_cast<int>(m) ? own : none, least);
  }
  float found = least[0];
  PARAXIS_UNROLL
  for (int lane = 1; lane < lanes<float>; ++lane) found = std::min<float>(found, least[lane]);
  return found;
}

/// Sets each listed centroid's key to its squared distance from the row. Each takes a lane, and adds its
/// columns in order, so these are the very sums that label the rows of a long table.
template <class T>
void measure_listed(isa /*tag*/, const double* row, const matrix_ref<const T>& points, double scale,
                    ranked_centroid* list, index_t count) {
  constexpr int step = lanes<double>;
  for (index_t first = 0; first < count; first += step) {
    const T* listed[step];
    for (int i = 0; i < step; ++i) listed[i] = &points(list[std::min(first + i, count - 1)].label, 0);
    vec<double> sums{};
    index_t col = 0;
    for (; col + step <= points.cols; col += step) {
      vec<double> gaps[step];
      PARAXIS_UNROLL
      for (int i = 0; i < step; ++i) gaps[i] = load<double>(row + col) - load<double>(listed[i] + col);
      transpose<double>(gaps);
      PARAXIS_UNROLL
      for (vec<double> gap : gaps) {
        if constexpr (std::is_same_v<T, double>) gap *= scale;
        sums += gap * gap;
      }
    }
    for (; col < points.cols; ++col) {
      vec<double> gap{};
      PARAXIS_UNROLL
      for (int i = 0; i < step; ++i) gap[i] = listed[i][col];
      gap = (row[col] - gap) * scale;
      sums += gap * gap;
    }
    for (index_t i = first; i < std::min(first + step, count); ++i) list[i].key = sums[i - first];
  }
}

/// Sorts a short list by counting the entries ahead of each, again so that no branch depends on a key.
inline void sort_by_counting(isa /*tag*/, const ranked_centroid* list, index_t count,
                             ranked_centroid* sorted) {
  constexpr int step = lanes<double>;
  for (index_t first = 0; first < count; first += step) {
    vec<double> keys{};
    vec<double> labels{};
    PARAXIS_UNROLL
    for (int i = 0; i < step; ++i) {
      const ranked_centroid& own = list[std::min(first + i, count - 1)];
      keys[i] = own.key;
      labels[i] = own.label;
    }
    vec<double> places{};
    for (index_t other = 0; other < count; ++other) {
      const vec<double> if_tied =
          static_cast<double>(list[other].label) < labels ? broadcast(1.0) : vec<double>{};
      const vec<double> unless_less = list[other].key == keys ? if_tied : vec<double>{};
      places += list[other].key < keys ? broadcast(1.0) : unless_less;
    }
    for (index_t i = first; i < std::min(first + step, count); ++i)
      sorted[static_cast<index_t>(places[i - first])] = list[i];
  }
}
