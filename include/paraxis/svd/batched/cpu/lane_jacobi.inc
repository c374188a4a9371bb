// Jacobi sweeps over a group of small matrices, one in each lane of the vectors.

/// The matrices of a group, laid out like one `batch_item`'s workspace with a vector for each real number.
template <class T>
class lane_group {
 public:
  using R = real_of<T>;

  lane_group(const batch_job<T>& job, R* values)
      : rows_(job.rows()),
        cols_(job.cols()),
        v_rows_(job.right.first.rows),
        b_stride_(job.b_stride() * entry),
        v_stride_(job.v_stride() * entry),
        b_(values),
        v_(values + job.b_size() * entry),
        values_(values + job.values_start() * entry),
        is_hermitian_(job.is_hermitian),
        is_adjoint_(job.is_adjoint),
        threshold_(job.threshold()) {}

  /// 1 in each lane where anything was rotated, else 0.
  [[nodiscard]] vec<R> sweep() const {
    // Computing several rotations before applying any hides the latency of their square roots and divisions.
    constexpr index_t planned_together = 4;
    const pair_schedule schedule{pair_ordering::round_robin, cols_};
    vec<R> rotated{};
    for (index_t step = 0; step < schedule.steps(); ++step) {
      for (index_t slot = 0; slot < schedule.slots();) {
        lane_rotation rotations[planned_together];
        index_t count = 0;
        for (; count < planned_together && slot < schedule.slots(); ++slot) {
          const index_pair pair = schedule.at(step, slot);
          if (pair.first != pair.second) plan(pair, rotations[count++]);
        }
        for (index_t i = 0; i < count; ++i) {
          if (is_zero<R>(rotations[i].is_active)) continue;
          apply(rotations[i]);
          rotated = rotations[i].is_active > 0 ? rotations[i].is_active : rotated;
        }
      }
    }
    return rotated;
  }

  /// `batch_item::normalize`, for every lane at once.
  void normalize() const {
    const vec<R> one = broadcast(R{1});
    for (index_t col = 0; col < cols_; ++col) {
      R* left = b_at(0, col);
      R* right = v_ + col * v_stride_;
      const index_t left_rows = is_hermitian_ ? 0 : rows_;
      const vec<R> left_squares = squares_of(left, left_rows);
      const vec<R> length =
          square_roots<R>(left_squares > 2 * threshold_.least_diagonal ? left_squares : vec<R>{});
      const vec<R> stretch = v_rows_ > 0 ? square_roots<R>(squares_of(right, v_rows_)) : one;
      write(values_ + col * entry,
            {is_hermitian_ ? load<R>(b_at(col, col)) : length / (stretch > 0 ? stretch : one), vec<R>{}});
      if (v_rows_ == 0) continue;
      const number phase = is_adjoint_
                               ? leading_phase(left, rows_, threshold_.least_diagonal / static_cast<R>(rows_))
                               : leading_phase(right, v_rows_, 0);
      scale_by_phase(left, left_rows, phase, length);
      scale_by_phase(right, v_rows_, phase, stretch);
    }
  }

 private:
  static constexpr index_t entry = (is_complex<T> ? 2 : 1) * lanes<R>;

  struct number {
    vec<R> re;
    vec<R> im;
  };

  struct lane_rotation {
    vec<R> is_active;
    vec<R> cosine;
    number sine;
    vec<R> shift;
    index_t first;
    index_t second;
  };

  [[gnu::always_inline]] static number read(const R* from) {
    return {load<R>(from), is_complex<T> ? load<R>(from + lanes<R>) : vec<R>{}};
  }

  [[gnu::always_inline]] static void write(R* to, const number& value) {
    store<R>(to, value.re);
    if constexpr (is_complex<T>) store<R>(to + lanes<R>, value.im);
  }

  /// The real part of conj(a) b.
  [[gnu::always_inline]] static vec<R> along(const number& a, const number& b) {
    return is_complex<T> ? a.re * b.re + a.im * b.im : a.re * b.re;
  }

