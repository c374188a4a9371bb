#pragma once

#include <functional>
#include <limits>

#include "paraxis/core/buffer.hpp"
#include "paraxis/core/progress.hpp"

namespace paraxis::detail {

/// out = M x, for a matrix M that is known only by such products. Both are resident and column-major, and
/// have any number of columns.
using block_product = std::function<void(const matrix_ref<const double>& x, const matrix_ref<double>& out)>;

/// A way to form Z'Z itself, resident and column-major.
struct gram_former {
  std::function<buffer<double>(const stage&)> form{};
  double seconds = std::numeric_limits<double>::max();  ///< Stays so if an iteration should not form it.
  double rounding = 0;                                  ///< As a share of its norm.
};

/// This rank's rows of a mapped table Z, as an iteration reads them. No product is collective.
struct table_operator {
  index_t rows = 0;
  index_t cols = 0;
  block_product apply;       ///< By Z.
  block_product adjoint;     ///< By Z'. Empty for a table in parts.
  block_product gram;        ///< By Z'Z, in one reading where that is quicker.
  index_t block_width = 16;  ///< The number of columns that its products suit.
  double step_seconds = 0;   ///< About how long `gram` takes on that many; from the shape, never a clock.
  double rounding = epsilon_of<double>;
  bool is_foreign = false;  ///< The products are a user's, so they may be wrong.
  gram_former gram_matrix{};
};

}  // namespace paraxis::detail
