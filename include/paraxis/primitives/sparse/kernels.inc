// Kernels on resident sparse matrices whose structure has been checked. kernels.hpp declares them for each
// executor.

/// Writes x in the other storage order, by a stable sort: each new line's indices never fall.
template <class T>
void transpose_lines(const executor& /*on*/, const sparse_ref<T>& x, const sparse_output<T>& out);

/// Row i of `out` is set to line i's product, or that is added to it. `out` is no wider than the strip.
template <class T>
void multiply_lines(const executor& /*on*/, const sparse_ref<T>& x, const line_product& product,
                    const matrix_ref<double>& out, bool adds);

/// Adds [X 1]' W X to the row-major `out`, on and below its diagonal. `rows` are X's, `columns` are those of
/// [X 1], and `roots` are null or those of the weights W.
template <class T>
void add_pair_sums(const executor& /*on*/, const sparse_ref<T>& rows, const sparse_ref<T>& columns,
                   const double* roots, const matrix_ref<double>& out);
