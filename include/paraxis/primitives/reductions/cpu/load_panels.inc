// Packing: copies a block of a mapped table into panels. A strip is as many columns as a vector has lanes.

/// One row of a strip. The hardware prefetcher cannot predict that the strips to its right come next.
template <class P, class T>
[[gnu::always_inline]] inline vec<P> load_strip(const T* from) {
  __builtin_prefetch(from + 2 * cache_line / sizeof(T), 0, 2);
  return load<P>(from);
}

/// Whole vectors of the first `count` rows, of which the lanes past the last column become 0.
template <class P, class T>
void gather_narrow_rows(matrix_ref<const T> from, index_t count, P* to, index_t to_stride) {
  const auto is_column = first_lanes<P>(from.cols);
  for (index_t row = 0; row < count; ++row)
    store(to + row * to_stride, is_column ? load_strip<P>(from.data + row * from.row_stride) : vec<P>{});
}

/// Copies up to a strip of columns as they are, with zeros to their right. `cols_beyond` more follow it.
template <class P, class T>
void gather_strip(matrix_ref<const T> from, index_t cols_beyond, P* to, index_t to_stride) {
  index_t row = 0;
  if (from.cols == lanes<P> && from.col_stride == 1) {
    for (; row < from.rows; ++row)
      store(to + row * to_stride, load_strip<P>(from.data + row * from.row_stride));
  } else if (from.row_stride == 1) {
    for (; row + lanes<P> <= from.rows; row += lanes<P>) {
      vec<P> square[lanes<P>];
      PARAXIS_UNROLL
      for (int i = 0; i < lanes<P>; ++i) {
        // Prefetching a column that does not exist would cost a page-table walk.
        if (i < cols_beyond) __builtin_prefetch(from.data + (i + lanes<P>)*from.col_stride + row, 0, 2);
        square[i] = i < from.cols ? load<P>(from.data + i * from.col_stride + row) : vec<P>{};
      }
      transpose<P>(square);
      PARAXIS_UNROLL
      for (int i = 0; i < lanes<P>; ++i) store(to + (row + i) * to_stride, square[i]);
    }
  } else if (from.col_stride == 1 && from.cols > 0 && from.row_stride > 0) {
    // A vector of the last rows would reach past the table's end.
    row = std::max<index_t>(from.rows - ceil_div(lanes<P> - from.cols, from.row_stride), 0);
    gather_narrow_rows(from, row, to, to_stride);
  }
  for (index_t i = row; i < from.rows; ++i) store(to + i * to_stride, vec<P>{});
  for (index_t col = 0; col < from.cols; ++col) {
    const T* column = from.data + col * from.col_stride;
    for (index_t i = row; i < from.rows; ++i) {
      to[i * to_stride + col] = static_cast<P>(column[i * from.row_stride]);
    }
  }
}

/// Maps a strip of a table that is neither narrow nor transposed, and totals its columns. Whole vectors are
/// read.
template <class P, class T>
void map_strip(mapped_table<T> strip, P* to, index_t to_stride, column_total* totals) {
  P terms[4][lanes<P>] = {};
  for (index_t col = 0; col < strip.values.cols; ++col) {
    const column_map map = strip.columns != nullptr ? strip.columns[col] : column_map{};
    terms[0][col] = static_cast<P>(map.prescale);
    terms[1][col] = static_cast<P>(map.origin);
    terms[2][col] = static_cast<P>(map.factor);
    terms[3][col] = static_cast<P>(map.offset);
  }
  const vec<P> prescale = load<P>(terms[0]);
  const vec<P> origin = load<P>(terms[1]);
  const vec<P> factor = load<P>(terms[2]);
  const vec<P> offset = load<P>(terms[3]);

  vec<P> sum{};
  // In double, to show the rounding error of products in float.
  vec<double> squares[lanes<P> / lanes<double>] = {};
  vec<P> minimum = broadcast(std::numeric_limits<P>::max());
  vec<P> maximum = -minimum;
  const T* from = strip.values.wide().data;
  for (index_t row = 0; row < strip.values.rows; ++row) {
    const vec<P> value = load_strip<P>(from + row * strip.values.row_stride);
    vec<P> mapped = (value * prescale - origin) * factor - offset;
    if (strip.row_factors == nullptr) {
      sum += mapped;
    } else if (const auto row_factor = static_cast<P>(strip.row_factors[row]); row_factor != 0) {
      mapped *= row_factor;
      sum += mapped * row_factor;
    } else {
      store(to + row * to_stride, vec<P>{});
      continue;
    }
    store(to + row * to_stride, mapped);
    if (totals == nullptr) continue;
    PARAXIS_UNROLL
    for (int part = 0; part < lanes<P> / lanes<double>; ++part) {
      const vec<double> wide = load<double>(to + row * to_stride + part * lanes<double>);
      squares[part] += wide * wide;
    }
    minimum = minimum < value ? minimum : value;
    maximum = maximum > value ? maximum : value;
  }

  if (totals == nullptr) return;
  store(terms[0], sum);
  store(terms[2], minimum);
  store(terms[3], maximum);
  for (index_t col = 0; col < strip.values.cols; ++col) {
    totals[col].merge(
        {terms[0][col], squares[col / lanes<double>][col % lanes<double>], terms[2][col], terms[3][col]});
  }
}

