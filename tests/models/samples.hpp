#pragma once

#include <complex>
#include <vector>

#include "paraxis/io/model.hpp"
#include "support/scalar_rig.hpp"

// A small model of each kind, and everything that it can be asked. The fixtures hold these answers, so the
// questions must stay as they are.
namespace paraxis::test {

inline constexpr image_shape sample_image{2, 3};

/// Quarters from 0 to 24 in no pattern, which every scalar type holds exactly.
template <class T>
Eigen::MatrixX<T> sample_values(index_t rows, index_t cols, index_t seed) {
  const auto draw = [&](index_t i) { return static_cast<detail::real_of<T>>((i * i * i + 7 * i) % 97) / 4; };
  return Eigen::MatrixX<T>::NullaryExpr(rows, cols, [&](index_t row, index_t col) -> T {
    const index_t i = 31 * seed + row * cols + col;
    if constexpr (detail::is_complex<T>) return {draw(i), draw(i + 50)};
    return draw(i);
  });
}

template <class T, class Backend, class Visit>
void for_each_decomposition(const Backend& backend, Visit visit) {
  const Eigen::MatrixX<T> a = sample_values<T>(4, 3, 1);
  visit(
      "svd",
      svd<T, Backend>({.method = svd_method::jacobi, .ordering = pair_ordering::cyclic}, backend).compute(a));
  visit("svd-full", svd<T, Backend>({.vectors = svd_vectors::full}, backend).compute(a));
  visit("svd-values", svd<T, Backend>({.vectors = svd_vectors::none, .components = 2}, backend).compute(a));

  Eigen::MatrixX<T> three = sample_values<T>(3, 9, 2);
  for (index_t i = 0; i < 9; i += 3) three.middleCols(i, 3) += three.middleCols(i, 3).adjoint().eval();
  visit("eigh", eigh<T, Backend>({}, backend).compute(three.leftCols(3)));
  three(0, 3) = static_cast<detail::real_of<T>>(not_a_number);
  visit("batched_eigh",
        batched_eigh<T, Backend>({}, backend).compute(host_batch(three.data(), 3, 3, 3, column_major)));
  visit("batched_svd",
        batched_svd<T, Backend>({}, backend).compute(host_batch(three.data(), 3, 3, 2, column_major)));
}

template <class T, class Backend, class Visit>
void for_each_table_model(const Backend& backend, Visit visit) {
  Eigen::MatrixX<T> x = sample_values<T>(12, 4, 3);
  x.col(1).setConstant(5);
  visit("pca", pca<T, Backend>({.components = 2}, backend).fit(x));
  visit(
      "pca-whitened",
      pca<T, Backend>({.standardize = true, .column_weights = {1, 2, 3, 4}, .whiten = true}, backend).fit(x));
  visit("pca-partial",
        pca<T, Backend>({.components = 2}, backend).partial_fit(x.topRows(9)).partial_fit(x.bottomRows(3)));
  visit("kmeans", kmeans<T, Backend>({.clusters = 3, .starts = 2}, backend).fit(x));
  visit("kmeans-spherical",
        kmeans<T, Backend>(
            {.clusters = 2, .initial_centroids = x.topRows(2), .centroid = centroid_kind::spherical}, backend)
            .fit(x));
  Eigen::MatrixX<T> blocks = x;
  blocks(0, 2) = static_cast<T>(not_a_number);
  visit("batched_kmeans",
        batched_kmeans<T, Backend>({.clusters = 3, .starts = 1}, backend).fit(column_blocks(blocks, 4)));
  visit("minmax_scaler", minmax_scaler<T, Backend>({.low = 1, .high = 10}, backend).fit(x));
  visit("standard_scaler", standard_scaler<T, Backend>({.ddof = 0}, backend).fit(x));
  visit("random_projection", random_projection<T, Backend>({.components = 2, .seed = 5}, backend).fit(x));
}

template <class T, class Backend, class Visit>
void for_each_filter(const Backend& backend, Visit visit) {
  Eigen::MatrixX<T> images = sample_values<T>(4, sample_image.pixels(), 4);
  images.row(2) = images.row(0);
  cmace_options options{
      .sigma = 6, .shape = sample_image, .shifts = 1, .method = correntropy_method::factored};
  visit("cmace", cmace<T, Backend>(options, backend).fit(images));
  options.method = correntropy_method::direct;
  visit("cmace-direct", cmace<T, Backend>(options, backend).fit(images));
  visit("mace", mace<T, Backend>({.shape = sample_image, .white_noise = 0.1}, backend).fit(images));
  options.sigma.reset();
  visit("cmace_bank", filter_bank<cmace<T, Backend>>(options, backend).fit(images, {7, 7, 2, 2}));
  visit("mace_bank",
        filter_bank<mace<T, Backend>>({.shape = sample_image}, backend).fit(images, {7, 7, 2, 2}));
}

/// Calls `visit(name, model)`.
template <class T, class Backend, class Visit>
void for_each_sample(const Backend& backend, Visit visit) {
  for_each_decomposition<T>(backend, visit);
  if constexpr (!detail::is_complex<T>) {
    for_each_table_model<T>(backend, visit);
    for_each_filter<T>(backend, visit);
  }
}

/// Any results end to end, by rows. A failed matrix's NaN is listed as -1, so that it can be compared.
template <class... Parts>
std::vector<double> listed(const Parts&... parts) {
  std::vector<double> list;
  const auto add_number = [&](std::complex<double> value, bool is_complex) {
    list.push_back(std::isnan(value.real()) ? -1 : value.real());
    if (is_complex) list.push_back(std::isnan(value.imag()) ? -1 : value.imag());
  };
  const auto add = [&]<class Part>(const Part& part) {
    if constexpr (detail::eigen_dense<Part>) {
      for (index_t i = 0; i < part.size(); ++i)
        add_number(part(i / part.cols(), i % part.cols()), detail::is_complex<typename Part::Scalar>);
    } else {
      add_number(static_cast<double>(part), false);
    }
  };
  (add(parts), ...);
  return list;
}

template <class T, class Backend>
std::vector<double> answers_of(const svd<T, Backend>& model) {
  if (model.options().vectors == svd_vectors::none)
    return listed(model.singular_values(), model.rank(), model.condition_number());
  return listed(model.singular_values(), model.u(), model.v(), model.solve(sample_values<T>(4, 1, 5)),
                model.sweeps(), model.off_norm());
}

template <class T, class Backend>
std::vector<double> answers_of(const eigh<T, Backend>& model) {
  return listed(model.eigenvalues(), model.eigenvectors());
}

template <class T, class Backend>
std::vector<double> answers_of(const batched_svd<T, Backend>& model) {
  return listed(model.singular_values(), model.u(2), model.v(2),
                model.statuses()[1] == batch_status::non_finite);
}

template <class T, class Backend>
std::vector<double> answers_of(const batched_eigh<T, Backend>& model) {
  return listed(model.eigenvalues(), model.eigenvectors(0), model.eigenvectors(2), model.failures());
}

template <class T, class Backend>
std::vector<double> answers_of(const pca<T, Backend>& model) {
  const Eigen::MatrixX<T> scores = model.transform(sample_values<T>(2, 4, 6));
  return listed(scores, model.inverse_transform(scores), model.components(), model.mean(), model.scale(),
                model.variances(), model.deviations(), model.variance_ratio(), model.rank());
}

template <class T, class Backend>
std::vector<double> answers_of(const kmeans<T, Backend>& model) {
  const Eigen::MatrixX<T> x = sample_values<T>(3, 4, 6);
  return listed(model.predict(x), model.transform(x), model.sizes(), model.cluster_weights(), model.inertia(),
                model.iterations(), model.converged());
}

template <class T, class Backend>
std::vector<double> answers_of(const batched_kmeans<T, Backend>& model) {
  const Eigen::MatrixX<T> x = sample_values<T>(3, 4, 6);
  return listed(model.predict(column_blocks(x, 4)), model.centroids(), model.sizes(), model.inertias(),
                model.iterations(), model.converged(0), model.statuses()[1] == batch_status::too_few_rows,
                model.failures());
}

template <class T, class Backend>
std::vector<double> answers_of(const minmax_scaler<T, Backend>& model) {
  const Eigen::MatrixX<T> x = sample_values<T>(2, 4, 6);
  return listed(model.transform(x), model.inverse_transform(x), model.minimum(), model.maximum());
}

template <class T, class Backend>
std::vector<double> answers_of(const standard_scaler<T, Backend>& model) {
  const Eigen::MatrixX<T> x = sample_values<T>(2, 4, 6);
  return listed(model.transform(x), model.inverse_transform(x), model.mean(), model.scale());
}

template <class T, class Backend>
std::vector<double> answers_of(const random_projection<T, Backend>& model) {
  return listed(model.transform(sample_values<T>(2, 4, 6)), model.components());
}

template <class T, class Backend>
std::vector<double> answers_of(const cmace<T, Backend>& model) {
  return listed(model.score(sample_values<T>(3, sample_image.pixels(), 7)),
                model.search(sample_values<T>(3, 4, 8)).scores, model.sigma(),
                model.kernel_rank().value_or(0));
}

template <class T, class Backend>
std::vector<double> answers_of(const mace<T, Backend>& model) {
  return listed(model.score(sample_values<T>(3, sample_image.pixels(), 7)), model.filter());
}

template <class Filter>
std::vector<double> answers_of(const filter_bank<Filter>& bank) {
  const auto probes = sample_values<typename Filter::matrix::Scalar>(3, sample_image.pixels(), 7);
  return listed(bank.score(probes), bank.predict(probes));
}

/// The same kind of model on another back end.
template <class Model, class Other>
struct moved;

template <template <class, class> class Facade, class T, class Backend, class Other>
struct moved<Facade<T, Backend>, Other> {
  using type = Facade<T, Other>;
};

template <class Filter, class Other>
struct moved<filter_bank<Filter>, Other> {
  using type = filter_bank<typename moved<Filter, Other>::type>;
};

}  // namespace paraxis::test
