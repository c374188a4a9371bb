// This kernel is not a template, so including it compiles it.

#include "paraxis/cmace/kernels.hpp"

#include "paraxis/cmace/cpu/look_up.hpp"
