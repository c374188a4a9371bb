#include "paraxis/cmace.hpp"
#include "paraxis/mace.hpp"
#include "support/reference_filters.hpp"
#include "support/rig.hpp"

// Searches and shifts, against the scores of windows that are cut out one by one.
namespace paraxis::test {
namespace {

constexpr image_shape size{5, 6};

/// Calls `check` on a MACE filter, and on CMACE filters of each kind.
template <class Backend, class Check>
void for_each_filter(const Backend& backend, const matrix& x, Check check) {
  check(mace<double, Backend>({.shape = size}, backend).fit(x));
  for (const auto& [sigma, method] : {std::pair{30.0, correntropy_method::factored},
                                      {1.5, correntropy_method::factored},
                                      {30.0, correntropy_method::direct}}) {
    CAPTURE(sigma, name_of(method));
    check(cmace<double, Backend>({.sigma = sigma, .shape = size, .method = method}, backend).fit(x));
  }
}

BACKEND_TEST("a search scores every window, and finds what was planted", "[search]") {
  const matrix x = grey_images(2, size);
  matrix scene = rounded<T>(affine(folded(grey_images(1, {13, 19}, 4), {13, 19}), 1.1));
  scene.block(8, 0, 5, 6) = folded(x.row(0), size);
  scene.block(1, 11, 5, 6) = folded(x.row(1), size);
  for_each_filter(on.backend, x, [&](const auto& filter) {
    const search_result<double> found =
        filter.search(on.table(scene, {column_major, spacing::misaligned}).view(), {.peaks = 2});
    CHECK(near(found.scores, folded(filter.score(all_windows(scene, size)), {9, 14}), 1e-11));
    CHECK(near(found.scores(8, 0), 1.0, 1e-11));
    CHECK(near(found.scores(1, 11), 1.0, 1e-11));
    CHECK(found.peaks.at(0).score == found.scores.maxCoeff());
    CHECK(near(filter.search(folded(x.row(0), size)).scores, 1.0, 1e-11));
    CHECK_REFUSES(filter.search(filled({4, 9}, 0)), "cannot hold the filter's 5 and 6");
  });
}

LARGE_TEST("a large scene is searched in tiles", "[search]") {
  const matrix x = grey_images(2, size);
  const matrix scene = folded(grey_images(1, {135, 141}, 4), {135, 141});
  const matrix windows = all_windows(scene, size);
  const auto check = [&](const auto& filter) {
    CHECK(
        near(filter.search(on.table(scene).view()).scores, folded(filter.score(windows), {131, 136}), 1e-11));
  };
  check(mace<double, Backend>({.shape = size}, on.backend).fit(x));
  check(cmace<double, Backend>({.sigma = 90, .shape = size}, on.backend).fit(x));
}

BACKEND_TEST("a score with shifts is the best of the probe's, with its edges repeated", "[search]") {
  const matrix probes = grey_images(3, size, 6);
  for_each_filter(on.backend, grey_images(2, size), [&](const auto& filter) {
    vector expected(probes.rows());
    for (index_t i = 0; i < probes.rows(); ++i) {
      const matrix padded = matrix::NullaryExpr(9, 10, [&](index_t y, index_t x) {
        return probes(i, std::clamp<index_t>(y - 2, 0, 4) * 6 + std::clamp<index_t>(x - 2, 0, 5));
      });
      expected[i] = filter.score(all_windows(padded, size)).maxCoeff();
    }
    for (const layout how : layouts_in_turn(2))
      CHECK(near(filter.with_shifts(2).score(on.table(probes, how).view()), expected, 1e-13));
    CHECK(near(filter.with_shifts(2).score(probes.cast<std::uint8_t>()), expected, 1e-13));
    CHECK(filter.options().shifts == 0);
  });
}

TEST_CASE("peaks are local maxima, the highest first, and kept apart", "[search]") {
  const matrix map{{5, 4, 0, 0, 0, 7}, {0, 0, 0, 6, 0, 0}, {0, 0, 0, 0, 0, 0}, {2, 1, 1, 1, 1, 3}};
  const auto heights = [&](index_t count, index_t separation) {
    std::vector<double> found;
    for (const peak& top : detail::find_peaks(detail::eigen_ref(map), count, separation))
      found.push_back(map(top.row, top.column));
    return found;
  };
  CHECK(heights(4, 1) == std::vector<double>{7, 6, 5, 3});
  CHECK(heights(9, 3) == std::vector<double>{7, 5, 3, 2});
  CHECK(heights(0, 1).empty());
}

}  // namespace
}  // namespace paraxis::test