  [[gnu::always_inline]] static vec<R> squares_of(const R* column, index_t rows) {
    vec<R> squares{};
    for (index_t at = 0; at < rows * entry; at += entry)
      squares += along(read(column + at), read(column + at));
    return squares;
  }

  /// The conjugate of the first entry of largest magnitude, at length 1; or 1 if its squares are at most
  /// `least`.
  [[gnu::always_inline]] static number leading_phase(const R* column, index_t rows, R least) {
    vec<R> largest{};
    for (index_t at = 0; at < rows * entry; at += entry) {
      const vec<R> squares = squares_of(column + at, 1);
      largest = squares > largest ? squares : largest;
    }
    const vec<R> contender = largest > least ? largest * static_cast<R>(1 - 2 * sign_tie<R>) : largest;
    number winner{broadcast(R{1}), vec<R>{}};
    for (index_t at = (rows - 1) * entry; at >= 0; at -= entry) {
      const number value = read(column + at);
      const vec<R> squares = along(value, value);
      winner = {squares > contender ? value.re : winner.re, squares > contender ? value.im : winner.im};
    }
    const vec<R> length = square_roots<R>(along(winner, winner));
    return {winner.re / length, -winner.im / length};
  }

  /// A length of 0 leaves the column as long as it is.
  [[gnu::always_inline]] static void scale_by_phase(R* column, index_t rows, const number& phase,
                                                    vec<R> length) {
    const vec<R> factor = 1 / (length > 0 ? length : broadcast(R{1}));
    const number by{phase.re * factor, phase.im * factor};
    for (index_t at = 0; at < rows * entry; at += entry) {
      const number value = read(column + at);
      write(column + at, {along({by.re, -by.im}, value), by.re * value.im + by.im * value.re});
    }
  }

  [[nodiscard]] R* b_at(index_t row, index_t col) const { return b_ + col * b_stride_ + row * entry; }

  /// `rotation_threshold`'s test and Jacobi's rotation, for every lane. The batch's scaling keeps squares in
  /// range here.
  [[gnu::always_inline]] void plan(index_pair pair, lane_rotation& result) const {
    vec<R> first{};
    vec<R> second{};
    number coupling{};
    if (is_hermitian_) {
      first = load<R>(b_at(pair.first, pair.first));
      second = load<R>(b_at(pair.second, pair.second));
      coupling = read(b_at(pair.first, pair.second));
    } else {
      const R* x = b_at(0, pair.first);
      const R* y = b_at(0, pair.second);
      for (index_t at = 0; at < rows_ * entry; at += entry) {
        const number a = read(x + at);
        const number b = read(y + at);
        first += along(a, a);
        second += along(b, b);
        coupling.re += along(a, b);
        if constexpr (is_complex<T>) coupling.im += a.re * b.im - a.im * b.re;
      }
    }

    const vec<R> zero{};
    const vec<R> one = broadcast(R{1});
    const vec<R> pull = along(coupling, coupling);
    const vec<R> mean = first * second;
    const vec<R> least_pull = (mean < 0 ? -mean : mean) * (threshold_.relative * threshold_.relative);
    const vec<R> is_present =
        is_hermitian_ ? (pull > threshold_.absolute * threshold_.absolute ? one : zero)
                      : ((first < second ? first : second) >= threshold_.least_diagonal ? one : zero);
    result.is_active = pull > least_pull ? is_present : zero;

    const vec<R> half_gap = result.is_active > 0 ? (first - second) / 2 : one;
    const vec<R> root = square_roots<R>(half_gap * half_gap + pull);
    const vec<R> factor = result.is_active / (half_gap < 0 ? half_gap - root : half_gap + root);
    result.shift = factor * pull;
    const vec<R> tangent_squared = factor * result.shift;
    result.cosine = 1 - tangent_squared / (1 + tangent_squared + square_roots<R>(1 + tangent_squared));
    result.sine = {result.cosine * factor * coupling.re, result.cosine * factor * coupling.im};
    result.first = pair.first;
    result.second = pair.second;
  }

