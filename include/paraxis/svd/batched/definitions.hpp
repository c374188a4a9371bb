#pragma once

#include <algorithm>
#include <utility>

#include "paraxis/svd/batched/by_reduction.hpp"
#include "paraxis/svd/batched/entry_points.hpp"
#include "paraxis/svd/batched/kernels.hpp"
#include "paraxis/svd/batched/solve.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

/// A resident batch: the user's own, or a copy of all the memory that it spans.
template <class T>
class resident_batch {
 public:
  template <any_executor K>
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

/// A device looks for itself, since a million statuses take longer to fetch than their matrices to solve.
template <any_executor K>
bool may_hold_failure(const K& k, const batch_status* statuses, index_t count) {
  if (!K::on_device || count < 50'000) return true;
  const buffer<index_t> has_failure = upload(k, std::vector<index_t>{0});
  k.for_entries(count, 1, flag_failures{statuses, has_failure.data()});
  return fetch(k, has_failure).front() != 0;
}

template <class T, class K>
batch_model<T> make_batch_model(const K& k, const batch_ref<const T>& batch, index_t count,
                                const batch_request& request,
                                host_allocator<real_of<T>, result_kind::batch> for_values,
                                host_allocator<T, result_kind::batch> for_vectors) {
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
                       {k, std::min(rows, cols), count, for_values},
                       {k, rows, request.is_hermitian ? 0 : count * width(rows), for_vectors},
                       {k, cols, count * width(cols), for_vectors}};
  if (count == 0) return model;

  k.require_placed(batch.first);
  const resident_batch<T> a(k, batch, count);
  const auto statuses = k.template allocate<batch_status>(1, round_up(count, sizeof(double)));
  batch_job<T> job{
      a.ref(),        request.is_hermitian,    rows < cols,           request.read,          count,
      request.limits, model.values.ref().data, side_by_side(model.u), side_by_side(model.v), statuses.data()};
  if (job.is_adjoint) {
    job.a.first = job.a.first.transposed();
    std::swap(job.left, job.right);
  }
  suits_reduction<K>(job) ? solve_by_reduction(k, job, request.pass) : solve_batch(k, job, request.pass);
  model.statuses = may_hold_failure(k, statuses.data(), count) ? fetch(k, statuses)
                                                               : std::vector(count, batch_status::done);
  model.statuses.resize(count);
  return model;
}

template <class T, class K>
batch_solution<T> solve_by_batch(const K& k, const batch_model<T>& model,
                                 const std::optional<matrix_ref<const T>>& targets,
                                 std::optional<double> rank_tolerance) {
  require_rank_tolerance(rank_tolerance);
  if (targets) require_right_hand_side(targets->rows, 0, model.rows);
  const inverted_batch<T, K> inverse(k, model, rank_tolerance);
  return targets ? inverse.solutions(*targets) : inverse.pseudo_inverses();
}

}  // namespace paraxis::detail
