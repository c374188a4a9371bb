// These functions are not templates, so including them compiles them.

#include "paraxis/stats/distributions.hpp"
