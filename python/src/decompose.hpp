#pragma once

#include <paraxis/data/eigen_results.hpp>
#include <paraxis/eigh/entry_points.hpp>
#include <paraxis/svd/entry_points.hpp>

#include "table.hpp"

// One matrix, dense or sparse.
namespace paraxis::python {

template <class T, class K>
detail::svd_model<T> svd_of(const detail::context<K>& where, const table& a, const svd_options& options,
                            bool needs_small_rank = true) {
  detail::validate<T>(options);
  if constexpr (detail::real_scalar<T>) {
    if (a.is_sparse())
      return detail::make_implicit_svd_model<T>(where, a.in<T>(), options, detail::eigen_allocator{});
  }
  return detail::make_svd_model<T>(where, a.dense<T>(), options, detail::eigen_allocator{}, needs_small_rank);
}

template <class T, class K>
detail::eigh_model<T> eigh_of(const K& k, const table& a, const eigh_options& options) {
  detail::validate<T>(options);
  if constexpr (detail::real_scalar<T>) {
    if (a.is_sparse())
      return detail::make_implicit_eigh_model<T>(k, a.in<T>(), options, detail::eigen_allocator{});
  }
  return detail::make_eigh_model<T>(k, a.dense<T>(), options, detail::eigen_allocator{});
}

}  // namespace paraxis::python
