#pragma once

#include <Eigen/Core>
#include <memory>
#include <mutex>

#include "paraxis/data/eigen.hpp"

namespace paraxis::detail {

/// Whatever order Eigen has been told to default to.
template <class T>
using column_major_matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;

/// A large result, which stays in the back end's memory until it is asked for. Copies share it.
template <class T, class Matrix = Eigen::MatrixX<T>>
class stored_matrix {
 public:
  stored_matrix() = default;

  /// Uninitialised.
  template <memory_kernels K>
  stored_matrix(const K& k, index_t rows, index_t cols) {
    if constexpr (K::on_device) {
      state_->device = {k.allocate_lasting(bytes_of<T>(rows, cols)), rows, cols, column_major, true};
      ref_ = state_->device.ref();
    } else {
      state_->host = eigen_matrix<Matrix>(rows, cols);
      ref_ = eigen_ref(state_->host);
    }
  }

  /// One that is on the host, whatever the back end.
  explicit stored_matrix(Matrix values) {
    state_->host = std::move(values);
    ref_ = eigen_ref(state_->host);
  }

  [[nodiscard]] matrix_ref<T> ref() const { return ref_; }

  template <class Backend>
  [[nodiscard]] const Matrix& on_host(const Backend& backend) const {
    const std::lock_guard lock(state_->mutex);
    if (state_->host.rows() != ref_.rows || state_->host.cols() != ref_.cols) {
      auto copy = eigen_matrix<Matrix>(ref_.rows, ref_.cols);
      copy_to(backend, copy);
      state_->host = std::move(copy);
    }
    return state_->host;
  }

  template <class Backend, class Out>
  void copy_to(const Backend& backend, Out& out) const {
    matrix_ref<T> to = output<T, Backend>(out);
    if constexpr (Matrix::ColsAtCompileTime == 1) to = as_column(to, ref_.rows);
    require_shape(to, ref_.rows, ref_.cols, "the output");
    const auto k = local_kernels(backend);
    copy_matrix(k, ref_.read_only(), to);
    k.finish();
  }

 private:
  struct state {
    buffer<T> device;
    Matrix host;
    std::mutex mutex;
  };

  std::shared_ptr<state> state_ = std::make_shared<state>();
  matrix_ref<T> ref_;
};

}  // namespace paraxis::detail