  [[gnu::always_inline]] static void rotate_columns(const lane_rotation& by, R* x, R* y, index_t rows) {
    const vec<R> cosine = by.cosine;
    const number sine = by.sine;
    for (index_t at = 0; at < rows * entry; at += entry) {
      const number a = read(x + at);
      const number b = read(y + at);
      write(x + at, {cosine * a.re + along(sine, b), cosine * a.im + sine.re * b.im - sine.im * b.re});
      write(y + at,
            {cosine * b.re - along({sine.re, -sine.im}, a), cosine * b.im - sine.re * a.im - sine.im * a.re});
    }
  }

  [[gnu::always_inline]] void apply(const lane_rotation& by) const {
    const index_t i = by.first;
    const index_t j = by.second;
    rotate_columns(by, v_ + i * v_stride_, v_ + j * v_stride_, v_rows_);
    if (!is_hermitian_) return rotate_columns(by, b_at(0, i), b_at(0, j), rows_);

    const vec<R> first = load<R>(b_at(i, i)) + by.shift;
    const vec<R> second = load<R>(b_at(j, j)) - by.shift;
    const number coupling = read(b_at(i, j));
    rotate_columns(by, b_at(0, i), b_at(0, j), rows_);
    write(b_at(i, i), {first, vec<R>{}});
    write(b_at(j, j), {second, vec<R>{}});
    write(b_at(i, j), {coupling.re * (1 - by.is_active), coupling.im * (1 - by.is_active)});
    for (const index_t col : {j, i}) {
      for (index_t row = 0; row < rows_; ++row) {
        const number value = read(b_at(row, col));
        write(b_at(col, row), {value.re, -value.im});
      }
    }
  }

  index_t rows_;
  index_t cols_;
  index_t v_rows_;
  index_t b_stride_;
  index_t v_stride_;
  R* b_;
  R* v_;
  R* values_;
  bool is_hermitian_;
  bool is_adjoint_;
  rotation_threshold<R> threshold_;
};

/// Transposes between one matrix after another (array of structures) and one matrix a lane (structure of
/// arrays).
template <class R>
void transpose_lanes(R* by_matrix, R* by_lane, index_t length, bool into_lanes) {
  for (index_t at = 0; at < length; at += lanes<R>) {
    const auto place = [&](bool is_lane, int i) {
      return is_lane ? by_lane + (at + i) * lanes<R> : by_matrix + i * length + at;
    };
    vec<R> square[lanes<R>];
    PARAXIS_UNROLL
    for (int i = 0; i < lanes<R>; ++i) square[i] = load<R>(place(!into_lanes, i));
    transpose<R>(square);
    PARAXIS_UNROLL
    for (int i = 0; i < lanes<R>; ++i) store<R>(place(into_lanes, i), square[i]);
  }
}

template <class R>
constexpr int lanes_of(isa /*tag*/) {
  return lanes<R>;
}

/// Sweeps one workspace in each lane to convergence, and normalises them. Each has `length` reals, a multiple
/// of the lanes, and `scratch` is as large as all of them.
template <class T, class R>
void sweep_lanes(isa /*tag*/, const batch_job<T>& job, R* workspaces, index_t length, R* scratch,
                 bool* converged) {
  transpose_lanes(workspaces, scratch, length, true);
  const lane_group<T> group(job, scratch);
  vec<R> rotated = broadcast(R{1});
  for (int sweep = 0; sweep < job.limits.most_sweeps && !is_zero<R>(rotated); ++sweep)
    rotated = group.sweep();
  group.normalize();
  for (int i = 0; i < lanes<R>; ++i) converged[i] = rotated[i] == 0;
  transpose_lanes(workspaces, scratch, length, false);
}
