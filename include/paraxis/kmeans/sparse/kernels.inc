// The two kernels that are written for each executor. kernels.hpp declares them for each.

/// Each sparse row's products with the points, and its squared length, all as `estimated_as` reads it.
template <class T, class P>
void multiply_rows(const executor& /*on*/, const cluster_table<T>& table, const row_products<P>& job);

/// `sum_clusters` for sparse rows.
template <class T>
void sum_sparse_clusters(const executor& /*on*/, const cluster_table<T>& table, const int* labels,
                         const matrix_ref<double>& sums);
