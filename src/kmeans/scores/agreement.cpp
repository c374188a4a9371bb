// These functions are not templates, so including them compiles them.

#include "paraxis/kmeans/scores/label_agreement.hpp"
