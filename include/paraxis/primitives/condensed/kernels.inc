// Kernels for resident matrices that are scaled to about 1.
// kernels.hpp declares them for each executor.

/// The eigenvalues of a Hermitian, row-major matrix, in descending order. Its rows become the eigenvectors.
/// The CPU's is for small matrices of doubles.
template <class S>
std::vector<double> syev(const executor& /*on*/, const matrix_ref<S>& matrix, bool wants_vectors);

/// A whole reduction with one pass for each reflector, while the matrices stay in a core's cache or in a
/// GPU's shared memory. Returns false, and changes nothing, for matrices that it does not suit.
template <class S>
[[nodiscard]] bool reduce_on_chip(const executor& /*on*/, const reduction_job<S>& job);
