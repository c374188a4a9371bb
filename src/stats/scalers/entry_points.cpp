#include "instantiate.hpp"
#include "paraxis/stats/scalers/definitions.hpp"

namespace paraxis::detail {

PARAXIS_INSTANTIATE(fit_scaler<float, PARAXIS_EXECUTOR, minmax_scaler_options>);
PARAXIS_INSTANTIATE(fit_scaler<double, PARAXIS_EXECUTOR, minmax_scaler_options>);
PARAXIS_INSTANTIATE(fit_scaler<float, PARAXIS_EXECUTOR, standard_scaler_options>);
PARAXIS_INSTANTIATE(fit_scaler<double, PARAXIS_EXECUTOR, standard_scaler_options>);
PARAXIS_REAL_ENTRY(scale_rows);

}  // namespace paraxis::detail
