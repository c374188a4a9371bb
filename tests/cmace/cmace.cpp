#include "paraxis/cmace.hpp"

#include <cstdint>
#include <set>
#include <string>

#include "paraxis/device_matrix.hpp"
#include "support/reference_filters.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

constexpr image_shape small{5, 7};
using bytes = Eigen::MatrixX<std::uint8_t>;
using bytes_by_rows = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Whole grey levels, real values among them, and values far outside any training range.
template <class T>
matrix mixed_probes(image_shape size) {
  matrix probes = grey_images(5, size, 9);
  probes.row(1) += transposed(random_matrix({size.pixels(), 1}));
  probes.row(2) = affine(probes.row(2), 2.1, -130);
  probes.row(3).head(3) << -1e30, 256, 1e9;
  probes.row(4).array() += 1000;
  return rounded<T>(probes);
}

BACKEND_TEST("CMACE scores are their definition, by either method", "[cmace]") {
  const matrix probes = mixed_probes<T>(small);
  index_t turn = 0;
  for (const bool is_whole : {true, false}) {
    for (const double sigma : {0.6, 12.0, 70.0}) {
      const matrix x = rounded<T>(affine(grey_images(3, small), is_whole ? 1 : 0.9, is_whole ? 0 : 3.3));
      const vector expected = plain_cmace_scores(x, probes, sigma);
      for (const correntropy_method method : both_methods) {
        const layout how = every_layout[turn++ % 5];
        CAPTURE(is_whole, sigma, name_of(method), how);
        cmace<T, Backend> filter({.sigma = sigma, .method = method}, on.backend);
        filter.fit(on.table(x, how).view());
        CHECK(filter.method() == method);
        CHECK(filter.kernel_rank().has_value() == (method == correntropy_method::factored));
        CHECK(near(filter.score(on.table(x, how).view()), 1.0, 1e-11));
        const auto out = on.output({probes.rows(), 1}, how);
        filter.score(on.table(probes, how).view(), out.view());
        CHECK(near(out.read(), expected, 1e-11, epsilon<T>));
      }
    }
  }
}

RESIDENT_TEST("CMACE takes targets, regularization and white noise", "[cmace]") {
  const matrix x = grey_images(4, small);
  const matrix probes = mixed_probes<double>(small);
  const vector targets{{1, 0, 1, -0.5}};
  CHECK(near(cmace<double, Backend>({}, on.backend).fit(x, {1, 0, 1, -0.5}).score(x), targets, 1e-11));
  cmace<double, Backend> loose({.sigma = 20, .regularization = 0.1, .white_noise = 0.3}, on.backend);
  CHECK(near(loose.fit(x, targets).score(probes), plain_cmace_scores(x, probes, 20, {targets, 0.1, 0.3}),
             1e-12));
  Eigen::RowVectorXd in_a_row(probes.rows());
  loose.score(probes, in_a_row);
  CHECK(equal(in_a_row.transpose(), loose.score(probes)));
}

RESIDENT_TEST("8-bit images score as their values in double do", "[cmace]") {
  const matrix x = grey_images(3, {9, 15});
  matrix probes = grey_images(301, {9, 15}, 4);
  probes.row(0).head(2) << 0, 255;
  for (const correntropy_method method : both_methods) {
    const matrix some = probes.topRows(method == correntropy_method::direct ? 2 : 301);
    cmace<double, Backend> filter({.method = method}, on.backend);
    const vector expected = filter.fit(x).score(some);
    filter.fit(x.cast<std::uint8_t>());
    CHECK(near(filter.score(bytes(some.cast<std::uint8_t>())), expected, 1e-13));
    CHECK(near(filter.score(bytes_by_rows(some.cast<std::uint8_t>())), expected, 1e-13));
    if constexpr (std::same_as<Space, device_space>) {
      const device_matrix<std::uint8_t> resident(some.cast<std::uint8_t>());
      CHECK(equal(resident.to_host(), some));
      CHECK(near(filter.score(resident), expected, 1e-13));
    }
  }
}

RESIDENT_TEST("CMACE depends on neither the pixels' origin nor their unit", "[cmace]") {
  const matrix x = grey_images(3, small);
  const matrix probes = grey_images(2, small, 7);
  const vector expected = cmace<double, Backend>({}, on.backend).fit(x).score(probes);
  for (const auto& [factor, offset] :
       {std::pair{1.0, 1e15}, {0x1p-700, 0.0}, {-0x1p700, 0.0}, {1 / 255.0, 0.0}}) {
    for (const correntropy_method method : both_methods) {
      CAPTURE(factor, offset, name_of(method));
      const double sigma = cmace<double, Backend>({}, on.backend).fit(x).sigma() * std::abs(factor);
      cmace<double, Backend> filter({.sigma = sigma, .method = method}, on.backend);
      CHECK(
          near(filter.fit(affine(x, factor, offset)).score(affine(probes, factor, offset)), expected, 1e-11));
    }
  }
}

RESIDENT_TEST("the direct sum takes over where the rank would be high", "[cmace]") {
  matrix x = grey_images(4, {12, 12});
  const auto method_for = [&](double sigma) {
    return cmace<double, Backend>({.sigma = sigma}, on.backend).fit(x).method();
  };
  CHECK(method_for(10) == correntropy_method::factored);
  CHECK(method_for(1e-200) == correntropy_method::factored);
  x(2, 5) = 1e7;
  CHECK(method_for(10) == correntropy_method::direct);
  CHECK_REFUSES(
      (cmace<double, Backend>({.sigma = 1e-3, .method = correntropy_method::factored}, on.backend).fit(x)),
      "too narrow to factor");
}

