#pragma once

#include "paraxis/backend/cpu/simd.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/blas/cpu/unpacked_gemm.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"
