// Single passes over a table, which may lie in any memory that the executor can reach.
// kernels.hpp declares them for each executor.

template <class T>
std::vector<column_total> total_columns(const executor& /*on*/, const mapped_table<T>& table,
                                        const stage& stage);

/// The first NaN or infinity, in row order, among the rows whose factor is not 0.
template <class T>
std::optional<cell> find_non_finite(const executor& /*on*/, const mapped_table<T>& table);

/// roots[i] = sqrt(scale * weights[i]), all resident.
template <class T>
weight_counts root_weights(const executor& /*on*/, const matrix_ref<const T>& weights, double scale,
                           double* roots);

/// Writes the table with its maps applied, to any reachable memory or in place. Returns whether all of it is
/// finite.
template <class T, class U>
[[nodiscard]] bool write_table(const executor& /*on*/, const mapped_table<T>& table, const matrix_ref<U>& out,
                               const stage& stage);
