#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <vector>

#include "support/scalar_rig.hpp"

#include "paraxis/svd/routes.hpp"

namespace paraxis::test {
namespace {

template <class T>
std::vector<svd_method> exact_methods() {
  if (detail::is_complex<T>) return {svd_method::automatic, svd_method::jacobi, svd_method::bidiagonal};
  return {svd_method::automatic, svd_method::jacobi, svd_method::two_sided, svd_method::bidiagonal};
}

template <class Solver>
void check_svd(const Solver& solver, const exact& a) {
  using T = typename Solver::matrix::Scalar;
  const exact values = solver.singular_values();
  CHECK(values.rows() == std::min(a.rows(), a.cols()));
  CHECK(factorizes(a, solver.u(), values.as_diagonal(), solver.v(), promised_error<T>({a.rows(), a.cols()})));
  CHECK(descending(values));
  CHECK((solver.singular_values().array() >= 0).all());
  CHECK(follows_sign_rule(solver.v()));
}

SCALAR_TEST(all, "every svd method factorises hard matrices of any shape", "[svd]") {
  svd_options options;
  for (const shape size : {shape{1, 1},
                           {1, 6},
                           {7, 1},
                           {2, 2},
                           {2, 3},
                           {3, 3},
                           {9, 5},
                           {17, 20},
                           {33, 33},
                           {35, 81},
                           {67, 50}}) {
    for (const hardness kind : kinds_for(size, turn)) {
      const auto a = hard<T>(kind, size, turn);
      next_ordering(options.ordering);
      for (const svd_method method : exact_methods<T>()) {
        options.method = method;
        CAPTURE(size, kind, name_of(method), name_of(*options.ordering));
        check_svd(svd<T, Backend>(options, backend).compute(a), a);
      }
    }
  }
}

SCALAR_TEST(only_double, "svd factorises matrices that the blocked routes take", "[svd]") {
  const shape size = turn % 2 == 0 ? shape{211, 205} : shape{110, 530};
  for (const hardness kind : kinds_for(size, turn)) {
    const auto a = hard<T>(kind, size);
    for (const svd_method method : exact_methods<T>()) {
      CAPTURE(size, kind, name_of(method));
      check_svd(svd<T, Backend>({.method = method}, backend).compute(a), a);
    }
  }
}

LARGE_SCALAR_TEST(real, "bidiagonal joins halves that repeat, vanish or come apart", "[svd]") {
  constexpr index_t size = 113;
  const auto check_bands = [&](auto diagonal, auto above) {
    matrix bands = filled({size, size}, 0);
    for (index_t i = 0; i < size; ++i) {
      bands(i, i) = diagonal(i);
      if (i > 0) bands(i - 1, i) = above(i);
    }
    const Eigen::MatrixX<T> a = bands.cast<T>();
    check_svd(svd<T, Backend>({.method = svd_method::bidiagonal}, backend).compute(a), a);
  };
  const auto constant = [](double value) { return std::function([value](index_t) { return value; }); };
  const std::function<double(index_t)> patterns[] = {
      constant(0),
      constant(1),
      constant(-1e-15),
      [](index_t i) { return i % 4 == 0 ? 0 : -0.5; },
      [](index_t i) { return i < 60 ? 1 : 1e-30; },
      [](index_t i) { return std::pow(0.7, static_cast<double>(i % 65)); }};
  for (const auto& diagonal : patterns) {
    for (const auto& above : patterns) check_bands(diagonal, above);
  }
}

LARGE_SCALAR_TEST(portable, "svd factorises a very tall matrix", "[svd]") {
  const auto a = ordinary<T>({5003, 37});
  for (const svd_method method : exact_methods<T>()) {
    CAPTURE(name_of(method));
    check_svd(svd<T, Backend>({.method = method}, backend).compute(a), a);
  }
}

SCALAR_TEST(all, "svd gives values alone, leading components, or full bases", "[svd]") {
  for (const shape size : {shape{12, 5}, {5, 12}, {6, 6}, {70, 34}}) {
    const auto a = hard<T>(size.rows < 70 ? hardness::half_rank : hardness::random, size);
    for (const svd_method method : exact_methods<T>()) {
      CAPTURE(size, name_of(method));
      svd<T, Backend> full({.method = method, .vectors = svd_vectors::full}, backend);
      check_svd(full.compute(a), a);
      CHECK(full.u().cols() == size.rows);
      CHECK(full.v().cols() == size.cols);

      svd<T, Backend> values({.method = method, .vectors = svd_vectors::none}, backend);
      CHECK(close(values.compute(a).singular_values(), full.singular_values(), promised_error<T>(size)));
      CHECK(values.rank() == full.rank());

      svd<T, Backend> leading({.method = method, .components = 2}, backend);
      CHECK(close(leading.compute(a).u(), exact(full.u()).left(2), 0));
      CHECK(close(leading.v(), exact(full.v()).left(2), 0));
      CHECK(leading.singular_values().size() == 2);
      CHECK(leading.rank() == full.rank());
    }
  }
}

SCALAR_TEST(all, "an empty matrix has no singular values, and whole null spaces", "[svd]") {
  for (const shape size : {shape{0, 0}, {0, 3}, {4, 0}}) {
    const Eigen::MatrixX<T> a(size.rows, size.cols);
    for (const svd_method method : exact_methods<T>()) {
      svd<T, Backend> solver({.method = method, .vectors = svd_vectors::full}, backend);
      CHECK(solver.compute(a).singular_values().size() == 0);
      CHECK(solver.rank() == 0);
      CHECK(close(solver.u(), exact::identity(size.rows), 0));
      CHECK(close(solver.null_space(), exact::identity(size.cols), 0));
      CHECK(close(solver.solve(ordinary<T>({size.rows, 2})), exact(shape{size.cols, 2}), 0));
    }
  }
}

/// The largest angle between a column and its counterpart.
long double widest_angle(const exact& vectors, const exact& expected) {
  const exact cosines = expected.adjoint() * vectors;
  exact sines = cosines;
  for (index_t i = 0; i < sines.rows(); ++i) sines(i, i) = 0;
  return sines.largest();
}

SCALAR_TEST(all, "jacobi keeps the small singular values and vectors of a graded matrix", "[svd]") {
  const int bits = std::same_as<detail::real_of<T>, float> ? 100 : 900;
  const shape size{turn % 2 == 0 ? 60 : 35, 35};
  const auto a = (exact(ordinary<T>(size)) * shuffled_grading(size.cols, bits)).template as<T>();
  const exact_svd expected = reference_svd(a);
  const long double tolerance =
      std::max<long double>(2 * detail::epsilon_of<T>, 1e3 * detail::epsilon_of<detail::working_of<T>>);
  for (const pair_ordering ordering : {pair_ordering::cyclic, pair_ordering::round_robin}) {
    svd<T, Backend> solver({.method = svd_method::jacobi, .ordering = ordering}, backend);
    CHECK(each_close(solver.compute(a).singular_values(), expected.values, tolerance));
    CHECK(widest_angle(solver.u(), expected.u) <= tolerance);
    CHECK(widest_angle(solver.v(), expected.v) <= tolerance);
    CHECK(
        each_close(solver.compute(exact(a).adjoint().as<T>()).singular_values(), expected.values, tolerance));
    CHECK(widest_angle(solver.u(), expected.v) <= tolerance);
    CHECK(widest_angle(solver.v(), expected.u) <= tolerance);
  }
}

SCALAR_TEST(only_double, "jacobi keeps the values of graded rows whose entries cancel exactly", "[svd]") {
  for (const auto& [size, fall] : {std::pair{32, 1e-4L}, {64, 0.1L}}) {
    exact graded_hadamard({size, size});
    exact expected({size, 1});
    for (int i = 0; i < size; ++i) {
      const auto scale = static_cast<double>(std::pow(fall, i));
      for (int j = 0; j < size; ++j)
        graded_hadamard(i, j) = std::popcount<unsigned>(i & j) % 2 == 0 ? scale : -scale;
      expected(i) = scale * std::sqrt(static_cast<long double>(size));
    }
    CHECK(each_close(svd<T, Backend>({.method = svd_method::jacobi}, backend)
                         .compute(graded_hadamard.as<T>())
                         .singular_values(),
                     expected, 1e-13));
  }
}

SCALAR_TEST(all, "jacobi soon settles on matrices whose columns repeat exactly", "[svd]") {
  for (const index_t size : {10, 27, 34}) {
    exact blocks({size, size});
    exact products({size, size});
    for (index_t i = 0; i < size; ++i) {
      for (index_t j = 0; j < size; ++j) {
        blocks(i, j) = i / 3 == j / 3 ? 1 : 0;
        products(i, j) = (i + 1) * (j + 1);
      }
    }
    svd<T, Backend> solver({.method = svd_method::jacobi, .max_sweeps = 12}, backend);
    for (const exact& a : {blocks, products}) check_svd(solver.compute(a.as<T>()), a);
  }
}

SCALAR_TEST(only_double, "jacobi keeps the determinant of a matrix graded on both sides", "[svd]") {
  const index_t size = 40;
  const exact grading = shuffled_grading(size, 200);
  const auto a = (grading * hard<T>(hardness::orthogonal, {size, size}) * grading).template as<T>();
  const exact values = svd<T, Backend>({.method = svd_method::jacobi}, backend).compute(a).singular_values();
  long double ratio = 1;
  for (index_t i = 0; i < size; ++i) ratio *= values(i).real() / std::norm(grading(i, i));
  CHECK(std::abs(ratio - 1) < 1e-11);
}

SCALAR_TEST(real, "the Jacobi methods report their sweeps and off-norm", "[svd]") {
  const auto a = ordinary<T>({45, 40});
  for (const svd_method method : {svd_method::jacobi, svd_method::two_sided}) {
    svd<T, Backend> solver({.method = method}, backend);
    CHECK(solver.compute(a).method() == method);
    CHECK((solver.sweeps() >= 4 && solver.sweeps() <= 12));
    CHECK((solver.off_norm() > 0 && solver.off_norm() < 40 * detail::epsilon_of<detail::working_of<T>>));
    CHECK(solver.compute(shuffled_grading(40, 10).as<T>()).sweeps() == 1);
    CHECK(solver.off_norm() == 0);
  }
}

SCALAR_TEST(only_double, "refinement that runs out of rounds is finished by sweeps", "[svd]") {
  const auto a = hard<T>(hardness::ill_conditioned, {50, 37});
  const auto k = detail::backend_traits<Backend>::executor(backend);
  auto [working, exponent] = detail::load_scaled(k, detail::eigen_ref(a));
  const auto found = detail::svd_refinement<T, detail::executor_of<Backend>>(k, std::move(working),
                                                                             detail::wanted_vectors::both)
                         .run(0);
  matrix u(50, 37);
  matrix v(37, 37);
  k.copy(found.u.cref(), detail::eigen_ref(u));
  k.copy(found.v.cref(), detail::eigen_ref(v));
  const exact values = exact(detail::eigen_vector<T>(found.values)) * std::ldexp(1.0L, exponent);
  CHECK(factorizes(a, u, values.as_diagonal(), v, promised_error<T>({50, 37})));
}

BACKEND_TEST("svd reads any view, and fills any view", "[svd]") {
  const shape size{23, 9};
  const matrix a = rounded<T>(random_matrix(size));
  svd<T, Backend> plain({}, on.backend);
  plain.compute(exact(a).as<T>());
  for (const layout how : every_layout) {
    CAPTURE(how);
    const auto table = on.table(a, how);
    svd<T, Backend> solver({}, on.backend);
    const auto u = on.output(size, how);
    const auto inverse = on.output({9, 23}, how);
    solver.compute(table).u(u);
    solver.pseudo_inverse(inverse);
    CHECK(equal(u.read(), plain.u()));
    CHECK(equal(inverse.read(), plain.pseudo_inverse()));
    CHECK(equal(table.read(), a));
  }
}

BACKEND_TEST("randomized finds the leading triplets of a falling spectrum", "[svd]") {
  for (const shape size : {shape{150, 60}, {60, 150}}) {
    for (const double unit : {1.0, 0x1p-100, 0x1p100}) {
      const vector values = falling(60, 1e12);
      const matrix a = rounded<T>(affine(with_singular_values(size, values), unit));
      svd<T, Backend> solver({.method = svd_method::randomized, .components = 5}, on.backend);
      solver.compute(on.table(a));
      CHECK(each_close(solver.singular_values(), exact(values.head(5)) * unit, 20 * epsilon<T> + 1e-13));
      CHECK(close(exact(a) * solver.v(), solver.u() * exact(solver.singular_values()).as_diagonal(),
                  promised_error<T>(size)));
      CHECK(orthonormal(solver.u(), promised_error<T>(size)));
      CHECK(orthonormal(solver.v(), promised_error<T>(size)));
      CHECK(follows_sign_rule(solver.v()));
      CHECK_REFUSES(solver.rank(), "no rank");
    }
  }
  svd<T, Backend> solver({.method = svd_method::randomized, .components = 3}, on.backend);
  CHECK(orthonormal(solver.compute(on.table(filled({8, 3}, 0))).u(), promised_error<T>({8, 3})));
}

TEST_CASE("an svd has the same bits on any number of threads", "[svd]") {
  const matrix a = random_matrix({420, 400});
  for (const svd_method method : {svd_method::automatic, svd_method::jacobi, svd_method::bidiagonal}) {
    const auto vectors = [&](int threads) {
      return svd<double, cpu_backend>({.method = method}, openmp_cpu(threads, simd_level::automatic))
          .compute(a)
          .u();
    };
    CHECK(equal(vectors(1), vectors(3)));
  }
}

LARGE_SCALAR_TEST(only_double, "every svd method factorises the STCollection", "[svd]") {
  for (const collected_matrix& item : st_collection()) {
    for (const svd_method method : exact_methods<T>()) {
      CAPTURE(item.name, name_of(method));
      check_svd(svd<T, Backend>({.method = method}, backend).compute(item.values), item.values);
    }
  }
}

SCALAR_TEST(real, "the values alone of a narrow matrix are those found with its vectors", "[svd]") {
  for (const shape size : {shape{300, 1}, {517, 9}, {7, 270}}) {
    for (const hardness kind : kinds_for(size, turn)) {
      CAPTURE(size, kind);
      const auto a = hard<T>(kind, size);
      svd<T, Backend> whole({}, backend);
      svd<T, Backend> values({.vectors = svd_vectors::none}, backend);
      check_svd(whole.compute(a), a);
      CHECK(close(values.compute(a).singular_values(), whole.singular_values(), promised_error<T>(size)));
      CHECK(values.rank() == whole.rank());
    }
  }
}

}  // namespace
}  // namespace paraxis::test
