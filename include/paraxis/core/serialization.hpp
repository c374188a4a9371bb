#pragma once

#include <cstddef>
#include <cstring>
#include <tuple>
#include <type_traits>
#include <vector>

#include "paraxis/core/error.hpp"

// Serialisation for messages between ranks of the same program. A value is trivially copyable, or a vector or
// string of values, or a struct whose static `fields(self)` ties its members.
namespace paraxis::detail {

using byte_buffer = std::vector<char>;

template <class V>
void append_value(byte_buffer& bytes, const V& value) {
  const auto append_bytes = [&](const void* data, std::size_t size) {
    // GCC 12 warns wrongly of an insert at -O3.
    const std::size_t end = bytes.size();
    bytes.resize(end + size);
    if (size > 0) std::memcpy(&bytes[end], data, size);
  };
  if constexpr (std::is_trivially_copyable_v<V>) {
    append_bytes(&value, sizeof(V));
  } else if constexpr (requires { V::fields(value); }) {
    std::apply([&](const auto&... field) { (append_value(bytes, field), ...); }, V::fields(value));
  } else if constexpr (std::is_trivially_copyable_v<typename V::value_type>) {
    append_value(bytes, value.size());
    append_bytes(value.data(), value.size() * sizeof(typename V::value_type));
  } else {
    append_value(bytes, value.size());
    for (const auto& item : value) append_value(bytes, item);
  }
}

class byte_reader {
 public:
  explicit byte_reader(const byte_buffer& bytes) : bytes_(bytes) {}

  template <class V>
  void read(V& value) {
    if constexpr (std::is_trivially_copyable_v<V>) {
      read_bytes(&value, sizeof(V));
    } else if constexpr (requires { V::fields(value); }) {
      std::apply([&](auto&... field) { (read(field), ...); }, V::fields(value));
    } else {
      std::size_t size = 0;
      read(size);
      require_left(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename V::value_type>) {
        read_bytes(value.data(), size * sizeof(typename V::value_type));
      } else {
        for (auto& item : value) read(item);
      }
    }
  }

 private:
  void require_left(std::size_t size) const {
    if (size > bytes_.size() - position_) throw backend_error("a message from another rank is cut short");
  }

  void read_bytes(void* data, std::size_t size) {
    require_left(size);
    if (size > 0) std::memcpy(data, bytes_.data() + position_, size);
    position_ += size;
  }

  const byte_buffer& bytes_;
  std::size_t position_ = 0;
};

template <class... V>
byte_buffer serialize(const V&... values) {
  byte_buffer bytes;
  (append_value(bytes, values), ...);
  return bytes;
}

template <class V>
V deserialize(const byte_buffer& bytes) {
  V value{};
  byte_reader(bytes).read(value);
  return value;
}

}  // namespace paraxis::detail
