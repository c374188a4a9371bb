// The kernels of k-means. Everything is resident, and points are packed by rows. Squared distances carry the
// table's `distance_scale` twice. A row of weight 0, or labelled `no_cluster`, is in no sum.
// kernels.hpp declares them for each executor. Each passes a sparse table on, to sparse/kernels.hpp.

/// Makes a search for each row's nearest centroid. `is_repeated` says that it will run many times, for
/// centroids that move less and less.
template <class T>
std::unique_ptr<nearest_search<T>> search_nearest(const executor& /*on*/, const cluster_table<T>& table,
                                                  index_t clusters, bool is_repeated);

/// A packed row for each cluster: the weighted sums of its rows' summands, and then its weight.
template <class T>
void sum_clusters(const executor& /*on*/, const cluster_table<T>& table, const int* labels,
                  const matrix_ref<double>& sums);

/// The weighted sum of each row's squared distance to the point that it is labelled with. `squares` gets each
/// of them, unless it is null.
template <class T>
double measure_rows(const executor& /*on*/, const cluster_table<T>& table, const matrix_ref<const T>& points,
                    const int* labels, double* squares);

/// Each row's plain distance to each point. Returns whether all are finite.
template <class T>
[[nodiscard]] bool point_distances(const executor& /*on*/, const cluster_table<T>& table,
                                   const matrix_ref<const T>& points, const matrix_ref<T>& out);

/// Each row's first m centroids by their keys; of equal ones, the lower label first. The table has the frame
/// that the panels were made in. Returns whether every result is finite.
template <class T>
[[nodiscard]] bool rank_centroids(const executor& /*on*/, const cluster_table<T>& table,
                                  const centroid_panels<T>& centroids, const ranking<T>& out,
                                  const stage& stage);

/// One round of greedy k-means++.
template <class T>
void try_seeds(const executor& /*on*/, const cluster_table<T>& table, const seed_trials<T>& trials);
