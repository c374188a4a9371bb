#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>

#include "paraxis/kmeans/batched/fit_group.hpp"
#include "paraxis/kmeans/batched/seed_tasks.hpp"
#include "paraxis/kmeans/options.hpp"

namespace paraxis::detail {

template <class T, class K>
void seed_group_greedily(const fit_group<T, K>& group, std::uint64_t stream,
                         const std::function<void()>& report) {
  const lockstep_shape& shape = group.shape();
  const row_chunks chunks(shape.rows);
  const index_t trials = seed_trials<T>::usual_for(shape.clusters);
  const buffer<T> points = group.template allocate<T>(1, (1 + trials) * shape.cols);
  const buffer<double> nearest = group.template allocate<double>(1, shape.rows);
  const buffer<double> masses = group.template allocate<double>(1, (1 + trials) * chunks.count());
  const buffer<double> scratch = group.template allocate<double>(1, trials * chunks.length);
  seed_round<T> round{points.ref(), nearest.ref(), masses.ref(), scratch.ref()};
  group.for_items(chunks.count(), chunks.length, begin_seeding<T>{round});
  for (; round.seed < shape.clusters; ++round.seed, round.trials = trials) {
    report();
    group.for_items(std::max<index_t>(round.trials, 1), chunks.length,
                    draw_trial<T>{round, substream(stream, round.seed)});
    group.for_items(chunks.count(), chunks.length, try_trials<T>{round});
    group.for_items(1, std::max(chunks.count(), shape.cols), keep_trial<T>{round});
  }
}

/// Gives each fit its starting centroids: the `given` ones, unless there are none.
template <class T, class K>
void seed_group(const fit_group<T, K>& group, const matrix_ref<const double>& given, kmeans_init init,
                std::uint64_t stream, const std::function<void()>& report) {
  const lockstep_shape& shape = group.shape();
  if (!given.empty()) {
    const resident<double> sent(group.k(), given);
    group.for_items(shape.clusters, shape.cols, take_given_centroid{sent.ref()});
  } else if (init == kmeans_init::random) {
    group.for_items(shape.clusters, shape.cols, take_random_row{stream});
  } else {
    seed_group_greedily(group, stream, report);
  }
}

}  // namespace paraxis::detail
