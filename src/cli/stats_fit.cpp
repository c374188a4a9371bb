#include "stats_fit.hpp"

#include <paraxis/stats.hpp>

#include "as_eigen.hpp"
#include "console.hpp"
#include "with_backend.hpp"

namespace cli {
namespace {

bool needs_deviation(const paraxis::describe_options& /*options*/) {
  return true;
}

bool needs_deviation(const paraxis::outlier_options& options) {
  return options.rule == paraxis::outlier_rule::sigma || options.rule == paraxis::outlier_rule::mahalanobis;
}

template <class Options>
void refuse_single_row(const dataset& data, index_t rows, const Options& options) {
  if (!data.weights && rows == 1 && options.ddof >= 1 && needs_deviation(options))
    refuse("a standard deviation needs at least 2 rows, and there is 1");
}

template <class Options, class Compute>
auto compute_on(const dataset& data, Options& options, const backend_settings& backend, Compute compute) {
  refuse_single_row(data, data.part.rows(), options);
  progress_line progress;
  options.progress = progress.callback();
  options.skip_missing = data.has_gaps;
  if (data.weights) options.weights = data.weights->view;
  try {
    return with_backend(backend, compute);
  } catch (const paraxis::non_finite_value& fault) {
    data.refuse_cell(fault);
  }
}

}  // namespace

paraxis::column_statistics describe(const dataset& data, paraxis::describe_options options,
                                    const backend_settings& backend) {
  return compute_on(data, options, backend, [&](const auto& chosen) {
    return data.visit([&](const auto& x) { return paraxis::describe(chosen, x.view, options); });
  });
}

paraxis::column_statistics describe(table_stream& stream, paraxis::describe_options options,
                                    const backend_settings& backend) try {
  return stream.fit(passes::many, [&](const auto& rows, const paraxis::progress_callback& progress) {
    options.progress = progress;
    return with_shared_backend(backend,
                               [&](const auto& chosen) { return paraxis::describe(chosen, rows, options); });
  });
} catch (const paraxis::invalid_input&) {
  refuse_single_row(stream.outline(), stream.outline().all_rows, options);
  throw;
}

paraxis::outlier_list find_outliers(const dataset& data, paraxis::outlier_options options,
                                    const backend_settings& backend) {
  return compute_on(data, options, backend, [&](const auto& chosen) {
    return visit_real([&](const auto& x) { return paraxis::find_outliers(chosen, x.view, options); },
                      data.values);
  });
}

double usual_ddof(const dataset& data) {
  const double total = data.weights ? as_eigen(*data.weights).sum() : static_cast<double>(data.part.rows());
  // The library takes weights that add up to less than 2 for shares, which need a ddof of 0.
  return total < 2 ? 0 : 1;
}

}  // namespace cli
