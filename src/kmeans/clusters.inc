// The kernels of k-means on tables of the type `T`.

template class nearest_search<T>;

template void kernels::sum_clusters(const cluster_table<T>&, const int*, const matrix_ref<double>&) const;
template double kernels::measure_rows(const cluster_table<T>&, const matrix_ref<const T>&, const int*,
                                      double*) const;
template bool kernels::point_distances(const cluster_table<T>&, const matrix_ref<const T>&,
                                       const matrix_ref<T>&) const;
template void kernels::try_seeds(const cluster_table<T>&, const seed_trials<T>&) const;

template void kernels::for_entries(index_t, index_t, const gather_rows<T>&) const;
template void kernels::for_entries(index_t, index_t, const take_roots<T>&) const;

template void kernels::for_items(index_t, const draw_rows<T>&) const;
template void kernels::for_items(index_t, const find_outside<T>&) const;
template void kernels::for_items(index_t, const keep_best_trial<T>&) const;
template void kernels::for_items(index_t, const limit_shifts<T>&) const;
template void kernels::for_items(index_t, const measure_lengths<T>&) const;
template void kernels::for_items(index_t, const move_centroids<T>&) const;
template void kernels::for_items(index_t, const take_farthest<T>&) const;

template void kernels::for_items_then(index_t, const move_centroids<T>&, const conclude_step&) const;
