#pragma once

#include <paraxis/batched.hpp>
#include <paraxis/eigh.hpp>
#include <paraxis/primitives/reductions.hpp>
#include <paraxis/svd.hpp>
#include <stdexcept>

#include "machine.hpp"
#include "svd/ours.hpp"

// Times paraxis on any back end. `a` is the problem in that back end's memory, with its matrices side by
// side.
namespace paraxis::bench::svd_family {

template <class Matrix>
std::vector<double> in_double(const Matrix& packed) {
  return {packed.data(), packed.data() + packed.size()};
}

template <class T, class Backend, class Space>
our_run time_svd(const row& job, const Backend& backend, const matrix_view<const T, Space>& a) {
  svd<T, Backend> solver(job.options, backend);
  our_run run;
  if (job.target_workspace && job.where == place::cpu) {
    if (const std::optional<double> bytes = fresh_peak_bytes([&] { solver.compute(a); })) {
      const index_t results = solver.u().size() + solver.singular_values().size() + solver.v().size();
      run.workspace =
          (*bytes / sizeof(T) - static_cast<double>(results)) / static_cast<double>(job.data.entries());
    }
  }
  run.seconds = median_seconds([&] { solver.compute(a); }, job.plan);
  run.answer = {in_double(solver.u()), in_double(solver.singular_values()), in_double(solver.v())};
  run.method = name_of(solver.method());
  run.sweeps = solver.sweeps();
  return run;
}

template <class T, class Backend, class Space>
our_run time_batch(const row& job, const Backend& backend, const matrix_view<const T, Space>& a) {
  const problem_spec& spec = job.data;
  const batch_view<const T, Space> batch({a.data(), spec.rows, spec.cols, column_major}, spec.count);
  batched_svd<T, Backend> solver({}, backend);
  const double seconds = median_seconds([&] { solver.compute(batch); }, job.plan);
  if (solver.failures() > 0) throw std::runtime_error(detail::concat(solver.failures(), " matrices failed"));

  Eigen::MatrixX<T> u(spec.rows, spec.rank() * spec.count);
  Eigen::MatrixX<T> v(spec.cols, spec.rank() * spec.count);
  solver.u(u);
  solver.v(v);
  return {seconds, {in_double(u), in_double(solver.singular_values()), in_double(v)}, "jacobi"};
}

template <class Backend, class View>
our_run time_bidiagonalize(const row& job, const Backend& backend, const View& a) {
  const bool times_factors = job.timed == operation::bidiagonalize_with_factors;
  std::optional<bidiagonal_form<double, Backend>> form;
  our_run run{.method = times_factors ? "with factors" : "without factors"};
  run.seconds =
      median_seconds([&] { form = bidiagonalize(backend, a, {.factors = times_factors}); }, job.plan);
  run.answer.diagonal = in_double(form->diagonal());
  run.answer.superdiagonal = in_double(form->superdiagonal());

  // The timed diagonals are still the ones judged, so a reduction that does not repeat itself fails.
  if (!times_factors) form = bidiagonalize(backend, a, {.factors = true});
  run.answer.u = in_double(form->u());
  run.answer.v = in_double(form->v());
  return run;
}

template <class Backend, class View>
our_run time_jacobi_eigh(const row& job, const Backend& backend, const View& a) {
  eigh<double, Backend> solver({.method = eigh_method::jacobi}, backend);
  const double seconds = median_seconds([&] { solver.compute(a); }, job.plan);
  return {seconds,
          {in_double(solver.eigenvectors()), in_double(solver.eigenvalues())},
          std::string(name_of(solver.method())),
          solver.sweeps()};
}

/// Each instantiation is slow to compile, so only those that some row needs are here.
template <class Backend, class Space>
our_run time_ours(const row& job, const Backend& backend, const matrix_view<const double, Space>& a) {
  detail::require(job.data.count == 1, "batches are timed in float only");
  if (job.timed == operation::svd) return time_svd(job, backend, a);
  return job.timed == operation::jacobi_eigh ? time_jacobi_eigh(job, backend, a)
                                             : time_bidiagonalize(job, backend, a);
}

template <class Backend, class Space>
our_run time_ours(const row& job, const Backend& backend, const matrix_view<const float, Space>& a) {
  detail::require(job.timed == operation::svd, "only the SVD is timed in float");
  return job.data.count > 1 ? time_batch(job, backend, a) : time_svd(job, backend, a);
}

template <class T>
matrix_view<const T, host_space> side_by_side(const std::vector<T>& entries, const problem_spec& spec) {
  return {entries.data(), spec.rows, spec.cols * spec.count, column_major};
}

}  // namespace paraxis::bench::svd_family
