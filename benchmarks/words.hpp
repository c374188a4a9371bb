#pragma once

#include <iomanip>
#include <paraxis/core/error.hpp>
#include <paraxis/data/view.hpp>
#include <string>

// Figures as they appear in rows' names and notes.
namespace paraxis::bench {

using detail::concat;

inline std::string fixed(double value, int decimals) {
  return concat(std::fixed, std::setprecision(decimals), value);
}

inline std::string scientific(double value, int decimals = 1) {
  return concat(std::scientific, std::setprecision(decimals), value);
}

inline std::string milliseconds(double seconds) {
  return fixed(1e3 * seconds, seconds < 0.01 ? 3 : 1) + " ms";
}

/// Such as 2000, 10k or 5M.
inline std::string short_count(index_t count) {
  if (count % 1'000'000 == 0) return concat(count / 1'000'000, 'M');
  return count >= 10'000 && count % 1000 == 0 ? concat(count / 1000, 'k') : concat(count);
}

constexpr const char* order_name(storage_order order) {
  return order == row_major ? "row_major" : "column_major";
}

}  // namespace paraxis::bench
