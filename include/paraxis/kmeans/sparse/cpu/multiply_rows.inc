// A sparse row times a dense panel, with a point in each lane.

/// A row's entries are converted, and then multiplied, so many at a time.
inline constexpr index_t entries_at_once = 512;
inline constexpr int widest_sweep = 8;  ///< In vectors.

/// Adds the entries' rows of the panel, times their values, to `Vectors` vectors of products.
template <int Vectors, class P, class Index>
void sweep_entries(const P* values, const Index* columns, index_t count, const P* panel, index_t stride,
                   P* products) {
  constexpr int ways = std::max(4 / Vectors, 1);  // They hide the latency of each other's additions.
  vec<P> sums[ways][Vectors] = {};
  const auto add = [&](int way, index_t entry) {
    const P* line = panel + columns[entry] * stride;
    PARAXIS_UNROLL
    for (index_t v = 0; v < Vectors; ++v) sums[way][v] += values[entry] * load<P>(line + v * lanes<P>);
  };
  index_t entry = 0;
  for (; entry + ways <= count; entry += ways) {
    PARAXIS_UNROLL
    for (int way = 0; way < ways; ++way) add(way, entry + way);
  }
  for (; entry < count; ++entry) add(0, entry);
  PARAXIS_UNROLL
  for (index_t v = 0; v < Vectors; ++v) {
    vec<P> total = load<P>(products + v * lanes<P>);
    PARAXIS_UNROLL
    for (int way = 0; way < ways; ++way) total += sums[way][v];
    store(products + v * lanes<P>, total);
  }
}

/// Covers the points from `first` on, in the widest sweeps that they fill.
template <int Vectors = widest_sweep, class P, class Index>
void sweep_points(const P* values, const Index* columns, index_t count, const row_products<P>& job,
                  P* products, index_t first = 0) {
  for (; job.points - first > index_t{Vectors - 1} * lanes<P>; first += index_t{Vectors} * lanes<P>)
    sweep_entries<Vectors>(values, columns, count, job.panel.data + first, job.panel.cols, products + first);
  if constexpr (Vectors > 1) sweep_points<Vectors / 2>(values, columns, count, job, products, first);
}

/// Writes some of a row's entries as `estimated_as` reads them. Returns how many are in columns with a base.
template <class T, class P, class Index>
index_t convert_entries(const cluster_table<T>& table, index_t row, const T* stored, const Index* columns,
                        index_t count, P* values) {
  const auto scale = estimate_scale<P>(table);
  using wider = std::common_type_t<P, T>;
  constexpr auto each_lane = std::make_integer_sequence<int, lanes<wider>>{};
  const T length = table.lengths != nullptr ? table.lengths[row] : 1;
  index_t i = 0;
  for (; table.based_cols == 0 && i + lanes<wider> <= count; i += lanes<wider>) {
    const auto wide = convert<wider>(load<T, lanes<wider>>(stored + i) / length, each_lane);
    store<P, lanes<wider>>(values + i, convert<P>(wide * scale, each_lane));
  }
  index_t based = 0;
  for (; i < count; ++i) {
    const T base = table.base_of(columns[i]);
    values[i] = estimated_as<P>(table, table.normalised(stored[i], row), base);
    based += base != 0 ? 1 : 0;
  }
  return based;
}

template <class T, class P, class Index>
void multiply_row(isa /*tag*/, const cluster_table<T>& table, const Index* all_columns, index_t row,
                  const row_products<P>& job) {
  P* products = &job.products(row, 0);
  std::fill_n(products, job.products.cols, P{0});
  vec<double> squares{};
  index_t based = 0;
  alignas(64) P values[entries_at_once + lanes<double>];
  for (index_t first = table.sparse.begins[row]; first < table.sparse.ends[row]; first += entries_at_once) {
    const index_t count = std::min(entries_at_once, table.sparse.ends[row] - first);
    const Index* columns = all_columns + first;
    based += convert_entries(table, row, table.sparse.values + first, columns, count, values);
    std::fill_n(values + count, lanes<double>, P{0});
    sweep_points(values, columns, count, job, products);
    for (index_t i = 0; i < count; i += lanes<double>)
      squares += load<double>(values + i) * load<double>(values + i);
  }
  job.put_square(table, row, sum_lanes(squares), based);
}
