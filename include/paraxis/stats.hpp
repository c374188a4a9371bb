#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

// Statistics by column, outliers, and the interpretation of a PCA. They need Boost.Math's headers.

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/stats/describe.hpp"
#include "paraxis/stats/interpret.hpp"
#include "paraxis/stats/outlier_words.hpp"
#include "paraxis/stats/outliers.hpp"

PARAXIS_END_HEADER
