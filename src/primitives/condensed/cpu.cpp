#include "paraxis/primitives/condensed/kernels.hpp"

#include "instantiate.hpp"
#include "paraxis/primitives/condensed/cpu/small_eigh.hpp"
#include "paraxis/primitives/condensed/cpu/solvers.hpp"

namespace paraxis::detail::cpu {

PARAXIS_INSTANTIATE(syev<double>);
PARAXIS_INSTANTIATE(syev_leading<double>);
PARAXIS_INSTANTIATE(solve_tridiagonal<double>);
PARAXIS_INSTANTIATE(solve_tridiagonal<long double>);
PARAXIS_INSTANTIATE(solve_bidiagonal<double>);
PARAXIS_INSTANTIATE(solve_bidiagonal<long double>);

}  // namespace paraxis::detail::cpu
