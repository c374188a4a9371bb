#include <cmath>
#include <future>
#include <vector>

#include "paraxis/primitives/condensed/diagonalize.hpp"
#include "support/scalar_rig.hpp"

#ifdef PARAXIS_TEST_CUDA
#include <cuda_runtime_api.h>
#endif

// The routes that only large matrices take, on matrices small enough to check in long double.
namespace paraxis::test {
namespace {

template <class T, class K>
detail::buffer<T> working_from(const K& k, const Eigen::MatrixX<T>& a) {
  return detail::load_scaled<T, T>(k, detail::eigen_ref(a)).values;
}

template <class T, class K>
Eigen::MatrixX<T> read_back(const K& k, const detail::matrix_ref<const T>& from) {
  Eigen::MatrixX<T> result(from.rows, from.cols);
  k.copy(from, detail::packed_ref(result.data(), from.rows, from.cols, column_major));
  return result;
}

template <class T, class K>
void check_two_stages(const K& k, const Eigen::MatrixX<T>& matrix, bool is_symmetric) {
  const index_t size = matrix.cols();
  const detail::buffer<T> a = working_from(k, matrix);
  const exact scaled = read_back(k, a.cref());
  const detail::condensed_form<T> form = detail::reduce_in_two_stages(k, a.ref(), is_symmetric, {});
  const auto factor = [&](detail::vector_side side, index_t rows) -> exact {
    const detail::buffer<T> q = detail::identity_matrix<T>(k, rows, size);
    detail::back_transform<T>(k, form, side, q.ref());
    return read_back(k, q.cref());
  };

  exact middle = exact(read_back(k, form.diagonals)).as_diagonal();
  const exact beside = read_back(k, form.off_diagonals);
  for (index_t i = 0; i + 1 < size; ++i) {
    middle(i, i + 1) = beside(i);
    if (is_symmetric) middle(i + 1, i) = beside(i);
  }
  const exact v = factor(detail::vector_side::right, size);
  CHECK(factorizes(scaled, is_symmetric ? v : factor(detail::vector_side::left, matrix.rows()), middle, v,
                   promised_error<T>({matrix.rows(), size})));
}

SCALAR_TEST(real, "two stages reduce hard matrices, across the edges of tiles", "[reductions]") {
  if constexpr (detail::real_scalar<T>) {
    for (const index_t size : {33, 34, 64, 65, 66, 99}) {
      for (const hardness kind : kinds_for({size, size}, turn + static_cast<int>(size))) {
        CAPTURE(size, kind);
        check_two_stages(detail::executor_for(backend), hermitian<T>(kind, size, turn), true);
        check_two_stages(detail::executor_for(backend), hard<T>(kind, {size + turn % 3 * index_t{17}, size}),
                         false);
      }
    }
  }
}

/// A V x = V L x and V'V x = x for a random x, which takes no product of two matrices.
template <class T>
void check_by_probe(const Eigen::MatrixX<T>& matrix, const exact& values, const exact& vectors) {
  const index_t size = matrix.rows();
  const exact a = matrix;
  const exact x = ordinary<T>({vectors.cols(), 1}, 7);
  exact stretched = x;
  for (index_t i = 0; i < x.rows(); ++i) stretched(i) *= values(i);
  const exact image = vectors * x;
  const long double tolerance = promised_error<T>({size, size});
  CHECK((a * image - vectors * stretched).norm() <= tolerance * a.norm() * x.largest());
  CHECK(close(vectors.adjoint() * image, x, tolerance));
  CHECK(descending(values));
}

LARGE_SCALAR_TEST(portable, "eigh holds at sizes that take each large route", "[eigh]") {
  for (const index_t size : {259, 547, detail::is_complex<T> ? 0 : 1603}) {
    if (size == 0) continue;
    CAPTURE(size);
    // Two thirds of the rows repeat, so that much deflates.
    const exact half = ordinary<T>({size, size});
    exact sum({size, size});
    const auto source = [&](index_t i) { return size == 547 ? i : i % (size / 3); };
    for (index_t j = 0; j < size; ++j) {
      for (index_t i = 0; i < size; ++i)
        sum(i, j) = half(source(i), source(j)) + std::conj(half(source(j), source(i)));
    }
    const auto a = sum.as<T>();
    const auto all = eigh<T, Backend>({}, backend).compute(a);
    check_by_probe(a, all.eigenvalues(), all.eigenvectors());
    if (size > 1000) continue;
    const auto few =
        eigh<T, Backend>({.method = eigh_method::tridiagonal, .components = 37}, backend).compute(a);
    check_by_probe(a, few.eigenvalues(), few.eigenvectors());
    CHECK(close(few.eigenvalues(), all.eigenvalues().head(37), 0));
    CHECK(close(eigh<T, Backend>({.vectors = false}, backend).compute(a).eigenvalues(), all.eigenvalues(),
                promised_error<T>({size, size})));
  }
}

LARGE_SCALAR_TEST(portable, "large float matrices are decomposed in float within the stated bounds",
                  "[eigh][svd]") {
  if constexpr (std::same_as<detail::real_of<T>, float>) {
    const shape size{detail::largest_widened + 9, detail::largest_widened + 1};
    for (int kind = 0; kind < hardness_count; kind += detail::is_complex<T> ? 4 : 1) {
      CAPTURE(static_cast<hardness>(kind));
      const auto square = hermitian<T>(static_cast<hardness>(kind), size.cols, kind);
      const auto pairs = eigh<T, Backend>({}, backend).compute(square);
      CHECK(factorizes(square, pairs.eigenvectors(), exact(pairs.eigenvalues()).as_diagonal(),
                       pairs.eigenvectors(), promised_error<T>(size)));
      const auto a = hard<T>(static_cast<hardness>(kind), size);
      for (const svd_method method : {svd_method::automatic, svd_method::bidiagonal}) {
        const auto found = svd<T, Backend>({.method = method}, backend).compute(a);
        CHECK(factorizes(a, found.u(), exact(found.singular_values()).as_diagonal(), found.v(),
                         promised_error<T>(size)));
        if (static_cast<hardness>(kind) == hardness::ones) CHECK(found.rank() == 1);
        if (static_cast<hardness>(kind) == hardness::half_rank) CHECK(found.rank() == (size.cols + 1) / 2);
      }
    }
  }
}

LARGE_SCALAR_TEST(real, "both reductions, and divide and conquer, factorise the STCollection in float",
                  "[eigh][svd]") {
  if constexpr (std::same_as<T, float>) {
    const auto k = detail::executor_for(backend);
    for (const collected_matrix& item : st_collection()) {
      CAPTURE(item.name);
      const index_t size = item.values.rows();
      const detail::buffer<T> a = working_from(
          k, (exact(item.values) * (1 / std::max(exact(item.values).largest(), 1e-300L))).as<T>());
      const exact scaled = read_back(k, a.cref());
      if (size > detail::band_width) check_two_stages(k, scaled.as<T>(), item.is_symmetric);
      using enum detail::spectral_problem;
      detail::diagonalization<T, decltype(detail::executor_for(backend))> solver(
          k, item.is_symmetric ? eigenvalues : singular_values, a.ref(), true);
      const auto side = [&](detail::vector_side which) -> exact {
        return read_back<T>(k, solver.take_vectors(which, size, size).side_by_side());
      };
      const exact v = side(detail::vector_side::right);
      CHECK(factorizes(scaled, item.is_symmetric ? v : side(detail::vector_side::left),
                       exact(read_back(k, solver.values())).as_diagonal(), v,
                       promised_error<T>({size, size})));
    }
  }
}

#ifdef PARAXIS_TEST_CUDA
/// Three multiprocessors with 36 kB each: matrices span blocks, spill, take two stages, and then outgrow
/// those.
template <class T>
void check_on_small_card(int turn) {
  const auto k = detail::executor_for(cuda_backend{});
  k.shrink_to(3, 36 << 10);
  for (const index_t size : {70, 131, 210, 290, 1100}) {
    CAPTURE(size);
    const exact half = ordinary<T>({size, size}, turn);
    const auto a = (half + half.adjoint()).as<T>();
    const auto pairs = detail::make_eigh_model<T>(
        k, detail::eigen_ref(a), {.method = eigh_method::tridiagonal}, detail::eigen_allocator{});
    check_by_probe(a, detail::as_eigen(pairs.values), detail::as_eigen(pairs.vectors, cuda_backend{}));
    if (size > 210) continue;
    for (const shape sides : {shape{size, size - 5}, {size / 2, size}}) {
      const auto b = ordinary<T>(sides, turn);
      const auto form =
          detail::condense<T>(k, detail::eigen_ref(b), false, {.factors = true}, detail::eigen_allocator{});
      exact middle({form.left.cols(), form.right.cols()});
      for (index_t i = 0; i < form.diagonal.rows(); ++i) middle(i, i) = form.diagonal.ref()(i, 0);
      for (index_t i = 0; i < form.off_diagonal.rows(); ++i) middle(i, i + 1) = form.off_diagonal.ref()(i, 0);
      CHECK(factorizes(b, detail::as_eigen(form.left, cuda_backend{}), middle,
                       detail::as_eigen(form.right, cuda_backend{}), promised_error<T>(sides)));
    }
  }
}

/// These must queue for that card, and are dealt out anew as they shrink.
template <class T>
void check_batch_on_small_card(bool is_hermitian) {
  constexpr index_t count = 4;
  const shape size{is_hermitian ? 131 : 140, 131};
  const auto k = detail::executor_for(cuda_backend{});
  k.shrink_to(3, 36 << 10);
  Eigen::MatrixX<T> all(size.rows, count * size.cols);
  const auto part = [&](const Eigen::MatrixX<T>& x, index_t i) -> exact {
    return x.middleCols(i * size.cols, size.cols);
  };
  for (index_t i = 0; i < count; ++i)
    all.middleCols(i * size.cols, size.cols) =
        is_hermitian ? hermitian<T>(hardness::random, size.cols, i) : ordinary<T>(size, i);
  const auto found = detail::make_batch_model<T>(
      k, {detail::eigen_ref(all).middle_cols(0, size.cols), size.rows * size.cols}, count,
      {is_hermitian, svd_vectors::thin, triangle::both, {}, {}}, detail::eigen_allocator{},
      detail::eigen_allocator{});
  for (const index_t i : {index_t{0}, count - 1}) {
    const exact v = part(detail::as_eigen(found.v, cuda_backend{}), i);
    CHECK(factorizes(part(all, i), is_hermitian ? v : part(detail::as_eigen(found.u, cuda_backend{}), i),
                     exact(detail::as_eigen(found.values, cuda_backend{}).col(i)).as_diagonal(), v,
                     promised_error<T>(size)));
  }
}

TEST_CASE("batches suit a card with few multiprocessors and little shared memory", "[batched][cuda]") {
  require_gpu();
  for (const bool is_hermitian : {true, false}) {
    check_batch_on_small_card<float>(is_hermitian);
    check_batch_on_small_card<std::complex<double>>(is_hermitian);
  }
}

TEST_CASE("the reductions suit a card with few multiprocessors and little shared memory",
          "[reductions][cuda]") {
  require_gpu();
  check_on_small_card<float>(1);
  check_on_small_card<double>(2);
  check_on_small_card<std::complex<float>>(3);
  check_on_small_card<std::complex<double>>(4);
}

TEST_CASE("reductions that each want the whole card take turns, and keep their bits", "[reductions][cuda]") {
  require_gpu();
  for (const index_t size : {1200, 2700}) {
    const matrix half = random_matrix({size, size});
    const matrix a = half + half.transpose();
    const auto solve = [&] {
      return eigh<double, cuda_backend>({.vectors = false}, {.stream = cudaStreamPerThread})
          .compute(a)
          .eigenvalues();
    };
    std::vector<std::future<vector>> others(4);
    for (auto& other : others) other = std::async(std::launch::async, solve);
    const vector own = solve();
    for (auto& other : others) CHECK(close(other.get(), own, 0));
  }
}
#endif

}  // namespace
}  // namespace paraxis::test
