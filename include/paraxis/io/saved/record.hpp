#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "paraxis/core/index.hpp"
#include "paraxis/core/warning.hpp"

// A model as plain names and numbers: what passes between the facades' layouts and the compiled file code.
namespace paraxis::detail {

/// The newest. Raise it only for what an earlier release would misread. That one skips tensors and keys it
/// does not know.
inline constexpr int model_format_version = 2;

using tensor_shape = std::vector<index_t>;

/// In a shape that is asked for, it matches every length.
inline constexpr index_t any_length = -1;

enum class allowed_values { finite, infinite_too, nan_too };

/// Row-major and little-endian. The bytes need not be aligned, and always number what the shape implies.
struct saved_tensor {
  std::string type;  ///< As safetensors names it, such as "F32".
  tensor_shape shape;
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};

/// A JSON value. A whole number is unsigned only if it is beyond `index_t`.
using setting =
    std::variant<std::monostate, bool, index_t, std::uint64_t, double, std::string, std::vector<index_t>>;
using setting_map = std::map<std::string, setting>;

struct model_record {
  std::string kind;
  std::string scalar;
  index_t inputs = 0;
  setting_map options{};
  setting_map results{};
  std::vector<warning> warnings{};
  std::map<std::string, saved_tensor> tensors{};
  std::vector<model_record> members{};  ///< A bank's filters.
  bool lacks_checksum = false;          ///< It comes from a file that has none.

  /// The oldest that can hold it. A reader of version 1 would score rows without their metric.
  [[nodiscard]] int format_version() const { return tensors.contains("metric") ? 2 : 1; }

  /// Throws `invalid_input` unless the tensor is there, and is as described.
  [[nodiscard]] const saved_tensor& checked_tensor(const std::string& name, std::string_view type,
                                                   const tensor_shape& shape, allowed_values allowed) const;

  /// For one that has been restored. Throws `invalid_input` if no fit could have given its numbers.
  void require_plausible() const;
};

}  // namespace paraxis::detail
