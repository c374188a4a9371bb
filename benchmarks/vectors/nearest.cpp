#include "vectors/nearest.hpp"

#include <paraxis/kmeans.hpp>

#include "backends.hpp"
#include "words.hpp"

namespace paraxis::bench::vectors_family {

outcome measure_nearest(const row& job, const table& data, const python_side& python) {
  constexpr index_t m = 8;
  constexpr index_t calls = 128;  // One is too brief for the clock.
  const auto x = data.view<float>();
  kmeans<float, openmp_backend> model({.clusters = job.clusters, .passes = 1}, {.threads = all_threads()});
  const centroid_rows centroids = model.fit(x).centroids().cast<double>();

  Eigen::MatrixXi labels(calls * job.queries, m);
  Eigen::MatrixXf distances(calls * job.queries, m);
  const auto search = [&] {
    for (index_t first = 0; first < labels.rows(); first += job.queries) {
      model.nearest(host_view(&x(first, 0), job.queries, x.cols(), row_major), m,
                    labels.middleRows(first, job.queries), distances.middleRows(first, job.queries));
    }
  };
  outcome result{
      .seconds = median_seconds(search, job.plan) / calls,
      .error = kmeans_family::checked_neighbours(data, centroids, labels, distances.cast<double>()),
      .notes = {concat("the ", m, " nearest; the peer is called from Python, below its wrapper")}};
  result.add_peer([&] {
    peer_run peer = python.time_search(job, centroids, m, calls);
    peer.seconds /= calls;
    return peer;
  });
  return result;
}

}  // namespace paraxis::bench::vectors_family
