#pragma once

namespace paraxis::bench {

enum class scalar { f32, f64 };

constexpr int size_of(scalar type) {
  return type == scalar::f32 ? 4 : 8;
}

constexpr const char* short_name_of(scalar type) {
  return type == scalar::f32 ? "f32" : "f64";
}

constexpr const char* numpy_name_of(scalar type) {
  return type == scalar::f32 ? "float32" : "float64";
}

}  // namespace paraxis::bench
