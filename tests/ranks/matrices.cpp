#include <complex>

#include "ranks/world.hpp"
#include "support/reference_filters.hpp"
#include "support/scalar_rig.hpp"

namespace paraxis::test {
namespace {

/// Every rank's rows, end to end.
template <class T>
Eigen::MatrixX<T> gathered(const Eigen::MatrixX<T>& rows, const own_rows& own, index_t all) {
  Eigen::MatrixX<T> whole = Eigen::MatrixX<T>::Zero(all, rows.cols());
  whole.middleRows(own.first, own.count) = rows;
  MPI_Allreduce(MPI_IN_PLACE, whole.data(), static_cast<int>(whole.size() * sizeof(T)), MPI_BYTE, MPI_BOR,
                world());
  return whole;
}

PARAXIS_SCALAR_CASES(portable, {openmp_cpu()}, shared_svd, "ranks share a tall SVD", "[.][mpi]") {
  const distributed ranks(world(), backend);
  const double error = 200 * epsilon<detail::real_of<T>>;
  for (const shape size : {shape{70, 9}, {4, 6}}) {
    for (int kind = 0; kind < hardness_count; ++kind, ++turn) {
      const svd_options options{.method = turn % 3 == 0 ? svd_method::jacobi : svd_method::automatic};
      CAPTURE(size, static_cast<hardness>(kind), turn);
      const Eigen::MatrixX<T> a = hard<T>(static_cast<hardness>(kind), size);
      const own_rows own(size.rows, every_deal[turn % 4]);
      const auto whole = svd<T, Backend>(options, backend).compute(a);
      const auto shared = svd<T, distributed<Backend>>(options, ranks).compute(own.of(a));
      const Eigen::MatrixX<T> u = gathered(shared.u(), own, size.rows);
      const double largest = whole.singular_values()[0];
      const Eigen::MatrixX<T> product =
          u * shared.singular_values().template cast<T>().asDiagonal() * shared.v().adjoint();
      const auto identity = Eigen::MatrixX<T>::Identity(u.cols(), u.cols());
      CHECK(near(shared.singular_values(), whole.singular_values(), error * largest));
      CHECK(near((product - a).cwiseAbs(), 0.0, error * largest));
      CHECK(near((u.adjoint() * u - identity).cwiseAbs(), 0.0, error));
      CHECK(is_same_on_every_rank(shared.v().real()));
      if (static_cast<hardness>(kind) <= hardness::orthogonal) CHECK(shared.rank() == whole.rank());
    }
  }

  Eigen::MatrixX<T> a = ordinary<T>({50, 4});
  const Eigen::MatrixX<T> b = ordinary<T>({50, 2}, 7);
  for (const deal how : every_deal) {
    const own_rows own(50, how);
    const auto shared = svd<T, distributed<Backend>>({}, ranks).compute(own.of(a));
    CHECK(near((a.adjoint() * (a * shared.solve(own.of(b)) - b)).cwiseAbs(), 0.0, error));
  }
  a(43, 2) = std::numeric_limits<detail::real_of<T>>::infinity();
  svd<T, distributed<Backend>> values({.vectors = svd_vectors::none, .components = 2}, ranks);
  CHECK_FAILS(values.compute(own_rows(50, deal::evenly).of(a)), non_finite_value, "row 43, column 2");
  CHECK(near(values.compute(own_rows(50, deal::evenly).of(b)).singular_values(),
             svd<T, Backend>({}, backend).compute(b).singular_values(), error));
  CHECK_REFUSES((svd<T, distributed<Backend>>({.vectors = svd_vectors::full}, ranks).compute(b)),
                "no full U");
}

RANKS_TEST("ranks share a filter's training and scoring") {
  const distributed ranks(world(), on.backend);
  constexpr image_shape size{5, 7};
  const matrix probes = grey_images(7, size, 9);
  for (const deal how : every_deal) {
    const matrix x = grey_images(how == deal::evenly ? 2 : 5, size);
    const vector targets = vector::LinSpaced(x.rows(), 1, 0.5);
    const own_rows own(x.rows(), how);
    const own_rows own_probes(probes.rows(), how);
    const vector expected = own_probes.of(plain_cmace_scores(x, probes, 12, {.targets = targets}));
    for (const correntropy_method method : {correntropy_method::factored, correntropy_method::direct}) {
      cmace<T, distributed<Backend>> filter({.sigma = 12, .method = method}, ranks);
      filter.fit(on.table(own.of(x)).view(), own.of(targets));
      CHECK(near(filter.score(on.table(own_probes.of(probes)).view()), expected, 1e-11, epsilon<T>));

      matrix bad = probes;
      bad(5, 3) = not_a_number;
      CHECK_FAILS(filter.score(on.table(own_probes.of(bad)).view()), non_finite_value, "row 5, column 3");
      CHECK_FAILS(filter.fit(on.table(own_probes.of(bad)).view()), non_finite_value, "row 5, column 3");
    }
    CHECK(cmace<T, distributed<Backend>>({}, ranks).fit(own.of(x)).sigma() ==
          cmace<T, Backend>({}, on.backend).fit(x).sigma());
    const auto linear = mace<T, distributed<Backend>>({.shape = size}, ranks).fit(own.of(x));
    CHECK(near(linear.filter(), folded(plain_mace_filter(x, size), size), 1e-12, 4 * epsilon<T>));
  }
}

}  // namespace
}  // namespace paraxis::test
