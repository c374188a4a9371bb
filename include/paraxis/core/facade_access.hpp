#pragma once

namespace paraxis::detail {

/// Every facade's friend, through which a model is saved and restored.
struct facade_access;

}  // namespace paraxis::detail