/// Maps gathered panels of a transposed table in place: here each row has a column's map.
template <class P>
void map_transposed(const column_map* maps, const double* factors, index_t rows, index_t cols,
                    panels<P> block) {
  for (index_t row = 0; maps != nullptr && row < rows; ++row) {
    const auto prescale = static_cast<P>(maps[row].prescale);
    const auto origin = static_cast<P>(maps[row].origin);
    const auto factor = static_cast<P>(maps[row].factor);
    const auto offset = static_cast<P>(maps[row].offset);
    P* panel = block.data + row * block.row_stride;
    for (index_t col = 0; col < cols; col += panels<P>::width, panel += block.panel_stride) {
      PARAXIS_UNROLL
      for (index_t i = 0; i < panels<P>::width; i += lanes<P>) {
        store(panel + i, (load<P>(panel + i) * prescale - origin) * factor - offset);
      }
    }
  }
  for (index_t col = 0; factors != nullptr && col < cols; col += lanes<P>) {
    vec<P> factor{};
    for (int i = 0; i < lanes<P> && col + i < cols; ++i) factor[i] = static_cast<P>(factors[col + i]);
    P* strip = block.column(col);
    for (index_t row = 0; row < rows; ++row, strip += block.row_stride) {
      store(strip, factor == 0 ? vec<P>{} : load<P>(strip) * factor);
    }
  }
}

/// Packs whole panels; the padding right of the block's last column is finite but arbitrary. `totals`, if
/// given, accumulates the block's column totals, and needs a table that is not transposed. `stored` is the
/// block's values.
template <class P, class T, class Stored>
void load_panels(isa /*tag*/, const mapped_table<T>& block, const matrix_ref<const Stored>& stored,
                 const panels<P>& to, column_total* totals) {
  const bool has_map = block.columns != nullptr || block.row_factors != nullptr;
  const bool maps_strips = !block.is_transposed && (has_map || totals != nullptr);
  for (index_t col = 0; col < round_up(block.cols(), panels<P>::width); col += lanes<P>) {
    const index_t first = std::min(col, block.cols() - 1);
    const index_t width = std::clamp<index_t>(block.cols() - col, 0, lanes<P>);
    const matrix_ref<const Stored> strip = stored.middle_cols(first, width);
    P* packed = to.column(col);
    const auto map = [&]<class From>(const matrix_ref<const From>& from) {
      const column_map* columns = block.columns != nullptr ? block.columns + first : nullptr;
      map_strip(mapped_table<From>{from, columns, block.row_factors}, packed, to.row_stride,
                totals != nullptr ? totals + first : nullptr);
    };
    if constexpr (!narrow_scalar<Stored>) {
      if (maps_strips && width == lanes<P> && strip.col_stride == 1) {
        map(strip);
        continue;
      }
    }
    gather_strip(strip, block.cols() - col - width, packed, to.row_stride);
    if (maps_strips && width > 0) map(matrix_ref<const P>{packed, strip.rows, width, to.row_stride, 1});
  }
  if (block.is_transposed) map_transposed(block.columns, block.row_factors, block.rows(), block.cols(), to);
}
