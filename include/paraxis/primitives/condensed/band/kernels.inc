// The kernels of the two-stage reductions of a real working matrix that is scaled to about 1.
// kernels.hpp declares them for each executor.

/// Whether two stages are quicker here than one, for this matrix.
template <class R>
bool two_stages_pay(const executor& /*on*/, const matrix_ref<R>& a, bool is_symmetric, bool wants_vectors);

/// QR of up to `band_width` columns, in place.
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

/// Runs a `bulge_step` for every position and sweep.
template <class R>
void chase_bulges(const executor& /*on*/, const chase_job<R>& job);

/// target <- Q target, for the Q of the job's `reflectors`. The target is column-major.
template <class R>
void apply_chase(const executor& /*on*/, const chase_job<R>& job, const matrix_ref<R>& target);
