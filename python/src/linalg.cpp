// Decompositions of a matrix or a stack. Vectors come back a row each, and a stack's one matrix after
// another.

#include <nanobind/stl/optional.h>

#include <optional>
#include <paraxis/eigh/ascending.hpp>
#include <paraxis/svd/batched/entry_points.hpp>
#include <paraxis/svd/least_squares/entry_points.hpp>

#include "decompose.hpp"
#include "module.hpp"
#include "options.hpp"

namespace paraxis::python {
namespace {

/// What a call found, and its warnings or a stack's failures.
struct findings {
  std::vector<result> arrays;
  std::vector<warning> warnings{};
  std::vector<batch_status> statuses{};
};

/// Calls `work(context, T{})`.
template <class Work>
nb::tuple decompose(const table& a, Work work) {
  const findings found = a.with_real_or_complex(
      [&](auto type) { return run(a, [&](const auto& where) -> findings { return work(where, type); }); });
  return nb::make_tuple(std::vector<exported>(found.arrays.begin(), found.arrays.end()),
                        listed(found.warnings), listed(found.statuses));
}

template <class T, detail::result_kind Kind, class K>
result by_rows(const table& a, const K& k, const detail::stored_matrix<T, Kind>& columns) {
  return delivered(a, k, columns).transposed();
}

template <class T, class K>
detail::batch_model<T> batch_of(const K& k, const table& a, bool is_hermitian, svd_vectors vectors,
                                triangle read = triangle::both) {
  const progress_callback watch = released_gil::watch;
  const detail::batch_request request{
      is_hermitian, vectors, read, {batched_svd_options{}.max_sweeps, 0}, {watch, "batch"}};
  return detail::make_batch_model<T>(k, {a.dense<T>(), a.spacing()}, a.count(), request,
                                     detail::eigen_allocator{}, detail::eigen_allocator{});
}

nb::tuple one_svd(const table& a, const nb::dict& given) {
  const auto options = options_from<svd_options>(given);
  return decompose(a, [&]<class T>(const auto& where, T /*type*/) {
    const detail::svd_model<T> model = svd_of<T>(where, a, options);
    return findings{{result(model.values), by_rows(a, where.k, model.u), by_rows(a, where.k, model.v)},
                    model.warnings};
  });
}

nb::tuple stacked_svd(const table& a, const nb::dict& given) {
  const auto options = options_from<batched_svd_options>(given);
  return decompose(a, [&]<class T>(const auto& where, T /*type*/) {
    auto model = batch_of<T>(where.k, a, false, options.vectors);
    return findings{
        {by_rows(a, where.k, model.values), by_rows(a, where.k, model.u), by_rows(a, where.k, model.v)},
        {},
        std::move(model.statuses)};
  });
}

// NumPy's eigenvalues ascend.

nb::tuple one_eigh(const table& a, const nb::dict& given) {
  const auto options = options_from<eigh_options>(given);
  return decompose(a, [&]<class T>(const auto& where, T /*type*/) {
    const detail::eigh_model<T> model = eigh_of<T>(where.k, a, options);
    std::reverse(model.values.ref().data, model.values.ref().data + model.values.rows());
    detail::reverse_columns(where.k, model.vectors.ref(), 1);
    return findings{{result(model.values), by_rows(a, where.k, model.vectors)}, model.warnings};
  });
}

nb::tuple stacked_eigh(const table& a, const nb::dict& given) {
  const auto options = options_from<batched_eigh_options>(given);
  return decompose(a, [&]<class T>(const auto& where, T /*type*/) {
    auto model = batch_of<T>(where.k, a, true, options.vectors ? svd_vectors::thin : svd_vectors::none,
                             options.triangle);
    const auto values = model.values.ref();
    detail::reverse_columns(where.k, detail::packed_ref(values.data, 1, values.rows * values.cols),
                            a.count());
    detail::reverse_columns(where.k, model.v.ref(), a.count());
    return findings{
        {by_rows(a, where.k, model.values), by_rows(a, where.k, model.v)}, {}, std::move(model.statuses)};
  });
}

/// The solution, the residuals' norms and the rank.
nb::tuple one_least_squares(const table& a, const table& b) {
  return decompose(a, [&]<class T>(const auto& where, T /*type*/) {
    const auto fit =
        detail::solve_least_squares(where.k, a.dense<T>(), b.dense<T>(), {.progress = released_gil::watch});
    return findings{
        {result(fit.solution).transposed(), result(fit.residual_norms), result(std::vector{fit.rank})},
        fit.warnings};
  });
}

/// The pseudo-inverse, or its product with `b`.
nb::tuple one_inverse(const table& a, const table* b, std::optional<double> tolerance) {
  const svd_options options{.rank_tolerance = tolerance, .progress = released_gil::watch};
  return decompose(a, [&]<class T>(const auto& where, T /*type*/) {
    const detail::svd_model<T> model = svd_of<T>(where, a, options);
    const auto out = beside<T>(a, where.k, a.cols(), b != nullptr ? b->cols() : a.rows());
    if (b != nullptr) {
      detail::require_right_hand_side(b->rows(), 0, a.rows());
      detail::solve_by_svd(where, model, options, b->dense<T>(), out.ref());
    } else {
      detail::write_pseudo_inverse(where.k, model, options, out.ref());
    }
    return findings{{result(out, a.gpu()).transposed()}, model.warnings};
  });
}

/// The same for a stack, and then the residuals' norms, the ranks and the singular values. The right-hand
/// sides are the rows of `b`.
nb::tuple stacked_inverse(const table& a, const table* b, std::optional<double> tolerance) {
  return decompose(a, [&]<class T>(const auto& where, T /*type*/) {
    auto model = batch_of<T>(where.k, a, false, svd_vectors::thin);
    if (std::ranges::count(model.statuses, batch_status::done) < a.count())
      return findings{{}, {}, model.statuses};
    const auto targets = b != nullptr ? std::optional(b->dense<T>().transposed()) : std::nullopt;
    const auto found = detail::solve_by_batch<T>(where.k, model, targets, tolerance);
    return findings{{by_rows(a, where.k, found.values),
                     result(detail::stored_vector<detail::real_of<T>>::of(found.residual_norms)),
                     result(found.ranks), by_rows(a, where.k, model.values)}};
  });
}

}  // namespace

void bind_linalg(nb::module_& module) {
  module.def("svd", one_svd)
      .def("stacked_svd", stacked_svd)
      .def("eigh", one_eigh)
      .def("stacked_eigh", stacked_eigh)
      .def("least_squares", one_least_squares)
      .def("inverse", one_inverse, nb::arg(), nb::arg().none(), nb::arg().none())
      .def("stacked_inverse", stacked_inverse, nb::arg(), nb::arg().none(), nb::arg().none());
}

}  // namespace paraxis::python
