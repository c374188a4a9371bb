#pragma once

#include "paraxis/data/linear_operator.hpp"
#include "support/rig.hpp"

// Dense matrices, as operators of a user's.
namespace paraxis::test {

template <class T>
linear_operator<T> operator_of(const matrix& a) {
  const auto times = [](const matrix& by) {
    return [by](const Eigen::MatrixX<T>& x) -> Eigen::MatrixX<T> {
      return product(by, numbers(x).values).template cast<T>();
    };
  };
  return {a.rows(), a.cols(), times(a), times(transposed(a))};
}

/// Calls `use` with each kind of operator that the back end takes.
template <class T, class Backend, class Space, class Use>
void with_each_operator(const rig<T, Backend, Space>& on, const matrix& a, Use use) {
  const linear_operator<T> on_host = operator_of<T>(a);
  if constexpr (std::same_as<Space, host_space>) {
    use(on_host);
  } else {
    const auto through_host = [k = on.executor()](const auto& apply) {
      return [k, apply](matrix_view<const T, device_space> x, matrix_view<T, device_space> out) {
        Eigen::MatrixX<T> block(x.rows(), x.cols());
        const auto ref = [&] {
          return detail::ref_of(host_view(block.data(), block.rows(), block.cols(), column_major));
        };
        k.copy(detail::ref_of(x), ref());
        block = apply(block);
        k.copy(ref().read_only(), detail::ref_of(out));
        k.finish();
      };
    };
    use(device_operator<T>{a.rows(), a.cols(), through_host(on_host.apply),
                           through_host(on_host.apply_adjoint)});
  }
}

}  // namespace paraxis::test
