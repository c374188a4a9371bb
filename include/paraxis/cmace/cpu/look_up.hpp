#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/primitives/fft/signals.hpp"

// Sums one table entry for each pixel. It is blocked so that many images use a few pixels' part of the table
// while that is in L1.
namespace paraxis::detail::cpu {

inline constexpr index_t pixels_in_a_word = 8;

/// Transposes 8-byte words: row w of `words` gets word w of each image in turn.
inline void transpose_words(matrix_ref<const std::uint8_t> x, matrix_ref<std::uint8_t> words) {
  const index_t whole = x.col_stride == 1 ? x.cols / pixels_in_a_word : 0;
  for (index_t row = 0; whole > 0 && row < x.rows; ++row) {
    const std::uint8_t* ahead = &x(std::min(row + 8, x.rows - 1), 0);
    for (index_t col = 0; col < x.cols; col += 64) __builtin_prefetch(ahead + col);
    for (index_t word = 0; word < whole; ++word)
      std::memcpy(&words(word, row * pixels_in_a_word), &x(row, word * pixels_in_a_word), pixels_in_a_word);
  }
  for (index_t col = whole * pixels_in_a_word; col < x.cols; ++col) {
    std::uint8_t* const to = &words(col / pixels_in_a_word, col % pixels_in_a_word);
    for (index_t row = 0; row < x.rows; ++row) to[row * pixels_in_a_word] = x(row, col);
  }
}

/// `table` starts at the word's first pixel.
inline void add_word(const std::uint8_t* word, index_t pixels, const double* table, index_t images,
                     double* sums) {
  const auto entry = [&](index_t pixel) { return table[pixel * grey_levels + word[pixel]]; };
  constexpr index_t size = pixels_in_a_word * grey_levels;
  for (index_t image = 0; image < images; ++image, word += pixels_in_a_word) {
    if (pixels == pixels_in_a_word) {
      __builtin_prefetch(table + size + image * 4 % size, 0, 2);
      sums[image] +=
          ((entry(0) + entry(1)) + (entry(2) + entry(3))) + ((entry(4) + entry(5)) + (entry(6) + entry(7)));
    } else {
      for (index_t pixel = 0; pixel < pixels; ++pixel) sums[image] += entry(pixel);
    }
  }
}

PARAXIS_INLINE void look_up(const executor& cpu, const matrix_ref<const std::uint8_t>& images,
                            const double* table, double* sums) {
  const partition bands{images.cols, 256};
  const index_t rounds = ceil_div(images.rows, index_t{1024} * cpu.threads);
  const partition blocks = partition::into(images.rows, rounds * cpu.threads, 16);
  cpu.for_each(blocks.count(), {}, [&](index_t block, int /*worker*/) {
    const matrix_ref<const std::uint8_t> x = images.middle_rows(blocks.first(block), blocks.size(block));
    const buffer<std::uint8_t> words =
        host_buffer<std::uint8_t>(bands.piece / pixels_in_a_word, blocks.piece * pixels_in_a_word + 64);
    double* const own = sums + blocks.first(block);
    std::fill_n(own, x.rows, 0.0);
    for (index_t band = 0; band < bands.count(); ++band) {
      transpose_words(x.middle_cols(bands.first(band), bands.size(band)), words.ref());
      const partition parts{bands.size(band), pixels_in_a_word};
      for (index_t word = 0; word < parts.count(); ++word) {
        add_word(&words.cref()(word, 0), parts.size(word),
                 table + (bands.first(band) + parts.first(word)) * grey_levels, x.rows, own);
      }
    }
  });
}

}  // namespace paraxis::detail::cpu
