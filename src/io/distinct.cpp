#include "distinct.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <unordered_set>

#include "pieces.hpp"

// A set of millions of names would be slow and large. Their hashes are dealt into buckets that fit a cache,
// and only strings whose hashes meet are compared.
namespace paraxis::detail {
namespace {

constexpr unsigned hash_buckets = 256;

/// Never 0, which marks an empty place.
std::size_t hash_of(std::string_view text) {
  return std::max<std::size_t>(std::hash<std::string_view>()(text), 1);
}

class dealt_hashes {
 public:
  dealt_hashes() = default;

  dealt_hashes(const string_list& strings, index_t first, index_t count) : hashes_(count) {
    std::vector<std::size_t> in_order(count);
    for (index_t i = 0; i < count; ++i) {
      in_order[i] = hash_of(strings[first + i]);
      ++starts_[in_order[i] % hash_buckets];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const std::size_t hash : in_order) hashes_[--starts_[hash % hash_buckets]] = hash;
  }

  [[nodiscard]] std::span<const std::size_t> in(index_t bucket) const {
    return {hashes_.data() + starts_[bucket], hashes_.data() + starts_[bucket + 1]};
  }

 private:
  std::vector<std::size_t> hashes_;
  std::array<std::size_t, hash_buckets + 1> starts_{};
};

/// Ascending.
std::vector<std::size_t> repeated_hashes(const std::vector<dealt_hashes>& blocks, index_t bucket) {
  std::size_t count = 0;
  for (const dealt_hashes& block : blocks) count += block.in(bucket).size();
  std::vector<std::size_t> places(std::bit_ceil(3 * count));
  const std::size_t mask = places.size() - 1;
  std::vector<std::size_t> repeated;
  for (const dealt_hashes& block : blocks) {
    for (const std::size_t hash : block.in(bucket)) {
      std::size_t place = hash / hash_buckets & mask;
      while (places[place] != 0 && places[place] != hash) place = (place + 1) & mask;
      if (std::exchange(places[place], hash) != 0) repeated.push_back(hash);
    }
  }
  std::ranges::sort(repeated);
  return repeated;
}

template <class IsSuspect>
bool suspects_differ(const string_list& strings, std::size_t count, IsSuspect is_suspect) {
  std::unordered_set<std::string_view> seen;
  for (std::size_t i = 0; i < count; ++i) {
    if (is_suspect(strings[i]) && !seen.insert(strings[i]).second) return false;
  }
  return true;
}

}  // namespace

bool all_distinct(const string_list& strings, int threads) {
  constexpr std::size_t few = 4096;  // A column of categories repeats one soon.
  if (!suspects_differ(strings, std::min(strings.size(), few), [](std::string_view) { return true; }))
    return false;
  if (strings.size() <= few) return true;

  const std::vector<dealt_hashes> blocks =
      scan_blocks(static_cast<index_t>(strings.size()), threads,
                  [&](index_t first, index_t end) { return dealt_hashes(strings, first, end - first); });
  std::vector<std::vector<std::size_t>> repeated(hash_buckets);
  share_tasks(hash_buckets, blocks.size() > 1 ? threads : 1,
              [&](index_t bucket) { repeated[bucket] = repeated_hashes(blocks, bucket); });
  if (std::ranges::all_of(repeated, [](const auto& hashes) { return hashes.empty(); })) return true;
  return suspects_differ(strings, strings.size(), [&](std::string_view text) {
    const std::size_t hash = hash_of(text);
    return std::ranges::binary_search(repeated[hash % hash_buckets], hash);
  });
}

}  // namespace paraxis::detail
