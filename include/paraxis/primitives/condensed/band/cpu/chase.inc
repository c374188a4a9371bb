// A position of the bulge chase, as `bulge_step` needs it.

template <class R>
class chase_window {
 public:
  using line = band_line<R>;

  class tile {
   public:
    explicit tile(band_tile<R>& columns) : columns_(columns) {}

    [[nodiscard]] const line& column(int col) const { return columns_[col]; }
    void set_column(int col, const line& x) const { columns_[col] = x; }

    [[nodiscard]] line row(int at) const {
      line x;
      for (int col = 0; col < band_width; ++col) x.at[col] = columns_[col].at[at];
      return x;
    }

    void set_row(int at, const line& x) const {
      for (int col = 0; col < band_width; ++col) columns_[col].at[at] = x.at[col];
    }

    [[nodiscard]] line times(const line& x) const {
      vec<R> sums[2][count] = {};
      for (int col = 0; col < band_width; col += 2) {
        PARAXIS_UNROLL
        for (int i = 0; i < count; ++i) {
          sums[0][i] += x.at[col] * part(columns_[col], i);
          sums[1][i] += x.at[col + 1] * part(columns_[col + 1], i);
        }
      }
      line result;
      PARAXIS_UNROLL
      for (int i = 0; i < count; ++i) set_part(result, i, sums[0][i] + sums[1][i]);
      return result;
    }

    [[nodiscard]] line transposed_times(const line& x) const {
      line result;
      for (int i = 0; i < count; ++i) {
        vec<R> sums[lanes<R>];
        PARAXIS_UNROLL
        for (int lane = 0; lane < lanes<R>; ++lane) sums[lane] = products(columns_[i * lanes<R> + lane], x);
        set_part(result, i, sum_each<R>(sums));
      }
      return result;
    }

    /// Takes a b' + c d' away.
    void subtract(const line& a, const line& b, const line& c, const line& d) const {
      vec<R> firsts[count];
      vec<R> seconds[count];
      PARAXIS_UNROLL
      for (int i = 0; i < count; ++i) {
        firsts[i] = part(a, i);
        seconds[i] = part(c, i);
      }
      line* column = columns_.data();
      for (int col = 0; col < band_width; ++col, ++column) {
        const R first = b.at[col];
        const R second = d.at[col];
        PARAXIS_UNROLL
        for (int i = 0; i < count; ++i)
          set_part(*column, i, part(*column, i) - first * firsts[i] - second * seconds[i]);
      }
    }

   private:
    band_tile<R>& columns_;
  };

  explicit chase_window(chase_position<R>* own) : left(own->left), square(own->square), own_(own) {}

  static R entry(const line& x, int i) { return x.at[i]; }
  static R dot(const line& x, const line& y) { return sum_lanes(products(x, y)); }

  static line with_entry(const line& x, int at, R value) {
    line result;
    PARAXIS_UNROLL
    for (int i = 0; i < count; ++i) {
      const int lane = at - i * lanes<R>;
      set_part(result, i, first_lanes<R>(lane) != first_lanes<R>(lane + 1) ? broadcast(value) : part(x, i));
    }
    return result;
  }

  static line plus(const line& x, const line& y, R factor) {
    line result;
    PARAXIS_UNROLL
    for (int i = 0; i < count; ++i) set_part(result, i, part(x, i) + factor * part(y, i));
    return result;
  }

  static void store(R value, R* to) { *to = value; }
  static void store_from(int head, const line& x, R* to) {
    std::rotate_copy(x.at, x.at + head, x.at + band_width, to);
  }

  void send_reflector(int /*sweep*/, const line& u) const { own_->reflector = u; }
  void send_row(int /*sweep*/, const leading_row<line, R>& row) const { own_->row = row; }
  [[nodiscard]] line receive_reflector(int /*sweep*/) const { return own_[-1].reflector; }
  [[nodiscard]] leading_row<line, R> receive_row(int /*sweep*/) const { return own_[1].row; }

  tile left;
  tile square;

 private:
  static constexpr int count = band_width / lanes<R>;

  [[gnu::always_inline]] static vec<R> part(const line& x, int i) { return load<R>(x.at + i * lanes<R>); }
  [[gnu::always_inline]] static void set_part(line& x, int i, vec<R> value) {
    __builtin_memcpy(x.at + i * lanes<R>, &value, sizeof(value));
  }

  [[gnu::always_inline]] static vec<R> products(const line& x, const line& y) {
    vec<R> sum = part(x, 0) * part(y, 0);
    PARAXIS_UNROLL
    for (int i = 1; i < count; ++i) sum += part(x, i) * part(y, i);
    return sum;
  }

  chase_position<R>* own_;
};

template <class R>
void chase_at(isa /*tag*/, const chase_job<R>& job, chase_position<R>* all, int position, int sweep) {
  chase_window<R> window(all + position);
  bulge_step(job, window, position, sweep).run();
}
