#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/svd/options.hpp"
#include "paraxis/data/batch_view.hpp"
#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/svd/batched/item.hpp"

namespace paraxis::detail {

template <class K, class T>
concept batch_kernels = memory_kernels<K> && requires(const K& k, batch_job<T> job, stage pass) {
  // Runs each matrix through a `batch_item`, with Jacobi sweeps between its start and its finish.
  k.solve_batch(job, pass);
};

struct batch_request {
  bool is_hermitian;
  svd_vectors vectors;
  int max_sweeps;
  stage pass;
};

template <class T>
using stored_batch = stored_matrix<T, column_major_matrix<T>>;

/// What `batched_svd` and `batched_eigh` hold. The matrices' vectors stand side by side.
template <class T>
struct batch_model {
  index_t rows = 0;
  index_t cols = 0;
  stored_batch<real_of<T>> values;
  stored_batch<T> u;
  stored_batch<T> v;
  std::vector<batch_status> statuses{};

  [[nodiscard]] index_t count() const { return std::ssize(statuses); }

  void require_index(index_t index) const {
    require(index >= 0 && index < count(), "there is no matrix ", index, " in a batch of ", count());
  }

  template <class Backend>
  [[nodiscard]] Eigen::Map<const column_major_matrix<T>> vectors_of(const stored_batch<T>& side,
                                                                    index_t index,
                                                                    const Backend& backend) const {
    require_index(index);
    const column_major_matrix<T>& all = side.on_host(backend);
    const index_t width = all.cols() / count();
    return {all.data() + index * width * all.rows(), all.rows(), width};
  }
};

/// A resident batch: the user's own, or a copy of all the memory that it spans.
template <class T>
class resident_batch {
 public:
  template <memory_kernels K>
  resident_batch(const K& k, const batch_ref<const T>& from, index_t count) : ref_(from) {
    if (from.first.on_device == K::on_device) return;
    const T* last = &from[count - 1](from.first.rows - 1, from.first.cols - 1);
    copy_ = resident_copy(k, packed_ref(from.first.data, 1, last - from.first.data + 1));
    ref_.first.data = copy_.data();
    ref_.first.on_device = true;
  }

  [[nodiscard]] batch_ref<const T> ref() const { return ref_; }

 private:
  buffer<T> copy_;
  batch_ref<const T> ref_;
};

template <class T, batch_kernels<T> K>
batch_model<T> make_batch_model(const K& k, const batch_ref<const T>& batch, index_t count,
                                const batch_request& request) {
  constexpr index_t largest_side = 1024;
  const index_t rows = batch.first.rows;
  const index_t cols = batch.first.cols;
  require(count == 0 || !batch.first.empty(), "a batch's matrices cannot be ", rows, " x ", cols);
  require(std::min(rows, cols) <= largest_side && std::max(rows, cols) <= 16 * largest_side,
          "a batch is for small ", "matrices, and these are ", rows, " x ", cols,
          "; decompose them one by one");
  require(count == 0 || !request.is_hermitian || rows == cols,
          "a symmetric matrix must be square, and these are ", rows, " x ", cols);

  const auto width = [&](index_t height) {
    if (request.vectors == svd_vectors::none) return index_t{0};
    return request.vectors == svd_vectors::full ? height : std::min(rows, cols);
  };
  const auto side_by_side = [&](const stored_batch<T>& side) {
    const matrix_ref<T> first = side.ref().middle_cols(0, side.ref().cols / count);
    return first.empty() ? batch_ref<T>{} : batch_ref<T>{first, first.rows * first.cols};
  };
  batch_model<T> model{rows,
                       cols,
                       {k, std::min(rows, cols), count},
                       {k, rows, request.is_hermitian ? 0 : count * width(rows)},
                       {k, cols, count * width(cols)}};
  if (count == 0) return model;

  const resident_batch<T> a(k, batch, count);
  const auto statuses = k.template allocate<batch_status>(1, round_up(count, sizeof(double)));
  batch_job<T> job{a.ref(),
                   request.is_hermitian,
                   rows < cols,
                   count,
                   request.max_sweeps,
                   model.values.ref().data,
                   side_by_side(model.u),
                   side_by_side(model.v),
                   statuses.data()};
  if (job.is_adjoint) {
    job.a.first = job.a.first.transposed();
    std::swap(job.left, job.right);
  }
  k.solve_batch(job, request.pass);
  model.statuses = fetch(k, statuses);
  model.statuses.resize(count);
  return model;
}

}  // namespace paraxis::detail
