#pragma once

namespace paraxis {

/// What a matrix A is replaced by, for a reflector or a block Q.
enum class reflection {
  left,           ///< Q A
  left_adjoint,   ///< Q' A
  right,          ///< A Q
  right_adjoint,  ///< A Q'
};

}  // namespace paraxis
