// These functions are no templates, so including them compiles them.

#include "paraxis/stats/distributions.hpp"
