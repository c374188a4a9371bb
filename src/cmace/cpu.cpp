// These kernels are not templates, so including them compiles them.

#include "paraxis/cmace/kernels.hpp"

#include "paraxis/cmace/cpu/gaussian.hpp"
#include "paraxis/cmace/cpu/look_up.hpp"
