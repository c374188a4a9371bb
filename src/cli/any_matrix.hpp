#pragma once

#include <complex>
#include <memory>
#include <paraxis/io/table.hpp>
#include <utility>
#include <variant>
#include <vector>

// Inputs and results in a form that is free of their scalar type.
namespace cli {

using paraxis::io::shared_matrix;
using paraxis::io::shared_sparse;

using any_matrix = std::variant<shared_matrix<float>, shared_matrix<double>,
                                shared_matrix<std::complex<float>>, shared_matrix<std::complex<double>>>;

using any_sparse = std::variant<shared_sparse<float>, shared_sparse<double>>;

template <class... Scalars>
bool holds_one_of(const any_matrix& matrix) {
  return (std::holds_alternative<shared_matrix<Scalars>>(matrix) || ...);
}

inline bool is_single(const any_matrix& matrix) {
  return holds_one_of<float, std::complex<float>>(matrix);
}

inline bool is_complex(const any_matrix& matrix) {
  return holds_one_of<std::complex<float>, std::complex<double>>(matrix);
}

/// `std::visit` for a matrix that is known to be real.
template <class Work>
auto visit_real(Work work, const any_matrix& matrix) {
  if (is_single(matrix)) return work(std::get<shared_matrix<float>>(matrix));
  return work(std::get<shared_matrix<double>>(matrix));
}

/// What gives either kind of matrix's cell as `(row, col)`.
template <class T>
const auto& cells_of(const shared_matrix<T>& matrix) {
  return matrix.view;
}

template <class T>
const auto& cells_of(const shared_sparse<T>& matrix) {
  return matrix;
}

inline any_matrix middle_rows(const any_matrix& matrix, paraxis::index_t first, paraxis::index_t count) {
  const auto cut = [&]<class T>(const shared_matrix<T>& all) -> any_matrix {
    const auto& view = all.view;
    return shared_matrix<T>{{&view(first, 0), count, view.cols(), view.order(), view.stride()}, all.owner};
  };
  return std::visit(cut, matrix);
}

/// An Eigen matrix that lives as long as `owner`.
template <class Matrix>
shared_matrix<typename Matrix::Scalar> share(const Matrix& matrix, std::shared_ptr<const void> owner) {
  return {paraxis::host_view(matrix.data(), matrix.rows(), matrix.cols(), paraxis::column_major),
          std::move(owner)};
}

/// An Eigen matrix that the result keeps alive.
template <class Matrix>
shared_matrix<typename Matrix::Scalar> keep(Matrix matrix) {
  const auto kept = std::make_shared<const Matrix>(std::move(matrix));
  return share(*kept, kept);
}

template <class Vector>
std::vector<double> widen(const Vector& values) {
  return {values.begin(), values.end()};
}

template <class Matrix>
std::vector<std::vector<double>> rows_of(const Matrix& matrix) {
  std::vector<std::vector<double>> rows;
  for (const auto row : matrix.rowwise()) rows.push_back(widen(row));
  return rows;
}

}  // namespace cli
