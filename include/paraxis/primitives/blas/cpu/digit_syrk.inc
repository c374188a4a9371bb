// Turns a panel of floats into digits, and multiplies two panels of those.

/// Rounds vectors of floats to whole numbers of quanta, at random.
class random_rounding {
 public:
  random_rounding(vec<float> per_unit, std::uint64_t seed) : per_unit_(per_unit) {
    for (int i = 0; i < 4 * lanes<float>; ++i)
      random_[i % 4][i / 4] = static_cast<std::uint32_t>(substream(seed, i));
  }

  /// In the last 16 bits, plus 128. That makes the first byte the nearest multiple of 256, so that the second
  /// is a signed remainder. Four streams hide each other's latency.
  [[gnu::always_inline]] vec<std::int32_t> operator()(vec<float> values, int stream) {
    constexpr float whole_numbers = 0x1.8p23F;  // Floats near this are 1 apart.
    random_[stream] = random_[stream] * 747796405U + 2891336453U;
    const vec<float> noise = __builtin_bit_cast(vec<float>, random_[stream] >> 9 | 0x3F800000U) - 1.5F;
    return __builtin_bit_cast(vec<std::int32_t>, values * per_unit_ + noise + (whole_numbers + 128));
  }

 private:
  vec<float> per_unit_;
  vec<std::uint32_t> random_[4];
};

/// `values` has room for a whole panel, and its rows beyond `rows` are cleared.
inline void cut_into_digits(int8_engine engine, float* values, index_t rows, std::uint64_t seed,
                            digit_panel& to) {
  using words = vec<std::int32_t>;
  constexpr index_t width = digit_panel::width;
  constexpr index_t plane = width * digit_panel::rows;
  std::fill(values + rows * width, values + plane, 0.0F);
  vec<float> high = broadcast(1e-30F);
  vec<float> low{};
  for (index_t at = 0; at < plane; at += width) {
    high = larger<float>(load<float>(values + at), high);
    low = smaller<float>(load<float>(values + at), low);
  }
  const vec<float> per_unit = most_quanta / larger<float>(-low, high);
  for (index_t col = 0; col < width; ++col) to.quanta[col] = 1 / double{per_unit[col]};

  random_rounding rounded(per_unit, seed);
  const words bias = broadcast(engine.left_bias() != 0 ? static_cast<std::int32_t>(0x80808080U) : 0);
  words totals[2] = {};
  for (index_t top = 0; top < digit_panel::rows; top += 4 * width) {
    words digits[2][width];  // A word holds four rows of a column.
    for (index_t word = 0; word < width; ++word) {
      vec<std::uint32_t> bytes[2] = {};
      PARAXIS_UNROLL
      for (int i = 0; i < 4; ++i) {
        const words whole = rounded(load<float>(values + (top + 4 * word + i) * width), i);
        const words both[] = {((whole >> 8 & 255) ^ 128) - 128, (whole & 255) - 128};
        PARAXIS_UNROLL
        for (int half = 0; half < 2; ++half) {
          totals[half] += both[half];
          bytes[half] |= __builtin_bit_cast(vec<std::uint32_t>, both[half] & 255) << 8 * i;
        }
      }
      for (int half = 0; half < 2; ++half) digits[half][word] = __builtin_bit_cast(words, bytes[half]);
    }
    for (index_t half = 0; half < 2; ++half) {
      __builtin_memcpy(to.right + half * plane + top * width, digits[half], sizeof(digits[half]));
      transpose<std::int32_t>(digits[half]);
      for (index_t col = 0; col < width; ++col) {
        const words line = digits[half][col] ^ bias;
        __builtin_memcpy(to.left + half * plane + col * digit_panel::rows + top, &line, sizeof(line));
      }
    }
  }
  __builtin_memcpy(to.totals, totals, sizeof(totals));
}

/// Adds a'b to the first 16 rows and columns of `sums`.
inline void add_digit_products(int8_engine engine, const digit_panel& a, digit_panel& b,
                               const matrix_ref<double>& sums) {
  constexpr index_t width = digit_panel::width;
  alignas(cache_line) std::int32_t products[2][width][2][width];
  multiply_int8(engine, a.left, 2 * width, {b.right, b.totals, digit_panel::rows}, 2 * width,
                &products[0][0][0][0], 2 * width);
  for (index_t row = 0; row < width; ++row) {
    for (index_t col = 0; col < width; col += lanes<double>) {
      const auto of = [&](int left, int right) { return &products[left][row][right][col]; };
      const vec<double> whole =
          (load<double>(of(0, 0)) * 256 + load<double>(of(0, 1)) + load<double>(of(1, 0))) * 256 +
          load<double>(of(1, 1));
      double* sum = &sums(row, col);
      store(sum, load<double>(sum) + whole * a.quanta[row] * load<double>(b.quanta + col));
    }
  }
}
