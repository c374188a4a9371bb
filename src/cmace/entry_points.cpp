#include "instantiate.hpp"
#include "paraxis/cmace/definitions.hpp"

namespace paraxis::detail {

PARAXIS_INSTANTIATE(train_filter<cmace_model, PARAXIS_EXECUTOR>);
PARAXIS_INSTANTIATE(train_filter<mace_model, PARAXIS_EXECUTOR>);
PARAXIS_INSTANTIATE(score_images<cmace_model, PARAXIS_EXECUTOR>);
PARAXIS_INSTANTIATE(score_images<mace_model, PARAXIS_EXECUTOR>);
PARAXIS_INSTANTIATE(score_scene<cmace_model, PARAXIS_EXECUTOR>);
PARAXIS_INSTANTIATE(score_scene<mace_model, PARAXIS_EXECUTOR>);
PARAXIS_ENTRY(correlation_plane_of);
PARAXIS_ENTRY(sidelobe_ratios);
PARAXIS_ENTRY(load_images);
PARAXIS_ENTRY(select_images);
PARAXIS_ENTRY(noisy_images);
PARAXIS_ENTRY(silverman_width_for);
PARAXIS_ENTRY(compare_signals);
PARAXIS_ENTRY(correntropy_by_lag);
PARAXIS_ENTRY(correntropy_by_pair);
PARAXIS_ENTRY(draw_projection);
PARAXIS_REAL_ENTRY(deliver);
PARAXIS_REAL_ENTRY(apply_projection);

}  // namespace paraxis::detail
