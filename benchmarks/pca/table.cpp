#include "pca/table.hpp"

#include <cmath>
#include <cstdint>
#include <numeric>
#include <paraxis/core/random.hpp>
#include <vector>

namespace paraxis::bench::pca_family {
namespace {

// Far from the seeds that a solver would take, so that its draws owe nothing to the data.
enum stream : std::uint64_t { noise = 7001, mirror_normal, column_means };

/// Each row is independent noise along the coordinate axes, reflected in a random plane and moved off zero.
template <class T>
void fill(char* bytes, const table_spec& spec) {
  const auto out = host_view(reinterpret_cast<T*>(bytes), spec.values.rows, spec.values.cols, spec.order);
  const index_t cols = out.cols();
  std::vector<double> spread(cols);
  std::vector<double> normal(cols);
  std::vector<double> mean(cols);
  for (index_t j = 0; j < cols; ++j) {
    spread[j] = std::pow(j + 1, -spec.values.decay / 2);
    normal[j] = detail::signed_uniform(mirror_normal, j);
    mean[j] = detail::signed_uniform(column_means, j);
  }
  const double reflection = 2 / std::inner_product(normal.begin(), normal.end(), normal.begin(), 0.0);

#pragma omp parallel
  {
    std::vector<double> row(cols);
#pragma omp for schedule(static)
    for (index_t i = 0; i < out.rows(); ++i) {
      double height = 0;
      for (index_t j = 0; j < cols; ++j) {
        row[j] = spread[j] * detail::signed_uniform(noise, i * cols + j);
        height += row[j] * normal[j];
      }
      for (index_t j = 0; j < cols; ++j) {
        out(i, j) = static_cast<float>(mean[j] + row[j] - reflection * height * normal[j]);
      }
    }
  }
}

}  // namespace

table::table(const table_spec& spec)
    : spec_(spec), bytes_(std::make_unique_for_overwrite<char[]>(spec.bytes())) {
  if (spec.type == scalar::f32) {
    fill<float>(bytes_.get(), spec);
  } else {
    fill<double>(bytes_.get(), spec);
  }
}

}  // namespace paraxis::bench::pca_family
