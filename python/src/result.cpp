#include "result.hpp"

#include <nanobind/stl/string.h>

#include <utility>

namespace paraxis::python {

result result::transposed() const {
  result turned = *this;
  std::swap(turned.shape_[0], turned.shape_[1]);
  std::swap(turned.strides_[0], turned.strides_[1]);
  return turned;
}

result::operator exported() const {
  using share = std::shared_ptr<const void>;
  static std::complex<double> nothing;  // Even an empty array needs an address.
  const nb::capsule owner(new share(owner_), [](void* held) noexcept { delete static_cast<share*>(held); });
  const bool is_on_gpu = gpu_ != no_gpu;
  return {data_ != nullptr ? data_ : &nothing,
          axes_,
          shape_,
          owner,
          strides_,
          type_,
          is_on_gpu ? nb::device::cuda::value : nb::device::cpu::value,
          is_on_gpu ? gpu_ : 0};
}

nb::list listed(const std::vector<warning>& warnings) {
  nb::list all;
  for (const warning& each : warnings)
    all.append(nb::make_tuple(name_of(each.kind), each.message, each.columns, each.rows));
  return all;
}

nb::list listed(const std::vector<batch_status>& statuses) {
  nb::list failures;
  for (std::size_t i = 0; i < statuses.size(); ++i) {
    if (statuses[i] != batch_status::done) failures.append(nb::make_tuple(i, name_of(statuses[i])));
  }
  return failures;
}

}  // namespace paraxis::python
