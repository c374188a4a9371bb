#include "support/sparse.hpp"

#include <algorithm>
#include <cmath>

#include "paraxis/core/random.hpp"
#include "paraxis/device_matrix.hpp"

namespace paraxis::test {
namespace {

using kept_arrays = std::vector<std::shared_ptr<const void>>;

template <class V, class Space, class From>
const V* place_array(const std::vector<From>& from, kept_arrays& kept) {
  const auto host = std::make_shared<std::vector<V>>(from.begin(), from.end());
  kept.push_back(host);
#ifdef PARAXIS_TEST_CUDA
  if constexpr (std::same_as<Space, device_space>) {
    const auto words = static_cast<index_t>(host->size() * sizeof(V) / 4);
    const auto device = std::make_shared<device_matrix<int>>(
        host_view(reinterpret_cast<const int*>(host->data()), words, 1, row_major));
    kept.push_back(device);
    return reinterpret_cast<const V*>(device->data());
  }
#endif
  return host->data();
}

template <class T, class Space, class Index>
sparse_view<T, Space> place_arrays(const sparse_arrays& x) {
  const auto kept = std::make_shared<kept_arrays>();
  const auto* values = place_array<T, Space>(x.values, *kept);
  const auto* indices = place_array<Index, Space>(x.indices, *kept);
  const auto* offsets = place_array<Index, Space>(x.offsets, *kept);
  return sparse_view<T, Space>(values, indices, offsets, x.size.rows, x.size.cols, std::ssize(x.values),
                               x.how.order)
      .sharing(kept);
}

}  // namespace

matrix skewed_counts(shape size, double fill, std::uint64_t seed) {
  constexpr index_t topics = 7;
  const auto draw = [&](int stream, index_t i) {
    return detail::unit_uniform(detail::substream(seed, stream), i);
  };
  // Pareto's law, with a mean of 1.
  const auto popularity = [&](int stream, index_t i) { return 0.5 / std::sqrt(1 - draw(stream, i)); };
  matrix x = matrix::Zero(size.rows, size.cols);
  for (index_t col = 0; col < size.cols; ++col) {
    for (index_t row = 0; row < size.rows; ++row) {
      const double rate =
          fill * popularity(0, row) * popularity(1, col) * (row % topics == col % topics ? 4 : 0.5);
      const double chance = draw(2, row * size.cols + col);
      if (chance < rate) x(row, col) = 1 + std::floor(std::min(std::log2(rate / chance), 30.0));
    }
  }
  if (size.rows > 8) x.row(5).setZero();
  if (size.cols > 8) x.col(5).setZero();
  return x;
}

std::ostream& operator<<(std::ostream& out, const sparse_layout& how) {
  return out << (how.is_untidy ? "untidy " : "") << (how.order == row_major ? "CSR" : "CSC")
             << (how.is_wide ? " of 64 bits" : " of 32 bits");
}

sparse_arrays::sparse_arrays(const matrix& x, sparse_layout layout) : size{x.rows(), x.cols()}, how(layout) {
  const auto store = [&](index_t index, double value) {
    indices.push_back(index);
    values.push_back(value);
  };
  const matrix lines = how.order == row_major ? transposed(x) : x;
  if (how.is_untidy) store(-7, not_a_number);
  offsets.push_back(std::ssize(values));
  for (index_t line = 0; line < lines.cols(); ++line) {
    const auto is_halved = [&](index_t i) { return how.is_untidy && (line + i) % 3 == 0; };
    for (index_t step = 0; step < lines.rows(); ++step) {
      const index_t i = how.is_untidy ? lines.rows() - 1 - step : step;
      if (lines(i, line) != 0) store(i, lines(i, line) / (is_halved(i) ? 2 : 1));
    }
    for (index_t i = 0; i < lines.rows(); ++i) {
      if (is_halved(i) && lines(i, line) != 0) store(i, lines(i, line) / 2);
    }
    offsets.push_back(std::ssize(values));
  }
  if (how.is_untidy) store(-7, not_a_number);
}

template <class T, class Space>
sparse_view<T, Space> place_sparse(const sparse_arrays& arrays) {
  return arrays.how.is_wide ? place_arrays<T, Space, std::int64_t>(arrays)
                            : place_arrays<T, Space, std::int32_t>(arrays);
}

template sparse_view<float, host_space> place_sparse(const sparse_arrays&);
template sparse_view<double, host_space> place_sparse(const sparse_arrays&);
template sparse_view<float, device_space> place_sparse(const sparse_arrays&);
template sparse_view<double, device_space> place_sparse(const sparse_arrays&);

}  // namespace paraxis::test
