// The first stage's kernels. They work on rows of `band_width` numbers, a few vectors each.

template <class R>
inline constexpr int band_vectors = band_width / lanes<R>;

/// rows -= column(j) weights' below row j. Returns in `dots` every column's product with column j + 1, below
/// row j + 1. A j of -1 changes nothing.
template <class R>
void reflect_panel(isa /*tag*/, const matrix_ref<R>& rows, int j, const R* weights, R* dots) {
  constexpr int count = band_vectors<R>;
  const int pivot = std::max(j, 0);
  const int next = std::min(j + 1, band_width - 1);
  vec<R> by[count];
  vec<R> sums[count] = {};
  PARAXIS_UNROLL
  for (int i = 0; i < count; ++i) by[i] = load<R>(weights + i * lanes<R>);
  for (index_t row = j + 1; row < rows.rows; ++row) {
    R* entries = rows.data + row * band_width;
    const R own = entries[pivot];
    const R following = row > j + 1 ? entries[next] - own * weights[next] : 0;
    PARAXIS_UNROLL
    for (int i = 0; i < count; ++i) {
      const vec<R> x = load<R>(entries + i * lanes<R>) - own * by[i];
      store(entries + i * lanes<R>, x);
      sums[i] += following * x;
    }
  }
  PARAXIS_UNROLL
  for (int i = 0; i < count; ++i) store(dots + i * lanes<R>, sums[i]);
}
