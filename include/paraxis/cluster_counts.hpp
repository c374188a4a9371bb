#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <span>
#include <utility>
#include <vector>

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/data/label_list.hpp"
#include "paraxis/kmeans/scores/entry_points.hpp"

namespace paraxis {

/// Fits k-means with each number of clusters from `first` to `last`, inclusive, and scores the results in
/// that order. Each fit is the one that `kmeans` makes with these options, whose own `clusters` is ignored.
///
/// Spherical fits are scored on rows of length 1. Known `classes`, one `int` a row on the host, are compared
/// with the labels without regard to the weights. Throws as `kmeans::fit` does, and `invalid_input` unless 1
/// <= `first` <= `last`.
template <detail::any_backend Backend, detail::matrix_input X>
std::vector<cluster_count_score> score_cluster_counts(const Backend& backend, const X& x, index_t first,
                                                      index_t last, kmeans_options options = {},
                                                      const row_weights& weights = {},
                                                      const detail::label_list& classes = {}) {
  detail::require(first >= 1, "the number of clusters must be at least 1, not ", first);
  detail::require(first <= last, "there are no numbers of clusters from ", first, " up to ", last);
  detail::require(!options.initial_centroids || first == last,
                  "starting centroids cannot serve more than one number of clusters");
  options.clusters = last;
  detail::validate(options);
  const std::span<const int> known = classes.on_host();
  detail::require(known.empty() || std::ssize(known) == x.rows(), "there are ", known.size(), " classes for ",
                  x.rows(), " rows");
  using T = detail::widened_scalar<X>;
  return detail::score_counts<T>(detail::executor_for(backend),
                                 detail::table_input<T, Backend>(x).table(weights), first, std::move(options),
                                 known);
}

}  // namespace paraxis

PARAXIS_END_HEADER
