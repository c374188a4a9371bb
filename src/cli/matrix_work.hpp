#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <paraxis/paraxis.hpp>
#include <variant>

#include "dataset.hpp"
#include "with_backend.hpp"

// How the decompositions and the reductions are run and checked.
namespace cli {

/// `with_backend`, with faults in the matrix reported by their place in the file.
template <class Work>
auto on_backend(const backend_settings& backend, const dataset& data, Work work,
                const char* if_asymmetric = "") {
  try {
    return with_backend(backend, work);
  } catch (const paraxis::non_finite_value& fault) {
    data.refuse_cell(fault);
  } catch (const paraxis::asymmetric_matrix& fault) {
    data.refuse_asymmetry(fault, if_asymmetric);
  }
}

/// Infinite if a value overflowed. `relative_residual` would throw, and the error would name a cell of the
/// file.
template <class Backend, class T, class Middle>
double residual_of(const Backend& backend, const any_matrix& a, const Eigen::MatrixX<T>& u,
                   const Middle& middle, const Eigen::MatrixX<T>& v) {
  return middle.allFinite()
             ? paraxis::relative_residual(backend, std::get<shared_matrix<T>>(a).view, u, middle, v)
             : HUGE_VAL;
}

template <class Backend, class T>
double orthogonality_of(const Backend& backend, const Eigen::MatrixX<T>& u, const Eigen::MatrixX<T>& v) {
  return std::max(paraxis::orthogonality_error(backend, u), paraxis::orthogonality_error(backend, v));
}

}  // namespace cli
