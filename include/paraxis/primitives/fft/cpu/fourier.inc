// FFTs whose length is a power of two, with two real signals in each lane. Frequencies stay in digit-reversed
// order between the forward and inverse passes, since pointwise products do not depend on the order.

/// A vector of real parts and one of imaginary parts, as they lie in memory.
struct phasors {
  vec<double> re;
  vec<double> im;
};

constexpr index_t signals_at_once(isa /*tag*/) {
  return index_t{2} * lanes<double>;
}

[[gnu::always_inline]] inline phasors load_phasors(const double* from) {
  return {load<double>(from), load<double>(from + lanes<double>)};
}

[[gnu::always_inline]] inline void store_phasors(double* to, const phasors& value) {
  store(to, value.re);
  store(to + lanes<double>, value.im);
}

template <bool Conjugates>
[[gnu::always_inline]] inline phasors twiddled(const phasors& value, phasor root) {
  if constexpr (Conjugates)
    return {value.re * root.re + value.im * root.im, value.im * root.re - value.re * root.im};
  return {value.re * root.re - value.im * root.im, value.im * root.re + value.re * root.im};
}

template <int Radix, bool Inverse>
[[gnu::always_inline]] inline void butterfly(phasors (&x)[Radix]) {
  const auto sum_and_difference = [](phasors & a, phasors & b) __attribute__((always_inline)) {
    const phasors sum{a.re + b.re, a.im + b.im};
    b = {a.re - b.re, a.im - b.im};
    a = sum;
  };
  sum_and_difference(x[0], x[Radix / 2]);
  if constexpr (Radix == 4) {
    sum_and_difference(x[1], x[3]);
    sum_and_difference(x[0], x[1]);
    const phasors ahead{x[2].re + x[3].im, x[2].im - x[3].re};
    const phasors behind{x[2].re - x[3].im, x[2].im + x[3].re};
    x[2] = x[1];
    x[1] = Inverse ? behind : ahead;
    x[3] = Inverse ? ahead : behind;
  }
}

/// One butterfly pass over each `span` of `count` elements. `roots` has its twiddle factors, in order of use.
template <int Radix, bool Inverse, bool Twiddles>
void butterflies(double* values, index_t count, index_t span, const phasor* roots) {
  constexpr index_t width = signals_at_once({});
  const index_t part = span / Radix * width;
  for (double* first = values; first < values + count * width; first += Radix * part) {
    const phasor* root = roots;
    for (double* place = first; place < first + part; place += width, root += Radix - 1) {
      phasors x[Radix];
      PARAXIS_UNROLL
      for (index_t i = 0; i < Radix; ++i) {
        x[i] = load_phasors(place + i * part);
        if (Twiddles && Inverse && i > 0) x[i] = twiddled<true>(x[i], root[i - 1]);
      }
      butterfly<Radix, Inverse>(x);
      PARAXIS_UNROLL
      for (index_t i = 0; i < Radix; ++i) {
        if (Twiddles && !Inverse && i > 0) x[i] = twiddled<false>(x[i], root[i - 1]);
        store_phasors(place + i * part, x[i]);
      }
    }
  }
}

/// Transforms each `span` of `count` elements. Long spans recurse depth first, to stay in the cache.
template <bool Inverse>
void transform_spans(isa tag, double* values, index_t count, index_t span, const phasor* roots) {
  if (span == 4) return butterflies<4, Inverse, false>(values, count, span, roots);
  if (span < count && span >= 256) {
    for (index_t first = 0; first < count; first += span)
      transform_spans<Inverse>(tag, values + first * signals_at_once(tag), span, span, roots);
    return;
  }
  const index_t radix = radix_for(span);
  const index_t next = span / radix;
  if (Inverse) transform_spans<Inverse>(tag, values, count, next, roots + span - next);
  (radix == 4 ? butterflies<4, Inverse, true> : butterflies<2, Inverse, true>)(values, count, span, roots);
  if (!Inverse) transform_spans<Inverse>(tag, values, count, next, roots + span - next);
}

/// to = from * factors, with one factor for all the lanes at a frequency.
inline void multiply_spectra(isa tag, const double* from, const phasor* factors, index_t length, double* to) {
  for (index_t i = 0; i < length; ++i, from += signals_at_once(tag), to += signals_at_once(tag))
    store_phasors(to, twiddled<false>(load_phasors(from), factors[i]));
}

/// sums += conj(a) * b, lane by lane.
inline void add_cross_spectra(isa tag, const double* a, const double* b, index_t length, double* sums) {
  for (index_t i = 0; i < length * signals_at_once(tag); i += signals_at_once(tag)) {
    const phasors x = load_phasors(a + i);
    const phasors y = load_phasors(b + i);
    const phasors sum = load_phasors(sums + i);
    store_phasors(sums + i, {sum.re + x.re * y.re + x.im * y.im, sum.im + x.re * y.im - x.im * y.re});
  }
}

/// A whole group's samples, from a table of their channels.
inline void load_from_table(isa tag, const signal_set& signals, index_t first, double* to) {
  constexpr index_t width = signals_at_once({});
  const double* values[width];
  const double* tables[width];
  for (index_t i = 0; i < width; ++i) {
    values[i] = signals[first + i].values;
    tables[i] = signals.map.table + signals[first + i].channel * grey_levels;
  }
  const index_t stride = signals.values.col_stride;
  for (index_t at = 0, left = signals.length(); left > 0; --left, at += stride, to += signals_at_once(tag)) {
    PARAXIS_UNROLL
    for (index_t i = 0; i < width; ++i) to[i] = tables[i][static_cast<index_t>(values[i][at])];
  }
}

/// Row s of `out` gets the sth signal.
inline void store_signals(isa tag, const double* values, matrix_ref<double> out) {
  const bool is_whole = out.rows == signals_at_once(tag) && out.row_stride == 1;
  for (index_t at = 0; at < out.cols; ++at, values += signals_at_once(tag)) {
    __builtin_prefetch(&out(0, std::min(at + 24, out.cols - 1)), 1);
    __builtin_prefetch(&out(out.rows - 1, std::min(at + 24, out.cols - 1)), 1);
    if (is_whole) {
      store_phasors(&out(0, at), load_phasors(values));
    } else {
      for (index_t row = 0; row < out.rows; ++row) out(row, at) = values[row];
    }
  }
}
