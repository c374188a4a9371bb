#include "paraxis/svd.hpp"
#include "ranks/world.hpp"
#include "support/operators.hpp"
#include "support/pca_rig.hpp"
#include "support/reference_leading.hpp"

namespace paraxis::test {
namespace {

RANKS_TEST("ranks share the leading axes of a dense table, a sparse one and an operator") {
  const distributed ranks(world(), on.backend);
  const matrix x = skewed_counts({230, 180}, 0.1);
  for (const deal how : every_deal) {
    const own_rows own(x.rows(), how);
    const vector weights = how == deal::unevenly ? random_weights(x.rows()) : vector();
    const auto check_with = [&](const auto& rows) {
      pca<T, distributed<Backend>> axes({.components = 4, .method = pca_method::lanczos}, ranks);
      axes.fit(rows, weights_or_none(own.of(weights)));
      CHECK(reference_leading::of_pca(x, {}, weights)
                .confirms<T>(axes.variances(), axes.components().transpose()));
      CHECK(is_same_on_every_rank(axes.components()));

      svd<T, distributed<Backend>> triplets({.method = svd_method::lanczos, .components = 4}, ranks);
      const vector values = numbers(triplets.compute(rows).singular_values()).values;
      CHECK(reference_leading::of_gram(x).confirms<T>(values.cwiseAbs2(), triplets.v()));
      CHECK(near(product(own.of(x), numbers(triplets.v()).values),
                 numbers(triplets.u()).values * values.asDiagonal(), leading_accuracy<T> * values[0]));
    };
    check_with(on.table(own.of(x)));
    check_with(on.sparse(own.of(x)));
    check_with(operator_of<T>(own.of(x)));
  }
}

RANKS_TEST("ranks choose one route to a large table's axes, and fail together") {
  const distributed ranks(world(), on.backend);
  const matrix x = skewed_counts({700, 530}, 0.1);
  const auto rows = on.table(own_rows(x.rows(), deal::unevenly).of(x));
  const auto axes = pca<T, distributed<Backend>>({.components = 2}, ranks).fit(rows);
  CHECK(reference_leading::of_pca(x).confirms<T>(axes.variances(), axes.components().transpose()));
  pca<T, distributed<Backend>> hurried({.components = 2, .method = pca_method::lanczos, .max_iterations = 2},
                                       ranks);
  CHECK_FAILS(hurried.fit(rows), not_converged, "max_iterations");
}

}  // namespace
}  // namespace paraxis::test
