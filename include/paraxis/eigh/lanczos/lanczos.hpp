#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/eigh/lanczos/check_schedule.hpp"
#include "paraxis/eigh/lanczos/krylov_basis.hpp"
#include "paraxis/eigh/lanczos/plan.hpp"

namespace paraxis::detail {

struct eigenpairs {
  std::vector<double> values{};     ///< Descending.
  std::vector<double> residuals{};  ///< Relative to the values, or to the least that is resolved.
  buffer<double> vectors{};         ///< A working matrix.
  double norm = 0;                  ///< About that of the matrix.
};

/// The largest eigenvalues of a symmetric matrix, with their vectors, by block Lanczos with full
/// reorthogonalisation and thick restarts.
///
/// A round iterates until the pairs that it can resolve have converged, and locks them. A further round, in
/// the space orthogonal to those, is needed only for the far smaller values of a factored matrix.
template <dense_kernels<double> K>
class lanczos {
 public:
  lanczos(const K& k, const block_product& product, const lanczos_plan& plan, const stage& stage)
      : k_(k), product_(product), plan_(plan), stage_(stage) {}

  /// Nothing if the steps run out.
  std::optional<eigenpairs> run() && {
    found_.vectors = working_matrix<double>(k_, plan_.size, plan_.count);
    stage_.report(0.0);
    for (index_t width = plan_.width(); wanted() > 0;) {
      krylov_basis<K> basis(k_, locked(), width, lanczos_plan::capacity(wanted(), width),
                            plan_.seed + steps_);
      const std::optional<ritz_pairs> pairs = converge(basis);
      if (!pairs) return std::nullopt;
      if (basis.width() < wanted() && may_lack_copies(*pairs, basis.width())) {
        width = wanted();
      } else {
        lock(basis, *pairs);
      }
    }
    stage_.report(1.0);
    return std::move(found_);
  }

 private:
  [[nodiscard]] index_t wanted() const { return plan_.count - std::ssize(found_.values); }
  [[nodiscard]] matrix_ref<double> locked() const {
    return found_.vectors.ref().middle_cols(0, std::ssize(found_.values));
  }

  std::optional<ritz_pairs> converge(krylov_basis<K>& basis) {
    const index_t capacity = lanczos_plan::capacity(wanted(), basis.width());
    const index_t kept = wanted() + (capacity - wanted()) / 3;
    check_schedule schedule(ceil_div(wanted(), basis.width()),
                            cost_model<K>::ritz(capacity * 3 / 4, wanted()) / plan_.step_seconds<K>(),
                            1 / plan_.tol);
    for (index_t step = 1; steps_ < plan_.most_steps; ++step) {
      basis.extend(product_);
      const bool is_last = ++steps_ == plan_.most_steps && basis.size() >= wanted();
      if (!basis.has_room() || is_last || schedule.is_due(step)) {
        ritz_pairs pairs = basis.ritz(wanted());
        double excess = 0;
        for (index_t i = 0; i < resolved(pairs); ++i)
          excess = std::max(excess, pairs.residuals[i] / limit(pairs, i));
        if (excess <= 1) return pairs;
        schedule.record(step, excess);
        done_ = std::max(done_, 1 + std::log(excess) / std::log(plan_.tol));
        if (!basis.has_room()) basis.restart(basis.ritz(kept));
      }
      stage_.report(done_);
    }
    return std::nullopt;
  }

  /// What rounding alone makes of a zero eigenvalue of a factored matrix.
  [[nodiscard]] double noise(const ritz_pairs& pairs) const {
    const double share = std::max(32 * epsilon_of<double>, 2 * plan_.rounding);
    return plan_.is_factored ? squared(share) * std::max(found_.norm, pairs.norm) : 0;
  }

  /// How many of the wanted pairs this round can make accurate.
  [[nodiscard]] index_t resolved(const ritz_pairs& pairs) const {
    const double least = pairs.norm * plan_.least_resolved();
    if (!plan_.is_factored || least <= std::max(noise(pairs), plan_.negligible) / 64) return wanted();
    return 1 + std::count_if(pairs.values.begin() + 1, pairs.values.begin() + wanted(),
                             [&](double value) { return value >= least; });
  }

  /// On a pair's residual.
  [[nodiscard]] double limit(const ritz_pairs& pairs, index_t i) const {
    const double value = std::abs(pairs.values[i]);
    const double null = std::max(noise(pairs), plan_.negligible);
    const double floor = std::max(32 * epsilon_of<double>, plan_.rounding / 16) * pairs.norm;
    return std::max({plan_.tol * value, floor, value <= null ? null : 0, std::numeric_limits<double>::min()});
  }

  /// A block finds no more copies of a value than it has vectors. If it has found that many, and then a
  /// smaller value, that one may be in another copy's place.
  [[nodiscard]] bool may_lack_copies(const ritz_pairs& pairs, index_t width) const {
    const std::vector<double>& values = pairs.values;
    const index_t last = resolved(pairs) - 1;
    for (index_t i = 0; i + width <= last; ++i) {
      const double margin = limit(pairs, i);
      if (values[i] - values[i + width - 1] <= 100 * margin && values[i] - values[last] > margin) return true;
    }
    return false;
  }

  void lock(const krylov_basis<K>& basis, const ritz_pairs& pairs) {
    const index_t count = resolved(pairs);
    const matrix_ref<double> vectors = found_.vectors.ref().middle_cols(locked().cols, count);
    const double least = noise(pairs);
    found_.norm = std::max(found_.norm, pairs.norm);
    basis.write_vectors(pairs, vectors);
    for (index_t i = 0; i < count; ++i) {
      const double value = plan_.is_factored && pairs.values[i] <= least ? 0 : pairs.values[i];
      const double residual = std::hypot(pairs.residuals[i], plan_.rounding * pairs.norm);
      found_.residuals.push_back(residual / limit(pairs, i) * plan_.tol);
      found_.values.push_back(found_.values.empty() ? value : std::min(value, found_.values.back()));
    }
    if (wanted() == 0) return;
    // A power step rids them of the small values' vectors, in which their errors would pass for values.
    const buffer<double> image = working_matrix<double>(k_, plan_.size, count);
    product_(vectors, image.ref());
    convert(k_, image.ref(), vectors);
    orthonormalize_last(k_, locked(), count);
  }

  const K& k_;
  const block_product& product_;
  lanczos_plan plan_;
  stage stage_;
  eigenpairs found_;
  index_t steps_ = 0;
  double done_ = 0;
};

/// For a caller that has no other route.
template <class Found>
Found converged(std::optional<Found> found, index_t max_iterations) {
  if (!found) {
    throw not_converged(
        concat("Lanczos did not converge in ", max_iterations, " iterations; raise max_iterations or tol"));
  }
  return std::move(*found);
}

/// The length of each column of A V, outside the span of V.
template <dense_kernels<double> K>
std::vector<double> measure_residuals(const K& k, const matrix_ref<const double>& vectors,
                                      const matrix_ref<double>& image) {
  gemm(k, as_is(vectors), as_is(product_of(k, adjoint(vectors), as_is(image)).ref()), image, subtracting);
  return norms_of(column_sizes(k, image));
}

}  // namespace paraxis::detail
