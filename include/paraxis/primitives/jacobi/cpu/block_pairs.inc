// The work on one pair of blocks in a Jacobi sweep. Small matrices have a stride of `widest_pair`.

inline constexpr int dot_tile_cols = tile_rows / 2;

/// sums(i, j) += a[i]'b[j] over some rows, for 4 columns of a and `dot_tile_cols` of b.
inline void dot_tile(const double* const* a, const double* const* b, index_t first, index_t last,
                     double* sums) {
  vec<double> tile[4][dot_tile_cols] = {};
  for (index_t row = first; row < last; row += lanes<double>) {
    vec<double> right[dot_tile_cols];
    PARAXIS_UNROLL
    for (int j = 0; j < dot_tile_cols; ++j) right[j] = load<double>(b[j] + row);
    PARAXIS_UNROLL
    for (int i = 0; i < 4; ++i) {
      const vec<double> left = load<double>(a[i] + row);
      PARAXIS_UNROLL
      for (int j = 0; j < dot_tile_cols; ++j) tile[i][j] += left * right[j];
    }
  }
  PARAXIS_UNROLL
  for (int i = 0; i < 4; ++i) {
    PARAXIS_UNROLL
    for (int j = 0; j < dot_tile_cols; ++j) sums[i + j * widest_pair] += sum_lanes(tile[i][j]);
  }
}

/// Adds a[i]'b[j] to at least the upper triangle of `sums`, or only where i < `across` <= j if that is not 0.
/// Both lists hold `widest_pair` valid pointers.
template <class R>
void add_upper_dots(isa /*tag*/, const R* const* a, const R* const* b, index_t count, index_t across,
                    index_t length, R* sums) {
  const auto rows_of = [&](index_t last_col) { return across > 0 ? across : last_col + 1; };
  index_t whole = 0;
  if constexpr (std::is_same_v<R, double>) {
    constexpr index_t rows_together = 1024;
    whole = length / lanes<double> * lanes<double>;
    for (index_t first = 0; first < whole; first += rows_together) {
      for (index_t j = across; j < count; j += dot_tile_cols) {
        for (index_t i = 0; i < rows_of(j + dot_tile_cols - 1); i += 4)
          dot_tile(a + i, b + j, first, std::min(whole, first + rows_together), sums + i + j * widest_pair);
      }
    }
  }
  for (index_t j = across; whole < length && j < count; ++j) {
    for (index_t i = 0; i < rows_of(j); ++i)
      sums[i + j * widest_pair] += std::inner_product(a[i] + whole, a[i] + length, b[j] + whole, R{0});
  }
}

inline constexpr int mixed_rows = 3 * lanes<double>;

/// A micro-kernel: `tile_rows` linear combinations of the `depth` short columns in `chunk`.
inline void mix_tile(const double* chunk, index_t depth, const double* weights, double* const* to) {
  vec<double> tile[tile_rows][3] = {};
  for (index_t i = 0; i < depth; ++i, chunk += mixed_rows, weights += widest_pair) {
    vec<double> parts[3];
    PARAXIS_UNROLL
    for (index_t r = 0; r < 3; ++r) parts[r] = load<double>(chunk + r * lanes<double>);
    PARAXIS_UNROLL
    for (int j = 0; j < tile_rows; ++j) {
      PARAXIS_UNROLL
      for (index_t r = 0; r < 3; ++r) tile[j][r] += weights[j] * parts[r];
    }
  }
  PARAXIS_UNROLL
  for (int j = 0; j < tile_rows; ++j) {
    PARAXIS_UNROLL
    for (index_t r = 0; r < 3; ++r) store(to[j] + r * lanes<double>, tile[j][r]);
  }
}

/// Replaces the first `count` columns by combinations of the first `depth`: column i has the weight
/// weights[i * widest_pair + j] in the new column j.
inline void mix_columns(isa /*tag*/, double* const* columns, index_t depth, index_t count, index_t length,
                        const double* weights) {
  alignas(cache_line) double chunk[2 * widest_pair][mixed_rows];
  alignas(cache_line) double spare[tile_rows][mixed_rows];
  for (index_t row = 0; row < length; row += mixed_rows) {
    const index_t height = std::min<index_t>(mixed_rows, length - row);
    for (index_t i = 0; i < depth; ++i) {
      if (height < mixed_rows) {
        std::fill(std::copy_n(columns[i] + row, height, chunk[i]), chunk[i] + mixed_rows, 0.0);
        continue;
      }
      PARAXIS_UNROLL
      for (int r = 0; r < mixed_rows; r += lanes<double>) {
        store(chunk[i] + r, load<double>(columns[i] + row + r));
        __builtin_prefetch(columns[i] + row + mixed_rows + r, 1, 2);
      }
    }
    for (index_t first = 0; first < count; first += tile_rows) {
      const index_t wanted = std::min<index_t>(tile_rows, count - first);
      double* to[tile_rows];
      for (int j = 0; j < tile_rows; ++j)
        to[j] = j < wanted && height == mixed_rows ? columns[first + j] + row : spare[j];
      mix_tile(chunk[0], depth, weights + first, to);
      for (int j = 0; height < mixed_rows && j < wanted; ++j)
        std::copy_n(spare[j], height, columns[first + j] + row);
    }
  }
}

