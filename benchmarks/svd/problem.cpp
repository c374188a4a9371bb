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
      data.entries[col * spec.rows + row] = detail::signed_uniform(noise, col * spec.rows + row);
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
std::vector<double> rotated_transpose(const std::vector<double>& square, index_t size, std::uint64_t seed) {
  constexpr index_t rounds = 3;
  const double scale = 1 / std::sqrt(static_cast<double>(size));
  std::vector<double> signs(rounds * size);
  for (index_t i = 0; i < rounds * size; ++i)
    signs[i] = std::copysign(scale, detail::signed_uniform(seed, i));
  std::vector<double> result(square.size());
#pragma omp parallel for schedule(static)
  for (index_t col = 0; col < size; ++col) {
    std::vector<double> x(square.begin() + col * size, square.begin() + (col + 1) * size);
    for (index_t round = 0; round < rounds; ++round) {
      for (index_t i = 0; i < size; ++i) x[i] *= signs[round * size + i];
      hadamard_transform(x);
    }
    for (index_t i = 0; i < size; ++i) result[i * size + col] = x[i];
  }
  return result;
}

void fill_with_condition(problem& data, double condition) {
  const index_t size = data.spec.rows;
  detail::require(data.spec.cols == size && std::has_single_bit(static_cast<std::size_t>(size)),
                  "a set condition needs square matrices whose side is a power of two");
#pragma omp parallel for schedule(static) if (data.spec.count > 1)
  for (index_t index = 0; index < data.spec.count; ++index) {
    std::vector<double> square(size * size);
    for (index_t i = 0; i < size; ++i)
      square[i * size + i] = std::pow(condition, -static_cast<double>(i) / static_cast<double>(size - 1));
    square = rotated_transpose(square, size, right_signs + 2 * index);
    square = rotated_transpose(square, size, (data.spec.is_symmetric ? right_signs : left_signs) + 2 * index);
    std::ranges::copy(square, data.entries.begin() + index * size * size);
  }
}

void mirror_lower_triangles(problem& data) {
  const index_t size = data.spec.rows;
#pragma omp parallel for schedule(dynamic, 64)
  for (index_t line = 0; line < size * data.spec.count; ++line) {
    const index_t col = line % size;
    for (index_t row = 0; row < col; ++row)
      data.entries[line * size + row] = data.entries[(line - col + row) * size + col];
  }
}

}  // namespace

problem problem::leading(index_t count) const {
  problem_spec fewer = spec;
  fewer.count = count;
  return {fewer, {entries.begin(), entries.begin() + fewer.entries()}};
}

void factors::reverse(const problem_spec& spec) {
  const index_t size = spec.rows;
  for (index_t first = 0; first < size * spec.count; first += size) {
    std::reverse(&diagonal[first], &diagonal[first] + size);
    for (index_t col = 0; 2 * col + 1 < size; ++col)
      std::swap_ranges(&u[(first + col) * size], &u[(first + col + 1) * size],
                       &u[(first + size - 1 - col) * size]);
  }
}

problem make_problem(const problem_spec& spec) {
  problem data{spec, std::vector<double>(spec.entries())};
  if (spec.condition) {
    fill_with_condition(data, *spec.condition);
  } else {
    fill_uniform(data);
  }
  if (spec.is_symmetric) mirror_lower_triangles(data);
  if (spec.type == scalar::f32) {
    for (double& entry : data.entries) entry = static_cast<float>(entry);
  }
  return data;
}

}  // namespace paraxis::bench::svd_family
