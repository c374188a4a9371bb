#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

// Plots as SVG, and reports as HTML. Each is returned as the text of a file.

#include "paraxis/plot/boxes.hpp"
#include "paraxis/plot/curves.hpp"
#include "paraxis/plot/planes.hpp"
#include "paraxis/plot/report.hpp"
#include "paraxis/plot/residuals.hpp"

PARAXIS_END_HEADER
