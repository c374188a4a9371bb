// The int8 filter's kernels: rounding vectors to bytes, and shortlisting centroids by their products.

/// A bit for each lane in which `a` is at most `b`.
[[gnu::always_inline]] inline unsigned lanes_at_most(vec<float> a, float b) {
  std::uint16_t mask = 0;
  asm("vcmpleps {%2, %1, %0|%0, %1, %2}" : "=k"(mask) : "v"(a), "v"(broadcast(b)));
  return mask;
}

template <int Distance, class P, int... Lane>
[[gnu::always_inline]] inline vec<P> swap_lanes(vec<P> value, std::integer_sequence<int, Lane...> /*lanes*/) {
  return shuffle<P, (Lane ^ Distance)...>(value, value);
}

template <class P, int Distance = lanes<P> / 2>
[[gnu::always_inline]] inline P total_of(vec<P> value) {
  value += swap_lanes<Distance, P>(value, std::make_integer_sequence<int, lanes<P>>{});
  if constexpr (Distance > 1) return total_of<P, Distance / 2>(value);
  return value[0];
}

template <int Distance = lanes<float> / 2>
[[gnu::always_inline]] inline float least_of(vec<float> value) {
  constexpr auto each_lane = std::make_integer_sequence<int, lanes<float>>{};
  value = smaller<float>(value, swap_lanes<Distance, float>(value, each_lane));
  if constexpr (Distance > 1) return least_of<Distance / 2>(value);
  return value[0];
}

/// Centres and scales a vector of at least 16 values into `floats`, with zeros up to a whole register.
/// Returns their largest magnitude, which may miss a NaN.
template <class T>
[[gnu::always_inline]] inline float centre_vector(const T* values, const T* centre, T scale, index_t cols,
                                                  float* floats) {
  constexpr int width = lanes<float>;
  vec<float> largest{};
  const auto centre_from = [&](index_t col) __attribute__((always_inline)) {
    PARAXIS_UNROLL
    for (index_t i = col; i < col + width; i += lanes<T>) {
      const vec<T> centred = (load<T>(values + i) - load<T>(centre + i)) * scale;
      store<float, lanes<T>>(floats + i, __builtin_convertvector(centred, vec<float, lanes<T>>));
    }
    largest = larger<float>(magnitude(load<float>(floats + col)), largest);
  };
  store(floats + (cols - 1) / width * width, vec<float>{});
  for (index_t col = 0; col + width < cols; col += width) centre_from(col);
  centre_from(cols - width);
  return -least_of(-largest);
}

/// Rounds a vector to bytes, plus `bias`, as far as a whole register reaches. `floats` is scratch.
template <class T>
quantised quantise(const T* values, const T* centre, T scale, index_t cols, int bias, float* floats,
                   std::int8_t* bytes) {
  using words = vec<std::int32_t>;
  const float largest = std::max(centre_vector(values, centre, scale, cols, floats), quantised::smallest);
  const float steps = 127 / largest;
  vec<float> squares{};
  vec<float> errors{};
  vec<std::uint32_t> totals{};
  for (index_t col = 0; col < cols; col += lanes<float>) {
    // Adding this leaves the nearest integer in the last bits.
    constexpr float shifter = 0x1.8p23F;
    const vec<float> scaled = load<float>(floats + col) * steps;
    const auto bits =
        __builtin_bit_cast(vec<std::uint32_t>, scaled + shifter) - __builtin_bit_cast(std::uint32_t, shifter);
    const vec<float> error = scaled - __builtin_convertvector(__builtin_bit_cast(words, bits), vec<float>);
    squares += scaled * scaled;
    errors += error * error;
    totals += bits;
    using narrow = vec<std::int8_t, lanes<float>>;
    store<std::int8_t, lanes<float>>(bytes + col,
                                     __builtin_convertvector(bits + static_cast<unsigned>(bias), narrow));
  }
  const auto square = total_of<float>(squares);
  if (!is_finite_float(square) || largest > quantised::largest) return {};
  const float step = 1 / steps;
  const float residual = std::sqrt(total_of<float>(errors)) + int8_rounding * (2 * std::sqrt(square) + 1);
  return {step, square * step * step, residual * step,
          static_cast<std::int32_t>(total_of<std::uint32_t>(totals))};
}

/// One row's products with the centroids from `first` on.
struct product_row {
  static constexpr int most_vectors = 128;
  /// A number is quicker to broadcast from memory than to count in a register.
  static constexpr auto numbers = [] {
    std::array<std::int32_t, most_vectors> all{};
    std::iota(all.begin(), all.end(), 0);
    return all;
  }();

