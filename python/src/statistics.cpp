#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include <paraxis/plot.hpp>
#include <paraxis/stats.hpp>

#include "model.hpp"
#include "module.hpp"

template <>
inline constexpr paraxis::outlier_rule paraxis::detail::last_value<paraxis::outlier_rule> =
    paraxis::outlier_rule::dixon;

namespace paraxis::python {
namespace {

/// The rows, their weight, a row for each figure, the correlations and the warnings.
nb::tuple describe_columns(const table& x, const nb::dict& given) {
  const auto options = options_from<describe_options>(given);
  const detail::column_figures found = x.with_real([&]<class T>(T /*type*/) {
    return run(x,
               [&](const auto& where) { return detail::describe_table<T>(where, x.weighted<T>(), options); });
  });
  return nb::make_tuple(found.rows, found.weight, exported(result(found.by_column).transposed()),
                        exported(result(found.correlation)), listed(found.warnings));
}

/// The odd rows, the columns' low and high fences, the squared distances, the limit and the warnings.
nb::tuple odd_rows(const table& x, nb::handle rule, std::optional<double> factor, std::optional<double> alpha,
                   const std::map<index_t, std::pair<double, double>>& ranges, double ddof,
                   bool skip_missing) {
  outlier_options options{.factor = factor,
                          .alpha = alpha,
                          .ddof = ddof,
                          .skip_missing = skip_missing,
                          .progress = released_gil::watch};
  read_option("rule", rule, options.rule);
  for (const auto& [column, ends] : ranges) options.ranges.push_back({column, {ends.first, ends.second}});
  const detail::found_outliers found = x.with_real([&]<class T>(T /*type*/) {
    return run(
        x, [&](const auto& where) { return detail::flag_outliers<T>(where.k, x.weighted<T>(), options); });
  });
  const auto fences = [&](auto end) -> exported {
    return result(detail::stored_vector<double>::of(found.fences, end));
  };
  return nb::make_tuple(exported(result(found.rows)), fences(&value_range::low), fences(&value_range::high),
                        exported(result(found.squared_distances)), found.limit, listed(found.warnings));
}

using names = std::vector<std::string>;

/// `x` is dense, and on the host. Each row's group is a position in `levels`, or -1.
std::string pca_page(const host_model<pca>& held, const table& x, const std::vector<double>& weights,
                     const std::string& title, const names& rows, const names& variables,
                     const std::string& grouping, const names& levels, const std::vector<int>& groups) {
  detail::require(!x.is_on_gpu(), "a report reads its table on the host");
  interpret_options options{.names = {rows, variables}};
  if (!weights.empty()) options.weights = weights;
  if (!groups.empty()) options.categorical_variables.push_back({grouping, levels, groups});
  return held.visit([&]<class T>(const pca<T>& facade) {
    using strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
    const detail::matrix_ref<const T> cells = x.dense<T>();
    const Eigen::Map<const detail::column_major_matrix<T>, 0, strides> values(
        cells.data, cells.rows, cells.cols, {cells.col_stride, cells.row_stride});
    return without_gil(
        [&] { return plot::report(title).add_pca(values, interpret(facade, values, options)).html(); });
  });
}

}  // namespace

void bind_statistics(nb::module_& module) {
  module.def("describe", describe_columns)
      .def("outliers", odd_rows, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg(),
           nb::arg(), nb::arg())
      .def("pca_page", pca_page);
}

}  // namespace paraxis::python
