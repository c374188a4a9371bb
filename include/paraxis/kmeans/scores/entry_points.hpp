#pragma once

#include <span>
#include <vector>

#include "paraxis/data/table_ref.hpp"
#include "paraxis/kmeans/options.hpp"
#include "paraxis/kmeans/scores/count_score.hpp"
#include "paraxis/kmeans/scores/options.hpp"

namespace paraxis::detail {

/// The options' weights are not read: the table has them.
template <class T, class K>
double silhouette_score(const K& k, const table_ref& x, const matrix_ref<const int>& labels,
                        const silhouette_options& options);

template <class T, class K>
double calinski_harabasz_score(const K& k, const table_ref& x, const matrix_ref<const int>& labels);

template <class T, class K>
double davies_bouldin_score(const K& k, const table_ref& x, const matrix_ref<const int>& labels);

/// From `fewest` clusters up to those of the options.
template <class T, class K>
std::vector<cluster_count_score> score_counts(const K& k, const table_ref& x, index_t fewest,
                                              kmeans_options options, std::span<const int> classes);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/kmeans/scores/definitions.hpp"
#endif
