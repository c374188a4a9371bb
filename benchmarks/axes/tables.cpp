#include "axes/tables.hpp"

#include <span>
#include <tuple>
#include <utility>

#include "words.hpp"

namespace paraxis::bench::axes_family {

std::string table_shape::name() const {
  return concat(is_sparse() ? "counts/" : "dense/", short_count(rows), 'x', short_count(cols));
}

template <class V>
void shared_tables::fetch(const char* array, std::span<V> values) const {
  const std::string path = python_.share(std::span<const char>());
  std::ignore = python_.ask("axes.write", array, path);
  take_file(path, std::as_writable_bytes(values));
}

dense_table shared_tables::dense(const table_shape& shape, place where) {
  counts_ = {};
  std::ignore = python_.ask("axes.dense", shape.rows, shape.cols, folder_of(where));
  return {{shape.rows, shape.cols, [&](std::span<float> values) { fetch("dense", values); }}};
}

const counts_table& shared_tables::counts(const table_shape& shape) {
  if (counts_.shape == shape) return counts_;
  counts_ = {};
  const index_t entries = std::stoll(python_.ask("axes.counts", shape.rows, shape.cols, shape.fill).at(0));
  counts_table drawn{shape, std::vector<int>(shape.rows + 1), std::vector<int>(entries),
                     std::vector<float>(entries)};
  fetch("indptr", std::span(drawn.offsets));
  fetch("indices", std::span(drawn.indices));
  fetch("data", std::span(drawn.values));
  return counts_ = std::move(drawn);
}

}  // namespace paraxis::bench::axes_family
