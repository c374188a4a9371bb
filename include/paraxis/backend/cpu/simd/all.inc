// Everything that simd.hpp compiles once per instruction set, given `vector_bytes` and `tile_rows`.

struct isa {};

#include "paraxis/backend/cpu/vector.inc"

#include "paraxis/primitives/jacobi/cpu/block_pairs.inc"
#include "paraxis/primitives/fft/cpu/fourier.inc"
#include "paraxis/primitives/rotations/cpu/householder.inc"
#include "paraxis/svd/batched/cpu/lane_jacobi.inc"
#include "paraxis/primitives/reductions/cpu/load_panels.inc"
#include "paraxis/primitives/blas/cpu/gemv.inc"
#include "paraxis/primitives/blas/cpu/microkernel.inc"
#include "paraxis/primitives/quantiles/cpu/sift.inc"
#include "paraxis/primitives/reductions/cpu/store_tile.inc"

#include "paraxis/kmeans/cpu/row_tiles.inc"

#include "paraxis/kmeans/cpu/centroid_filter.inc"
#include "paraxis/kmeans/cpu/cluster_sums.inc"
#include "paraxis/kmeans/cpu/short_rows.inc"
