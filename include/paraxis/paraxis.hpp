#pragma once

// The whole numerical library. Readers of files are in paraxis/io/, and need paraxis::io.

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/batched.hpp"
#include "paraxis/device_matrix.hpp"
#include "paraxis/eigh.hpp"
#include "paraxis/kmeans.hpp"
#include "paraxis/least_squares.hpp"
#include "paraxis/pca.hpp"
#include "paraxis/primitives/accuracy.hpp"
#include "paraxis/primitives/assignment.hpp"
#include "paraxis/primitives/centering.hpp"
#include "paraxis/primitives/column_moments.hpp"
#include "paraxis/primitives/covariance.hpp"
#include "paraxis/primitives/givens.hpp"
#include "paraxis/primitives/householder.hpp"
#include "paraxis/primitives/jacobi.hpp"
#include "paraxis/primitives/reductions.hpp"
#include "paraxis/svd.hpp"
#include "paraxis/version.hpp"
