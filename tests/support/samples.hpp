#pragma once

#include <array>
#include <optional>
#include <ostream>
#include <vector>

#include "paraxis/data/mapped_table.hpp"
#include "support/compare.hpp"
#include "support/placed.hpp"

// Mapped tables for the kernels' tests, each with what it should read as.
namespace paraxis::test {

enum class reading { plain, mapped, mapped_and_weighted };
enum class map_terms { shift_only, all };

inline constexpr std::array every_reading{reading::plain, reading::mapped, reading::mapped_and_weighted};

struct sample {
  matrix values;       ///< NaN in each row whose factor is 0.
  matrix maps;         ///< A column_map in each column, or empty.
  vector row_factors;  ///< Or empty.
  matrix z;            ///< The table as it reads.
  matrix magnitudes;   ///< Of the terms that make up z, which its rounding errors go by.
  std::array<layout, 2> layouts;

  [[nodiscard]] shape size() const { return {values.rows(), values.cols()}; }

  /// Z'Z, worked out on first use.
  [[nodiscard]] const matrix& gram() const;
  mutable std::optional<matrix> known_gram{};
};

std::ostream& operator<<(std::ostream& out, const sample& table);

template <class T>
sample make_sample(shape size, reading kind, map_terms terms = map_terms::all, index_t turn = 0);

/// Every reading of shapes that end before, on and after the edges of vectors, tiles and blocks of rows.
template <class T>
const std::vector<sample>& awkward_samples(map_terms terms = map_terms::all);

/// Whether the totals are the sample's, to within `error` of their terms' magnitudes.
verdict are_totals_of(const std::vector<detail::column_total>& totals, const sample& table, double error);

/// A sample laid out for a back end.
template <class T>
class placed_sample {
 public:
  placed_sample(const sample& table, layout how, bool values_on_device, bool maps_on_device)
      : values(table.values, how, values_on_device) {
    if (table.maps.size() > 0) maps_.emplace(table.maps, layout{column_major}, maps_on_device);
    if (table.row_factors.size() > 0) row_factors_.emplace(table.row_factors, layout{}, maps_on_device);
  }

  /// Where a rig keeps its tables.
  template <class Backend, class Space, template <class...> class Rig>
  placed_sample(const Rig<T, Backend, Space>& on, const sample& table, layout how = {})
      : placed_sample(table, how, std::same_as<Space, device_space>, on.on_device) {}

  [[nodiscard]] detail::mapped_table<T> z() const {
    return {values.cref(), maps_ ? reinterpret_cast<const detail::column_map*>(maps_->data()) : nullptr,
            row_factors_ ? row_factors_->data() : nullptr};
  }

  placed<T> values;

 private:
  std::optional<placed<double>> maps_;
  std::optional<placed<double>> row_factors_;
};

}  // namespace paraxis::test
