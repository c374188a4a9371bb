#include "paraxis/io/saved/record.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "text.hpp"

namespace paraxis::detail {
namespace {

std::string describe(const tensor_shape& shape) {
  constexpr std::size_t most_told = 8;
  std::string text;
  for (std::size_t axis = 0; axis < std::min(shape.size(), most_told); ++axis)
    text += (axis == 0 ? "" : ", ") + (shape[axis] == any_length ? "any" : std::to_string(shape[axis]));
  return '[' + text + (shape.size() > most_told ? ", ...]" : "]");
}

template <class T>
void require_allowed(const std::string& name, std::string_view bytes, allowed_values allowed) {
  if (allowed == allowed_values::nan_too) return;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(T)) {
    T value = 0;
    std::memcpy(&value, bytes.data() + at, sizeof(T));
    if (std::isnan(value)) refuse("the tensor \"", name, "\" holds a NaN");
    if (std::isinf(value) && allowed == allowed_values::finite)
      refuse("the tensor \"", name, "\" holds an infinity");
  }
}

}  // namespace

const saved_tensor& model_record::checked_tensor(const std::string& name, std::string_view type,
                                                 const tensor_shape& shape, allowed_values allowed) const {
  const auto found = tensors.find(name);
  if (found == tensors.end()) refuse("the tensor \"", name, "\" is missing");
  const saved_tensor& tensor = found->second;
  if (tensor.type != type) refuse("the tensor \"", name, "\" is of type ", tensor.type, ", not ", type);
  const auto matches = [](index_t wanted, index_t length) {
    return wanted == any_length || wanted == length;
  };
  if (!std::ranges::equal(shape, tensor.shape, matches))
    refuse("the tensor \"", name, "\" has the shape ", describe(tensor.shape), ", not ", describe(shape));
  if (type == "F32") require_allowed<float>(name, tensor.bytes, allowed);
  if (type == "F64") require_allowed<double>(name, tensor.bytes, allowed);
  return tensor;
}

}  // namespace paraxis::detail
