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

  struct letter {
    std::uint64_t word[words];
  };

  __device__ board(std::uint64_t* memory, int places, int round)
      : memory_(memory), places_(places), stamp_(~round & 1) {}

  __device__ void post(int place, const message& sent) const {
    letter bits;
    memcpy(&bits, &sent, sizeof(bits));
#pragma unroll
    for (int i = 0; i < words; ++i) {
      const std::uint64_t word = bits.word[i];
      const std::uint64_t to_even = (word + (word >> 1U & 1U)) & ~std::uint64_t{1};
      memory_[i * places_ + place] = to_even | stamp_;
    }
  }

  /// Calls `use(place, message)` for `first` and every `step`th place after it that is below `end`. Several
  /// are polled at once.
  template <int InFlight, class Use>
  __device__ void collect(int first, int end, int step, Use use) const {
    for (; first < end; first += InFlight * step) {
      letter letters[InFlight];
      for (unsigned missing = 1; missing != 0;) {
#pragma unroll
        for (int i = 0; i < InFlight; ++i)
          letters[i] = first + i * step < end ? look(first + i * step) : blank();
        missing = 0;
#pragma unroll
        for (const letter& bits : letters) {
#pragma unroll
          for (const std::uint64_t word : bits.word) missing |= (static_cast<unsigned>(word) ^ stamp_) & 1U;
        }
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
  [[nodiscard]] __device__ letter look(int place) const {
    letter bits;
#pragma unroll
    for (int i = 0; i < words; ++i) bits.word[i] = memory_[i * places_ + place];
    return bits;
  }

  [[nodiscard]] __device__ letter blank() const {
    letter bits;
#pragma unroll
    for (std::uint64_t& word : bits.word) word = stamp_;
    return bits;
  }

  __device__ static message opened(letter bits) {
#pragma unroll
    for (std::uint64_t& word : bits.word) word &= ~std::uint64_t{1};
    message result;
    memcpy(&result, &bits, sizeof(bits));
    return result;
  }

  volatile std::uint64_t* memory_;
  int places_;
  unsigned stamp_;
};

/// Several boards of one size.
template <class S>
struct board_set {
  std::uint64_t* memory;
  int places;

  [[nodiscard]] __device__ board<S> at(index_t index, int round) const {
    return {memory + index * places * board<S>::words, places, round};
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
