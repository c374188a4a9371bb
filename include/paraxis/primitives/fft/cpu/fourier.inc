// FFTs of one complex signal, by the four-step method: consecutive samples fill a vector's lanes, so the
// first transforms run along the vectors and the last across their lanes. Frequencies stay in that scrambled
// order, since pointwise products do not depend on it.

/// A vector of real parts and one of imaginary parts, as they lie in memory.
struct phasors {
  vec<double> re;
  vec<double> im;
};

inline constexpr index_t phasors_size = index_t{2} * lanes<double>;

constexpr index_t double_lanes(isa /*tag*/) {
  return lanes<double>;
}

[[gnu::always_inline]] inline phasors load_phasors(const double* from) {
  return {load<double>(from), load<double>(from + lanes<double>)};
}

[[gnu::always_inline]] inline void store_phasors(double* to, const phasors& value) {
  store(to, value.re);
  store(to + lanes<double>, value.im);
}

/// `root` is one phasor, or one for each lane.
template <bool Conjugates, class Root>
[[gnu::always_inline]] inline phasors twiddled(const phasors& value, const Root& root) {
  if constexpr (Conjugates)
    return {value.re * root.re + value.im * root.im, value.im * root.re - value.re * root.im};
  return {value.re * root.re - value.im * root.im, value.im * root.re + value.re * root.im};
}

/// (a, b) <- (a - i b, a + i b), or the other way round for an inverse.
template <bool Inverse>
[[gnu::always_inline]] inline void add_quarter_turns(phasors& a, phasors& b) {
  const phasors ahead{a.re + b.im, a.im - b.re};
  const phasors behind{a.re - b.im, a.im + b.re};
  a = Inverse ? behind : ahead;
  b = Inverse ? ahead : behind;
}

[[gnu::always_inline]] inline void sum_and_difference(phasors& a, phasors& b) {
  const phasors sum{a.re + b.re, a.im + b.im};
  b = {a.re - b.re, a.im - b.im};
  a = sum;
}

/// A DFT of odd length, from the sums and differences of the terms that mirror each other.
template <int Radix, bool Inverse>
[[gnu::always_inline]] inline void odd_butterfly(phasors (&x)[Radix]) {
  PARAXIS_UNROLL
  for (int j = 1; j <= Radix / 2; ++j) sum_and_difference(x[j], x[Radix - j]);
  phasors out[Radix] = {};
  PARAXIS_UNROLL
  for (int k = 0; k <= Radix / 2; ++k) {
    phasors even = x[0];
    phasors odd{};
    PARAXIS_UNROLL
    for (int j = 1; j <= Radix / 2; ++j) {
      const double angle = 2 * std::numbers::pi * (j * k % Radix) / Radix;  // A constant, once unrolled.
      even = {even.re + std::cos(angle) * x[j].re, even.im + std::cos(angle) * x[j].im};
      odd = {odd.re + std::sin(angle) * x[Radix - j].re, odd.im + std::sin(angle) * x[Radix - j].im};
    }
    if (k > 0) add_quarter_turns<Inverse>(even, odd);
    out[(Radix - k) % Radix] = odd;
    out[k] = even;
  }
  PARAXIS_UNROLL
  for (int k = 0; k < Radix; ++k) x[k] = out[k];
}

/// A DFT in registers, of length 2, 3, 4, 5 or 8.
template <int Radix, bool Inverse>
[[gnu::always_inline]] inline void butterfly(phasors (&x)[Radix]) {
  if constexpr (Radix % 2 == 1) {
    odd_butterfly<Radix, Inverse>(x);
  } else if constexpr (Radix == 2) {
    sum_and_difference(x[0], x[1]);
  } else {
    constexpr int half = Radix / 2;
    constexpr phasor eighth(std::numbers::sqrt2 / 2, -std::numbers::sqrt2 / 2);
    phasors even[half];
    phasors odd[half];
    PARAXIS_UNROLL
    for (int i = 0; i < half; ++i) {
      even[i] = x[2 * i];
      odd[i] = x[2 * i + 1];
    }
    butterfly<half, Inverse>(even);
    butterfly<half, Inverse>(odd);
    PARAXIS_UNROLL
    for (int i = 0; i < half; ++i) {
      x[i] = even[i];
      x[i + half] = Radix == 8 && i % 2 == 1 ? twiddled<Inverse>(odd[i], eighth) : odd[i];
      2 * i < half ? sum_and_difference(x[i], x[i + half]) : add_quarter_turns<Inverse>(x[i], x[i + half]);
    }
  }
}

