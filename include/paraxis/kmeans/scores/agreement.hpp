#pragma once

#include <span>
#include <variant>

#include "paraxis/core/config.hpp"
#include "paraxis/core/matrix_ref.hpp"

namespace paraxis::detail {

struct label_pairs {
  std::span<const int> classes;
  std::span<const int> labels;
};

/// Each row's two labels, or how many rows have each pair of labels. Either is on the host.
using two_labellings = std::variant<label_pairs, matrix_ref<const index_t>>;

double accuracy_of(const two_labellings& given);
double adjusted_rand_of(const two_labellings& given);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/kmeans/scores/label_agreement.hpp"
#endif
