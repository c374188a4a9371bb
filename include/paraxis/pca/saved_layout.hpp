#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "paraxis/pca.hpp"
#include "paraxis/pca/saved_summary.hpp"
#include "paraxis/svd/saved_layout.hpp"

// The saved layout of `pca`. These names are stable; docs/models.md lists them.
namespace paraxis::detail {

template <>
inline constexpr pca_method last_value<pca_method> = pca_method::lanczos;
/// The column weights.
template <class File>
void transfer_option(File& file, const std::string& name, std::vector<double>& weights) {
  if (file.has(name, !weights.empty())) file.tensor(name, weights, {any_length});
}

template <class File>
void transfer_option(File& file, const std::string& name, metric_matrix& metric) {
  if (!file.has(name, static_cast<bool>(metric))) return;
  auto values = eigen_copy<Eigen::MatrixXd>(ref_of(metric.values()));
  file.tensor(name, values, {any_length, any_length});
  if (!metric) metric = values;
}

template <class T, class Backend>
struct saved_layout<pca<T, Backend>> : facade_layout<pca<T, Backend>, T> {
  static constexpr std::string_view kind = "pca";

  static index_t inputs(const pca_model<T>& model) { return model.components.cols(); }

  static model_record record_of(const pca<T, Backend>& facade) {
    model_record record = saved_layout::facade_layout::record_of(facade);
    if (const auto& partial = facade_access::partial(facade)) {
      model_writer file(record, facade.backend());
      running_summary summary = partial->summary();
      transfer_summary(file, summary, record.inputs);
    }
    return record;
  }

  static pca<T, Backend> restore(const model_record& record, const Backend& backend) {
    pca<T, Backend> facade = saved_layout::facade_layout::restore(record, backend);
    if (model_reader file(record, backend); file.has(summary_marker, true)) {
      running_summary summary;
      transfer_summary(file, summary, record.inputs);
      // The file does not say how much of their allowance float products have used, so it all counts as used.
      reduction_plan plan = plan_for(facade.options());
      if (summary.products == precision::single)
        plan.single_fails_until = std::numeric_limits<index_t>::max();
      facade_access::partial(facade) =
          std::make_shared<const partial_pca<T>>(std::move(summary), plan, facade_access::model(facade));
    }
    return facade;
  }

  static void transfer(auto& file, const pca_options& options, auto& model) {
    file.tensor("components", model.components, {any_length, any_length});
    const index_t k = model.components.rows();
    const index_t p = model.components.cols();
    require(p >= 1 && k <= p, "there cannot be ", k, " axes of ", p, " columns");
    require_metric_size(p, options);
    if (options.metric) file.tensor("factors", model.factors, {k, p});
    file.tensor("mean", model.mean, {p});
    file.tensor("scale", model.scale, {p}, allowed_values::infinite_too);
    file.tensor("variances", model.variances, {k}, allowed_values::infinite_too);
    file.tensor("deviations", model.deviations, {k}, allowed_values::infinite_too);
    file.tensor("variance_ratio", model.variance_ratio, {k});
    transfer_maps(file, "forward_maps", model.to_scores.before, p);
    transfer_maps(file, "inverse_maps", model.to_table.after, p);
    if (options.whiten) {
      transfer_maps(file, "whitening_maps", model.to_scores.after, k);
      transfer_maps(file, "unwhitening_maps", model.to_table.before, k);
    }
    transfer_residuals(file, model.residuals, k);
    transfer_rank(file, model.rank, p);
    if (file.has_result("rows")) file.result("rows", model.rows);
    if (file.has_result("weight")) file.result("weight", model.weight);
    require(model.rows >= 0 && model.weight >= 0, "the number of rows, or their weight, is negative");
    file.result("method", model.method);
    file.warnings(model.warnings);
  }
};

}  // namespace paraxis::detail
