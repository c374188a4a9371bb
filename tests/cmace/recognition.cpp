#include "paraxis/filter_bank.hpp"
#include "paraxis/mace.hpp"
#include "paraxis/noise.hpp"
#include "paraxis/roc_curve.hpp"
#include "support/reference_filters.hpp"
#include "support/rig.hpp"

// ROC curves, noise, and banks of filters.
namespace paraxis::test {
namespace {

TEST_CASE("a ROC curve has a point for each distinct score", "[roc]") {
  const roc_curve curve({0.9, 0.6, 0.4, 0.8}, {0.1, 0.6, 0.7, 0.2, 0.2});
  std::vector<double> flat;
  for (const roc_point& point : curve.points())
    flat.insert(flat.end(), {point.false_accept_rate, point.true_accept_rate});
  CHECK(flat == std::vector<double>{0, 0, 0, 0.25, 0, 0.5, 0.2, 0.5, 0.4, 0.75, 0.4, 1, 0.8, 1, 1, 1});
  CHECK(curve.area() == 16.5 / 20);
  CHECK(near(curve.equal_error_rate(), 1 / 3.0, 1e-15));
  CHECK(curve.at_false_accept_rate(0).threshold == 0.8);
  CHECK(curve.at_false_accept_rate(0.39).threshold == 0.7);
  CHECK(curve.at_false_accept_rate(0.4).threshold == 0.4);
  CHECK(curve.at_false_accept_rate(1).true_accept_rate == 1);
}

TEST_CASE("a ROC curve's area is the share of pairs in the right order", "[roc]") {
  const vector genuine = whole_numbers({37, 1}, 3, 14);
  const Eigen::VectorXf impostors = whole_numbers({53, 1}, 0, 9, 2).cast<float>();
  double right = 0;
  for (const double a : genuine) {
    for (const double b : impostors) right += a == b ? 0.5 : static_cast<double>(a > b);
  }
  CHECK(near(roc_curve(genuine, impostors).area(), right / (37 * 53), 1e-15));
}

TEST_CASE("ROC curves at the extremes", "[roc]") {
  CHECK(roc_curve({2, 3}, {1}).equal_error_rate() == 0);
  CHECK(roc_curve({1}, {2, 3}).equal_error_rate() == 1);
  CHECK(roc_curve({1, 1}, {1}).equal_error_rate() == 0.5);
  CHECK(roc_curve({1}, {2}).at_false_accept_rate(0).threshold == infinity);
  CHECK_REFUSES(roc_curve({1}, std::vector<double>()), "at least one impostor score");
  CHECK_REFUSES(roc_curve({1, not_a_number}, {1}), "genuine score 1");
  CHECK_REFUSES(roc_curve({1}, {0}).at_false_accept_rate(5), "from 0 to 1");
}

BACKEND_TEST("noise is Gaussian and seeded, at each image's own level", "[noise]") {
  matrix x = grey_images(2, {100, 101});
  x.row(1) = affine(x.row(1), 0.25, 1000);
  const auto table = on.table(x, {column_major, spacing::padded});
  const matrix noise = add_noise(on.backend, table.view(), 10, 3) - x;
  for (index_t i = 0; i < x.rows(); ++i) {
    const Eigen::ArrayXd unit =
        noise.row(i) / std::sqrt((x.row(i).array() - x.row(i).mean()).square().mean() / 10);
    CHECK(near(vector{{unit.mean(), unit.square().mean(), unit.pow(4).mean()}}, vector{{0, 1, 3}},
               vector{{0.04, 0.05, 0.3}}));
  }
  CHECK(std::abs(noise.row(0).normalized().dot(noise.row(1).normalized())) < 0.04);
  CHECK(near(add_noise(serial_cpu(), x, 10, 3) - x, noise, 1e-12));
  CHECK_FALSE(near(add_noise(on.backend, x, 10, 4) - x, noise, 1.0));
  CHECK_REFUSES(add_noise(on.backend, x, not_a_number), "signal-to-noise ratio must be finite");
}

BACKEND_TEST("a bank names the best match, or rejects", "[bank]") {
  constexpr image_shape size{9, 11};
  matrix x = grey_images(6, size);
  const std::vector labels{7, 2, 7, 40, 2, 7};
  filter_bank<cmace<T, Backend>> bank({}, on.backend);
  CHECK_FAILS(bank.score(x), not_fitted, "call fit first");
  bank.fit(on.table(x).view(), labels);
  CHECK(bank.classes() == std::vector{2, 7, 40});
  CHECK(bank.filters()[0].sigma() == bank.filters()[2].sigma());
  cmace<T, Backend> alone({.sigma = bank.filters()[0].sigma()}, on.backend);
  CHECK(equal(bank.score(x).col(0), alone.fit(x(std::vector{1, 4}, Eigen::indexing::all)).score(x)));

  matrix probes(3, size.pixels());
  probes << add_noise(on.backend, x.middleRows(3, 2), 30), grey_images(1, size, 9);
  CHECK(equal(bank.predict(probes, 0.5), vector{{40, 2, rejected}}));
  CHECK(bank.predict(probes).minCoeff() >= 0);

  filter_bank<mace<T, Backend>> linear({.shape = size}, on.backend);
  CHECK(equal(linear.fit(x, labels).predict(x.topRows(2)), vector{{7, 2}}));
  CHECK_REFUSES(linear.fit(x, {1, 2}), "2 labels for 6 images");
  CHECK_REFUSES(linear.fit(x.topRows(1), {-1}), "is negative");
  x.row(5) = x.row(2) / 2;
  CHECK_REFUSES(linear.fit(x, labels), "training image 5 repeats image 2");
  CHECK(linear.classes().size() == 3);

  CHECK(linear.warnings().empty());
  x.row(5) = x.row(2);
  const std::vector<warning> warnings = linear.fit(x, labels).warnings();
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].kind == warning_kind::redundant_images);
  CHECK(warnings[0].message.starts_with("in class 7, "));
  CHECK(warnings[0].rows == std::vector<index_t>{2});
}

}  // namespace
}  // namespace paraxis::test
