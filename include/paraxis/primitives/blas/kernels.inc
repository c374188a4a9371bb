// BLAS kernels. Z is a table after its column maps and row factors, and every other matrix is resident.
// kernels.hpp declares them for each executor.

/// Whether products in float are much quicker here than products in double.
bool single_precision_pays(const executor& /*on*/);

/// out = Z'Z, row-major, with the columns' totals from the same pass. Z is not transposed, and its maps only
/// shift. If the products are no more precise than `T`, the totals' squares are summed apart from them, and
/// show the diagonal's rounding error.
template <class T>
std::vector<column_total> syrk_with_totals(const executor& /*on*/, const mapped_table<T>& z,
                                           precision products, const matrix_ref<double>& out,
                                           const stage& stage);

/// out = Z'Z in double, row-major, for any resident Z.
template <class T>
void table_syrk(const executor& /*on*/, const mapped_table<T>& z, const matrix_ref<double>& out,
                const stage& stage);

/// out = Z factor, with column j mapped by maps[j] if there are maps. `out` may be in any reachable memory.
/// Returns whether all of it is finite.
template <class T, class U>
[[nodiscard]] bool table_gemm(const executor& /*on*/, const mapped_table<T>& z,
                              const matrix_ref<const double>& factor, precision products,
                              const column_map* maps, const matrix_ref<U>& out, const stage& stage);

/// out = Z x in double, for a resident Z that is known to be finite, and an x of a few columns. A
/// float column's centre may be rounded to a double.
template <class T>
void thin_gemm(const executor& /*on*/, const mapped_table<T>& z, const matrix_ref<const double>& x,
               const matrix_ref<double>& out);

/// out = alpha A B, or out += alpha A B. Each matrix has contiguous columns or rows. Only a transposed one,
/// or a vector, may be conjugated.
template <class S>
void gemm(const executor& /*on*/, const operand<S>& a, const operand<S>& b, const matrix_ref<S>& out,
          const epilogue& how);

/// The same for evenly spaced matrices that are not empty.
template <class S>
void gemm_batched(const executor& /*on*/, const operand<S>& a, const operand<S>& b, const matrix_ref<S>& out,
                  const epilogue& how, const gemm_strides& strides);

/// Two matrix-vector products in one launch. Neither reads what the other writes.
template <class S>
void gemv_pair(const executor& /*on*/, const gemv_job<S>& first, const gemv_job<S>& second);

/// y = A x, from the lower triangle of a Hermitian A.
template <class S>
void hemv(const executor& /*on*/, const matrix_ref<const S>& a, const S* x, S* y);

/// out = A'A for the A with these columns, Hermitian to the bit.
template <class S>
void herk(const executor& /*on*/, const matrix_ref<const S>& columns, const matrix_ref<S>& out);
