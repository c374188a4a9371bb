// The two engines. They are in assembly, which needs no target of its own, and no intrinsics' header.

/// Eight rows by two panels.
[[gnu::always_inline]] inline void multiply_by_vnni(const std::int8_t* rows, const int8_panels& right,
                                                    std::int32_t* out, index_t out_stride) {
  using words = vec<std::int32_t>;
  constexpr index_t width = int8_panels::width;
  const index_t depth = right.depth();
  words sums[8][2];
  PARAXIS_UNROLL
  for (auto& row : sums) {
    row[0] = load<std::int32_t>(right.totals) * -128;
    row[1] = load<std::int32_t>(right.totals + width) * -128;
  }
  for (index_t col = 0; col < right.length; col += 4) {
    words panels[2];
    __builtin_memcpy(&panels[0], right.data + col * width, sizeof(words));
    __builtin_memcpy(&panels[1], right.data + (depth + col) * width, sizeof(words));
    PARAXIS_UNROLL
    for (index_t i = 0; i < 8; ++i) {
      std::int32_t four = 0;
      __builtin_memcpy(&four, rows + i * depth + col, sizeof(four));
      const words left = broadcast(four);
      PARAXIS_UNROLL
      for (int j = 0; j < 2; ++j) {
        words sum = sums[i][j];
        asm("vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(left), "v"(panels[j]));
        sums[i][j] = sum;
      }
    }
  }
  PARAXIS_UNROLL
  for (index_t i = 0; i < 8; ++i) {
    store(out + i * out_stride, sums[i][0]);
    store(out + i * out_stride + width, sums[i][1]);
  }
}

template <int Tile>
[[gnu::always_inline]] inline void load_tile(const void* from, index_t stride) {
  asm volatile("tileloadd {(%0,%1,1), %%tmm%c2|tmm%c2, [%0+%1]}" ::"r"(from), "r"(stride), "i"(Tile)
               : "memory");
}

/// Stores a tile of sums, and clears it.
template <int Tile>
[[gnu::always_inline]] inline void flush_tile(void* to, index_t stride) {
  asm volatile("tilestored {%%tmm%c2, (%0,%1,1)|[%0+%1], tmm%c2}\n\ttilezero {%%|}tmm%c2" ::"r"(to),
               "r"(stride), "i"(Tile)
               : "memory");
}

template <int Sums, int Left, int Right>
[[gnu::always_inline]] inline void multiply_tiles() {
  asm volatile("tdpbssd {%%tmm%c2, %%tmm%c1, %%tmm%c0|tmm%c0, tmm%c1, tmm%c2}" ::"i"(Sums), "i"(Left),
               "i"(Right));
}

/// 32 rows by two panels at a time. Tiles 0 to 3 are the sums, 4 and 5 the rows, and 6 and 7 the panels.
inline void multiply_by_amx(const std::int8_t* rows, const int8_panels& right, index_t vectors,
                            std::int32_t* out, index_t out_stride) {
  struct alignas(64) tile_shapes {
    std::uint8_t palette[16] = {1};
    std::uint16_t row_bytes[16] = {64, 64, 64, 64, 64, 64, 64, 64};
    std::uint8_t rows[16] = {16, 16, 16, 16, 16, 16, 16, 16};
  };
  static constexpr tile_shapes shapes;
  constexpr index_t width = int8_panels::width;
  const index_t depth = right.depth();
  const index_t out_bytes = out_stride * 4;
  asm volatile("ldtilecfg %0" ::"m"(shapes));  // This also clears the tiles.
  for (index_t first = 0; first < vectors; first += 2 * width) {
    const std::int8_t* panel = right.data + first * depth;
    for (index_t col = 0; col < depth; col += 64) {
      load_tile<4>(rows + col, depth);
      load_tile<6>(panel + col * width, 64);
      multiply_tiles<0, 4, 6>();
      load_tile<7>(panel + (depth + col) * width, 64);
      multiply_tiles<1, 4, 7>();
      load_tile<5>(rows + width * depth + col, depth);
      multiply_tiles<2, 5, 6>();
      multiply_tiles<3, 5, 7>();
    }
    flush_tile<0>(out + first, out_bytes);
    flush_tile<1>(out + first + width, out_bytes);
    flush_tile<2>(out + width * out_stride + first, out_bytes);
    flush_tile<3>(out + width * out_stride + first + width, out_bytes);
  }
  asm volatile("tilerelease");
}

/// Multiplies up to a `unit` of rows, which are `right.depth()` apart and carry the engine's bias, by the
/// first `vectors` of `right`. It may read and write a whole `unit` of rows.
[[gnu::noinline]] inline void multiply_int8(int8_engine engine, const std::int8_t* rows, index_t count,
                                            int8_panels right, index_t vectors, std::int32_t* out,
                                            index_t out_stride) {
  if (engine.uses_tiles) return multiply_by_amx(rows, right, vectors, out, out_stride);
  for (index_t first = 0; first < vectors; first += int8_panels::unit) {
    for (index_t row = 0; row < count; row += 8)
      multiply_by_vnni(rows + row * right.depth(), right.from(first), out + row * out_stride + first,
                       out_stride);
  }
}
