#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

// The numerical library, but for paraxis/stats.hpp, which needs Boost.Math. Pictures are in paraxis/plot.hpp.
// Readers of files are in paraxis/io/, and need paraxis::io.

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/batched.hpp"
#include "paraxis/batched_kmeans.hpp"
#include "paraxis/cluster_counts.hpp"
#include "paraxis/cluster_scores.hpp"
#include "paraxis/cmace.hpp"
#include "paraxis/cmace/correntropy.hpp"
#include "paraxis/device_matrix.hpp"
#include "paraxis/eigh.hpp"
#include "paraxis/filter_bank.hpp"
#include "paraxis/fixed.hpp"
#include "paraxis/kmeans.hpp"
#include "paraxis/kmeans/assignment.hpp"
#include "paraxis/least_squares.hpp"
#include "paraxis/mace.hpp"
#include "paraxis/noise.hpp"
#include "paraxis/pca.hpp"
#include "paraxis/primitives/condensed/forms.hpp"
#include "paraxis/primitives/correlation/covariance.hpp"
#include "paraxis/primitives/jacobi/jacobi.hpp"
#include "paraxis/primitives/quantiles/quantiles.hpp"
#include "paraxis/primitives/reductions/centering.hpp"
#include "paraxis/primitives/reductions/column_moments.hpp"
#include "paraxis/primitives/reductions/missing.hpp"
#include "paraxis/primitives/rotations/accuracy.hpp"
#include "paraxis/primitives/rotations/givens.hpp"
#include "paraxis/primitives/rotations/householder.hpp"
#include "paraxis/primitives/sparse/column_moments.hpp"
#include "paraxis/random_projection.hpp"
#include "paraxis/roc_curve.hpp"
#include "paraxis/scalers.hpp"
#include "paraxis/svd.hpp"
#include "paraxis/version.hpp"

PARAXIS_END_HEADER
