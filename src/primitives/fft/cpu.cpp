// These kernels are not templates, so including them compiles them.

#include "paraxis/primitives/fft/kernels.hpp"

#include "paraxis/primitives/fft/cpu/correlation.hpp"
#include "paraxis/primitives/fft/cpu/stockham.hpp"
