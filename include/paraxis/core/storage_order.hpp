#pragma once

namespace paraxis {

enum class storage_order { row_major, column_major };
inline constexpr storage_order row_major = storage_order::row_major;
inline constexpr storage_order column_major = storage_order::column_major;

}  // namespace paraxis
