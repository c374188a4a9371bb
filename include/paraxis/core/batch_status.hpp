#pragma once

#include <cstdint>
#include <string_view>

namespace paraxis {

/// What became of one matrix of a batch, or of fixed size. The results of any but `done` and `too_few_rows`
/// are NaN.
enum class batch_status : std::uint8_t {
  done,           ///< It was decomposed, or clustered.
  non_finite,     ///< It holds a NaN or an infinity.
  asymmetric,     ///< An eigenproblem's matrix is not Hermitian.
  not_converged,  ///< An iteration reached its cap.
  out_of_range,   ///< A result overflows the scalar type, or the kind of centroid cannot take a value.
  too_few_rows,   ///< `batched_kmeans` found fewer distinct rows than clusters. Each is a centroid.
};

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(batch_status status) {
  switch (status) {
    case batch_status::non_finite:
      return "non_finite";
    case batch_status::asymmetric:
      return "asymmetric";
    case batch_status::not_converged:
      return "not_converged";
    case batch_status::out_of_range:
      return "out_of_range";
    case batch_status::too_few_rows:
      return "too_few_rows";
    default:
      return "done";
  }
}

}  // namespace paraxis
