#include "svd/problem.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <paraxis/core/error.hpp>
#include <paraxis/core/random.hpp>
#include <span>

namespace paraxis::bench::svd_family {
namespace {

// Far from the seeds that a solver would take, so that its draws owe nothing to the data.
enum stream : std::uint64_t { noise = 8001, left_signs, right_signs };

void fill_uniform(problem& data) {
  const problem_spec& spec = data.spec;
#pragma omp parallel for schedule(static)
  for (index_t col = 0; col < spec.cols * spec.count; ++col) {
    for (index_t row = 0; row < spec.rows; ++row) {
      const bool is_mirrored = spec.is_symmetric && row < col;
      data.entries[col * spec.rows + row] =
          detail::signed_uniform(noise, is_mirrored ? row * spec.rows + col : col * spec.rows + row);
    }
  }
}

/// Not normalised: it lengthens a vector by the root of its size.
void hadamard_transform(std::span<double> x) {
  for (std::size_t half = 1; half < x.size(); half *= 2) {
    for (std::size_t start = 0; start < x.size(); start += 2 * half) {
      for (std::size_t i = start; i < start + half; ++i) {
        const double difference = x[i] - x[i + half];
        x[i] += x[i + half];
        x[i + half] = difference;
      }
    }
  }
}

/// The transpose of Q X, for a dense orthogonal Q. Random signs between Hadamard transforms make one in far
/// less time than a QR factorisation would.
std::vector<double> rotated_transpose(const std::vector<double>& square, index_t size, stream signs) {
  constexpr index_t rounds = 3;
  const double scale = 1 / std::sqrt(static_cast<double>(size));
  std::vector<double> result(square.size());
#pragma omp parallel for schedule(static)
  for (index_t col = 0; col < size; ++col) {
    std::vector<double> x(square.begin() + col * size, square.begin() + (col + 1) * size);
    for (index_t round = 0; round < rounds; ++round) {
      for (index_t i = 0; i < size; ++i)
        x[i] *= std::copysign(scale, detail::signed_uniform(signs, round * size + i));
      hadamard_transform(x);
    }
    for (index_t i = 0; i < size; ++i) result[i * size + col] = x[i];
  }
  return result;
}

void fill_with_condition(problem& data, double condition) {
  const index_t size = data.spec.rows;
  detail::require(data.spec.entries() == size * size && std::has_single_bit(static_cast<std::size_t>(size)),
                  "a set condition needs one square matrix whose side is a power of two");
  for (index_t i = 0; i < size; ++i) {
    data.entries[i * size + i] = std::pow(condition, -static_cast<double>(i) / static_cast<double>(size - 1));
  }
  data.entries = rotated_transpose(rotated_transpose(data.entries, size, right_signs), size, left_signs);
}

}  // namespace

problem problem::leading(index_t count) const {
  problem_spec fewer = spec;
  fewer.count = count;
  return {fewer, {entries.begin(), entries.begin() + fewer.entries()}};
}

problem make_problem(const problem_spec& spec) {
  problem data{spec, std::vector<double>(spec.entries())};
  if (spec.condition) {
    fill_with_condition(data, *spec.condition);
  } else {
    fill_uniform(data);
  }
  if (spec.type == scalar::f32) {
    for (double& entry : data.entries) entry = static_cast<float>(entry);
  }
  return data;
}

}  // namespace paraxis::bench::svd_family
