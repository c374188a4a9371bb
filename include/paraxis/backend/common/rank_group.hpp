#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "paraxis/core/fault.hpp"
#include "paraxis/core/serialization.hpp"

namespace paraxis::detail {

/// Blocking, ordered point-to-point messages between the ranks of one job.
class rank_link {
 public:
  rank_link(int rank, int size) : rank_(rank), size_(size) {}
  virtual ~rank_link() = default;
  rank_link(const rank_link&) = delete;
  rank_link& operator=(const rank_link&) = delete;

  virtual void send(int to, const byte_buffer& bytes) = 0;
  virtual byte_buffer receive(int from) = 0;

 private:
  friend class rank_group;

  int rank_;
  int size_;
  int depth_ = 0;  ///< The nesting depth of `together`.
};

/// The MPI ranks that share a call; by default, only this one.
///
/// Every collective is an all-reduce: a reduction up a fixed binomial tree, then a broadcast down it. A rank
/// that has failed sends its exception in place of a value, so the others never deadlock.
class rank_group {
 public:
  rank_group() = default;
  explicit rank_group(std::shared_ptr<rank_link> link) : link_(std::move(link)) {}

  [[nodiscard]] int rank() const { return link_ ? link_->rank_ : 0; }
  [[nodiscard]] int size() const { return link_ ? link_->size_ : 1; }
  [[nodiscard]] bool is_alone() const { return size() == 1; }

  /// Runs `work` on every rank. If it throws on any, the lowest such rank's exception is rethrown on all.
  template <class Work>
  auto together(Work work) const {
    if (is_alone()) return work();
    if constexpr (std::is_void_v<decltype(work())>) {
      run_together(work);
    } else {
      std::optional<decltype(work())> result;
      run_together([&] { result.emplace(work()); });
      return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): else it has thrown.
    }
  }

  /// `merge(lower, higher)` accumulates into its first argument, in rank order. Every rank gets the same
  /// bits.
  template <class V, class Merge>
  [[nodiscard]] V all_reduce(V own, Merge merge) const {
    if (is_alone()) return own;
    const auto merge_bytes = [&](const byte_buffer& lower, const byte_buffer& higher) {
      V value = deserialize<V>(lower);
      merge(value, deserialize<V>(higher));
      return serialize(value);
    };
    const message agreed = all_reduce_message(message_of(sizeof(V), serialize(own)), merge_bytes);
    if (agreed.failure) agreed.failure.raise();
    return deserialize<V>(agreed.value);
  }

  template <class V>
  [[nodiscard]] V sum(V own) const {
    return all_reduce(own, [](V& total, V other) { total += other; });
  }

  template <class V>
  [[nodiscard]] std::vector<V> sum(std::vector<V> own) const {
    return all_reduce(std::move(own), [](std::vector<V>& total, const std::vector<V>& other) {
      if (total.size() != other.size()) throw invalid_input(different_calls);
      std::ranges::transform(total, other, total.begin(), std::plus());
    });
  }

  template <class V>
  [[nodiscard]] V largest(V own) const {
    return all_reduce(own, [](V& most, V other) { most = std::max(most, other); });
  }

  [[nodiscard]] bool all(bool holds) const { return sum(holds ? 0 : 1) == 0; }

  /// Concatenates in rank order.
  template <class V>
  [[nodiscard]] std::vector<V> all_gather(std::vector<V> own) const {
    return all_reduce(std::move(own), [](std::vector<V>& list, const std::vector<V>& other) {
      list.insert(list.end(), other.begin(), other.end());
    });
  }

  /// The root is rank 0.
  template <class V>
  [[nodiscard]] V broadcast(V own) const {
    return all_reduce(rank() == 0 ? std::move(own) : V{}, [](V& /*kept*/, const V& /*other*/) {});
  }

  /// Throws unless `options()` serialises to the same bytes on every rank. It is not called on a single rank.
  template <class Pack>
  void require_same(Pack options) const {
    if (is_alone()) return;
    static_cast<void>(all_reduce(options(), [](const byte_buffer& lower, const byte_buffer& higher) {
      require(lower == higher, "the ranks were given different options");
    }));
  }

 private:
  static constexpr const char* different_calls = "the ranks did not all make the same call";
  using byte_merge = std::function<byte_buffer(const byte_buffer&, const byte_buffer&)>;

  struct message {
    int nesting = 0;  ///< 2 * depth where a `together` ends, and 2 * depth + 1 in a collective inside it.
    std::size_t value_size = 0;
    fault failure{};
    byte_buffer value{};

    static auto fields(auto& self) {
      return std::tie(self.nesting, self.value_size, self.failure, self.value);
    }
  };

  /// A function, since GCC 12 warns wrongly of a message whose braces hold a call that may throw.
  [[nodiscard]] message message_of(std::size_t value_size, byte_buffer value) const {
    return {2 * link_->depth_ + 1, value_size, {}, std::move(value)};
  }

  void run_together(const std::function<void()>& work) const {
    const int nesting = 2 * ++link_->depth_;
    const auto close = [&](const fault& own) {
      --link_->depth_;
      const fault agreed =
          all_reduce_message({nesting, 0, own}, [](const byte_buffer& none, const byte_buffer&) {
            return none;
          }).failure;
      if (agreed != own) agreed.raise();
    };
    try {
      work();
    } catch (...) {
      close(fault::current());
      throw;
    }
    close({});
  }

  /// Ranks that are nested deeper in `together` run one all-reduce for each level that they unwind. This rank
  /// joins those until they reach its own level.
  [[nodiscard]] message all_reduce_message(message own, const byte_merge& merge) const {
    const int nesting = own.nesting;
    message agreed = reduce_and_broadcast(std::move(own), merge);
    while (agreed.nesting > nesting) agreed = reduce_and_broadcast({nesting, 0, agreed.failure}, merge);
    return agreed;
  }

  [[nodiscard]] message reduce_and_broadcast(message own, const byte_merge& merge) const {
    int gap = 1;
    for (; gap < size() && (rank() & gap) == 0; gap *= 2) {
      if (rank() + gap < size())
        merge_message(own, deserialize<message>(link_->receive(rank() + gap)), merge);
    }
    byte_buffer bytes = serialize(own);
    if (rank() > 0) {
      link_->send(rank() - gap, bytes);
      bytes = link_->receive(rank() - gap);
    }
    while ((gap /= 2) > 0) {
      if (rank() + gap < size()) link_->send(rank() + gap, bytes);
    }
    return rank() > 0 ? deserialize<message>(bytes) : own;
  }

  static void merge_message(message& lower, const message& higher, const byte_merge& merge) {
    if (!lower.failure) lower.failure = higher.failure;
    if (!lower.failure) {
      try {
        require(lower.nesting == higher.nesting && lower.value_size == higher.value_size, different_calls);
        lower.value = merge(lower.value, higher.value);
      } catch (...) {
        lower.failure = fault::current();
      }
    }
    lower.nesting = std::max(lower.nesting, higher.nesting);
    if (lower.failure) lower.value.clear();
  }

  std::shared_ptr<rank_link> link_;
};

}  // namespace paraxis::detail
