// Approximate search among embeddings, by an inverted file with product codes (IVF-PQ). Each vector is kept
// as the list that it is in, and a few bytes that describe its offset from that list's centroid.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <paraxis/paraxis.hpp>
#include <random>
#include <utility>
#include <vector>

namespace {

using paraxis::index_t;
using table = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr index_t dimensions = 32;
constexpr index_t lists = 64;
constexpr index_t blocks = 8;  // Each takes a byte of a code.
constexpr index_t width = dimensions / blocks;
constexpr index_t codewords = 256;

/// Overlapping groups, with a falling spectrum.
table made_embeddings(index_t count) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  const auto draw = [&](index_t /*row*/, index_t col) {
    return normal(random) / std::sqrt(1 + static_cast<float>(col));
  };
  const table groups = table::NullaryExpr(200, dimensions, draw);
  table x = table::NullaryExpr(count, dimensions, draw);
  for (index_t row = 0; row < count; ++row) x.row(row) += groups.row(row % groups.rows());
  return x;
}

class inverted_file {
 public:
  explicit inverted_file(const table& x) {
    const Eigen::VectorXi& list_of = coarse_.fit(x).labels();
    const table residuals = x - coarse_.centroids()(list_of, Eigen::all);
    codes_ = codebooks_.fit(paraxis::column_blocks(residuals, blocks)).labels().cast<std::uint8_t>();
    for (index_t row = 0; row < x.rows(); ++row) members_[list_of[row]].push_back(row);
  }

  /// The rows that seem nearest to a query, among those of its `probes` nearest lists.
  [[nodiscard]] std::vector<index_t> search(const Eigen::RowVectorXf& query, index_t probes,
                                            index_t wanted) const {
    std::vector<std::pair<float, index_t>> scored;
    const Eigen::MatrixXi probed = coarse_.nearest(query, probes).labels;
    for (const int list : probed.row(0)) {
      const Eigen::MatrixXf squares = squares_to_codewords(query - coarse_.centroids().row(list));
      for (const index_t row : members_[list]) {
        float square = 0;
        for (index_t block = 0; block < blocks; ++block) square += squares(codes_(row, block), block);
        scored.emplace_back(square, row);
      }
    }
    std::vector<index_t> rows(std::min(wanted, std::ssize(scored)));
    std::partial_sort(scored.begin(), scored.begin() + std::ssize(rows), scored.end());
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = scored[i].second;
    return rows;
  }

 private:
  /// A column for each block. A row's squared distance is then the sum of one entry from each.
  [[nodiscard]] Eigen::MatrixXf squares_to_codewords(const Eigen::RowVectorXf& residual) const {
    Eigen::MatrixXf squares(codewords, blocks);
    for (index_t block = 0; block < blocks; ++block) {
      squares.col(block) = (codebooks_.centroids(block).rowwise() - residual.segment(block * width, width))
                               .rowwise()
                               .squaredNorm();
    }
    return squares;
  }

  // A few passes are enough for a quantiser.
  paraxis::kmeans<float> coarse_{{.clusters = lists, .passes = 4}};
  paraxis::batched_kmeans<float> codebooks_{{.clusters = codewords, .passes = 4}};
  Eigen::Matrix<std::uint8_t, Eigen::Dynamic, blocks, Eigen::RowMajor> codes_;
  std::vector<std::vector<index_t>> members_{lists};
};

}  // namespace

int main() {
  constexpr index_t stored = 10'000;
  constexpr index_t queries = 100;
  const table embeddings = made_embeddings(stored + queries);
  const table x = embeddings.topRows(stored);
  const table asked = embeddings.bottomRows(queries);
  const inverted_file index(x);

  // Exact search: every stored row serves as a centroid.
  const Eigen::VectorXi nearest = paraxis::assign_rows(paraxis::default_backend{}, asked, x).labels;

  std::printf("%td vectors of %td floats, in %td lists, at %td bytes each\n\n", stored, dimensions, lists,
              blocks);
  std::printf("Lists probed  Nearest vector is among the first 10\n");
  for (const index_t probes : {1, 4, 16}) {
    int found = 0;
    for (index_t query = 0; query < queries; ++query) {
      const std::vector<index_t> rows = index.search(asked.row(query), probes, 10);
      found += std::ranges::count(rows, nearest[query]) > 0 ? 1 : 0;
    }
    std::printf("%12td  %3.0f%%\n", probes, 100.0 * found / queries);
  }
}
