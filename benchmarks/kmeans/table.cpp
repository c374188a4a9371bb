#include "kmeans/table.hpp"

#include <cmath>
#include <cstdint>
#include <numbers>
#include <paraxis/core/random.hpp>

namespace paraxis::bench::kmeans_family {
namespace {

// Far from the seeds that a solver would take, so that its draws owe nothing to the data.
enum stream : std::uint64_t { values = 7101, blob_centres, blob_of_row, starts };

/// Between two typical centres, in deviations of a blob. Closer pairs overlap.
constexpr double blob_distance = 8;

double uniform(stream source, index_t counter) {
  return (1 + detail::signed_uniform(source, counter)) / 2;
}

index_t below(index_t limit, stream source, index_t counter) {
  return static_cast<index_t>(uniform(source, counter) * static_cast<double>(limit));
}

/// By Box and Muller's method.
float normal(stream source, index_t counter) {
  const auto height = static_cast<float>(1 - uniform(source, 2 * counter));
  const auto angle = static_cast<float>(2 * std::numbers::pi * uniform(source, 2 * counter + 1));
  return std::sqrt(-2 * std::log(height)) * std::cos(angle);
}

template <class T>
void fill(char* bytes, const table_spec& spec) {
  const auto out = host_view(reinterpret_cast<T*>(bytes), spec.rows, spec.cols, spec.order);
  const auto spread = static_cast<float>(blob_distance / std::sqrt(2 * spec.cols));
  std::vector<float> centres(spec.blobs * spec.cols);
  for (index_t i = 0; i < std::ssize(centres); ++i) centres[i] = spread * normal(blob_centres, i);

#pragma omp parallel for schedule(static)
  for (index_t i = 0; i < spec.rows; ++i) {
    const index_t blob = below(spec.blobs, blob_of_row, i);
    for (index_t j = 0; j < spec.cols; ++j) {
      const index_t entry = i * spec.cols + j;
      out(i, j) = spec.blobs == 0 ? static_cast<float>(uniform(values, entry))
                                  : centres[blob * spec.cols + j] + normal(values, entry);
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

table::table(index_t rows, index_t cols, const std::function<void(std::span<float>)>& write)
    : spec_{rows, cols}, bytes_(std::make_unique_for_overwrite<char[]>(spec_.bytes())) {
  write({reinterpret_cast<float*>(bytes_.get()), static_cast<std::size_t>(rows * cols)});
}

std::vector<index_t> starting_rows(index_t rows, index_t clusters) {
  const index_t share = rows / clusters;
  std::vector<index_t> chosen(clusters);
  for (index_t c = 0; c < clusters; ++c) chosen[c] = c * share + below(share, starts, c);
  return chosen;
}

}  // namespace paraxis::bench::kmeans_family
