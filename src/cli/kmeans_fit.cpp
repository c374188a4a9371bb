#include "kmeans_fit.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <paraxis/cluster_counts.hpp>
#include <paraxis/cluster_scores.hpp>
#include <paraxis/kmeans.hpp>
#include <paraxis/paraxis.hpp>
#include <paraxis/scalers.hpp>
#include <utility>

#include "as_eigen.hpp"
#include "console.hpp"
#include "load_step.hpp"
#include "stopwatch.hpp"
#include "usable_rows.hpp"
#include "with_backend.hpp"

namespace cli {
namespace {

using paraxis::centroid_kind;
using paraxis::cluster_count_score;

struct problem {
  paraxis::kmeans_options options;
  cluster_counts counts;
  paraxis::row_weights weights;
  std::vector<int> classes;
  bool is_saved;
};

/// A table that reads as `T`, which is float. It is never scaled.
template <class T>
struct narrow_matrix {
  paraxis::widening_view view;
};

index_t best_count(const std::vector<cluster_count_score>& table) {
  const auto is_worse = [](const auto& a, const auto& b) { return a.silhouette < b.silhouette; };
  return std::max_element(table.begin(), table.end(), is_worse)->clusters;
}

/// Scales the given centroids. Their errors are reported here, or they would be blamed on the table.
template <class T, class Scale>
void start_from(const centroid_file& file, Scale scale, paraxis::kmeans_options& options) {
  Eigen::MatrixX<T> scaled;
  try {
    scaled = scale(Eigen::MatrixX<T>(as_eigen(std::get<shared_matrix<T>>(file.values))));
  } catch (const paraxis::invalid_entry& fault) {
    refuse(file.places[fault.row()], ": this centroid is too far from the table to be scaled with it");
  }
  options.initial_centroids = scaled;
  if (options.centroid != centroid_kind::spherical) return;
  for (index_t row = 0; row < std::ssize(file.places); ++row) {
    if (scaled.row(row).isZero(0))
      refuse(file.places[row], ": this centroid is at the origin, so it has no direction");
  }
}

/// Leaves the result's centroids to the caller, which knows the table's units.
template <class T, class Backend>
Eigen::MatrixX<T> take_results(const paraxis::kmeans<T, Backend>& model, const problem& task,
                               kmeans_result& result) {
  result.sizes = {model.sizes().begin(), model.sizes().end()};
  result.weights = widen(model.cluster_weights());
  result.inertia = model.inertia();
  result.iterations = model.iterations();
  result.converged = model.converged();
  result.warnings.insert(result.warnings.end(), model.warnings().begin(), model.warnings().end());
  if (task.is_saved) result.model.add(model);
  return model.centroids();
}

template <template <class> class Matrix, class T, class Backend>
Eigen::MatrixX<T> cluster(const Matrix<T>& x, problem& task, const Backend& backend, kmeans_result& result) {
  if constexpr (!std::same_as<Matrix<T>, shared_sparse<T>>) {
    if (task.counts.is_range) {
      result.table = paraxis::score_cluster_counts(backend, x.view, task.counts.first, task.counts.last,
                                                   task.options, task.weights, task.classes);
      task.options.clusters = best_count(result.table);
    }
  }
  paraxis::kmeans<T, Backend> model(task.options, backend);
  model.fit(x.view, task.weights);
  result.labels = {model.labels().begin(), model.labels().end()};
  return take_results(model, task, result);
}

template <class T, class Backend>
Eigen::MatrixX<T> cluster(const paraxis::row_source<T>& rows, problem& task, const Backend& backend,
                          kmeans_result& result) {
  const auto model = paraxis::kmeans<T, Backend>(task.options, backend).fit(rows);
  if (task.options.max_cluster_size) model.labels(result.labels);
  return take_results(model, task, result);
}

/// Fits the scaler, and returns it with the scaled table.
template <class Scaler, class T>
auto scale(Scaler scaler, const shared_matrix<T>& x, const problem& task) {
  const auto scaled = std::make_shared<const Eigen::MatrixX<T>>(scaler.fit_transform(x.view, task.weights));
  return std::pair(scaler, share(*scaled, scaled));
}

/// Scales the rows as they are read, on one thread, since the fit is using the cores and MPI meanwhile.
template <class Scaler, class T>
auto scale(Scaler shared, paraxis::row_source<T> rows, const problem& /*task*/) {
  const auto scaler = shared.fit(rows).with_backend(paraxis::serial_backend{});
  rows.read = [scaler, read = rows.read](const paraxis::row_buffer<T>& buffer) {
    const index_t filled = read(buffer);
    map_usable_rows(0, filled, [&](index_t first, index_t count) {
      const auto run =
          paraxis::host_view(&buffer.rows(first, 0), count, buffer.rows.cols(), paraxis::row_major);
      scaler.transform(run, run);
    });
    return filled;
  };
  return std::pair(scaler, rows);
}

template <class Moments>
void warn_of_dominance(const Moments& moments, kmeans_result& result) {
  const Eigen::ArrayXd deviations = moments.deviation(0).template cast<double>();
  const Eigen::ArrayXd shares = (deviations / deviations.maxCoeff()).square();
  if (auto dominant = paraxis::dominance_warning({shares.data(), static_cast<std::size_t>(shares.size())}))
    result.warnings.push_back(std::move(*dominant));
}

template <template <class> class Matrix, class T, class Backend>
auto moments_of(const Matrix<T>& x, const problem& task, const Backend& backend) {
  return paraxis::reduce_columns(backend, x.view, task.weights);
}

template <class T, class Backend>
auto moments_of(const paraxis::row_source<T>& rows, const problem& /*task*/, const Backend& backend) {
  return paraxis::reduce_columns(backend, rows);
}

/// Returns the centroids in the table's units.
template <template <class> class Table, class T, class Backend>
Eigen::MatrixX<T> cluster_scaled(const Table<T>& x, const std::optional<centroid_file>& start, problem& task,
                                 const kmeans_settings& settings, const Backend& backend,
                                 kmeans_result& result) {
  const auto cluster_by = [&](auto unfitted) {
    const auto scaled = scale(std::move(unfitted), x, task);
    const auto& scaler = scaled.first;
    result.warnings = scaler.warnings();
    if (task.is_saved) result.model.add(scaler);
    const auto scale_start = [&](const Eigen::MatrixX<T>& given) { return scaler.transform(given); };
    if (start) start_from<T>(*start, scale_start, task.options);
    return scaler.inverse_transform(cluster(scaled.second, task, backend, result));
  };
  const paraxis::progress_callback& progress = task.options.progress;
  if (settings.scale == scaling::standard) {
    return cluster_by(paraxis::standard_scaler<T, Backend>(
        {.ddof = settings.ddof.value_or(1), .progress = progress}, backend));
  }
  const bool positive = task.options.centroid == centroid_kind::geometric;
  return cluster_by(paraxis::minmax_scaler<T, Backend>(
      {.low = positive ? 1.0 : 0.0, .high = positive ? 10.0 : 1.0, .progress = progress}, backend));
}

/// `Table` is a `shared_matrix`, a `row_source`, or one that is never scaled: a `narrow_matrix` or a
/// `shared_sparse`.
template <template <class> class Table, class T, class Backend>
kmeans_result fit(const Table<T>& x, const std::optional<centroid_file>& start, problem& task,
                  const kmeans_settings& settings, const Backend& backend) {
  kmeans_result result;
  const stopwatch watch;
  Eigen::MatrixX<T> centroids;
  if (settings.scale == scaling::none) {
    if (start) start_from<T>(*start, std::identity(), task.options);
    centroids = cluster(x, task, backend, result);
  } else if constexpr (!std::same_as<Table<T>, narrow_matrix<T>> &&
                       !std::same_as<Table<T>, shared_sparse<T>>) {
    centroids = cluster_scaled(x, start, task, settings, backend, result);
  }
  result.fit_seconds = watch.seconds();
  const bool is_one_pass = task.options.batch_size && std::same_as<Table<T>, paraxis::row_source<T>>;
  if (settings.scale == scaling::none && !is_one_pass)
    warn_of_dominance(moments_of(x, task, backend), result);
  result.centroids = rows_of(centroids);
  return result;
}

paraxis::kmeans_options options_of(const kmeans_settings& settings, index_t clusters,
                                   paraxis::progress_callback progress) {
  paraxis::kmeans_options options = settings.options;
  options.clusters = clusters;
  options.seed = settings.backend.seed;
  options.progress = std::move(progress);
  return options;
}

[[noreturn]] void refuse_too_few(const dataset& data, const paraxis::too_few_distinct_rows& fault) {
  refuse(fault.what(), data.type() == dtype::f32 ? " at the precision of f32" : "",
         "; ask for fewer with -k");
}

[[noreturn]] void refuse_entry(const dataset& data, const kmeans_settings& settings,
                               const paraxis::invalid_entry& fault) {
  if (settings.options.centroid == centroid_kind::geometric) {
    refuse(data.part.locate(fault.row(), fault.column()), ": --centroid geometric needs values above 0",
           settings.scale == scaling::none ? "; --scale minmax takes any table to [1, 10]"
                                           : ", after scaling too");
  }
  refuse(data.part.locate(fault.row(), fault.column()), ": --centroid spherical needs a direction, but ",
         settings.scale == scaling::none ? "" : "after scaling ",
         "the row's length is 0 or beyond the range of ", name_of(data.type()),
         "; leave it out with --drop-rows");
}

constexpr auto scaler_step = []<class T>(T, const auto& scaler) {
  model_step step{mapping<T>([scaler](const auto& x) { return scaler.transform(x); })};
  if constexpr (requires { scaler.mean(); }) step.means = widen(scaler.mean());
  return step;
};

template <class T, class Backend>
model_step nearest_step(const paraxis::kmeans<T, Backend>& model, index_t m) {
  const index_t clusters = model.options().clusters;
  if (m > clusters) refuse("--nearest is ", m, ", but the model has only ", count_of(clusters, "cluster"));
  const auto find = [model, m](const auto& x) {
    const auto found = std::make_shared<const paraxis::nearest_centroids<T>>(model.nearest(x, m));
    return nearest_results{share(found->labels, found), share(found->distances, found)};
  };
  return step_for_any_rows<T>(find, numbered("cluster", m));
}

}  // namespace

void check_kmeans_options(const paraxis::kmeans_options& options) {
  const paraxis::kmeans<> checked(options);
}

kmeans_result fit_kmeans(const dataset& data, const kmeans_settings& settings, cluster_counts counts,
                         const std::optional<centroid_file>& start) {
  progress_line progress;
  problem task{options_of(settings, counts.first, progress.callback()), counts,
               data.weights ? data.weights->view : paraxis::row_weights(), data.part.classes(),
               settings.save.has_value()};
  try {
    kmeans_result result = with_backend(settings.backend, [&](const auto& backend) {
      if (data.narrow) return fit(narrow_matrix<float>{*data.narrow}, start, task, settings, backend);
      return data.visit([&](const auto& x) { return fit(x, start, task, settings, backend); });
    });
    if (!task.classes.empty()) {
      result.truth = {*std::max_element(task.classes.begin(), task.classes.end()) + 1,
                      paraxis::matched_accuracy(task.classes, result.labels),
                      paraxis::adjusted_rand(task.classes, result.labels)};
    }
    return result;
  } catch (const paraxis::non_finite_value& fault) {
    data.refuse_cell(fault);
  } catch (const paraxis::invalid_entry& fault) {
    refuse_entry(data, settings, fault);
  } catch (const paraxis::too_few_distinct_rows& fault) {
    refuse_too_few(data, fault);
  }
}

kmeans_result fit_kmeans(table_stream& stream, const kmeans_settings& settings, index_t clusters,
                         const std::optional<centroid_file>& start) try {
  const auto fit_rows = [&](const auto& rows, const paraxis::progress_callback& progress) {
    problem task{options_of(settings, clusters, progress), {clusters, clusters, false}, {}, {}, true};
    return with_shared_backend(
        settings.backend, [&](const auto& backend) { return fit(rows, start, task, settings, backend); });
  };
  return stream.fit(settings.options.batch_size ? passes::few : passes::many, fit_rows,
                    [&](const dataset& piece, const auto& fault) { refuse_entry(piece, settings, fault); });
} catch (const paraxis::too_few_distinct_rows& fault) {
  refuse_too_few(stream.outline(), fault);
}

agreement agreement_of(const Eigen::MatrixX<index_t>& counts) {
  return {counts.rows(), paraxis::matched_accuracy(counts), paraxis::adjusted_rand(counts)};
}

model_step load_kmeans(const paraxis::io::model_file& file, const backend_settings& backend) {
  return load_step<paraxis::kmeans>(file, backend, []<class T>(T, const auto& model) {
    model_step step = step_for_any_rows<T>([model](const auto& x) { return model.predict(x); }, {"cluster"});
    step.nearest = [model](index_t m) { return nearest_step(model, m); };
    return step;
  });
}

model_step load_minmax_scaler(const paraxis::io::model_file& file, const backend_settings& backend) {
  return load_step<paraxis::minmax_scaler>(file, backend, scaler_step);
}

model_step load_standard_scaler(const paraxis::io::model_file& file, const backend_settings& backend) {
  return load_step<paraxis::standard_scaler>(file, backend, scaler_step);
}

}  // namespace cli
