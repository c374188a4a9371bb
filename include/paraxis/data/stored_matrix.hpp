#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "paraxis/backend/common/executor.hpp"

namespace paraxis::detail {

/// Which Eigen type a facade shows a result as.
enum class result_kind { matrix, vector, batch };

template <class T>
struct host_storage {
  matrix_ref<T> ref;
  std::shared_ptr<const void> owner;
};

/// Allocates a result's Eigen object in the caller's translation unit. Eigen's alignment depends on the -m
/// flags, so the compiled library must never allocate one.
template <class T, result_kind Kind = result_kind::matrix>
struct host_allocator {
  host_storage<T> (*allocate)(index_t rows, index_t cols) = nullptr;
};

/// A model's matrix, on the host or on a device, shared between copies. A facade shows it as an Eigen object,
/// its "mirror", which is copied on first use. Given an allocator, it is stored in the mirror from the start.
template <class T, result_kind Kind = result_kind::matrix>
class stored_matrix {
 public:
  using allocator = host_allocator<T, Kind>;

  stored_matrix() = default;

  /// On the host, and uninitialised.
  stored_matrix(index_t rows, index_t cols, allocator mirrored = {}) : state_(std::make_shared<state>()) {
    if (mirrored.allocate != nullptr) {
      ref_ = state_->adopt(mirrored.allocate(rows, cols));
    } else {
      state_->values = host_buffer<T>(rows, cols, column_major);
      ref_ = state_->values.ref();
    }
  }

  /// In the executor's memory.
  template <any_executor K>
  stored_matrix([[maybe_unused]] const K& k, index_t rows, index_t cols,
                [[maybe_unused]] allocator mirrored = {}) {
    if constexpr (K::on_device) {
      state_ = std::make_shared<state>();
      state_->values = {k.allocate_lasting(bytes_of<T>(rows, cols)), rows, cols, column_major, true};
      ref_ = state_->values.ref();
    } else {
      *this = stored_matrix(rows, cols, mirrored);
    }
  }

  /// On the host: the column whose entry i is `entry(items[i])`.
  template <class Item, class Entry = std::identity>
  static stored_matrix of(const std::vector<Item>& items, Entry entry = {}) {
    stored_matrix column(std::ssize(items), 1);
    for (std::size_t i = 0; i < items.size(); ++i)
      column.ref_.data[i] = static_cast<T>(std::invoke(entry, items[i]));
    return column;
  }

  [[nodiscard]] matrix_ref<T> ref() const { return ref_; }
  [[nodiscard]] matrix_ref<const T> cref() const { return ref_; }
  [[nodiscard]] index_t rows() const { return ref_.rows; }
  [[nodiscard]] index_t cols() const { return ref_.cols; }

  /// A copy of the entries of one that is on the host, in the order of memory.
  [[nodiscard]] std::vector<T> values() const { return {ref_.data, ref_.data + rows() * cols()}; }

  /// `fill(to)` copies this matrix, if there is no mirror yet. Null if this matrix was never given a shape.
  template <class Fill>
  [[nodiscard]] const void* mirror(allocator mirrored, Fill fill) const {
    if (!state_) return nullptr;
    if (const void* made = state_->mirror.load(std::memory_order_acquire)) return made;
    const std::lock_guard lock(state_->mutex);
    if (!state_->owner) {
      host_storage<T> copy = mirrored.allocate(rows(), cols());
      fill(copy.ref);
      state_->adopt(std::move(copy));
    }
    return state_->owner.get();
  }

 private:
  struct state {
    buffer<T> values;
    std::shared_ptr<const void> owner;
    std::atomic<const void*> mirror = nullptr;
    std::mutex mutex;

    matrix_ref<T> adopt(host_storage<T> storage) {
      owner = std::move(storage.owner);
      mirror.store(owner.get(), std::memory_order_release);
      return storage.ref;
    }
  };

  std::shared_ptr<state> state_;
  matrix_ref<T> ref_;
};

template <class T>
using stored_vector = stored_matrix<T, result_kind::vector>;

/// The matrices of a batch, side by side.
template <class T>
using stored_batch = stored_matrix<T, result_kind::batch>;

}  // namespace paraxis::detail
