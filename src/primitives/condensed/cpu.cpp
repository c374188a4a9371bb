#include "paraxis/primitives/condensed/kernels.hpp"

#include "instantiate.hpp"
#include "paraxis/primitives/condensed/cpu/solvers.hpp"
#include "paraxis/primitives/condensed/cpu/symmetric_qr.hpp"

namespace paraxis::detail::cpu {

PARAXIS_INSTANTIATE(syev<double>);
PARAXIS_INSTANTIATE(solve_tridiagonal<double>);
PARAXIS_INSTANTIATE(solve_tridiagonal<long double>);
PARAXIS_INSTANTIATE(solve_bidiagonal<double>);
PARAXIS_INSTANTIATE(solve_bidiagonal<long double>);

}  // namespace paraxis::detail::cpu
