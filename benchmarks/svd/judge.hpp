#pragma once

#include "svd/problem.hpp"
#include "svd/product.hpp"

// Judges answers in double, with none of paraxis' code.
namespace paraxis::bench::svd_family {

/// The worst, over all matrices, of |A - U M V'| / |A| in the Frobenius norm and of the entries of U'U - I
/// and V'V - I. It is infinite for an answer with a NaN, or with values of the wrong sign or order.
/// `multiply` serves large matrices.
double error_of(const factors& answer, const problem& data, multiplier multiply);

/// The largest error that paraxis promises.
double error_bound(const problem_spec& spec);

}  // namespace paraxis::bench::svd_family
