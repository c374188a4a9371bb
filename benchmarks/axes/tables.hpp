#pragma once

#include <paraxis/data/sparse_view.hpp>
#include <paraxis/device_matrix.hpp>
#include <span>
#include <string>
#include <vector>

#include "backends.hpp"
#include "kmeans/table.hpp"
#include "peer.hpp"

// The tables of the rows under axes/, which the peers' script draws.
namespace paraxis::bench::axes_family {

struct table_shape {
  index_t rows = 0;
  index_t cols = 0;
  double fill = 1;

  bool operator==(const table_shape&) const = default;

  [[nodiscard]] bool is_sparse() const { return fill < 1; }
  /// Such as "counts/100kx20k".
  [[nodiscard]] std::string name() const;
};

struct dense_table {
  kmeans_family::table values;

  /// Returns `use(backend, view)`, with the table in that place's memory.
  template <class Use>
  auto in_place(place where, const Use& use) const {
    return with_backend(where, [&]<class Backend>(const Backend& backend) {
      if constexpr (is_gpu<Backend>) {
        const device_matrix<float> resident(values.view<float>());
        return use(backend, resident.view());
      } else {
        return use(backend, values.view<float>());
      }
    });
  }
};

/// Compressed rows.
struct counts_table {
  table_shape shape;
  std::vector<int> offsets;
  std::vector<int> indices;
  std::vector<float> values;

  template <class Use>
  auto in_place(place where, const Use& use) const {
    const auto x =
        host_csr(values.data(), indices.data(), offsets.data(), shape.rows, shape.cols, std::ssize(values));
    return with_backend(where, [&]<class Backend>(const Backend& backend) {
      if constexpr (is_gpu<Backend>) {
        return use(backend, device_sparse(x, backend));
      } else {
        return use(backend, x);
      }
    });
  }
};

/// Keeps the same table here and in the peers' process, whose later requests are about it.
class shared_tables {
 public:
  explicit shared_tables(const peer_process& python) : python_(python) {}

  [[nodiscard]] const peer_process& python() const { return python_; }

  /// Draws it there.
  dense_table dense(const table_shape& shape, place where);
  /// Draws it, unless it is the last table that was asked for.
  const counts_table& counts(const table_shape& shape);

 private:
  template <class V>
  void fetch(const char* array, std::span<V> values) const;

  const peer_process& python_;
  counts_table counts_;
};

}  // namespace paraxis::bench::axes_family
