// These kernels are no templates, so including them compiles them.

#include "paraxis/primitives/fft/cpu/correlation.hpp"
#include "paraxis/primitives/fft/kernels.hpp"
