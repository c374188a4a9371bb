#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "paraxis/device_matrix.hpp"
#include "support/placed.hpp"

namespace paraxis::test {

/// Calls `body` with a value of a narrow type. Any four turns in a row give them all.
template <class Body>
void with_narrow_type(index_t turn, Body body) {
  if (turn % 4 == 0) body(Eigen::half{});
  if (turn % 4 == 1) body(Eigen::bfloat16{});
  if (turn % 4 == 2) body(std::int8_t{});
  if (turn % 4 == 3) body(std::uint8_t{});
}

/// Values of about -1 to 1, stretched over the range of a byte type, or rounded by Eigen to a 16-bit one.
template <class Stored>
matrix narrowed(const matrix& x) {
  if constexpr (std::is_integral_v<Stored>) {
    const double offset = std::is_signed_v<Stored> ? 0 : 128;
    return (x * 100).array().round().max(-128).min(127) + offset;
  } else {
    return x.unaryExpr(
        [](double value) -> double { return static_cast<float>(Stored(static_cast<float>(value))); });
  }
}

/// `placed_in` for a narrow type, of values that it holds exactly. Between its lines lie NaNs, or odd bytes.
template <class Stored, class Space>
class narrow_table {
 public:
  explicit narrow_table(const matrix& x, layout how = {}) : size_{x.rows(), x.cols()}, order_(how.order) {
    const matrix lines = order_ == row_major ? x : transposed(x);
    start_ = how.lines == spacing::misaligned ? 1 : 0;
    stride_ = how.lines == spacing::padded ? detail::round_up(lines.cols(), 8) : lines.cols() + 3 * start_;
    // It ends with its last value, so that a sanitizer sees any read past that.
    const index_t length = lines.size() == 0 ? 1 : start_ + (lines.rows() - 1) * stride_ + lines.cols();
    Eigen::MatrixX<Stored> memory(length, 1);
    memory.setConstant(stored(std::is_integral_v<Stored> ? 77 : not_a_number));
    for (index_t line = 0; line < lines.rows(); ++line) {
      for (index_t i = 0; i < lines.cols(); ++i) memory(start_ + line * stride_ + i) = stored(lines(line, i));
    }
    memory_ = memory_type(memory);
  }

  [[nodiscard]] matrix_view<const Stored, Space> view() const {
    return {memory_.data() + start_, size_.rows, size_.cols, order_, stride_};
  }

 private:
  using memory_type =
      std::conditional_t<std::same_as<Space, device_space>, device_matrix<Stored>, Eigen::MatrixX<Stored>>;

  static Stored stored(double value) { return static_cast<Stored>(static_cast<float>(value)); }

  shape size_;
  storage_order order_;
  index_t start_ = 0;
  index_t stride_ = 0;
  memory_type memory_;
};

}  // namespace paraxis::test
