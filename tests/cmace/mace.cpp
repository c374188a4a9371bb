#include "paraxis/mace.hpp"

#include "support/reference_filters.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

BACKEND_TEST("a MACE filter has the least correlation energy that meets its targets", "[mace]") {
  index_t turn = 0;
  for (const image_shape size : {image_shape{5, 7}, {4, 6}, {1, 16}, {9, 1}}) {
    const layout how = every_layout[++turn];
    CAPTURE(size.height, size.width, how);
    const matrix x = grey_images(3, size);
    const matrix probes = rounded<T>(affine(grey_images(4, size, 5), 0.7));
    const plain_training training =
        turn % 2 == 0 ? plain_training{} : plain_training{vector{{1, 0, 2}}, 0.01, 0.002};
    const vector expected = plain_mace_filter(x, size, training);
    mace<T, Backend> filter({size, 0, training.regularization, training.white_noise}, on.backend);
    filter.fit(on.table(x, how).view(), std::vector(training.targets.begin(), training.targets.end()));
    CHECK(near(filter.filter(), folded(expected, size), 1e-14, epsilon<T>));
    CHECK(near(filter.score(on.table(probes, how).view()), probes * expected, 1e-12, epsilon<T>));
  }
}

RESIDENT_TEST("a correlation plane holds the scores of the rolled probe", "[mace]") {
  constexpr image_shape size{12, 10};
  const matrix x = grey_images(3, size);
  mace<double, Backend> filter({.shape = size}, on.backend);
  filter.fit(x.cast<std::uint8_t>());
  const matrix probe = grey_images(1, size, 8);
  const matrix rolls = all_windows(folded(probe, size).replicate(2, 2).topLeftCorner(23, 19), size);
  const matrix plane = filter.correlation_plane(probe);
  CHECK(near(plane, folded(filter.score(rolls), size), 1e-13));

  index_t y = 0;
  index_t peak_x = 0;
  const double height = plane.maxCoeff(&y, &peak_x);
  std::vector<double> ring;
  for (index_t down = -3; down <= 3; ++down) {
    for (index_t across = -3; across <= 3; ++across) {
      if (std::max(std::abs(down), std::abs(across)) > 1)
        ring.push_back(plane((y + down + 12) % 12, (peak_x + across + 10) % 10));
    }
  }
  const Eigen::ArrayXd lobes = Eigen::ArrayXd::Map(ring.data(), 40);
  const double ratio = (height - lobes.mean()) / std::sqrt((lobes - lobes.mean()).square().mean());
  // Rolling a probe moves its peak, and changes nothing else.
  CHECK(near(filter.peak_to_sidelobe(rolls, {.peak_radius = 1, .radius = 3}), ratio, 1e-11));
  CHECK(filter.peak_to_sidelobe(x).minCoeff() > filter.peak_to_sidelobe(probe)[0]);
  CHECK(equal(filter.peak_to_sidelobe(filled({1, 120}, 9)), 0.0));
  CHECK_REFUSES(filter.peak_to_sidelobe(x, {.peak_radius = 6}), "has no ring");
}

RESIDENT_TEST("MACE copes with any magnitude, and with frequencies that no image has", "[mace]") {
  constexpr image_shape size{6, 5};
  mace<double, Backend> filter({.shape = size}, on.backend);
  for (const double factor : {1e-250, 1e250}) {
    const matrix x = affine(grey_images(3, size), factor);
    CHECK(near(filter.fit(x).score(x), 1.0, 1e-12));
  }
  CHECK(near(filter.fit(filled({1, 30}, 0.1)).filter(), 1 / 3.0, 1e-14));
  const matrix stripes = grey_images(2, {1, 5}).replicate(1, 6);
  CHECK(near(filter.fit(stripes).filter(),
             transposed(plain_mace_filter(stripes.leftCols(5), {1, 5}) / 6).replicate(6, 1), 1e-14));
}

RESIDENT_TEST("MACE names the training image whose target it cannot meet", "[mace][errors]") {
  matrix x = grey_images(3, {4, 4});
  mace<double, Backend> filter({.shape = image_shape{4, 4}}, on.backend);
  x.row(2) = x.row(1);
  CHECK(near(filter.fit(x).score(x), 1.0, 1e-12));
  CHECK(filter.warnings().at(0).rows == std::vector<index_t>{2});
  x.row(2) *= 0.5;
  CHECK_FAILS(filter.fit(x), conflicting_images, "training image 2 repeats image 1");
  x.row(0).setZero();
  CHECK_FAILS(filter.fit(x), conflicting_images, "training image 0 (counting from 0) is blank");
  CHECK_FAILS(filter.fit(filled({2, 16}, 0)), conflicting_images, "is blank");
  CHECK_REFUSES((mace<double, Backend>({}, on.backend)), "needs the images' shape");
}

BACKEND_TEST("MACE scores many probes as their sums, and names a pixel that is not finite",
             "[mace][errors]") {
  constexpr image_shape size{7, 9};
  mace<double, Backend> filter({.shape = size}, on.backend);
  const matrix taps = filter.fit(grey_images(5, size)).filter().template reshaped<Eigen::RowMajor>();
  matrix probes = grey_images(41, size, 2);
  for (const layout how : every_layout) {
    CAPTURE(how);
    CHECK(near(filter.score(on.table(probes, how).view()), matrix(probes * taps), 1e-12));
  }
  for (const double bad : {not_a_number, infinity}) {
    probes(33, 62) = bad;
    CHECK_FAILS(filter.score(on.table(probes).view()), non_finite_value, "row 33, column 62");
  }
}

}  // namespace
}  // namespace paraxis::test
