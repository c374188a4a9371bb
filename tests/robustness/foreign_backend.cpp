#include <unistd.h>

#include <array>

#include "robustness/jobs.hpp"
#include "robustness/sealed_backend.hpp"
#include "support/kmeans_rig.hpp"

namespace paraxis::test::robustness {
namespace {

/// Has the system read the byte, since it returns an error where the program would crash.
bool is_readable(const void* byte) {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const bool is_written = write(ends[1], byte, 1) == 1;
  for (const int end : ends) ::close(end);
  return is_written;
}

TEST_CASE("the sealed back end's memory can be read only with a key", "[robustness][backends]") {
  sealed_memory memory;
  const sealed_executor<> k(memory);
  const auto values = detail::upload(k, std::vector{1.0, 2.0});
  CHECK(detail::fetch(k, values) == std::vector{1.0, 2.0});
  CHECK_FALSE(is_readable(values.data()));
  const sealed_memory::key open(memory);
  CHECK(is_readable(values.data()));
}

// A segmentation fault here means that an algorithm touched resident memory without a kernel.
TEST_CASE("every facade runs on a back end that the test defines", "[robustness][backends]") {
  sealed_memory memory;
  const std::vector<job> serial = jobs_on(serial_cpu(), input_size::small);
  for (const input_place place : {input_place::host, input_place::resident}) {
    const std::vector<job> sealed = jobs_on(sealed_backend{&memory}, input_size::small, place);
    for (std::size_t i = 0; i < serial.size(); ++i) {
      CAPTURE(serial[i].name, place == input_place::resident);
      const matrix x = serial[i].input(1);
      const matrix probes = serial[i].input(2);
      // Not to the bit: on a device, algorithms order their rotations differently.
      CHECK(near(sealed[i].run(x, probes), serial[i].run(x, probes), 1e-11, 1e-11));
      CHECK(memory.is_unused());
    }
  }
}

TEST_CASE("a device clusters a sparse table whole, or in parts", "[robustness][backends][sparse]") {
  sealed_memory memory;
  matrix x = skewed_counts({300, 40}, 0.15).cwiseProduct(affine(random_matrix({300, 40}), 0.3, 1));
  x.col(0).setConstant(0.25);
  const auto table = place_sparse<double, host_space>(sparse_arrays(x));
  const vector weights = random_weights(x.rows());
  for (const centroid_kind kind : {centroid_kind::mean, centroid_kind::spherical}) {
    const kmeans_options options{.clusters = 4, .starts = 1, .centroid = kind};
    const auto expected = kmeans<double, cpu_backend>(options, serial_cpu()).fit(table, weights);
    for (const index_t budget : {0, 30'000}) {
      const sealed_backend device{&memory, budget};
      const auto model = kmeans<double, sealed_backend>(options, device).fit(table, weights);
      CHECK(near(model.centroids(), expected.centroids(), 1e-13));
      CHECK(equal(model.sizes(), expected.sizes()));
      CHECK(equal(model.predict(table), expected.labels()));
      CHECK(equal(model.nearest(table, 2).labels, expected.nearest(table, 2).labels));
      CHECK(near(model.transform(table), expected.transform(table), 1e-12));
      kmeans<double, sealed_backend> averages({.clusters = 4, .passes = 4, .centroid = kind}, device);
      averages.fit(table);
      CHECK(equal(averages.sizes(), plain_cluster_weights(averages.predict(table), 4)));
    }
  }
  x(290, 7) = not_a_number;
  const auto spoilt = place_sparse<double, host_space>(sparse_arrays(x));
  kmeans<double, sealed_backend> in_parts({.clusters = 2, .starts = 1}, {&memory, 30'000});
  CHECK_FAILS(in_parts.fit(spoilt), non_finite_value, "row 290, column 7");
  CHECK_FAILS(in_parts.fit(table).predict(spoilt), non_finite_value, "row 290, column 7");
}

}  // namespace
}  // namespace paraxis::test::robustness
