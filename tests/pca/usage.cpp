#include <future>
#include <utility>
#include <vector>

#include "paraxis/paraxis.hpp"
#include "support/pca_rig.hpp"

// pca as a C++ type: what it accepts, and what copies, threads and repeats get from it.
namespace paraxis::test {
namespace {

TEST_CASE("a mask of bools picks the rows to fit", "[pca][input]") {
  CHECK(equal(pca<>().fit(matrix{{1}, {100}, {3}}, std::vector{true, false, true}).mean(), 2.0));
}

TEST_CASE("pca takes any dense Eigen expression", "[pca][input]") {
  const matrix x = ordinary_table<double>({30, 8});
  const auto check = [](const char* name, const auto& expression) {
    INFO(name);
    const matrix& values = expression;  // Converts any other type to a temporary.
    pca<> model({.components = 1});
    const matrix scores = model.fit_transform(expression);
    CHECK(reference_pca::of(values).confirms(report_of(model)));
    CHECK(reference_pca::of(values).confirms_scores(report_of(model), values, scores));
  };
  using strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  check("a matrix", x);
  check("a row-major matrix", Eigen::Matrix<double, 30, 8, Eigen::RowMajor>(x));
  check("an array", x.array());
  check("a block", x.block(3, 1, 20, 5));
  check("a transpose", x.transpose());
  check("a column", x.col(2));
  check("a row, as a column", x.row(2).transpose());
  check("a diagonal", x.diagonal());
  check("a map with two strides", Eigen::Map<const matrix, 0, strides>(x.data(), 10, 4, strides(60, 3)));
  check("a map that runs backwards",
        Eigen::Map<const matrix, 0, strides>(x.data() + x.size() - 1, 30, 8, strides(-30, -1)));
  check("a map whose columns overlap", Eigen::Map<const matrix, 0, strides>(x.data(), 100, 9, strides(1, 1)));
  check("rows in reverse", x.colwise().reverse());
  check("every other row", x(Eigen::seqN(0, 15, 2), Eigen::seqN(0, 8)));
  check("chosen columns", x(Eigen::seqN(0, 30), std::vector{5, 0, 3}));
  check("arithmetic", 2 * x + x.cwiseAbs());
}

BACKEND_TEST("results can fill an Eigen matrix or a block of one", "[pca][input]") {
  const matrix x = ordinary_table<T>({30, 5});
  const auto table = on.table(x);
  const auto model = fit(on, x, {.components = 2});
  Eigen::Matrix<T, 40, 4, Eigen::RowMajor> frame = Eigen::MatrixX<T>::Zero(40, 4);
  model.transform(table, frame.block(3, 1, 30, 2));
  CHECK(equal(frame.block(3, 1, 30, 2), model.transform(table)));
  frame.block(3, 1, 30, 2).setZero();
  CHECK(equal(frame, 0.0));

  Eigen::MatrixX<T> in_place = x.cast<T>();
  center(on.backend, in_place, model.mean(), in_place);
  CHECK(equal(in_place, center(on.backend, table, model.mean())));
  CHECK_REFUSES(model.transform(table, in_place), "the output must be 30 x 2, not 30 x 5");
  CHECK_REFUSES(model.transform(model.mean()), "pass one observation as a row");
}

TEST_CASE("the back ends that users name give one result", "[pca][input]") {
  const Eigen::MatrixXf x = ordinary_table<float>({300, 9}).cast<float>();
  pca<float> by_default;
  by_default.fit(x);
  CHECK(reference_pca::of(numbers(x).values).confirms(report_of(by_default)));
  CHECK(same_bits(pca<float, serial_backend>().fit(x), by_default));
  CHECK(
      same_bits(pca<float, openmp_backend>({}, {.threads = 3}).fit(host_view(x.data(), 300, 9, column_major)),
                by_default));
}

BACKEND_TEST("no method changes its table, and each repeats to the bit", "[pca][repeat]") {
  for (const shape size : {shape{150, 17}, {17, 150}}) {
    const matrix x = ordinary_table<T>(size);
    const vector weights = random_weights(size.rows);
    const auto table = on.table(x, {column_major, spacing::padded});
    const auto counts = on.table(weights);
    for (const pca_method method : every_method) {
      CAPTURE(size, name_of(method));
      pca<T, Backend> first({.components = 3, .standardize = true, .method = method}, on.backend);
      pca<T, Backend> second = first;
      CHECK(equal(first.fit_transform(table, counts), second.fit_transform(table, counts)));
      CHECK(same_bits(first, second));
    }
    CHECK(equal(table.read(), x));
    CHECK(equal(counts.read(), weights));
  }
}

LARGE_TEST("a fit that is spread over the whole machine repeats to the bit", "[pca][repeat]") {
  const auto x = on.table(ordinary_table<T>({40000, 33}));
  for (const pca_method method : {pca_method::covariance, pca_method::qr, pca_method::randomized}) {
    pca<T, Backend> model({.components = 3, .method = method}, on.backend);
    const auto scores = model.fit_transform(x);
    CHECK(equal(model.fit_transform(x), scores));
  }
}

TEMPLATE_TEST_CASE("a fit has the same bits on any number of threads", "[pca][repeat]", float, double) {
  using cpu_rig = rig<TestType, cpu_backend, host_space>;
  for (const shape size : {shape{9001, 33}, {33, 9001}}) {
    const matrix x = ordinary_table<TestType>(size);
    const vector weights = random_weights(size.rows);
    for (const simd_level simd : supported_simd_levels()) {
      if (simd > simd_level::avx512) break;
      for (const pca_method method : {pca_method::automatic, pca_method::qr, pca_method::randomized}) {
        const pca_options options{.components = 3, .method = method, .power_steps = 1};
        const cpu_rig serial{serial_cpu(simd)};
        const auto expected = fit(serial, x, options, weights);
        for (const int threads : {2, 7}) {
          CAPTURE(size, name_of(simd), name_of(method), threads);
          const auto model = fit(cpu_rig{openmp_cpu(threads, simd)}, x, options, weights);
          CHECK(same_bits(model, expected));
          CHECK(equal(model.transform(serial.table(x)), expected.transform(serial.table(x))));
        }
      }
    }
  }
}

BACKEND_TEST("several threads can use one model, and fit their own", "[pca][threads]") {
  const matrix x = ordinary_table<T>({2000, 17});
  const auto table = on.table(x);
  const auto model = fit(on, x, {.components = 4, .whiten = true});
  const auto use_model = [&] { return model.inverse_transform(model.transform(table)); };
  const auto fit_another = [&] { return fit(on, x, model.options()); };
  std::vector<std::future<Eigen::MatrixX<T>>> results;
  std::vector<std::future<pca<T, Backend>>> models;
  for (int thread = 0; thread < 3; ++thread) {
    results.push_back(std::async(std::launch::async, use_model));
    models.push_back(std::async(std::launch::async, fit_another));
  }
  const auto expected = use_model();
  for (auto& result : results) CHECK(equal(result.get(), expected));
  for (auto& other : models) CHECK(same_bits(other.get(), model));
}

TEST_CASE("a copy of a pca keeps its model when the original is fitted again", "[pca]") {
  pca<> original({.components = 2});
  const matrix axes = original.fit(random_matrix({9, 3})).components();
  pca<> copy = original;
  original.fit(random_matrix({9, 5}));
  CHECK(equal(copy.components(), axes));
  const pca<> moved = std::move(copy);
  CHECK(equal(moved.components(), axes));
  CHECK(moved.options().components == 2);
}

}  // namespace
}  // namespace paraxis::test
