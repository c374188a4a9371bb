#include "robustness/jobs.hpp"

#include <algorithm>
#include <array>

#include "paraxis/paraxis.hpp"
#include "paraxis/stats.hpp"
#include "robustness/job_list.hpp"
#include "robustness/sealed_backend.hpp"
#include "support/reference_filters.hpp"
#include "support/reference_kmeans.hpp"
#include "support/scalar_rig.hpp"
#include "support/sources.hpp"
#include "support/sparse.hpp"

namespace paraxis::test::robustness {
namespace {

struct job_shapes {
  shape table;
  shape factored;
  index_t batch;
  index_t images;
  index_t mace_images;  ///< Its work is light, and is shared out only when there are many.
  image_shape image;
};

constexpr std::array shapes_by_size{job_shapes{{18, 3}, {5, 4}, 2, 2, 2, {4, 4}},
                                    job_shapes{{401, 9}, {45, 35}, 37, 4, 4, {7, 6}},
                                    job_shapes{{20'001, 9}, {270, 260}, 1001, 4, 80, {30, 28}}};

constexpr auto fit_model = [](auto& model, auto x) { model.fit(x); };
constexpr auto compute_model = [](auto& model, auto x) { model.compute(x); };

template <class View>
View block_of(const View& x, index_t first_col, shape size) {
  return {x.data() + first_col * x.stride(), size.rows, size.cols, column_major, x.stride()};
}

/// A budget that a tiny matrix exceeds would leave a row in each part, for pass after pass.
bool is_worth_parts(shape table) {
  return table.rows > 100;
}

std::vector<int> labels_in_turn(index_t rows, int classes) {
  std::vector<int> labels(rows);
  for (index_t row = 0; row < rows; ++row) labels[row] = static_cast<int>(row % classes);
  return labels;
}

decltype(job::input) tables_of(shape size) {
  return [size](std::uint64_t seed) { return ordinary_table<double>(size, seed); };
}

/// Side by side.
decltype(job::input) symmetric_matrices(index_t side, index_t count) {
  return [=](std::uint64_t seed) {
    matrix all = random_matrix({side, side * count}, seed);
    for (index_t col = 0; col < all.cols(); ++col) {
      const index_t own = col % side;
      for (index_t row = 0; row < own; ++row) all(row, col) = all(own, col - own + row);
    }
    return all;
  };
}

template <class Backend>
void add_pcas(job_list<Backend>& list, shape table) {
  const auto add = [&](const std::string& name, shape size, const Backend& on, pca_method method, auto fit) {
    list.template add_model<pca<double, Backend>>(
        name, tables_of(size), on, pca_options{.components = 2, .method = method, .power_steps = 1}, fit,
        [](const auto& model, auto x) {
          const matrix scores = model.transform(x);
          return flat(model.components(), model.variances(), scores, model.inverse_transform(scores));
        });
  };
  for (const pca_method method :
       {pca_method::covariance, pca_method::qr, pca_method::randomized, pca_method::lanczos})
    add(detail::concat("pca by ", name_of(method)), table, list.backend, method, fit_model);
  add("pca by gram", {table.cols + 1, table.rows}, list.backend, pca_method::gram, fit_model);

  const auto add_rows = [](auto& model, auto x) {
    if (!model.is_fitted()) model.partial_fit(block_of(x, 0, {5, x.cols()}));
    model.partial_fit(x, random_weights(x.rows()));
  };
  add("pca's partial_fit", table, list.backend, pca_method::automatic, add_rows);

  const auto stream_rows = []<class Space>(auto& model, matrix_view<const double, Space> x) {
    if constexpr (std::same_as<Space, host_space>) {
      const table_source<double> source{Eigen::Map<const matrix>(x.data(), x.rows(), x.cols())};
      model.fit(source);
    } else {
      model.fit(x);  // A source gives only host rows.
    }
  };
  add("pca of a source", table, budgeted(list.backend, budget_for(table.rows / 12 + 1, table.cols)),
      pca_method::qr, stream_rows);
}

/// Its tables are on the host, wherever the others' are.
template <class Backend>
void add_sparse_pca(job_list<Backend>& list, const char* name, shape size, const Backend& on) {
  const auto unfitted = [on](const progress_callback& progress) {
    const auto sparse = [](const matrix& x) { return place_sparse<double, host_space>(sparse_arrays(x)); };
    const auto model =
        std::make_shared<pca<double, Backend>>(pca_options{.components = 2, .progress = progress}, on);
    return any_model{[=](const matrix& x) { model->fit(sparse(x)); },
                     [=](const matrix& x) {
                       return flat(model->components(), model->variances(), model->transform(sparse(x)));
                     }};
  };
  list.jobs.push_back(
      {name, [size](std::uint64_t seed) { return skewed_counts(size, 0.7, seed); }, unfitted});
}

template <class Backend>
void add_decompositions(job_list<Backend>& list, shape size) {
  const auto matrices = [size](std::uint64_t seed) { return random_matrix(size, seed); };
  for (const svd_method method : {svd_method::automatic, svd_method::jacobi, svd_method::two_sided,
                                  svd_method::bidiagonal, svd_method::randomized, svd_method::lanczos}) {
    svd_options options{.method = method, .power_steps = 1};
    if (method == svd_method::randomized || method == svd_method::lanczos) options.components = 3;
    list.template add_model<svd<double, Backend>>(
        detail::concat("svd by ", name_of(method)), matrices, list.backend, options, compute_model,
        [](const auto& model, auto b) {
          return flat(model.u(), model.singular_values(), model.v(), model.approximation(2),
                      model.solve(block_of(b, 0, {b.rows(), 2})));
        });
  }
  for (const eigh_method method : {eigh_method::automatic, eigh_method::jacobi, eigh_method::tridiagonal}) {
    list.template add_model<eigh<double, Backend>>(
        detail::concat("eigh by ", name_of(method)), symmetric_matrices(size.cols, 1), list.backend,
        eigh_options{.method = method}, compute_model,
        [](const auto& model, auto /*probes*/) { return flat(model.eigenvectors(), model.eigenvalues()); });
  }
  list.add_function("least_squares", matrices, [on = list.backend](auto x, const auto& progress) {
    const auto found = least_squares(on, block_of(x, 1, {x.rows(), x.cols() - 1}),
                                     block_of(x, 0, {x.rows(), 1}), {.progress = progress});
    return flat(found.solution, found.residual_norms, found.rank);
  });
}

template <class Backend>
void add_batches(job_list<Backend>& list, index_t count) {
  const auto compute = [count]<class Space>(auto& model, matrix_view<const double, Space> x) {
    model.compute(batch_view<const double, Space>(block_of(x, 0, {x.rows(), x.cols() / count}), count));
  };
  list.template add_model<batched_svd<double, Backend>>(
      "batched_svd",
      [count](std::uint64_t seed) {
        return random_matrix({6, 4 * count}, seed);
      },
      list.backend, batched_svd_options{}, compute,
      [count](const auto& model, auto /*probes*/) {
        return flat(model.singular_values(), model.u(count - 1), model.v(count / 2), model.failures());
      });
  list.template add_model<batched_eigh<double, Backend>>(
      "batched_eigh", symmetric_matrices(5, count), list.backend, batched_eigh_options{}, compute,
      [count](const auto& model, auto /*probes*/) {
        return flat(model.eigenvalues(), model.eigenvectors(count - 1), model.failures());
      });
  list.template add_model<batched_eigh<double, Backend>>(
      "batched_eigh by reduction", symmetric_matrices(41, 3), list.backend, batched_eigh_options{},
      []<class Space>(auto& model, matrix_view<const double, Space> x) {
        model.compute(column_blocks(x, 3));
      },
      [](const auto& model, auto /*probes*/) { return flat(model.eigenvalues(), model.eigenvectors(2)); });
}

template <class Backend>
void add_clusterings(job_list<Backend>& list, shape table) {
  // Positive, for the geometric mean.
  const auto clouds = [table](std::uint64_t seed) { return affine(blobs(table, 3, 0.7, seed), 1, 2); };
  const auto add = [&](const char* name, const Backend& on, kmeans_options options) {
    options.clusters = 3;
    options.starts = 1;
    options.max_iterations = 4;
    list.template add_model<kmeans<double, Backend>>(
        name, clouds, on, options, fit_model, [](const auto& model, auto x) {
          answers all = flat(model.centroids(), model.inertia(), model.predict(x), model.transform(x),
                             model.nearest(x, 2).labels);
          if (model.backend().memory_budget == 0) append(all, model.labels());
          return all;
        });
  };
  add("kmeans", list.backend, {});
  add("kmeans, spherical from scalable seeds", list.backend,
      {.init = kmeans_init::scalable, .centroid = centroid_kind::spherical});
  add("kmeans, geometric from random seeds", list.backend,
      {.init = kmeans_init::random, .centroid = centroid_kind::geometric});
  add("kmeans with a cap", list.backend, {.max_cluster_size = (table.rows + 2) / 3});
  add("kmeans by moving averages", list.backend, {.passes = 2, .init = kmeans_init::random});
  add("kmeans in mini-batches", list.backend, {.batch_size = table.rows / 2});
  if (is_worth_parts(table)) add("kmeans in parts", budgeted(list.backend, 40 * table.rows), {});

  const auto add_batch = [&](const char* name, const kmeans_options& options) {
    list.template add_model<batched_kmeans<double, Backend>>(
        name, clouds, list.backend, options,
        [](auto& model, auto x) {
          model.fit(column_blocks(block_of(x, 0, {x.rows(), 2}), 2));
        },
        [](const auto& model, auto x) {
          return flat(model.centroids(), model.inertias(), model.labels(),
                      model.predict(column_blocks(block_of(x, 0, {x.rows(), 2}), 2)));
        });
  };
  add_batch("batched_kmeans", {.clusters = 3, .starts = 1, .max_iterations = 2});
  add_batch("batched_kmeans with empty clusters",
            {.clusters = 3, .initial_centroids = filled({3, 1}, 2), .max_iterations = 2});

  list.add_function("cluster scores", clouds, [on = list.backend](auto x, const auto& progress) {
    const std::vector<int> labels = labels_in_turn(x.rows(), 3);
    return flat(silhouette(on, x, labels, {.sample_size = 200, .progress = progress}),
                calinski_harabasz(on, x, labels), davies_bouldin(on, x, labels));
  });
  // Its silhouettes take every pair of rows.
  list.add_function("score_cluster_counts", clouds, [on = list.backend](auto x, const auto& progress) {
    const auto few = block_of(x, 0, {std::min<index_t>(x.rows(), 1000), x.cols()});
    const cluster_count_score score =
        score_cluster_counts(on, few, 2, 2, {.starts = 1, .max_iterations = 4, .progress = progress})[0];
    return flat(score.inertia, score.silhouette.value(), score.davies_bouldin.value());
  });
}

template <class Backend>
void add_column_maps(job_list<Backend>& list, shape table) {
  const auto there_and_back = [](const auto& model, auto x) {
    return flat(model.transform(x), model.inverse_transform(x));
  };
  list.template add_model<standard_scaler<double, Backend>>("standard_scaler", tables_of(table), list.backend,
                                                            standard_scaler_options{}, fit_model,
                                                            there_and_back);
  list.template add_model<minmax_scaler<double, Backend>>("minmax_scaler", tables_of(table), list.backend,
                                                          minmax_scaler_options{}, fit_model, there_and_back);
  list.template add_model<random_projection<double, Backend>>(
      "random_projection", tables_of(table), list.backend, random_projection_options{.components = 4},
      fit_model, [](const auto& model, auto x) { return flat(model.components(), model.transform(x)); });
}

template <class Backend>
void add_filters(job_list<Backend>& list, const job_shapes& shapes) {
  const image_shape size = shapes.image;
  const auto pictures = [size](index_t count) {
    return [=](std::uint64_t seed) { return grey_images(count, size, seed); };
  };
  const auto images = pictures(shapes.images);
  const auto fractional = [=](std::uint64_t seed) { return affine(images(seed), 0.99); };
  const auto score = [](const auto& model, auto x) { return flat(model.score(x)); };
  const auto score_and_search = [size](const auto& model, auto x) {
    const decltype(x) scene(x.data(), size.height + 1, size.width + 1, row_major);
    return flat(model.score(x), model.search(scene).scores);
  };
  using filter = cmace<double, Backend>;
  list.template add_model<filter>("cmace on grey levels", images, list.backend,
                                  cmace_options{.sigma = 90, .shape = size}, fit_model, score_and_search);
  list.template add_model<filter>("cmace on fractions", fractional, list.backend,
                                  cmace_options{.sigma = 90, .shape = size, .shifts = 1}, fit_model, score);
  list.template add_model<filter>("cmace by direct sums", pictures(2), list.backend,
                                  cmace_options{.method = correntropy_method::direct}, fit_model, score);
  list.template add_model<mace<double, Backend>>("mace", pictures(shapes.mace_images), list.backend,
                                                 mace_options{.shape = size}, fit_model,
                                                 [=](const auto& model, auto x) {
                                                   return flat(score_and_search(model, x), model.filter(),
                                                               model.peak_to_sidelobe(x, {.peak_radius = 0}));
                                                 });
  list.template add_model<filter_bank<filter>>(
      "filter_bank", images, list.backend, cmace_options{.sigma = 90},
      [](auto& bank, auto x) { bank.fit(x, labels_in_turn(x.rows(), 2)); },
      [on = list.backend](const auto& bank, auto x) {
        return flat(bank.score(add_noise(on, x, 20)), bank.predict(x));
      });
}

template <class Backend>
void add_statistics(job_list<Backend>& list, shape table) {
  const auto describe_on = [](const Backend& on) {
    return [on](auto x, const auto& progress) {
      const auto found = describe(on, x, {.weights = random_weights(x.rows()), .progress = progress});
      return flat(found.mean, found.deviation, found.lower_quartile, found.median, found.correlation);
    };
  };
  list.add_function("describe", tables_of(table), describe_on(list.backend));
  if (is_worth_parts(table))
    list.add_function("describe in parts", tables_of(table),
                      describe_on(budgeted(list.backend, 100 * table.rows)));
  for (const outlier_options& rule :
       {outlier_options{.factor = 0.5}, outlier_options{.rule = outlier_rule::mahalanobis, .alpha = 0.2}}) {
    list.add_function(detail::concat("find_outliers by ", name_of(rule.rule)), tables_of(table),
                      [on = list.backend, rule](auto x, const auto& progress) {
                        outlier_options options = rule;
                        options.progress = progress;
                        const outlier_list found = find_outliers(on, x, options);
                        return flat(found.rows.size(), found.rows, found.counts, found.squared_distances);
                      });
  }
  list.add_function("interpret", tables_of(table), [on = list.backend](auto x, const auto& progress) {
    const auto found = interpret(pca<double, Backend>({.components = 2, .progress = progress}, on).fit(x), x);
    return flat(found.rows.coordinates, found.rows.q_residual, found.variables.coordinates);
  });
}

}  // namespace

template <class Backend>
std::vector<job> jobs_on(const Backend& backend, input_size size, input_place place) {
  const job_shapes& shapes = shapes_by_size.at(static_cast<std::size_t>(size));
  job_list<Backend> list{backend, place};
  add_pcas(list, shapes.table);
  add_sparse_pca(list, "sparse pca", shapes.table, backend);
  if (is_worth_parts(shapes.table))
    add_sparse_pca(list, "sparse pca in parts", shapes.table, budgeted(backend, 40 * shapes.table.rows));
  add_decompositions(list, shapes.factored);
  add_batches(list, shapes.batch);
  add_clusterings(list, shapes.table);
  add_column_maps(list, shapes.table);
  add_filters(list, shapes);
  add_statistics(list, shapes.table);
  return list.jobs;
}

template std::vector<job> jobs_on(const cpu_backend&, input_size, input_place);
template std::vector<job> jobs_on(const sealed_backend&, input_size, input_place);
#ifdef PARAXIS_TEST_CUDA
template std::vector<job> jobs_on(const cuda_backend&, input_size, input_place);
#endif

}  // namespace paraxis::test::robustness
