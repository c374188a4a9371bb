#pragma once

#include "paraxis/svd/least_squares/model.hpp"
#include "paraxis/svd/least_squares/options.hpp"

namespace paraxis::detail {

template <class T, class K>
least_squares_fit<T> solve_least_squares(const K& k, const matrix_ref<const T>& matrix,
                                         const matrix_ref<const T>& targets,
                                         const least_squares_options& options);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/svd/least_squares/definitions.hpp"
#endif
