#include "paraxis/primitives/sparse/kernels.hpp"

#include "instantiate.hpp"
#include "paraxis/primitives/sparse/cpu/pair_sums.hpp"
#include "paraxis/primitives/sparse/cpu/products.hpp"
#include "paraxis/primitives/sparse/cpu/transpose.hpp"

namespace paraxis::detail::cpu {

PARAXIS_FOR_REALS(transpose_lines);
PARAXIS_FOR_REALS(multiply_lines);
PARAXIS_FOR_REALS(add_pair_sums);
PARAXIS_FOR_REALS(scatter_totals);
PARAXIS_FOR_REALS(scatter_strip);
PARAXIS_FOR_REALS(scatter_products);

}  // namespace paraxis::detail::cpu
