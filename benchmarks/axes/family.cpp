#include <memory>

#include "axes/kmeans.hpp"
#include "axes/pca.hpp"
#include "families.hpp"
#include "words.hpp"

// A few axes, or clusters, of large tables. Rows that share a table are adjacent, so that it is drawn once.
namespace paraxis::bench::axes_family {

std::vector<runnable_row> runnable_rows(const run_setup& setup) {
  const auto tables = std::make_shared<shared_tables>(setup.python);
  const index_t shrinking = setup.is_quick ? 20 : 1;
  const index_t narrowing = setup.is_quick ? 4 : 1;
  const auto plan_on = [&](place where) {
    if (setup.is_quick) return quick_runs;
    // A GPU's calls are brief, and leave no thread spinning. On a CPU, one call may take all of the time.
    return on_gpu(where) ? schedule{.rest_seconds = 0,
                                    .warm_up_seconds = 0.05,
                                    .timed_seconds = 0.1,
                                    .most_seconds = 0.5}
                         : schedule{.timed_runs = 3};
  };
  std::vector<runnable_row> rows;
  const auto add_pca = [&](const pca_row& job) {
    const std::string name = concat("pca/", job.shape.name(), "/k", job.axes);
    rows.push_back({"axes/" + placed_name(job.where, name), job.where, false,
                    [=, plan = plan_on(job.where)] { return measure_pca(*tables, job, plan); }});
  };

  add_pca({{20'000 / shrinking, 7129 / narrowing}, 20, place::gpu, 10});
  add_pca({{200'000 / shrinking, 4096 / narrowing}, 50, place::gpu, 32});
  add_pca({{1'000'000 / shrinking, 1024}, 64, place::gpu, 16});
  add_pca({{5'000'000 / shrinking, 100}, 10, place::gpu, 1.8});
  add_pca({{20'000 / shrinking, 5000 / narrowing}, 20, place::cpu});

  const table_shape tall{1'000'000 / shrinking, 2000 / narrowing, 0.05};
  const table_shape terms{100'000 / shrinking, 20'000 / narrowing, 0.01};
  for (const table_shape& shape : {tall, terms}) {
    for (const place where : {place::gpu, place::cpu}) add_pca({shape, 50, where});
  }
  for (const place where : {place::gpu, place::cpu}) {
    constexpr index_t clusters = 20;
    const std::string name = concat("kmeans/", terms.name(), "/k", clusters);
    rows.push_back({"axes/" + placed_name(where, name), where, false, [=, plan = plan_on(where)] {
                      return measure_kmeans(*tables, terms, clusters, where, plan);
                    }});
  }
  return rows;
}

}  // namespace paraxis::bench::axes_family
