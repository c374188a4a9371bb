#include <algorithm>
#include <limits>
#include <vector>

#include "support/scalar_rig.hpp"

namespace paraxis::test {
namespace {

/// Matrices side by side, which in column-major memory is a packed batch.
template <class T>
struct stack {
  template <class Make>
  stack(shape each, index_t count, Make make) : size(each), values(each.rows, each.cols * count) {
    for (index_t i = 0; i < count; ++i) values.middleCols(i * size.cols, size.cols) = make(i);
  }

  [[nodiscard]] index_t count() const { return values.cols() / size.cols; }
  [[nodiscard]] auto view() const {
    return host_batch(values.data(), count(), size.rows, size.cols, column_major);
  }
  exact operator[](index_t i) const { return values.middleCols(i * size.cols, size.cols); }

  shape size;
  Eigen::MatrixX<T> values;
};

hardness kind_at(index_t i) {
  return static_cast<hardness>(i % hardness_count);
}

template <class T, class Backend>
void check_svd_batch(const Backend& backend, shape size, index_t count, int turn, svd_vectors vectors) {
  const stack<T> batch(size, count, [&](index_t i) { return hard<T>(kind_at(i + turn), size, i); });
  batched_svd<T, Backend> solver({.vectors = vectors}, backend);
  batched_svd<T, Backend> values_alone({.vectors = svd_vectors::none}, backend);
  CHECK(solver.compute(batch.view()).failures() == 0);
  values_alone.compute(batch.view());
  for (index_t i = 0; i < count; ++i) {
    CAPTURE(size, i, kind_at(i + turn));
    const exact values = solver.singular_values().col(i);
    CHECK(factorizes(batch[i], solver.u(i), values.as_diagonal(), solver.v(i), promised_error<T>(size)));
    CHECK(descending(values));
    CHECK(follows_sign_rule(solver.v(i)));
    CHECK(solver.u(i).cols() == (vectors == svd_vectors::full ? size.rows : values.rows()));
    CHECK(solver.v(i).cols() == (vectors == svd_vectors::full ? size.cols : values.rows()));
    CHECK(close(values_alone.singular_values().col(i), values, promised_error<T>(size)));
  }
}

template <class T, class Backend>
void check_eigh_batch(const Backend& backend, index_t side, index_t count, int turn) {
  const shape size{side, side};
  const stack<T> batch(size, count, [&](index_t i) { return hermitian<T>(kind_at(i + turn), side, i); });
  batched_eigh<T, Backend> solver({}, backend);
  CHECK(solver.compute(batch.view()).failures() == 0);
  CHECK(close(batched_eigh<T, Backend>({.vectors = false}, backend).compute(batch.view()).eigenvalues(),
              solver.eigenvalues(), 0));
  for (index_t i = 0; i < count; ++i) {
    CAPTURE(size, i, kind_at(i + turn));
    const exact values = solver.eigenvalues().col(i);
    CHECK(factorizes(batch[i], solver.eigenvectors(i), values.as_diagonal(), solver.eigenvectors(i),
                     promised_error<T>(size)));
    CHECK(descending(values));
    CHECK(follows_sign_rule(solver.eigenvectors(i)));
  }
}

SCALAR_TEST(portable, "a batch's singular value decompositions are each right", "[batched]") {
  for (const shape size : {shape{1, 1}, {1, 4}, {2, 2}, {3, 3}, {4, 4}, {2, 5}, {8, 8}, {9, 4}, {13, 18}}) {
    check_svd_batch<T>(backend, size, 37, turn, svd_vectors::thin);
    check_svd_batch<T>(backend, size, 5, turn, svd_vectors::full);
  }
  check_svd_batch<T>(backend, {33, 32}, 3, turn, svd_vectors::thin);
}

SCALAR_TEST(portable, "a batch's eigendecompositions are each right", "[batched]") {
  for (const index_t side : {1, 2, 3, 4, 7, 16}) check_eigh_batch<T>(backend, side, 37, turn);
  check_eigh_batch<T>(backend, 33, 3, turn);
  check_eigh_batch<T>(backend, 49, 2, turn);
}

SCALAR_TEST(portable, "a batch's vectors stay orthonormal however far apart its entries are", "[batched]") {
  const int reach = std::numeric_limits<detail::real_of<T>>::max_exponent;
  for (const shape size : {shape{2, 3}, {3, 2}}) {
    const stack<T> batch(size, reach, [&](index_t i) {
      exact a(size);
      a(0, 1) = 1;
      a(1, 0) = std::ldexp(-1.2345L, -static_cast<int>(i));
      return a.as<T>();
    });
    const auto solver = batched_svd<T, Backend>({}, backend).compute(batch.view());
    verdict outcome;
    for (index_t i = 0; outcome && i < reach; ++i)
      outcome = factorizes(batch[i], solver.u(i), exact(solver.singular_values().col(i)).as_diagonal(),
                           solver.v(i), promised_error<T>(size));
    CHECK(outcome);
  }
}

LARGE_SCALAR_TEST(portable, "batches go up to 128 x 128", "[batched]") {
  check_svd_batch<T>(backend, {128, 128}, hardness_count, 0, svd_vectors::thin);
  check_svd_batch<T>(backend, {65, 128}, 3, turn, svd_vectors::full);
  check_svd_batch<T>(backend, {71, 67}, hardness_count, 0, svd_vectors::full);
  check_eigh_batch<T>(backend, 128, hardness_count, 0);
  check_eigh_batch<T>(backend, 35, hardness_count, 0);
}

LARGE_SCALAR_TEST(portable, "a batch's larger matrices span several blocks of a GPU", "[batched]") {
  check_eigh_batch<T>(backend, 250, 2, turn);
  check_svd_batch<T>(backend, {190, 180}, 2, turn + 3, svd_vectors::thin);
}

LARGE_SCALAR_TEST(portable, "a bad matrix gets its status at every size", "[batched]") {
  using limits = std::numeric_limits<detail::real_of<T>>;
  for (const index_t side : {3, 4, 12, 70}) {
    CAPTURE(side);
    stack<T> batch({side, side}, 5, [&](index_t i) { return hermitian<T>(hardness::random, side, i); });
    const auto clean = batched_eigh<T, Backend>({}, backend).compute(batch.view());
    batch.values(0, 2) = limits::quiet_NaN();
    batch.values.middleCols(2 * side, side).setConstant(limits::max());
    batch.values(0, 3 * side + 1) += 1;
    using enum batch_status;
    CHECK(batched_svd<T, Backend>({}, backend).compute(batch.view()).statuses() ==
          std::vector{non_finite, done, out_of_range, done, done});
    const auto both = batched_eigh<T, Backend>({}, backend).compute(batch.view());
    CHECK(both.statuses() == std::vector{non_finite, done, out_of_range, asymmetric, done});
    CHECK(std::isnan(exact(both.eigenvectors(3)).largest()));
    CHECK(close(both.eigenvectors(4), clean.eigenvectors(4), 0));

    if constexpr (detail::is_complex<T>) batch.values(1, 1).imag(limits::max());
    const auto lower = batched_eigh<T, Backend>({.triangle = triangle::lower}, backend).compute(batch.view());
    CHECK(lower.failures() == 1);
    for (const index_t i : {0, 3}) CHECK(close(lower.eigenvectors(i), clean.eigenvectors(i), 0));
  }
}

LARGE_SCALAR_TEST(only_double, "one bad matrix is found among very many", "[batched]") {
  constexpr index_t count = 60'001;
  std::vector<T> entries(4 * count, 1);
  const auto batch = host_batch(entries.data(), count, 2, 2, row_major);
  batched_eigh<T, Backend> solver({}, backend);
  CHECK(solver.compute(batch).failures() == 0);
  CHECK(solver.count() == count);
  entries.back() = not_a_number;
  CHECK(solver.compute(batch).failures() == 1);
  CHECK(solver.statuses().back() == batch_status::non_finite);
}

SCALAR_TEST(portable, "a batch's tolerance lets it finish in fewer sweeps", "[batched]") {
  for (const index_t side : {4, 6}) {
    const stack<T> batch({side, side}, 99,
                         [&](index_t i) { return hermitian<T>(hardness::random, side, 2 * i); });
    const auto unfinished = [&](auto solver) { return solver.compute(batch.view()).failures(); };
    using singular = batched_svd<T, Backend>;
    using symmetric = batched_eigh<T, Backend>;
    CHECK(unfinished(singular({.max_sweeps = 4, .tol = 0.01}, backend)) <
          unfinished(singular({.max_sweeps = 4}, backend)));
    CHECK(unfinished(symmetric({.max_sweeps = 4, .tol = 0.01}, backend)) <
          unfinished(symmetric({.max_sweeps = 4}, backend)));
    CHECK(close(singular({.tol = 0.01}, backend).compute(batch.view()).singular_values(),
                singular({}, backend).compute(batch.view()).singular_values(), 0.01));
  }
}

SCALAR_TEST(portable, "a bad matrix gets its status, and changes no other's result", "[batched]") {
  using limits = std::numeric_limits<detail::real_of<T>>;
  const stack<T> clean({5, 5}, 700, [](index_t i) { return hermitian<T>(hardness::random, 5, i); });
  stack<T> spoilt = clean;
  spoilt.values(2, 5 * 3) = limits::quiet_NaN();
  spoilt.values(4, 5 * 699 + 4) = limits::infinity();
  spoilt.values.middleCols(5 * 17, 5).setConstant(limits::max());
  spoilt.values(0, 5 * 40 + 1) += 1;
  std::vector expected(700, batch_status::done);
  expected[3] = expected[699] = batch_status::non_finite;
  expected[17] = batch_status::out_of_range;

  batched_svd<T, Backend> solver({}, backend);
  CHECK(solver.compute(spoilt.view()).statuses() == expected);
  CHECK(solver.failures() == 3);
  CHECK(std::isnan(exact(solver.singular_values().col(3)).largest()));
  CHECK(std::isnan(exact(solver.u(17)).largest()));
  batched_eigh<T, Backend> symmetric({}, backend);
  expected[40] = batch_status::asymmetric;
  CHECK(symmetric.compute(spoilt.view()).statuses() == expected);

  const auto clean_solver = batched_svd<T, Backend>({}, backend).compute(clean.view());
  const auto clean_symmetric = batched_eigh<T, Backend>({}, backend).compute(clean.view());
  for (const index_t i : {0, 2, 4, 16, 18, 41, 698}) {
    CHECK(close(solver.u(i), clean_solver.u(i), 0));
    CHECK(close(symmetric.eigenvectors(i), clean_symmetric.eigenvectors(i), 0));
  }
}

SCALAR_TEST(portable, "a matrix that needs more sweeps than it gets says so alone", "[batched]") {
  const stack<T> batch({6, 6}, 2,
                       [](index_t i) { return hermitian<T>(i == 0 ? hardness::zero : hardness::random, 6); });
  const std::vector expected{batch_status::done, batch_status::not_converged};
  CHECK(batched_svd<T, Backend>({.max_sweeps = 2}, backend).compute(batch.view()).statuses() == expected);
  CHECK(batched_eigh<T, Backend>({.max_sweeps = 2}, backend).compute(batch.view()).statuses() == expected);
}

BACKEND_TEST("a batch may have any layout and spacing, and fills any view", "[batched]") {
  const matrix tall = rounded<T>(random_matrix({36, 3}));
  for (const layout how : every_layout) {
    CAPTURE(how);
    const auto table = on.table(tall, how);
    const auto whole = table.view();
    const matrix_view<T, Space> first(whole.data(), 4, 3, how.order, whole.stride());
    batched_svd<T, Backend> solver({}, on.backend);
    const auto u = on.output({4, 27}, how);
    const auto values = on.output({3, 9}, how);
    solver.compute(batch_view(first, 9, how.order == row_major ? 4 * whole.stride() : 4)).u(u);
    solver.singular_values(values);
    for (index_t i = 0; i < 9; ++i) {
      CHECK(factorizes(tall.middleRows(4 * i, 4), u.read().middleCols(3 * i, 3),
                       exact(values.read().col(i)).as_diagonal(), solver.v(i), promised_error<T>({4, 3})));
    }
  }
}

TEST_CASE("batches refuse what makes no sense", "[batched]") {
  const std::vector<double> zeros(12);
  batched_svd<double, cpu_backend> solver({}, serial_cpu());
  CHECK_FAILS(solver.count(), not_fitted, "compute");
  CHECK(solver.compute(host_batch<double>(nullptr, 0, 2, 3, row_major)).count() == 0);
  CHECK_REFUSES(host_batch(zeros.data(), -1, 2, 3, row_major), "-1 matrices");
  CHECK_REFUSES(solver.compute(host_batch(zeros.data(), 2, 0, 3, row_major)), "0 x 3");
  CHECK_REFUSES(solver.compute(host_batch(zeros.data(), 1, 5000, 5000, row_major)), "one by one");
  CHECK_REFUSES(solver.compute(host_batch(zeros.data(), 2, 2, 3, row_major)).u(2), "no matrix 2");
  batched_eigh<double, cpu_backend> symmetric({.vectors = false}, serial_cpu());
  CHECK_REFUSES(symmetric.compute(host_batch(zeros.data(), 2, 2, 3, row_major)), "must be square");
  CHECK_REFUSES(symmetric.compute(host_batch(zeros.data(), 3, 2, 2, row_major)).eigenvectors(0),
                "asked for none");
}

}  // namespace
}  // namespace paraxis::test
