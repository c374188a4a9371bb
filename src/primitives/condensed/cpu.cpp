#include "paraxis/primitives/condensed/kernels.hpp"

#include "instantiate.hpp"
#include "paraxis/primitives/condensed/band/cpu/back_transform.hpp"
#include "paraxis/primitives/condensed/band/cpu/chase.hpp"
#include "paraxis/primitives/condensed/band/cpu/to_band.hpp"
#include "paraxis/primitives/condensed/cpu/small_eigh.hpp"

namespace paraxis::detail::cpu {

PARAXIS_INSTANTIATE(syev<double>);
PARAXIS_INSTANTIATE(syev_leading<double>);
PARAXIS_FOR_PLAIN_TYPES(reduce_on_chip);
PARAXIS_FOR_REALS(two_stages_pay);
PARAXIS_FOR_REALS(factor_panel);
PARAXIS_FOR_REALS(symm);
PARAXIS_FOR_REALS(syr2k);
PARAXIS_FOR_REALS(chase_bulges);
PARAXIS_FOR_REALS(apply_chase);

}  // namespace paraxis::detail::cpu
