// Eigensolvers for resident matrices that are scaled to about 1.
// kernels.hpp declares them for each executor.

/// The eigenvalues of a Hermitian, row-major matrix, in descending order. Its rows become the eigenvectors.
/// The CPU's is for small matrices of doubles, and always finds the vectors.
template <class S>
std::vector<double> syev(const executor& /*on*/, const matrix_ref<S>& matrix, bool wants_vectors);

/// Replaces the diagonal by the eigenvalues, in any order. The vectors fill `z`, unless it is empty.
template <class R>
void solve_tridiagonal(const executor& /*on*/, std::vector<R>& diagonal, const std::vector<R>& off_diagonal,
                       const matrix_ref<R>& z);

/// The same for singular values and vectors.
template <class R>
void solve_bidiagonal(const executor& /*on*/, std::vector<R>& diagonal, const std::vector<R>& above,
                      const matrix_ref<R>& u, const matrix_ref<R>& v);
