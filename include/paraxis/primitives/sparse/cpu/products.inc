// A sparse line meets a strip: each of its entries gathers or scatters one of the strip's rows.

/// One row of a strip, in registers.
template <int Width>
struct strip_row {
  static constexpr int vectors = Width / lanes<double>;

  vec<double> parts[vectors] = {};

  [[gnu::always_inline]] void add(double scale, const double* row) {
    PARAXIS_UNROLL
    for (index_t i = 0; i < vectors; ++i) parts[i] += scale * load<double>(row + i * lanes<double>);
  }

  [[gnu::always_inline]] void add_to(double* row, double scale) const {
    PARAXIS_UNROLL
    for (index_t i = 0; i < vectors; ++i)
      store(row + i * lanes<double>, load<double>(row + i * lanes<double>) + scale * parts[i]);
  }
};

/// The entries of one line.
template <class T, class Index>
struct line_entries {
  static constexpr index_t lookahead = 28;

  const T* values;
  const Index* indices;
  index_t count;
  const Index* coming;  ///< The indices some entries further on, if the matrix goes on so far.

  [[gnu::always_inline]] line_entries(const sparse_ref<T>& x, const Index* all, index_t line)
      : values(x.values + x.offsets[line]),
        indices(all + x.offsets[line]),
        count(x.offsets[line + 1] - x.offsets[line]),
        coming(x.offsets[line + 1] + lookahead <= x.entries ? indices + lookahead : indices) {}

  /// A strip seldom fits the nearer caches.
  template <int Width>
  [[gnu::always_inline]] void prefetch(const double* strip, index_t i) const {
    PARAXIS_UNROLL
    for (int col = 0; col < Width; col += narrow_strip)
      __builtin_prefetch(strip + index_t{coming[i]} * Width + col);
  }
};

template <int Width, class T, class Index>
[[gnu::always_inline]] inline strip_row<Width> gather(const line_entries<T, Index>& line,
                                                      const line_product& product, double factor) {
  // Enough sums to hide a multiply-add's latency.
  constexpr int chains = std::max(1, 4 / strip_row<Width>::vectors);
  strip_row<Width> sums[chains];
  if (factor == 0) return {};
  const double* const strip = product.strip.data;
  index_t i = 0;
  for (; i + chains <= line.count; i += chains) {
    PARAXIS_UNROLL
    for (int j = 0; j < chains; ++j) {
      line.template prefetch<Width>(strip, i + j);
      sums[j].add(line.values[i + j], strip + index_t{line.indices[i + j]} * Width);
    }
  }
  for (; i < line.count; ++i) sums[0].add(line.values[i], strip + index_t{line.indices[i]} * Width);
  if (product.intercept != nullptr) sums[0].add(1, product.intercept);
  PARAXIS_UNROLL
  for (int v = 0; v < strip_row<Width>::vectors; ++v) {
    for (int j = 1; j < chains; ++j) sums[0].parts[v] += sums[j].parts[v];
    sums[0].parts[v] *= factor;
  }
  return sums[0];
}

template <int Width, class T, class Index>
void multiply_segment(isa /*tag*/, const sparse_ref<T>& x, const Index* indices, index_range lines,
                      const line_product& product, const matrix_ref<double>& out, bool adds) {
  for (const index_t line : lines) {
    double row[Width] = {};
    gather<Width>(line_entries<T, Index>(x, indices, line), product, product.factors[line]).add_to(row, 1);
    for (index_t col = 0; col < out.cols; ++col) out(line, col) = adds ? out(line, col) + row[col] : row[col];
  }
}

/// Adds these rows' share of [X 1]'Y to `sums`. Y is the product's strip if it is `given`, and else its
/// result.
template <int Width, class T, class Index>
void scatter_segment(isa /*tag*/, const sparse_ref<T>& x, const Index* indices, index_range rows,
                     const line_product& product, bool is_given, double* sums) {
  for (const index_t row : rows) {
    const double factor = product.factors[row];
    if (factor == 0) continue;
    const line_entries<T, Index> line(x, indices, row);
    strip_row<Width> y;
    if (is_given) {
      y.add(1, product.strip.data + row * Width);
    } else {
      y = gather<Width>(line, product, factor);
    }
    for (index_t i = 0; i < line.count; ++i) {
      line.template prefetch<Width>(sums, i);
      y.add_to(sums + index_t{line.indices[i]} * Width, line.values[i]);
    }
    y.add_to(sums + x.cols * Width, 1);
  }
}
