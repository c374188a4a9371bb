// The kernels of the two-stage reduction of a real, symmetric working matrix that is scaled to about 1.
// kernels.hpp declares them for each executor.

/// Whether two stages are quicker here than one, for this matrix.
template <class R>
bool two_stages_pay(const executor& /*on*/, const matrix_ref<R>& a, bool wants_vectors);

/// QR of `band_width` columns, in place.
template <class R>
void factor_panel(const executor& /*on*/, const matrix_ref<R>& panel, const panel_factors<R>& out);

/// out = A x. A is a trailing square of a matrix that was symmetric before any `syr2k`.
template <class R>
void symm(const executor& /*on*/, const matrix_ref<const R>& a, const matrix_ref<const R>& x,
          const matrix_ref<R>& out);

/// A -= left right', which is symmetric, on the lower triangle and whatever else `symm` reads.
template <class R>
void syr2k(const executor& /*on*/, const matrix_ref<const R>& left, const matrix_ref<const R>& right,
           const matrix_ref<R>& a);

/// Runs `chase_bulge` for every position and sweep.
template <class R>
void chase_bulges(const executor& /*on*/, const chase_job<R>& job);

/// target <- Q target, for the Q that `chase_bulges` found. The target is column-major.
template <class R>
void apply_chase(const executor& /*on*/, const chase_job<R>& job, const matrix_ref<R>& target);
