#include "paraxis/backend/cpu/copy.hpp"
#include "paraxis/backend/cpu/scheduler.hpp"
#include "paraxis/core/narrow_scalar.hpp"

namespace paraxis::detail::cpu {

template void executor::copy(matrix_ref<const float>, matrix_ref<float>) const;
template void executor::copy(matrix_ref<const double>, matrix_ref<double>) const;
template void executor::copy(matrix_ref<const long double>, matrix_ref<long double>) const;
template void executor::copy(matrix_ref<const index_t>, matrix_ref<index_t>) const;
template void executor::copy(matrix_ref<const int>, matrix_ref<int>) const;
template void executor::copy(matrix_ref<const std::uint8_t>, matrix_ref<std::uint8_t>) const;
template void executor::copy(matrix_ref<const std::int8_t>, matrix_ref<std::int8_t>) const;
template void executor::copy(matrix_ref<const float16>, matrix_ref<float16>) const;
template void executor::copy(matrix_ref<const bfloat16>, matrix_ref<bfloat16>) const;

}  // namespace paraxis::detail::cpu
