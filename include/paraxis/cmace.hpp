#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <optional>

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/cmace/facade.hpp"

namespace paraxis {

/// The correntropy MACE filter (Jeong and Principe, 2006). It learns one class from a few images, and scores
/// new ones: the higher, the more alike.
template <class T = double, class Backend = default_backend>
class cmace
    : public detail::filter_facade<cmace<T, Backend>, T, Backend, cmace_options, detail::cmace_model> {
 public:
  using cmace::filter_facade::filter_facade;

  /// The kernel's width that was used.
  [[nodiscard]] double sigma() const { return this->model().width.sigma; }
  /// The method that was used; never `automatic`.
  [[nodiscard]] correntropy_method method() const {
    return kernel_rank() ? correntropy_method::factored : correntropy_method::direct;
  }
  /// The number of terms in the kernel's factoring. The direct method has none.
  [[nodiscard]] std::optional<index_t> kernel_rank() const { return this->model().rank; }
};

}  // namespace paraxis

PARAXIS_END_HEADER
