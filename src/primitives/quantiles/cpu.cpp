#include "paraxis/primitives/quantiles/kernels.hpp"

#include "instantiate.hpp"
#include "paraxis/primitives/quantiles/cpu/count_digits.hpp"
#include "paraxis/primitives/quantiles/cpu/order_statistics.hpp"

namespace paraxis::detail::cpu {

PARAXIS_FOR_REALS(order_statistics);
PARAXIS_FOR_REALS(count_digits);

}  // namespace paraxis::detail::cpu