/// One butterfly pass over each `span` of `count` vectors. `roots` has its twiddle factors, in order of use.
template <int Radix, bool Inverse, bool Twiddles = true>
void butterflies(double* values, index_t count, index_t span, const phasor* roots) {
  const index_t part = span / Radix * phasors_size;
  for (double* first = values; first < values + count * phasors_size; first += Radix * part) {
    const phasor* root = roots;
    for (double* place = first; place < first + part; place += phasors_size, root += Radix - 1) {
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

/// The pass that splits each `span` of `count` vectors, or its inverse.
template <bool Inverse>
void split_spans(double* values, index_t count, index_t span, const phasor* roots) {
  constexpr std::array passes{butterflies<2, Inverse>, butterflies<3, Inverse>, butterflies<4, Inverse>,
                              butterflies<5, Inverse>};
  (span == 4 ? butterflies<4, Inverse, false> : passes[radix_for(span) - 2])(values, count, span, roots);
}

/// Transforms each `span` of `count` vectors, a pass at a time.
template <bool Inverse>
void transform_spans(double* values, index_t count, index_t span, const phasor* roots) {
  const index_t next = span / radix_for(span);
  if (Inverse && next > 1) transform_spans<Inverse>(values, count, next, roots + span - next);
  split_spans<Inverse>(values, count, span, roots);
  if (!Inverse && next > 1) transform_spans<Inverse>(values, count, next, roots + span - next);
}

[[gnu::always_inline]] inline void transpose_phasors(phasors (&x)[lanes<double>]) {
  vec<double> re[lanes<double>];
  vec<double> im[lanes<double>];
  PARAXIS_UNROLL
  for (int i = 0; i < lanes<double>; ++i) {
    re[i] = x[i].re;
    im[i] = x[i].im;
  }
  transpose<double>(re);
  transpose<double>(im);
  PARAXIS_UNROLL
  for (int i = 0; i < lanes<double>; ++i) x[i] = {re[i], im[i]};
}

/// Transforms each of `count` vectors across its lanes, a square at a time. `roots` has the twiddle factor of
/// each vector's second lane, as phasors. An inverse first multiplies by the conjugates of any `gains`.
template <bool Inverse>
void transform_lanes(const double* from, index_t count, const double* roots, const double* gains,
                     double* to) {
  constexpr int side = lanes<double>;
  for (index_t first = 0; first < count * phasors_size; first += side * phasors_size, roots += phasors_size) {
    phasors x[side];
    PARAXIS_UNROLL
    for (int i = 0; i < side; ++i) {
      x[i] = load_phasors(from + first + i * phasors_size);
      if (Inverse && gains != nullptr)
        x[i] = twiddled<true>(x[i], load_phasors(gains + first + i * phasors_size));
    }
    Inverse ? butterfly<side, true>(x) : transpose_phasors(x);
    phasors powers[side] = {{}, load_phasors(roots)};
    PARAXIS_UNROLL
    for (int i = 1; i < side; ++i) {
      if (i > 1) powers[i] = twiddled<false>(powers[i / 2], powers[i - i / 2]);
      x[i] = twiddled<Inverse>(x[i], powers[i]);
    }
    Inverse ? transpose_phasors(x) : butterfly<side, false>(x);
    PARAXIS_UNROLL
    for (int i = 0; i < side; ++i) store_phasors(to + first + i * phasors_size, x[i]);
  }
}

/// Does a job's passes within the span at vector `first`. It goes depth first, so that each short span is
/// transformed, filtered and transformed back while it is in the cache.
inline void transform(isa tag, const fourier_job& job, index_t first, index_t span, const phasor* roots) {
  const index_t offset = first * phasors_size;
  double* const values = job.values + offset;
  if (span <= 128) {
    const double* const lane_roots = job.lane_roots + 2 * first;
    if (job.is_signal) {
      transform_spans<false>(values, span, span, roots);
      transform_lanes<false>(values, span, lane_roots, nullptr, values);
    }
    for (const auto& [gains, to] : job.inverses) {
      transform_lanes<true>(values, span, lane_roots, gains != nullptr ? gains + offset : nullptr,
                            to + offset);
      transform_spans<true>(to + offset, span, span, roots);
    }
    return;
  }
  const index_t next = span / radix_for(span);
  if (job.is_signal) split_spans<false>(values, span, span, roots);
  for (index_t part = 0; part < span; part += next)
    transform(tag, job, first + part, next, roots + span - next);
  for (const inverse_transform& inverse : job.inverses)
    split_spans<true>(inverse.to + offset, span, span, roots);
}

/// sums += conj(a) * b, over `count` vectors.
inline void add_cross_spectra(isa /*tag*/, const double* a, const double* b, index_t count, double* sums) {
  for (index_t i = 0; i < count * phasors_size; i += phasors_size) {
    const phasors product = twiddled<true>(load_phasors(b + i), load_phasors(a + i));
    const phasors sum = load_phasors(sums + i);
    store_phasors(sums + i, {sum.re + product.re, sum.im + product.im});
  }
}

/// Writes a signal, and then zeros, to the real or the imaginary parts of `count` vectors.
inline void load_signal(isa /*tag*/, const signal_set& signals, index_t number, index_t count, double* to) {
  index_t done = 0;
  const auto fill = [&](auto sample) {
    for (const index_t whole = signals.length() / lanes<double>; done < whole; ++done) {
      vec<double> samples;
      PARAXIS_UNROLL
      for (int i = 0; i < lanes<double>; ++i) samples[i] = sample(done * lanes<double> + i);
      store(to + done * phasors_size, samples);
    }
    for (index_t i = 0; i < lanes<double> && done < count; ++i) {
      const index_t at = done * lanes<double> + i;
      to[done * phasors_size + i] = at < signals.length() ? sample(at) : 0;
    }
    ++done;
  };
  if (number < signals.count()) {
    const double* const values = signals[number].values;
    const index_t channel = signals[number].channel;
    const index_t stride = signals.values.col_stride;
    if (signals.map.table != nullptr) {
      fill([=, table = signals.map.table + channel * grey_levels](index_t at) {
        return table[static_cast<index_t>(values[at * stride])];
      });
    } else if (signals.map.grid.count > 0) {
      fill([=, grid = signals.map.grid](index_t at) { return grid.bump(channel, values[at * stride]); });
    } else {
      fill([=](index_t at) { return values[at * stride]; });
    }
  }
  for (; done < count; ++done) store(to + done * phasors_size, vec<double>{});
}

/// Fills one row from the real or the imaginary parts of some vectors.
inline void store_signal(isa /*tag*/, const double* from, double scale, matrix_ref<double> out) {
  index_t at = 0;
  for (; at + lanes<double> <= out.cols; at += lanes<double>, from += phasors_size) {
    const vec<double> samples = scale * load<double>(from);
    if (out.col_stride == 1) {
      store(out.data + at, samples);
    } else {
      PARAXIS_UNROLL
      for (int i = 0; i < lanes<double>; ++i) out(0, at + i) = samples[i];
    }
  }
  for (; at < out.cols; ++at) out(0, at) = scale * *from++;
}