RESIDENT_TEST("a repeated training image adds nothing, or is named", "[cmace][errors]") {
  matrix x = grey_images(4, small);
  x.row(3) = x.row(1);
  x.row(2).setConstant(80);
  const matrix probes = grey_images(2, small, 7);
  for (const correntropy_method method : both_methods) {
    cmace<double, Backend> filter({.sigma = 15, .method = method}, on.backend);
    CHECK(near(filter.fit(x).score(probes), plain_cmace_scores(x, probes, 15, {.regularization = 1e-11}),
               1e-8));
    REQUIRE(filter.warnings().size() == 2);
    CHECK(filter.warnings()[0].rows == std::vector<index_t>{3});
    CHECK(filter.warnings()[1].kind == warning_kind::blank_images);
    CHECK(filter.warnings()[1].rows == std::vector<index_t>{2});
    matrix near_twins = x(std::vector{0, 1, 1}, Eigen::indexing::all);
    near_twins(2, 7) += 1;
    CHECK(filter.fit(near_twins).warnings().empty());
    CHECK(filter.fit(near_twins, {1, 1, 0}).warnings().at(0).kind == warning_kind::ill_conditioned);
    CHECK_FAILS(filter.fit(x, {1, 1, 1, 0}), conflicting_images, "training image 3 repeats image 1");
  }
  CHECK_REFUSES((cmace<double, Backend>({}, on.backend).fit(filled({2, 9}, 7))), "the images are blank");
}

TEST_CASE("CMACE options that no images could meet are refused at once", "[cmace][errors]") {
  const auto with = [](const cmace_options& options) {
    return cmace<double, cpu_backend>(options, serial_cpu());
  };
  for (const double bad : {0.0, -2.0, infinity, not_a_number}) {
    CHECK_REFUSES(with({.sigma = bad}), "sigma must be positive");
    CHECK_REFUSES(with({.tolerance = bad}), "the tolerance must be");
  }
  CHECK_REFUSES(with({.regularization = -1}), "regularization must be");
  CHECK_REFUSES(with({.white_noise = not_a_number}), "white_noise must be");
  CHECK_REFUSES(with({.shifts = 1}), "shifts need the images' shape");
  CHECK_REFUSES(with({.shape = small, .shifts = 7}), "leave nothing");
  CHECK_REFUSES(with({.shape = image_shape{0, 3}}), "cannot be 0 high");
  CHECK_FAILS(with({}).score(filled({1, 3}, 0)), not_fitted, "call fit first");
}

BACKEND_TEST("a failed CMACE fit names the cause, and leaves the earlier model", "[cmace][errors]") {
  std::set<std::string> stages;
  std::string stop_at;
  const auto watch = [&](const progress& now) {
    stages.emplace(now.stage);
    return now.stage != stop_at;
  };
  matrix x = grey_images(3, small);
  cmace<T, Backend> filter({.shape = small, .method = correntropy_method::factored, .progress = watch},
                           on.backend);
  filter.fit(x);
  const matrix other = grey_images(2, small, 3);
  for (const char* stage : {"lags", "inverse", "matrix", "filter"}) {
    CHECK(stages.contains(stage));
    stop_at = stage;
    CHECK_THROWS_AS(filter.fit(other), cancelled);
  }
  CHECK_REFUSES(filter.fit(other, {1, 1, 1}), "there are 3 targets for 2 images");
  CHECK_REFUSES(filter.fit(other, {0, 0}), "every target is 0");
  CHECK_REFUSES(filter.fit(other, {1, infinity}), "the target of image 1");
  CHECK_REFUSES(filter.fit(folded(other.row(0), small)), "pass each image as a row");
  CHECK_REFUSES(filter.fit(matrix(0, 35)), "at least one image");
  CHECK_REFUSES(filter.score(folded(other.row(0), small)), "pass one image as a row");
  CHECK(near(filter.score(x), 1.0, 1e-11));
  CHECK(filter.score(matrix(0, 35)).size() == 0);
  x(2, 30) = not_a_number;
  CHECK_REFUSES(filter.fit(on.table(x).view()), "row 2, column 30");
  CHECK_REFUSES(filter.score(on.table(x).view()), "row 2, column 30");
}

TEST_CASE("a CMACE fit has the same bits on any number of threads", "[cmace]") {
  const matrix x = grey_images(9, {20, 31});
  const matrix probes = mixed_probes<double>({20, 31});
  const auto scores_on = [&](int threads) { return cmace<>({}, {.threads = threads}).fit(x).score(probes); };
  CHECK(equal(scores_on(1), scores_on(5)));
}

LARGE_TEST("the two methods agree on larger images", "[cmace]") {
  const matrix x = rounded<T>(affine(grey_images(2, {23, 29}), std::same_as<T, float> ? 1 : 0.99));
  const matrix probes = mixed_probes<T>({23, 29}).topRows(3);
  const auto scores_by = [&](correntropy_method method) {
    return cmace<double, Backend>({.sigma = 10, .method = method}, on.backend)
        .fit(on.table(x).view())
        .score(probes);
  };
  CHECK(near(scores_by(correntropy_method::factored), scores_by(correntropy_method::direct), 1e-11));
}

}  // namespace
}  // namespace paraxis::test
