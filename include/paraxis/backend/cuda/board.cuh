#pragma once

#include <cstdint>
#include <cstring>

#include "paraxis/backend/cuda/launch.cuh"

// Messages between the blocks of a co-operative kernel. A grid barrier and then a read would be three trips
// to the L2 cache and back. Here each word says itself whether it has arrived, so there is one.
namespace paraxis::detail::cuda {

template <class S>
struct number_pair {
  S first;
  S second;
};

/// Places for a pair of numbers each. The last bit of every 8 bytes is a stamp, so those are rounded by a
/// unit in the last place: both of two doubles, and the first of two floats.
///
/// A board starts as zeros, and a place is written in rounds 0, 1, 2 and so on. The caller sees to it that no
/// round is written until all who want it have read the one before.
template <class S>
class board {
 public:
  using message = number_pair<S>;

  static constexpr int words = sizeof(message) / sizeof(std::uint64_t);

  __device__ board(std::uint64_t* memory, int round) : memory_(memory), stamp_(~round & 1) {}

  __device__ void post(int place, const message& sent) const {
    letter bits;
    memcpy(&bits, &sent, sizeof(bits));
#pragma unroll
    for (std::uint64_t& word : bits.word) {
      const std::uint64_t to_even = (word + (word >> 1U & 1U)) & ~std::uint64_t{1};
      word = to_even | stamp_;
    }
    store_relaxed(memory_ + place * words, bits.word);
  }

  /// Calls `use(place, message)` for `first` and every `step`th place after it that is below `end`. Several
  /// are polled at once.
  template <int InFlight, class Use>
  __device__ void collect(int first, int end, int step, Use use) const {
    PARAXIS_ROLLED
    for (; first < end; first += InFlight * step) {
      letter letters[InFlight];
      bool is_awaited[InFlight];
#pragma unroll
      for (int i = 0; i < InFlight; ++i) is_awaited[i] = first + i * step < end;
      for (bool waits = true; waits;) {
#pragma unroll
        for (int i = 0; i < InFlight; ++i) {
          if (is_awaited[i]) load_relaxed(memory_ + (first + i * step) * words, letters[i].word);
        }
        waits = false;
#pragma unroll
        for (int i = 0; i < InFlight; ++i) waits |= is_awaited[i] = is_awaited[i] && !has_arrived(letters[i]);
      }
#pragma unroll
      for (int i = 0; i < InFlight; ++i) {
        if (first + i * step < end) use(first + i * step, opened(letters[i]));
      }
    }
  }

  [[nodiscard]] __device__ message await(int place) const {
    message found{};
    collect<1>(place, place + 1, 1, [&](int /*place*/, const message& arrived) { found = arrived; });
    return found;
  }

 private:
  struct letter {
    std::uint64_t word[words];
  };

  [[nodiscard]] __device__ bool has_arrived(const letter& bits) const {
    unsigned stale = 0;
#pragma unroll
    for (const std::uint64_t word : bits.word) stale |= static_cast<unsigned>(word) ^ stamp_;
    return (stale & 1U) == 0;
  }

  __device__ static message opened(letter bits) {
#pragma unroll
    for (std::uint64_t& word : bits.word) word &= ~std::uint64_t{1};
    message result;
    memcpy(&result, &bits, sizeof(bits));
    return result;
  }

  std::uint64_t* memory_;
  unsigned stamp_;
};

/// Several boards of one size.
template <class S>
struct board_set {
  std::uint64_t* memory;
  int places;

  [[nodiscard]] __device__ board_set from(index_t first) const {
    return {memory + first * places * board<S>::words, places};
  }
  [[nodiscard]] __device__ board<S> at(int index, int round) const {
    return {memory + index * places * board<S>::words, round};
  }
};

template <class S>
class cleared_boards {
 public:
  cleared_boards(const session& gpu, index_t count, index_t places)
      : places_(static_cast<int>(round_up(places, 16))),
        memory_(gpu.allocate<std::uint64_t>(count, places_ * board<S>::words)) {
    if (count > 0) fill_bytes(gpu, memory_, 0);
  }

  [[nodiscard]] board_set<S> ref() const { return {memory_.data(), places_}; }

 private:
  int places_;
  buffer<std::uint64_t> memory_;
};

}  // namespace paraxis::detail::cuda
