// What a small call costs: Iris's PCA, beside the few lines of Eigen that one would write in its place.

#include "iris.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <paraxis/pca.hpp>
#include <stdexcept>

#include "families.hpp"
#include "memory.hpp"
#include "words.hpp"

namespace paraxis::bench::iris_family {
namespace {

struct axes {
  Eigen::VectorXd variances;
  Eigen::MatrixXd components;  ///< One a row.
};

axes by_paraxis(const Eigen::MatrixXd& x) {
  pca<> model;
  model.fit(x);
  return {model.variances(), model.components()};
}

axes by_hand(const Eigen::MatrixXd& x) {
  const Eigen::MatrixXd centred = x.rowwise() - x.colwise().mean();
  const Eigen::MatrixXd covariance = centred.transpose() * centred / static_cast<double>(x.rows() - 1);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(covariance);
  return {solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse().transpose()};
}

/// The worse of the axes' loss of orthogonality, and of how far they are from rebuilding the covariances.
double error_of(const axes& found, const Eigen::MatrixXd& x) {
  using wide = Eigen::MatrixX<long double>;
  const wide values = x.cast<long double>();
  const wide centred = values.rowwise() - values.colwise().mean();
  const wide covariance = centred.transpose().lazyProduct(centred) / (x.rows() - 1);
  const wide v = found.components.cast<long double>();
  const wide scaled = found.variances.cast<long double>().asDiagonal() * v;
  const long double residual = (v.transpose().lazyProduct(scaled) - covariance).norm() / covariance.norm();
  const long double loss = (v.lazyProduct(v.transpose()) - wide::Identity(v.rows(), v.rows())).norm();
  return static_cast<double>(std::max(residual, loss));
}

outcome measure(const schedule& plan) {
  const Eigen::MatrixXd x = Eigen::MatrixXd::Map(iris::values.data(), iris::cols, iris::rows).transpose();
  axes ours;
  axes theirs;
  outcome result{.seconds = median_seconds([&] { ours = by_paraxis(x); }, plan),
                 .error = error_of(ours, x),
                 .peak_bytes = peak_bytes_of(place::cpu, [&] { by_paraxis(x); }),
                 .work = pca_work(scalar::f64, iris::rows, iris::cols),
                 .target_ratio = 0.5};
  if (!(result.error <= 1e-10)) throw std::runtime_error(concat("wrong answer: an error of ", result.error));
  result.peers.push_back({"Eigen by hand", median_seconds([&] { theirs = by_hand(x); }, plan),
                          error_of(theirs, x),
                          concat("Eigen ", EIGEN_WORLD_VERSION, '.', EIGEN_MAJOR_VERSION, '.',
                                 EIGEN_MINOR_VERSION, " with our compiler flags")});
  return result;
}

}  // namespace

std::vector<runnable_row> runnable_rows(const run_setup& setup) {
  return {{"pca/cpu/iris", place::cpu, true, [plan = setup.plan()] { return measure(plan); }}};
}

}  // namespace paraxis::bench::iris_family
