#pragma once

#include <cstddef>

#include "svd/product.hpp"

// Eigen at its fastest: compiled apart for this processor, and on all of OpenMP's threads. Only plain
// pointers cross over, to matrices that are packed by columns.
namespace paraxis::bench::svd_family::native {

inline constexpr int batch_side = 8;

/// The thin SVD.
void bdcsvd(const double* a, std::ptrdiff_t rows, std::ptrdiff_t cols, double* u, double* values, double* v);

/// The fixed-size JacobiSVD of `count` square matrices of `batch_side`.
void jacobi_loop(const float* a, std::ptrdiff_t count, float* u, float* values, float* v);

/// One thread's loops over the fixed-size JacobiSVD and SelfAdjointEigenSolver. The second ascends, and has
/// no v.
void svd_3x3_loop(const float* a, std::ptrdiff_t count, float* u, float* values, float* v);
void eigh_3x3_loop(const float* a, std::ptrdiff_t count, float* u, float* values, float* v);

void multiply(const product& job);

const char* eigen_version();
const char* instruction_sets();

}  // namespace paraxis::bench::svd_family::native
