#include "support/placed.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>
#include <vector>

#include "paraxis/device_matrix.hpp"

namespace paraxis::test {
namespace {

index_t stride_of(index_t line, spacing lines) {
  if (lines == spacing::packed) return line;
  return lines == spacing::padded ? detail::round_up(line + 1, 8) : line + 3;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const layout& how) {
  constexpr std::array spacings{"packed", "padded", "misaligned"};
  return out << spacings[static_cast<int>(how.lines)] << (how.order == row_major ? " rows" : " columns");
}

template <class T>
struct placed<T>::storage {
  std::vector<T> host;
  index_t start = 0;
  device_matrix<T> device{};
};

template <class T>
placed<T>::placed(const matrix& values, layout how, bool on_device) : order_(how.order) {
  const bool by_rows = how.order == row_major;
  const index_t stride = stride_of(by_rows ? values.cols() : values.rows(), how.lines);
  const index_t start = how.lines == spacing::misaligned ? 1 : 0;
  const index_t size = start + stride * (by_rows ? values.rows() : values.cols());
  storage_ = std::make_shared<storage>(storage{std::vector<T>(size, not_a_number), start});
  ref_ = {storage_->host.data() + start, values.rows(), values.cols(), by_rows ? stride : 1,
          by_rows ? 1 : stride};
  for (index_t row = 0; row < rows(); ++row) {
    for (index_t col = 0; col < cols(); ++col) ref_(row, col) = static_cast<T>(values(row, col));
  }
  ref_.on_device = on_device;
#ifdef PARAXIS_TEST_CUDA
  if (on_device) {
    storage_->device = device_matrix<T>(host_view(storage_->host.data(), 1, size, row_major));
    ref_.data = storage_->device.data() + start;
  }
#endif
}

template <class T>
matrix placed<T>::read() const {
  std::vector<T> memory = storage_->host;
#ifdef PARAXIS_TEST_CUDA
  if (ref_.on_device) storage_->device.copy_to(host_view(memory.data(), 1, std::ssize(memory), row_major));
#endif
  detail::matrix_ref<T> copy = ref_;
  copy.data = memory.data() + storage_->start;
  matrix values(rows(), cols());
  for (index_t row = 0; row < rows(); ++row) {
    for (index_t col = 0; col < cols(); ++col) values(row, col) = std::exchange(copy(row, col), not_a_number);
  }
  if (!std::all_of(memory.begin(), memory.end(), [](T value) { return std::isnan(value); })) {
    throw std::logic_error("something was written between a matrix's lines");
  }
  return values;
}

template class placed<float>;
template class placed<double>;

}  // namespace paraxis::test
