// Applies the chase's reflectors to a row-major strip of a few vectors.

inline constexpr int strip_vectors = vector_bytes == 64 ? 4 : 2;

template <class R>
constexpr index_t strip_width(isa /*tag*/) {
  return strip_vectors * lanes<R>;
}

/// `rows` starts at the group's first row.
template <class R>
[[gnu::always_inline]] inline void apply_group(const reflector_group<R>& group, R* rows) {
  constexpr int size = reflector_group<R>::size;
  constexpr index_t width = strip_width<R>({});
  vec<R> along[size][strip_vectors] = {};
  for (int row = 0; row < group.height; ++row) {
    PARAXIS_UNROLL
    for (int j = 0; j < strip_vectors; ++j) {
      const vec<R> x = load<R>(rows + row * width + j * lanes<R>);
      PARAXIS_UNROLL
      for (int i = 0; i < size; ++i) along[i][j] += group.entries[row][i] * x;
    }
  }
  // The last reflector acts first.
  PARAXIS_UNROLL
  for (int later = size - 1; later > 0; --later) {
    PARAXIS_UNROLL
    for (int i = 0; i < later; ++i) {
      PARAXIS_UNROLL
      for (int j = 0; j < strip_vectors; ++j) along[i][j] -= group.overlaps[later][i] * along[later][j];
    }
  }
  for (int row = 0; row < group.height; ++row, rows += width) {
    R entries[size];
    PARAXIS_UNROLL
    for (int i = 0; i < size; ++i) entries[i] = group.entries[row][i];
    PARAXIS_UNROLL
    for (int j = 0; j < strip_vectors; ++j) {
      vec<R> x = load<R>(rows + j * lanes<R>);
      PARAXIS_UNROLL
      for (int i = 0; i < size; ++i) x -= entries[i] * along[i][j];
      store(rows + j * lanes<R>, x);
    }
  }
}

/// Applies `count` groups of one position, from the one whose first row is `rows` upwards.
template <class R>
void apply_groups(isa /*tag*/, const reflector_group<R>* groups, index_t count, R* rows) {
  constexpr index_t step = reflector_group<R>::size * strip_width<R>({});
  for (index_t i = 0; i < count; ++i) {
    const auto* ahead = reinterpret_cast<const char*>(groups + std::min(i + 2, count - 1));
    for (std::size_t byte = 0; byte < sizeof(*groups); byte += 64) __builtin_prefetch(ahead + byte);
    apply_group(groups[i], rows - i * step);
  }
}
