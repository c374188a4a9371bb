#pragma once

namespace paraxis {

/// Whether a matrix lies in memory row after row, or column after column.
enum class storage_order { row_major, column_major };
/// Short for `storage_order::row_major`.
inline constexpr storage_order row_major = storage_order::row_major;
/// Short for `storage_order::column_major`.
inline constexpr storage_order column_major = storage_order::column_major;

}  // namespace paraxis
