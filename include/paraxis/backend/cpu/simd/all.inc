// Everything that simd.hpp compiles once per instruction set, given `vector_bytes` and `tile_rows`.

struct isa {};

#include "paraxis/backend/cpu/simd/vector.inc"

#include "paraxis/backend/cpu/simd/block_pairs.inc"
#include "paraxis/backend/cpu/simd/fourier.inc"
#include "paraxis/backend/cpu/simd/householder.inc"
#include "paraxis/backend/cpu/simd/lane_jacobi.inc"
#include "paraxis/backend/cpu/simd/load_panels.inc"
#include "paraxis/backend/cpu/simd/matrix_vector.inc"
#include "paraxis/backend/cpu/simd/multiply_panels.inc"
#include "paraxis/backend/cpu/simd/sift.inc"
#include "paraxis/backend/cpu/simd/store_tile.inc"

#include "paraxis/backend/cpu/simd/row_tiles.inc"

#include "paraxis/backend/cpu/simd/centroid_filter.inc"
#include "paraxis/backend/cpu/simd/cluster_sums.inc"
#include "paraxis/backend/cpu/simd/short_rows.inc"
