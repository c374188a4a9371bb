#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <paraxis/data/view.hpp>
#include <span>
#include <vector>

#include "scalar.hpp"

namespace paraxis::bench::kmeans_family {

template <class T>
using host_table = matrix_view<const T, host_space>;

struct table_spec {
  index_t rows = 0;
  index_t cols = 0;
  index_t blobs = 0;  ///< With none, the values are uniform between 0 and 1.
  scalar type = scalar::f32;
  storage_order order = row_major;

  [[nodiscard]] index_t bytes() const { return rows * cols * size_of(type); }
  bool operator==(const table_spec&) const = default;
};

/// Random rows in ordinary memory. They are exact in float, so every type and order holds the same ones.
class table {
 public:
  explicit table(const table_spec& spec);
  /// Other rows than random ones: the floats that `write` stores, by rows.
  table(index_t rows, index_t cols, const std::function<void(std::span<float>)>& write);

  [[nodiscard]] const table_spec& spec() const { return spec_; }
  [[nodiscard]] std::span<const char> bytes() const {
    return {bytes_.get(), static_cast<std::size_t>(spec_.bytes())};
  }

  /// Calls `use` with a view of the table's own type.
  template <class Use>
  [[nodiscard]] auto visit(const Use& use) const {
    return spec_.type == scalar::f32 ? use(view<float>()) : use(view<double>());
  }

  /// `T` is the table's own type.
  template <class T>
  [[nodiscard]] host_table<T> view() const {
    return {reinterpret_cast<const T*>(bytes_.get()), spec_.rows, spec_.cols, spec_.order};
  }

 private:
  table_spec spec_;
  std::unique_ptr<char[]> bytes_;
};

/// The distinct random rows that both sides start from.
std::vector<index_t> starting_rows(index_t rows, index_t clusters);

}  // namespace paraxis::bench::kmeans_family
