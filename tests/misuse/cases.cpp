// Mistakes that must not compile. Each gives one error, which holds the words after its "error:" mark.
// A template is instantiated only once, so no two cases may fail in the same instantiation.

#include <complex>
#include <paraxis/paraxis.hpp>

namespace paraxis::test {

using complex = std::complex<double>;
using Eigen::MatrixXcd, Eigen::MatrixXd, Eigen::MatrixXf, Eigen::MatrixXi;

template <class T>
using on_host = matrix_view<T, host_space>;
template <class T>
using on_device = matrix_view<T, device_space>;

void wrong_scalar_for_a_facade(const MatrixXi& whole, const MatrixXcd& z) {
  pca<int>().fit(whole);                    // error: pca works in float or double
  kmeans<complex>({.clusters = 2}).fit(z);  // error: kmeans works in float or double
  svd<int>().compute(whole);                // error: svd works in float or double
  eigh<long double, cuda_backend>{};        // error: eigh works in float or double
  standard_scaler<int>{};                   // error: a scaler works in float or double
  cmace<int>{};                             // error: a filter's results are float or double
  batched_svd<long double>{};               // error: batches work in float or double
  random_projection<complex>{};             // error: random_projection works in float or double
}

void floats_for_doubles(pca<>& model, const MatrixXf& x) {
  model.fit(x);  // error: this matrix's scalar type is not the one
}

void halves_for_doubles(kmeans<>& model, const Eigen::MatrixX<Eigen::half>& x) {
  model.fit(x);  // error: a table of 8-bit or 16-bit numbers is read as floats
}

void view_of_bytes_for_doubles(const pca<>& model, on_host<const std::int8_t> x) {
  static_cast<void>(model.transform(x));  // error: a table of 8-bit or 16-bit numbers is read as floats
}

void widening_view_for_a_decomposition(svd<float>& solver, const widening_view& a) {
  solver.compute(a);  // error: this call does not read a widening_view
}

void view_of_doubles_for_floats(svd<float>& solver, on_host<double> a) {
  solver.compute(a);  // error: this view's scalar type is not the one
}

void whole_numbers_for_a_table(const MatrixXi& x) {
  covariance(default_backend{}, x);  // error: the scalar type must be float or double; use
}

void whole_numbers_for_a_matrix(const MatrixXi& a) {
  least_squares(default_backend{}, a, a);  // error: the scalar type must be float or double, real or complex
}

row_weights whole_numbers_for_weights(on_host<int> counts) {
  return counts;  // error: row weights are real
}

void device_memory_on_a_cpu(pca<>& model, on_device<double> x) {
  model.fit(x);  // error: a CPU back end cannot reach device memory
}

void device_output_on_a_cpu(const kmeans<>& model, on_device<int> out) {
  model.labels(out);  // error: a CPU back end cannot reach device memory
}

void const_output(const pca<>& model, const MatrixXd& x, on_host<const double> out) {
  model.transform(x, out);  // error: an output cannot be const
}

void wrong_scalar_for_an_output(const kmeans<>& model, Eigen::VectorXd& out) {
  model.labels(out);  // error: this output's scalar type is not the one
}

double long_labels(const std::vector<long>& labels) {
  return adjusted_rand(labels, {0, 1});  // error: labels are of type int
}

roc_curve classes_and_scores(const std::vector<int>& classes, const Eigen::VectorXd& scores) {
  return {classes, scores};  // error: roc_curve takes the scores of each of two classes
}

progress_callback status_for_an_answer() {
  return [](const progress& /*now*/) { return 0; };  // error: a progress callback returns a bool
}

pca_options fraction_for_a_count() {
  return {.components = 2.7};  // error: this takes a whole number
}

void no_back_end(const MatrixXd& x) {
  pca<double, int>().fit(x);         // error: pca needs a back end
  kmeans<double, int>().fit(x);      // error: kmeans needs a back end
  svd<double, int>().compute(x);     // error: svd needs a back end
  eigh<double, int>{};               // error: eigh needs a back end
  minmax_scaler<double, int>{};      // error: a scaler needs a back end
  mace<double, int>{};               // error: a filter needs a back end
  batched_eigh<double, int>{};       // error: a batch needs a back end
  random_projection<double, int>{};  // error: random_projection needs a back end
  correlation(4, x);                 // error: no matching function
}

}  // namespace paraxis::test