inline void mix_columns(isa /*tag*/, long double* const* columns, index_t depth, index_t count,
                        index_t length, const long double* weights) {
  long double old[widest_pair];
  for (index_t row = 0; row < length; ++row) {
    for (index_t i = 0; i < depth; ++i) old[i] = columns[i][row];
    for (index_t j = 0; j < count; ++j) {
      long double sum = 0;
      for (index_t i = 0; i < depth; ++i) sum += old[i] * weights[i * widest_pair + j];
      columns[j][row] = sum;
    }
  }
}

inline void transpose_block(double* block, index_t size) {
  for (index_t i = 0; i < size; i += lanes<double>) {
    for (index_t j = i; j < size; j += lanes<double>) {
      vec<double> upper[lanes<double>];
      vec<double> lower[lanes<double>];
      PARAXIS_UNROLL
      for (int c = 0; c < lanes<double>; ++c) {
        upper[c] = load<double>(block + (j + c) * widest_pair + i);
        lower[c] = load<double>(block + (i + c) * widest_pair + j);
      }
      transpose<double>(upper);
      if (i != j) transpose<double>(lower);
      PARAXIS_UNROLL
      for (int c = 0; c < lanes<double>; ++c) {
        store(block + (j + c) * widest_pair + i, lower[c]);
        store(block + (i + c) * widest_pair + j, upper[c]);
      }
    }
  }
}

/// Starts the rotations from the identity, and pads each matrix with zeros to `length`.
inline void start_block(const two_sided_problem<double>& problem, index_t length) {
  const index_t size = problem.a.rows;
  for (const matrix_ref<double>& rotations : {problem.left, problem.right}) {
    if (rotations.empty()) continue;
    std::fill_n(rotations.data, length * widest_pair, 0.0);
    for (index_t i = 0; i < size; ++i) rotations(i, i) = 1;
  }
  for (index_t col = 0; col < length; ++col)
    std::fill(&problem.a(col < size ? size : 0, col), &problem.a(length, col), 0.0);
}

/// A vectorised `sweep_block`. Rows are rotated as the columns of the transpose.
inline bool sweep_block(isa /*tag*/, const two_sided_problem<double>& problem, const pair_schedule& schedule,
                        const rotation_threshold<double>& threshold) {
  const index_t size = problem.a.rows;
  const index_t length = round_up(size, lanes<double>);
  start_block(problem, length);
  const auto apply_rotation = [&](const matrix_ref<double>& matrix, const planned_rotation<double>& pair,
                                  rotation<double> by) {
    if (!matrix.empty()) rotate(by.cosine, by.sine, &matrix(0, pair.first), &matrix(0, pair.second), length);
  };

  bool rotated = false;
  for (index_t step = 0; step < schedule.steps(); ++step) {
    planned_rotation<double> rotations[widest_block];
    planned_rotation<double>* end = rotations;
    for (index_t slot = 0; slot < schedule.slots(); ++slot) {
      *end = problem.plan(schedule.at(step, slot), threshold);
      end += end->first != end->second ? 1 : 0;
    }
    if (end == rotations) continue;
    rotated = true;
    for (const auto* pair = rotations; pair != end; ++pair) {
      apply_rotation(problem.a, *pair, pair->solution.right);
      apply_rotation(problem.right, *pair, pair->solution.right);
      apply_rotation(problem.left, *pair, pair->solution.left);
    }
    transpose_block(problem.a.data, size);
    for (const auto* pair = rotations; pair != end; ++pair)
      apply_rotation(problem.a, *pair, pair->solution.left);
    if (!problem.left.empty()) transpose_block(problem.a.data, size);
    for (const auto* pair = rotations; pair != end; ++pair) {
      problem.apply_left(*pair, pair->first);
      problem.apply_left(*pair, pair->second);
    }
  }
  return rotated;
}
