#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include "paraxis/cluster_scores.hpp"
#include "support/catch.hpp"
#include "support/compare.hpp"

namespace paraxis::test {
namespace {

/// Tries every pairing of the labels below `count`.
double naive_accuracy(const Eigen::VectorXi& classes, const Eigen::VectorXi& labels, int count) {
  Eigen::MatrixXi table = Eigen::MatrixXi::Zero(count, count);
  for (index_t row = 0; row < labels.size(); ++row) ++table(classes[row], labels[row]);
  std::vector<int> partner(count);
  std::iota(partner.begin(), partner.end(), 0);
  int most = 0;
  do {
    int right = 0;
    for (int i = 0; i < count; ++i) right += table(i, partner[i]);
    most = std::max(most, right);
  } while (std::next_permutation(partner.begin(), partner.end()));
  return most / static_cast<double>(labels.size());
}

double naive_adjusted_rand(const Eigen::VectorXi& classes, const Eigen::VectorXi& labels) {
  double pairs = 0;
  double same_class = 0;
  double same_label = 0;
  double both = 0;
  for (index_t i = 0; i < labels.size(); ++i) {
    for (index_t j = 0; j < i; ++j) {
      ++pairs;
      if (classes[i] == classes[j]) ++same_class;
      if (labels[i] == labels[j]) ++same_label;
      if (classes[i] == classes[j] && labels[i] == labels[j]) ++both;
    }
  }
  const double by_chance = same_class * same_label / pairs;
  return (both - by_chance) / ((same_class + same_label) / 2 - by_chance);
}

TEST_CASE("agreement matches a search of every pairing and a count of every pair", "[scores]") {
  for (int seed = 0; seed < 294; ++seed) {
    const int class_count = 1 + seed % 7;
    const int label_count = 2 + seed / 7 % 6;
    const index_t rows = 13 + seed / 42 * 9;
    CAPTURE(seed, class_count, label_count, rows);
    const Eigen::VectorXi classes = random_labels(rows, class_count, 2ULL * seed);
    const Eigen::VectorXi labels = random_labels(rows, label_count, 2ULL * seed + 1);
    CHECK(matched_accuracy(classes, labels) ==
          naive_accuracy(classes, labels, std::max(class_count, label_count)));
    CHECK(near(adjusted_rand(classes, labels), naive_adjusted_rand(classes, labels), 1e-14));

    Eigen::MatrixX<index_t> counts = Eigen::MatrixX<index_t>::Zero(class_count + 1, label_count);
    for (index_t row = 0; row < rows; ++row) ++counts(classes[row], labels[row]);
    CHECK(matched_accuracy(counts) == matched_accuracy(classes, labels));
    CHECK(adjusted_rand(counts) == adjusted_rand(classes, labels));
  }
}

TEST_CASE("agreement has its known values", "[scores]") {
  // Pairing the largest count first would get 3 rows right.
  CHECK(matched_accuracy({0, 0, 0, 0, 0, 1, 1}, {0, 0, 0, 1, 1, 0, 0}) == 4.0 / 7);
  CHECK(near(adjusted_rand({0, 0, 1, 2}, {0, 0, 1, 1}), 4.0 / 7, 1e-15));
  CHECK(adjusted_rand({0, 0, 1, 1}, {0, 1, 0, 1}) == -0.5);
  CHECK(adjusted_rand({0, 0, 0, 0}, {0, 1, 2, 3}) == 0);
  CHECK(adjusted_rand({0, 0, 0}, {5, 5, 5}) == 1);
  CHECK(adjusted_rand({0, 1, 2}, {2, 0, 1}) == 1);
  CHECK(adjusted_rand({4}, {9}) == 1);
}

TEST_CASE("labels are any integers, in any kind of vector", "[scores]") {
  using limits = std::numeric_limits<int>;
  const std::vector<int> classes{limits::min(), limits::min(), -1, limits::max(), limits::max()};
  const Eigen::MatrixXi pair{{7, 7, 8, 8, 9}, {0, 1, 0, 1, 0}};
  const Eigen::VectorXi packed = pair.row(0);
  CHECK(matched_accuracy(classes, packed) == 0.8);
  CHECK(matched_accuracy(classes, pair.row(0)) == 0.8);
  CHECK(matched_accuracy(classes, -packed) == 0.8);
  CHECK(matched_accuracy(classes, matrix_view<const int, host_space>(pair.data(), 5, 1, row_major, 2)) ==
        0.8);
}

TEST_CASE("agreement copes with many rows and many labels", "[scores]") {
  // A dense table of these would hold 1e10 counts. Every class straddles two clusters.
  const Eigen::VectorXi rows = Eigen::VectorXi::LinSpaced(300'000, 0, 299'999);
  CHECK(matched_accuracy(rows / 3, (rows.array() + 1) / 3) == 2.0 / 3);
  // Halves against quarters, whose products of pairs overflow 64 bits.
  CHECK(near(adjusted_rand(rows / 150'000, rows / 75'000), 0.5, 1e-5));
}

TEST_CASE("agreement refuses labels that do not pair up", "[scores]") {
  CHECK_REFUSES(matched_accuracy({0, 1, 1}, {0, 1}), "3 classes for 2 labels");
  CHECK_REFUSES(adjusted_rand({}, {}), "no labels");
  CHECK_REFUSES(adjusted_rand(Eigen::MatrixX<index_t>{{2, -1}}), "negative");
  CHECK_REFUSES(adjusted_rand({0, 1, 0, 1}, Eigen::MatrixXi::Zero(2, 2)), "a vector, not 2 x 2");
  const std::vector<int> pair{0, 1};
  CHECK_REFUSES(adjusted_rand(pair, device_view(pair.data(), 2, 1, row_major)), "device memory");
}

}  // namespace
}  // namespace paraxis::test
