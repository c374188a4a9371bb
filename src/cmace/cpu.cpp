// This kernel is not a template, so including it compiles it.

#include "paraxis/cmace/cpu/look_up.hpp"
#include "paraxis/cmace/kernels.hpp"
