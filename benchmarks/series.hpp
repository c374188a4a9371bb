#pragma once

#include <array>
#include <string>

#include "place.hpp"
#include "words.hpp"

// Rows that time paraxis alone over a range of sizes. scoreboard/series.py reads them by their names.
namespace paraxis::bench {

inline constexpr std::array sweep_places{place::cpu, place::gpu};
inline constexpr std::array sweep_orders{row_major, column_major};
/// Both start and end in the host's memory.
inline constexpr std::array crossover_places{place::cpu, place::gpu_from_host};

inline std::string sweep_name(const std::string& series, storage_order order, place where, index_t size) {
  return concat("sweep/", series, '/', order_name(order), '/', folder_of(where), '/', size);
}

inline std::string growth_name(const std::string& series, place where, index_t rows) {
  return concat("sweep/growth/", series, '/', folder_of(where), '/', rows);
}

inline std::string crossover_name(const std::string& series, place where, index_t size) {
  return concat("crossover/", series, '/', folder_of(where), '/', size);
}

}  // namespace paraxis::bench
