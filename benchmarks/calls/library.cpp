// The C++ side of library.py: each call as a C++ user writes it, and Eigen's where that is the peer.

#include <Eigen/Dense>
#include <chrono>
#include <iostream>
#include <map>
#include <paraxis/paraxis.hpp>
#include <paraxis/stats.hpp>
#include <string_view>

namespace paraxis::bench {

/// library.py has the same fields.
struct survey_request {
  const char* name;
  const double* values;
  const int* labels;  ///< One for each row.
  index_t rows;
  index_t cols;
  double* result;  ///< It gets the entries by rows.
  index_t size;    ///< What `result` can hold, and then what it does.
};

namespace {

using matrix = Eigen::MatrixXd;
using by_rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

struct operands {
  Eigen::Map<const by_rows> x;
  Eigen::Map<const Eigen::VectorXi> labels;
  default_backend backend{};

  [[nodiscard]] auto centroids() const { return x.topRows(9); }
  [[nodiscard]] auto terms() const { return x.rightCols(x.cols() - 1); }
};

matrix number(double value) {
  return matrix::Constant(1, 1, value);
}

matrix covariance_by_hand(const operands& in) {
  const matrix centred = in.x.rowwise() - in.x.colwise().mean();
  return centred.transpose() * centred / static_cast<double>(in.x.rows() - 1);
}

matrix area_under_curve(const operands& in) {
  const index_t half = in.x.size() / 2;
  return number(roc_curve(std::span(in.x.data(), half), std::span(in.x.data() + half, half)).area());
}

using survey_call = matrix (*)(const operands&);

const std::map<std::string_view, survey_call>& survey_calls() {
  // clang-format off
  static const std::map<std::string_view, survey_call> calls{
    {"pca", [](const operands& in) -> matrix { return pca<>().fit(in.x).variances(); }},
    {"Eigen pca", [](const operands& in) -> matrix {
       return Eigen::SelfAdjointEigenSolver<matrix>(covariance_by_hand(in)).eigenvalues().reverse(); }},
    {"eigh", [](const operands& in) -> matrix { return eigh<>().compute(in.x).eigenvalues(); }},
    {"Eigen eigh", [](const operands& in) -> matrix {
       return Eigen::SelfAdjointEigenSolver<matrix>(in.x).eigenvalues().reverse(); }},
    {"svd", [](const operands& in) -> matrix { return svd<>().compute(in.x).singular_values(); }},
    {"Eigen svd", [](const operands& in) -> matrix {
       return matrix(in.x).jacobiSvd(Eigen::ComputeThinU | Eigen::ComputeThinV).singularValues(); }},
    {"least_squares", [](const operands& in) {
       return least_squares(in.backend, in.terms(), in.x.col(0)).solution; }},
    {"Eigen least_squares", [](const operands& in) -> matrix {
       return matrix(in.terms()).colPivHouseholderQr().solve(in.x.col(0)); }},
    {"covariance", [](const operands& in) { return covariance(in.backend, in.x); }},
    {"Eigen covariance", covariance_by_hand},
    {"correlation", [](const operands& in) { return correlation(in.backend, in.x); }},
    {"reduce_columns", [](const operands& in) -> matrix { return reduce_columns(in.backend, in.x).variance(); }},
    {"center", [](const operands& in) { return center(in.backend, in.x, in.x.row(0)); }},
    {"quantiles", [](const operands& in) { return quantiles(in.backend, in.x, {0.1, 0.5, 0.9}); }},
    {"fill_missing", [](const operands& in) {
       return fill_missing(in.backend, in.x, present_means(in.backend, in.x).means); }},
    {"bidiagonalize", [](const operands& in) -> matrix { return bidiagonalize(in.backend, in.x).diagonal(); }},
    {"tridiagonalize", [](const operands& in) -> matrix { return tridiagonalize(in.backend, in.x).diagonal(); }},
    {"null_space", [](const operands& in) {
       return svd<>({.vectors = svd_vectors::full}).compute(in.x.topRows(in.x.rows() / 2)).null_space(); }},
    {"approximation", [](const operands& in) { return svd<>({.components = 3}).compute(in.x).approximation(3); }},
    {"interpret", [](const operands& in) { return interpret(pca<>().fit(in.x), in.x).rows.squared_cosines(); }},
    {"assign_and_update", [](const operands& in) {
       std::vector<int> labels;
       return assign_and_update(in.backend, in.x, in.centroids(), labels).centroids; }},
    {"silhouette", [](const operands& in) { return number(silhouette(in.backend, in.x, in.labels)); }},
    {"calinski_harabasz", [](const operands& in) { return number(calinski_harabasz(in.backend, in.x, in.labels)); }},
    {"davies_bouldin", [](const operands& in) { return number(davies_bouldin(in.backend, in.x, in.labels)); }},
    {"adjusted_rand", [](const operands& in) {
       return number(adjusted_rand(in.labels.head(in.x.rows() - 1), in.labels.tail(in.x.rows() - 1))); }},
    {"matched_accuracy", [](const operands& in) {
       return number(matched_accuracy(in.labels.head(in.x.rows() - 1), in.labels.tail(in.x.rows() - 1))); }},
    {"roc_curve", area_under_curve},
    {"random_projection", [](const operands& in) { return random_projection<>({.components = 40}).fit_transform(in.x); }},
    {"add_noise", [](const operands& in) { return add_noise(in.backend, in.x, 20); }},
    {"silverman_width", [](const operands& in) { return number(silverman_width(in.backend, in.x)); }},
    {"correntropy", [](const operands& in) { return number(correntropy(in.backend, in.x.row(0), in.x.row(1), 10)); }},
  };
  // clang-format on
  return calls;
}

}  // namespace

/// Returns the seconds that it took, or -1 after a failure.
extern "C" [[gnu::visibility("default")]] double paraxis_survey(survey_request* job) try {
  const survey_call call = survey_calls().at(job->name);
  const operands in{{job->values, job->rows, job->cols}, {job->labels, job->rows}};
  const auto start = std::chrono::steady_clock::now();
  const matrix result = call(in);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  if (result.size() > job->size) return -1;
  job->size = result.size();
  Eigen::Map<by_rows>(job->result, result.rows(), result.cols()) = result;
  return taken.count();
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return -1;
}

}  // namespace paraxis::bench
