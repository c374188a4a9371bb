#include <type_traits>
#include <utility>
#include <vector>

#include "paraxis/io/model_file.hpp"
#include "paraxis/paraxis.hpp"
#include "paraxis/plot.hpp"
#include "support/rig.hpp"

// A facade without a name ends with its expression, so nothing that it gives may refer to it.
namespace paraxis::test {
namespace {

template <class... Results>
constexpr bool are_values = (std::is_object_v<Results> && ...);

#define ASKED(Facade, question) decltype(std::declval<Facade>().question)

static_assert(are_values<ASKED(pca<>, fit(matrix())), ASKED(pca<>, partial_fit(matrix())),
                         ASKED(pca<>, merge(pca<>())), ASKED(pca<>, components()), ASKED(pca<>, variances()),
                         ASKED(pca<>, deviations()), ASKED(pca<>, variance_ratio()), ASKED(pca<>, mean()),
                         ASKED(pca<>, scale()), ASKED(pca<>, warnings())>);
static_assert(
    are_values<ASKED(kmeans<>, fit(matrix())), ASKED(kmeans<>, centroids()), ASKED(kmeans<>, labels()),
               ASKED(kmeans<>, sizes()), ASKED(kmeans<>, cluster_weights()), ASKED(kmeans<>, warnings())>);
static_assert(are_values<ASKED(svd<>, compute(matrix())), ASKED(svd<>, singular_values()), ASKED(svd<>, u()),
                         ASKED(svd<>, v()), ASKED(svd<>, warnings())>);
static_assert(are_values<ASKED(eigh<>, compute(matrix())), ASKED(eigh<>, eigenvalues()),
                         ASKED(eigh<>, eigenvectors()), ASKED(eigh<>, warnings())>);
static_assert(are_values<ASKED(batched_svd<>, singular_values()), ASKED(batched_svd<>, statuses()),
                         ASKED(batched_eigh<>, eigenvalues())>);
static_assert(are_values<ASKED(standard_scaler<>, fit(matrix())), ASKED(standard_scaler<>, mean()),
                         ASKED(standard_scaler<>, scale()), ASKED(minmax_scaler<>, minimum()),
                         ASKED(minmax_scaler<>, maximum()), ASKED(minmax_scaler<>, warnings())>);
static_assert(
    are_values<ASKED(cmace<>, fit(matrix())), ASKED(mace<>, warnings()),
               ASKED(random_projection<>, fit(matrix())), ASKED(filter_bank<>, fit(matrix(), {})),
               ASKED(filter_bank<>, classes()), ASKED(filter_bank<>, filters()), ASKED(roc_curve, points())>);

template <class... Facades>
constexpr bool give_settings_by_value =
    are_values<ASKED(Facades, options())..., ASKED(Facades, backend())...>;

static_assert(
    give_settings_by_value<pca<>, kmeans<>, svd<>, eigh<>, batched_svd<>, batched_eigh<>, standard_scaler<>,
                           minmax_scaler<>, cmace<>, mace<>, filter_bank<>, random_projection<>>);
static_assert(are_values<ASKED(plot::report, add_text("")), ASKED(plot::report, add_notes({})),
                         ASKED(io::model_file, add(pca<>()))>);

#undef ASKED

TEST_CASE("an optional count compares as a plain optional does", "[temporaries]") {
  constexpr optional_count none;
  constexpr optional_count two = 2;
  constexpr std::optional<index_t> plain = two;
  STATIC_REQUIRE(none == std::nullopt && none == std::optional<index_t>() && none == optional_count() &&
                 none != two);
  STATIC_REQUIRE(two == 2 && 2 == two && two == plain && plain == two && two > 1 && two != 3 &&
                 two != std::nullopt);
  STATIC_REQUIRE(optional_count(std::optional<int>(2)) == two &&
                 optional_count(std::optional<int>()) == none);
}

#ifdef PARAXIS_TEST_CUDA
TEST_CASE("a temporary device matrix lasts as long as its view", "[temporaries][cuda]") {
  require_gpu();
  const auto x = device_matrix<double>(matrix{{1}, {3}, {9}}).view();
  const row_weights weights = device_matrix<double>(matrix{{1}, {1}, {0}});
  const device_matrix<double> in_their_place(filled({3, 1}, 77));
  CHECK(equal(reduce_columns(cuda_backend{}, x, weights).mean(), 2));
}
#endif

BACKEND_TEST("what a temporary gives outlives it", "[temporaries]") {
  const auto x = on.table(matrix{{0, 3}, {0, 3}, {8, 3}, {8, 3}});
  const kmeans_options two{.clusters = 2, .initial_centroids = matrix{{9, 3}, {1, 3}}};
  std::vector<int> labels;
  for (const int label : kmeans<T, Backend>(two, on.backend).fit(x).labels()) labels.push_back(label);
  CHECK(labels == std::vector{1, 1, 0, 0});

  const auto& mean = pca<T, Backend>({}, on.backend).fit(x).mean();
  const auto& model = pca<T, Backend>({.ddof = 0}, on.backend).partial_fit(x);
  const auto& diagonal = tridiagonalize(on.backend, on.table(matrix{{2, 0}, {0, 5}})).diagonal();
  const Eigen::Matrix2<T> a{{2, 0}, {0, 5}};
  const auto& vectors = batched_eigh<T, Backend>({}, on.backend)
                            .compute(host_batch(a.data(), 1, 2, 2, column_major))
                            .eigenvectors(0);
  CHECK(equal(mean, vector{{4, 3}}));
  CHECK(equal(model.variances(), vector{{16, 0}}));
  CHECK(equal(diagonal, vector{{2, 5}}));
  CHECK(equal(vectors, matrix{{0, 1}, {1, 0}}));
}

}  // namespace
}  // namespace paraxis::test