  const std::int32_t* products;
  centroid_terms centroids;
  int first;
  int vectors;  ///< Even.
  float step;
  float slack;

  /// The least that the scores of a vector of centroids can be.
  [[nodiscard, gnu::always_inline]] vec<float> floors(int vector) const {
    const index_t place = index_t{vector} * lanes<float>;
    const vec<float> dots = __builtin_convertvector(load<std::int32_t>(products + place), vec<float>) *
                            load<float>(centroids.step + first + place);
    return load<float>(centroids.base + first + place) -
           slack * load<float>(centroids.slack + first + place) - step * dots;
  }

  /// A key is a floor whose last bits are the number of its vector. Given `&` and `|`, GCC spends up to four
  /// instructions on this, which shows in the whole search.
  [[nodiscard, gnu::always_inline]] vec<float> keys(int vector) const {
    vec<float> key = floors(vector);
    asm("vpternlogd {$0xea, %2, %1, %0|%0, %1, %2, 0xea}"
        : "+v"(key)
        : "v"(broadcast(-most_vectors)), "v"(broadcast(numbers[vector])));
    return key;
  }

  [[nodiscard]] shortlist::entry entry_of(float key, int lane) const {
    return {key, first + (__builtin_bit_cast(std::int32_t, key) & (most_vectors - 1)) * lanes<float> + lane};
  }
};

/// Lists every centroid that is under the ceiling, by a second pass.
[[gnu::noinline]] inline void list_all_under_ceiling(product_row row, shortlist& list) {
  const float ceiling = list.ceiling;
  vec<float> rest = broadcast(list.rest);
  for (int vector = 0; vector < row.vectors; ++vector) {
    const vec<float> floors = row.floors(vector);
    rest = floors > ceiling ? smaller<float>(floors, rest) : rest;
    for (unsigned open = lanes_at_most(floors, ceiling); open != 0; open &= open - 1) {
      const int lane = __builtin_ctz(open);
      if (!list.add({floors[lane], row.first + vector * lanes<float> + lane})) return;
    }
  }
  list.rest = std::min(list.rest, least_of(rest));
}

/// Each lane keeps its two least keys. Seldom are both under the ceiling, so one pass usually does.
[[gnu::noinline]] inline void extend_shortlist(const product_row& given, shortlist& list) {
  const product_row row = given;
  vec<float> best = broadcast(2 * centroid_terms::never);
  vec<float> second = best;
  for (int vector = 0; vector < row.vectors; vector += 2) {
    const vec<float> even = row.keys(vector);
    const vec<float> odd = row.keys(vector + 1);
    const vec<float> low = smaller<float>(even, odd);
    second = smaller<float>(smaller<float>(larger<float>(even, odd), larger<float>(low, best)), second);
    best = smaller<float>(low, best);
  }
  const float least = least_of(best);
  if (least > list.ceiling) {
    list.rest = std::min(list.rest, least);
    return;
  }
  // A processor that is set to flush subnormal numbers would have lost the number in such a key.
  if (lanes_at_most(magnitude(best), std::numeric_limits<float>::min()) != 0) {
    list.count = -1;
    return;
  }
  list.lower_ceiling(row.centroids, row.entry_of(least, __builtin_ctz(lanes_at_most(best, least))));
  if (lanes_at_most(second, list.ceiling) != 0) return list_all_under_ceiling(row, list);
  list.rest = std::min(list.rest, least_of(best > list.ceiling ? best : second));
  for (unsigned open = lanes_at_most(best, list.ceiling); open != 0; open &= open - 1) {
    const int lane = __builtin_ctz(open);
    if (!list.add(row.entry_of(best[lane], lane))) return;
  }
}

/// The scaled squared distance between two vectors of at least 16 values, in `T`.
template <class T>
double quick_squared_distance(const T* row, const T* point, index_t cols, T scale) {
  constexpr index_t width = lanes<T>;
  const auto gaps = [&](index_t col) __attribute__((always_inline)) {
    return (load<T>(row + col) - load<T>(point + col)) * scale;
  };
  vec<T> sums[4] = {};
  index_t col = 0;
  for (; col + 4 * width <= cols; col += 4 * width) {
    PARAXIS_UNROLL
    for (index_t i = 0; i < 4; ++i) sums[i] += gaps(col + i * width) * gaps(col + i * width);
  }
  for (; col < cols; col += width) {
    const index_t repeated = std::max<index_t>(col + width - cols, 0);
    const vec<T> fresh = first_lanes<T>(repeated) ? vec<T>{} : gaps(col - repeated);
    sums[0] += fresh * fresh;
  }
  return total_of<T>((sums[0] + sums[1]) + (sums[2] + sums[3]));
}
