// From a term-document matrix to its axes and clusters. The matrix stays sparse throughout.

#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <numeric>
#include <paraxis/kmeans.hpp>
#include <paraxis/pca.hpp>
#include <random>
#include <string>
#include <vector>

namespace {

using document = std::vector<std::string>;

/// Each is about one of four subjects, amid words from a long tail that all of them share.
std::vector<document> made_documents(int count) {
  const std::vector<document> subjects{{"orbit", "comet", "telescope", "planet", "nebula", "eclipse"},
                                       {"flour", "oven", "butter", "yeast", "dough", "sugar"},
                                       {"sail", "harbour", "anchor", "tide", "keel", "rudder"},
                                       {"violin", "chord", "tempo", "choir", "sonata", "octave"}};
  std::mt19937 random(1);
  std::vector<document> documents(count);
  for (int row = 0; row < count; ++row) {
    const document& subject = subjects[row % 10 < 4 ? 0 : row % 10 < 7 ? 1 : row % 10 < 9 ? 2 : 3];
    for (int word = 0; word < 20; ++word) {
      documents[row].push_back(subject[std::min(random() % 6, random() % 6)]);
      documents[row].push_back("word" + std::to_string(random() % (1 + random() % 20'000)));
    }
  }
  return documents;
}

struct term_matrix {
  std::vector<std::string> terms;
  Eigen::SparseMatrix<float, Eigen::RowMajor> weights;  ///< A document a row.
};

/// Counts, times the logarithm of how rare each term is (tf-idf).
term_matrix weigh_terms(const std::vector<document>& documents) {
  term_matrix table;
  std::map<std::string, int> column_of;
  std::vector<Eigen::Triplet<float>> counts;
  for (int row = 0; row < std::ssize(documents); ++row) {
    for (const std::string& word : documents[row]) {
      const auto [place, is_new] = column_of.emplace(word, static_cast<int>(table.terms.size()));
      if (is_new) table.terms.push_back(word);
      counts.emplace_back(row, place->second, 1.0F);
    }
  }
  auto& x = table.weights;
  x.resize(std::ssize(documents), std::ssize(table.terms));
  x.setFromTriplets(counts.begin(), counts.end());

  Eigen::ArrayXf uses = Eigen::ArrayXf::Zero(x.cols());
  for (Eigen::Index i = 0; i < x.nonZeros(); ++i) ++uses[x.innerIndexPtr()[i]];
  x = x * (1 + (static_cast<float>(x.rows()) / uses).log()).matrix().asDiagonal();
  return table;
}

std::string heaviest_terms(const term_matrix& table, const Eigen::RowVectorXf& weights) {
  std::vector<int> order(table.terms.size());
  std::iota(order.begin(), order.end(), 0);
  std::partial_sort(order.begin(), order.begin() + 3, order.end(),
                    [&](int a, int b) { return weights[a] > weights[b]; });
  return table.terms[order[0]] + ' ' + table.terms[order[1]] + ' ' + table.terms[order[2]];
}

}  // namespace

int main() {
  const term_matrix table = weigh_terms(made_documents(10'000));
  const auto& x = table.weights;
  std::cout << x.rows() << " documents, " << x.cols() << " terms, " << x.nonZeros() << " entries\n\n";

  const auto pca = paraxis::pca<float>({.components = 3}).fit(x);
  for (int axis = 0; axis < 3; ++axis) {
    std::cout << "Axis " << axis + 1 << ", " << std::round(100 * pca.variance_ratio()[axis])
              << "% of the variance: from " << heaviest_terms(table, -pca.components().row(axis)) << " to "
              << heaviest_terms(table, pca.components().row(axis)) << '\n';
  }
  std::cout << "The first document's scores: " << pca.transform(x.topRows(1)) << "\n\n";

  // Spherical clusters compare documents by the cosine, so their lengths do not matter.
  const auto kmeans =
      paraxis::kmeans<float>({.clusters = 4, .centroid = paraxis::centroid_kind::spherical}).fit(x);
  for (int cluster = 0; cluster < 4; ++cluster) {
    std::cout << kmeans.sizes()[cluster]
              << " documents: " << heaviest_terms(table, kmeans.centroids().row(cluster)) << '\n';
  }
}
