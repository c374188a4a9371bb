#include "support/hard_matrices.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <functional>
#include <iterator>
#include <stdexcept>

#include "paraxis/core/random.hpp"
#include "support/catch.hpp"

namespace paraxis::test {
namespace {

exact generated(shape size, const std::function<exact::number(index_t, index_t)>& entry) {
  exact result(size);
  for (index_t col = 0; col < size.cols; ++col) {
    for (index_t row = 0; row < size.rows; ++row) result(row, col) = entry(row, col);
  }
  return result;
}

exact uniform(shape size, bool is_complex, std::uint64_t seed) {
  return generated(size, [&](index_t row, index_t col) {
    const std::uint64_t draw = 2 * (row + col * size.rows);
    return exact::number(detail::signed_uniform(seed, draw),
                         is_complex ? detail::signed_uniform(seed, draw + 1) : 0);
  });
}

/// `x` after a few random reflections.
exact mixed(exact x, bool is_complex, std::uint64_t seed) {
  for (std::uint64_t turn = 0; turn < 6; ++turn) {
    const exact v = uniform({x.rows(), 1}, is_complex, 8 * seed + turn);
    x = x - v * (v.adjoint() * x) * (2 / (v.norm() * v.norm()));
  }
  return x;
}

long double singular_value(hardness kind, index_t i, index_t count) {
  switch (kind) {
    case hardness::half_rank:
      return 2 * i < count ? 1 + i : 0;
    case hardness::clustered:
      return std::pow(1e-3L, i % 4) * (1 + 1e-13L * i);
    case hardness::close_pairs:
      return (1 + i - i % 2) * (1 + 1e-9L * i);
    case hardness::ill_conditioned:
      return std::pow(1e-18L, static_cast<long double>(i) / count);
    default:
      return 1;
  }
}

bool is_made_from_values(hardness kind) {
  return kind >= hardness::half_rank && kind <= hardness::ill_conditioned;
}

/// Far enough out that squares leave the range.
long double unit_of(hardness kind, scalar_range range) {
  const int exponent = range.max_exponent * 3 / 4;
  if (kind == hardness::tiny) return std::ldexp(1.0L, -exponent);
  return kind == hardness::huge ? std::ldexp(1.0L, exponent) : 1;
}

std::vector<double> numbers_in(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::vector<double> values(std::istream_iterator<double>(file), {});
  if (!file.eof() || values.empty()) throw std::runtime_error("cannot read " + path.string());
  return values;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, hardness kind) {
  constexpr std::array<const char*, hardness_count> names{"random",
                                                          "zero",
                                                          "ones",
                                                          "half rank",
                                                          "orthogonal",
                                                          "clustered",
                                                          "close pairs",
                                                          "ill conditioned",
                                                          "graded columns",
                                                          "graded rows",
                                                          "empty rows",
                                                          "tiny",
                                                          "huge"};
  return out << names[static_cast<int>(kind)];
}

exact shuffled_grading(index_t size, int bits) {
  return generated({size, size}, [&](index_t row, index_t col) {
    return row == col ? std::ldexp(1.0L, -static_cast<int>(bits * (row * 7919 % size) / size)) : 0;
  });
}

exact hard_matrix(hardness kind, shape size, scalar_range range, std::uint64_t seed) {
  if (is_made_from_values(kind)) {
    const exact values = generated(size, [&](index_t row, index_t col) {
      return row == col ? singular_value(kind, row, std::min(size.rows, size.cols)) : 0;
    });
    return mixed(mixed(values.adjoint(), range.is_complex, 2 * seed).adjoint(), range.is_complex,
                 2 * seed + 1);
  }
  const exact random = uniform(size, range.is_complex, seed);
  switch (kind) {
    case hardness::zero:
      return exact(size);
    case hardness::ones:
      return generated(size, [](index_t /*row*/, index_t /*col*/) { return 1; });
    case hardness::graded_columns:
      return random * shuffled_grading(size.cols, 90);
    case hardness::graded_rows:
      return shuffled_grading(size.rows, 90) * random;
    case hardness::empty_rows:
      return generated(size, [&](index_t row, index_t col) { return row % 3 == 0 ? random(row, col) : 0; });
    default:
      return random * unit_of(kind, range);
  }
}

exact hard_hermitian(hardness kind, index_t size, scalar_range range, std::uint64_t seed) {
  const long double unit = unit_of(kind, range);
  const exact a = hard_matrix(kind, {size, size}, range, seed) * (1 / unit);
  const exact signs = generated({size, size}, [&](index_t row, index_t col) {
    const int sign = seed % 2 == 0 && row % 3 == 0 ? -1 : 1;
    return row == col ? sign : 0;
  });
  const exact product = a * signs * a.adjoint();
  return (product + product.adjoint()) * (unit / 2);
}

std::vector<collected_matrix> st_collection() {
  std::vector<collected_matrix> collection;
  for (const auto& file : std::filesystem::directory_iterator(shared_file("data/stcollection"))) {
    std::filesystem::path path = file.path();
    if (path.extension() != ".dat") continue;
    const std::vector<double> numbers = numbers_in(path);
    const auto size = static_cast<index_t>(numbers.front());
    collected_matrix found{
        path.stem(), !path.stem().string().starts_with("B_"), matrix::Zero(size, size), {}};
    for (index_t i = 0; i < size; ++i) {
      found.values(i, i) = numbers.at(3 * i + 2);
      if (i + 1 < size) found.values(i, i + 1) = numbers.at(3 * i + 3);
      if (i + 1 < size && found.is_symmetric) found.values(i + 1, i) = found.values(i, i + 1);
    }
    if (exists(path.replace_extension(".eig"))) {
      found.eigenvalues = numbers_in(path);
      found.eigenvalues.erase(found.eigenvalues.begin());
      std::sort(found.eigenvalues.rbegin(), found.eigenvalues.rend());
    }
    collection.push_back(std::move(found));
  }
  return collection;
}

}  // namespace paraxis::test
