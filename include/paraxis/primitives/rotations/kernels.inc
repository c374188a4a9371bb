// Householder transformations of matrices that are scaled to about 1.
// kernels.hpp declares them for each executor.

/// out = the R of the table's QR factorisation, resident and row-major.
template <class T>
void tsqr(const executor& /*on*/, const mapped_table<T>& table, const matrix_ref<double>& out,
          const stage& stage);

/// A tall, resident matrix becomes the Q of its QR factorisation, which is orthonormal at any rank.
void orthonormal_basis(const executor& /*on*/, const matrix_ref<double>& matrix);

/// target <- Q target, with each column kept close to the processor through all the reflectors. Returns
/// false, and changes nothing, where matrix products would be quicker.
template <class S>
[[nodiscard]] bool reflect_directly(const executor& /*on*/, const reflector_sequence<S>& q,
                                    const matrix_stack<S>& target);
