#pragma once

#include <cstddef>
#include <memory>
#include <paraxis/data/view.hpp>
#include <span>

#include "scalar.hpp"

namespace paraxis::bench::pca_family {

/// What settles a table's values. They are exact in float, so every type and order holds the same ones.
struct distribution {
  index_t rows = 0;
  index_t cols = 0;
  double decay = 0.5;  ///< The variance along axis j falls as j^-decay.

  bool operator==(const distribution&) const = default;
};

struct table_spec {
  distribution values;
  scalar type = scalar::f32;
  storage_order order = row_major;

  [[nodiscard]] index_t bytes() const { return values.rows * values.cols * size_of(type); }
  bool operator==(const table_spec&) const = default;
};

/// Random rows with correlated columns and a mean away from zero, in ordinary memory.
class table {
 public:
  explicit table(const table_spec& spec);

  [[nodiscard]] const table_spec& spec() const { return spec_; }
  [[nodiscard]] std::span<const char> bytes() const {
    return {bytes_.get(), static_cast<std::size_t>(spec_.bytes())};
  }

  template <class T>
  [[nodiscard]] matrix_view<const T, host_space> view() const {
    return {reinterpret_cast<const T*>(bytes_.get()), spec_.values.rows, spec_.values.cols, spec_.order};
  }

 private:
  table_spec spec_;
  std::unique_ptr<char[]> bytes_;
};

}  // namespace paraxis::bench::pca_family
