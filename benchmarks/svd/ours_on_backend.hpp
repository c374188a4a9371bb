#pragma once

#include <paraxis/batched.hpp>
#include <paraxis/eigh.hpp>
#include <paraxis/primitives/condensed/forms.hpp>
#include <paraxis/svd.hpp>
#include <stdexcept>

#include "memory.hpp"
#include "svd/ours.hpp"

// Times paraxis on any back end. `a` is the problem in that back end's memory, as `view_of` lays it out.
namespace paraxis::bench::svd_family {

template <class Matrix>
std::vector<double> in_double(const Matrix& packed) {
  return {packed.data(), packed.data() + packed.size()};
}

/// A row that can afford only one call has no figure for memory.
inline our_run time_calls(const row& job, const std::function<void()>& call) {
  our_run run;
  if (job.plan.timed_runs > 1) run.peak_bytes = peak_bytes_of(job.where, call);
  run.seconds = median_seconds(call, job.plan);
  return run;
}

template <class T, class Backend, class Space>
our_run time_svd(const row& job, const Backend& backend, const matrix_view<const T, Space>& a) {
  svd<T, Backend> solver(job.options, backend);
  our_run run = time_calls(job, [&] {
    solver.compute(a);
    if (job.where != place::gpu_from_host) return;
    static_cast<void>(solver.u());  // Asking for them brings them to the host.
    static_cast<void>(solver.v());
  });
  run.answer = {in_double(solver.u()), in_double(solver.singular_values()), in_double(solver.v())};
  run.method = name_of(solver.method());
  run.sweeps = solver.sweeps();
  return run;
}

template <class T, class Backend, class Space>
our_run time_batch(const row& job, const Backend& backend, const matrix_view<const T, Space>& a) {
  const problem_spec& spec = job.data;
  const batch_view<const T, Space> batch({a.data(), spec.rows, spec.cols, job.order}, spec.count);
  const auto time = [&](auto& solver) {
    our_run run = time_calls(job, [&] { solver.compute(batch); });
    if (solver.failures() > 0)
      throw std::runtime_error(detail::concat(solver.failures(), " matrices failed"));
    run.method = "batch";
    return run;
  };
  Eigen::MatrixX<T> u(spec.rows, spec.rank() * spec.count);
  if (spec.is_symmetric) {
    batched_eigh<T, Backend> solver({}, backend);
    our_run run = time(solver);
    solver.eigenvectors(u);
    run.answer = {in_double(u), in_double(solver.eigenvalues())};
    return run;
  }
  batched_svd<T, Backend> solver({}, backend);
  our_run run = time(solver);
  Eigen::MatrixX<T> v(spec.cols, spec.rank() * spec.count);
  solver.u(u);
  solver.v(v);
  run.answer = {in_double(u), in_double(solver.singular_values()), in_double(v)};
  return run;
}

template <class Backend, class View>
our_run time_bidiagonalize(const row& job, const Backend& backend, const View& a) {
  const bool times_factors = job.timed == operation::bidiagonalize_with_factors;
  std::optional<bidiagonal_form<double, Backend>> form;
  our_run run = time_calls(job, [&] { form = bidiagonalize(backend, a, {.factors = times_factors}); });
  run.method = times_factors ? "with factors" : "without factors";
  run.answer.diagonal = in_double(form->diagonal());
  run.answer.superdiagonal = in_double(form->superdiagonal());

  // The timed diagonals are still the ones judged, so a reduction that does not repeat itself fails.
  if (!times_factors) form = bidiagonalize(backend, a, {.factors = true});
  run.answer.u = in_double(form->u());
  run.answer.v = in_double(form->v());
  return run;
}

template <class T, class Backend, class Space>
our_run time_eigh(const row& job, const Backend& backend, const matrix_view<const T, Space>& a) {
  eigh<T, Backend> solver(
      {.method = job.timed == operation::jacobi_eigh ? eigh_method::jacobi : eigh_method::automatic},
      backend);
  our_run run = time_calls(job, [&] { solver.compute(a); });
  run.answer = {in_double(solver.eigenvectors()), in_double(solver.eigenvalues())};
  run.method = name_of(solver.method());
  run.sweeps = solver.sweeps();
  return run;
}

/// Each instantiation is slow to compile, so only those that some row needs are here.
template <class Backend, class Space>
our_run time_ours(const row& job, const Backend& backend, const matrix_view<const double, Space>& a) {
  detail::require(job.data.count == 1, "batches are timed in float only");
  if (job.timed == operation::svd) return time_svd(job, backend, a);
  return job.data.is_symmetric ? time_eigh(job, backend, a) : time_bidiagonalize(job, backend, a);
}

template <class Backend, class Space>
our_run time_ours(const row& job, const Backend& backend, const matrix_view<const float, Space>& a) {
  if (job.data.count > 1) return time_batch(job, backend, a);
  return job.data.is_symmetric ? time_eigh(job, backend, a) : time_svd(job, backend, a);
}

/// All of a row's matrices as one: side by side if they are stored by columns, and else one below the other.
template <class T>
matrix_view<const T, host_space> view_of(const std::vector<T>& entries, const row& job) {
  const problem_spec& spec = job.data;
  if (job.order == row_major) return {entries.data(), spec.rows * spec.count, spec.cols, row_major};
  return {entries.data(), spec.rows, spec.cols * spec.count, column_major};
}

}  // namespace paraxis::bench::svd_family
