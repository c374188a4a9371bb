#include "support/scalar_rig.hpp"

#include "paraxis/primitives/blas/scaled_matrix.hpp"

namespace paraxis::test {
namespace {

using detail::as_is;

/// A working matrix, at an odd place within a larger one.
template <class T, class K>
struct inset {
  using S = detail::working_of<T>;

  inset(const K& kernels, shape size, std::uint64_t seed) : k(kernels) {
    const auto around = ordinary<T>({size.rows + 3, size.cols + 1}, seed);
    whole = detail::converted_copy<detail::working_of<T>>(
        k, detail::resident<T>(k, detail::eigen_ref(around)).ref());
    ref = whole.ref().block(1, 1, size.rows, size.cols);
  }

  [[nodiscard]] exact read() const {
    Eigen::MatrixX<T> values(ref.rows, ref.cols);
    detail::store_matrix(k, ref, detail::eigen_ref(values));
    return values;
  }

  const K& k;
  detail::buffer<S> whole;
  detail::matrix_ref<S> ref;
};

template <class T, class K>
void check_product(const K& k, shape size, index_t depth, bool first_adjoint, bool second_adjoint,
                   detail::epilogue how) {
  CAPTURE(size, depth, first_adjoint, second_adjoint, how.alpha);
  const inset<T, K> a(k, first_adjoint ? shape{depth, size.rows} : shape{size.rows, depth}, 1);
  const inset<T, K> b(k, second_adjoint ? shape{size.cols, depth} : shape{depth, size.cols}, 2);
  const inset<T, K> out(k, size, 3);
  const exact product =
      (first_adjoint ? a.read().adjoint() : a.read()) * (second_adjoint ? b.read().adjoint() : b.read());
  const exact expected = product * how.alpha + out.read() * (how.accumulates ? 1 : 0);
  gemm(k, first_adjoint ? detail::adjoint(a.ref) : as_is(a.ref),
       second_adjoint ? detail::adjoint(b.ref) : as_is(b.ref), out.ref, how);
  CHECK((out.read() - expected).largest() <= (depth + 2) * 2 * detail::epsilon_of<T>);
}

SCALAR_TEST(all, "product multiplies any two operands, and blends as told", "[kernels]") {
  if constexpr (!std::same_as<detail::real_of<T>, float>) {
    const auto k = detail::backend_traits<Backend>::executor(backend);
    for (const auto& [size, depth] : {std::pair{shape{1, 1}, 1},
                                      {{3, 2}, 0},
                                      {{1, 5}, 3},
                                      {{5, 4}, 1},
                                      {{1, 1}, 700},
                                      {{301, 1}, 259},
                                      {{35, 1}, 7},
                                      {{531, 1}, 31},
                                      {{19, 1}, 4500},
                                      {{250, 9}, 131}}) {
      for (int form = 0; form < 4; ++form) {
        check_product<T>(k, size, depth, form % 2 == 1, form > 1,
                         (form + turn) % 2 == 0 ? detail::assigning : detail::epilogue{-0.5, true});
      }
    }
  }
}

SCALAR_TEST(all, "vector_products gives both of its products", "[kernels]") {
  if constexpr (!std::same_as<detail::real_of<T>, float>) {
    const auto k = detail::backend_traits<Backend>::executor(backend);
    using held = inset<T, decltype(k)>;
    for (const index_t few : {0, 5}) {
      const held narrow(k, {601, few}, 1);
      const held wide(k, {77, 601}, 2);
      const held x(k, {601, 1}, 3);
      const held first(k, {few, 1}, 4);
      const held second(k, {77, 1}, 5);
      const exact difference = second.read() - wide.read() * x.read();
      gemv_pair(k, detail::gemv_job<typename held::S>{detail::adjoint(narrow.ref), as_is(x.ref), first.ref},
                {as_is(wide.ref), as_is(x.ref), second.ref, detail::subtracting});
      if (few > 0) CHECK(close(first.read(), narrow.read().adjoint() * x.read(), 64 * detail::epsilon_of<T>));
      CHECK(close(second.read(), difference, 64 * detail::epsilon_of<T>));
    }
  }
}

LARGE_SCALAR_TEST(portable, "inner_products is right where it computes only a triangle", "[kernels]") {
  if constexpr (!std::same_as<detail::real_of<T>, float>) {
    const auto k = detail::backend_traits<Backend>::executor(backend);
    const inset<T, decltype(k)> columns(k, {3, 1031}, 1);
    const inset<T, decltype(k)> gram(k, {1031, 1031}, 2);
    herk(k, columns.ref.read_only(), gram.ref);
    CHECK(close(gram.read(), columns.read().adjoint() * columns.read(), 8 * detail::epsilon_of<T>));
  }
}

SCALAR_TEST(all, "inner_products is Hermitian to the bit, and hermitian_product reads one triangle",
            "[kernels]") {
  if constexpr (!std::same_as<detail::real_of<T>, float>) {
    const auto k = detail::backend_traits<Backend>::executor(backend);
    using held = inset<T, decltype(k)>;
    for (const index_t size : {1, 6, 45, 371}) {
      const held columns(k, {19, size}, 1);
      const held gram(k, {size, size}, 2);
      herk(k, columns.ref.read_only(), gram.ref);
      const exact square = gram.read();
      CHECK(close(square, columns.read().adjoint() * columns.read(), 8 * detail::epsilon_of<T>));
      CHECK(close(square, square.adjoint(), 0));

      const held x(k, {size, 1}, 3);
      const held y(k, {size, 1}, 4);
      detail::convert(k, gram.ref.transposed(), gram.ref.transposed(), {.part = detail::matrix_part::upper});
      hemv(k, gram.ref.read_only(), x.ref.read_only().data, y.ref.data);
      CHECK(close(y.read(), square * x.read(), 16 * detail::epsilon_of<T>));
    }
  }
}

}  // namespace
}  // namespace paraxis::test
