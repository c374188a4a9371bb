#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "paraxis/core/progress.hpp"
#include "paraxis/primitives/blas/stacks.hpp"
#include "paraxis/primitives/condensed/divide/deflation_tasks.hpp"
#include "paraxis/primitives/condensed/divide/leaf_tasks.hpp"
#include "paraxis/primitives/condensed/divide/merge_tasks.hpp"
#include "paraxis/primitives/condensed/kernels.hpp"

namespace paraxis::detail {

/// Cuppen's method for tridiagonal matrices, and Gu and Eisenstat's for upper bidiagonal ones. Halves are
/// solved separately, and merged by a rank-one update. All of a level's merges, in all the matrices, run
/// together, and the values have the same bits with vectors or without.
template <class S, blas_kernels<real_of<S>> K>
class divide_and_conquer {
 public:
  using R = real_of<S>;

  /// The diagonals are real whatever their type, with a column for each matrix. They are not empty.
  divide_and_conquer(const K& k, spectral_problem problem, const matrix_ref<const S>& diagonals,
                     const matrix_ref<const S>& off_diagonals, bool wants_vectors, const stage& stage)
      : k_(k), count_(diagonals.cols), tree_(shape_of(problem, diagonals.rows)) {
    allocate_arrays();
    k.for_items(count_, load_diagonals<S>{diagonals, off_diagonals, tree_});
    vectors_ = blocks_for(tree_.is_singular() ? 2 : 1);
    k.for_items(blocks(), solve_leaves<R>{tree_, vectors_[0].ref(), vectors_[1].ref()});
    while (tree_.block < tree_.padded) {
      stage.report(tree_.block, tree_.padded);
      merge(wants_vectors ? (tree_.is_singular() ? 2 : 1) : 0);
    }

    values_ = k.template allocate<R>(tree_.size, count_, column_major);
    order_ = k.template allocate<int>(tree_.size, count_, column_major);
    k.for_items(columns(), order_values<R>{tree_, values_.ref(), order_.ref()});
  }

  /// Descending and resident, with a column for each matrix. Those of one that did not converge are NaN.
  [[nodiscard]] matrix_ref<const R> values() const { return values_.cref(); }

  /// Fills `out` with the leading vectors, continued as the identity, and lets go of them.
  void take_vectors(vector_side side, const matrix_stack<S>& out) {
    const working_stack<R> z = std::move(vectors_[static_cast<int>(side)]);
    k_.for_entries(out.rows(), out.cols() * count_, gather_vectors<S>{z.ref(), order_.cref(), out});
  }

 private:
  using sides = std::array<working_stack<R>, 2>;

  /// Larger leaves waste less on padding, and smaller ones take less time.
  static divide_tree<R> shape_of(spectral_problem problem, index_t size) {
    const index_t most = (size > 1024 ? largest_leaf : largest_leaf / 2);
    index_t leaves = 1;
    while (leaves * most < size) leaves *= 2;
    divide_tree<R> tree{};
    tree.problem = problem;
    tree.size = static_cast<int>(size);
    tree.block = static_cast<int>(ceil_div(size, leaves));
    tree.padded = static_cast<int>(tree.block * leaves);
    return tree;
  }

  [[nodiscard]] index_t columns() const { return count_ * tree_.padded; }
  [[nodiscard]] index_t blocks() const { return columns() / tree_.block; }

  /// From one allocation, since each costs a GPU about as much as a small kernel.
  void allocate_arrays() {
    const auto carve = [&](auto*&... arrays) {
      const auto bytes = [&](auto* array) { return round_up(columns() * index_t{sizeof(*array)}, 64); };
      arrays_ = k_.template allocate<char>(1, (bytes(arrays) + ...));
      char* next = arrays_.data();
      ((arrays = reinterpret_cast<std::remove_reference_t<decltype(arrays)>>(next), next += bytes(arrays)),
       ...);
    };
    divide_tree<R>& t = tree_;
    carve(t.states, t.pole_counts, t.diagonal, t.off_diagonal, t.values, t.ends, t.keys, t.places, t.sources,
          t.poles, t.z, t.exact_z, t.pole_ends, t.roots);
  }

  [[nodiscard]] sides blocks_for(int wanted) const {
    sides result;
    for (int side = 0; side < wanted; ++side) result[side] = {k_, tree_.block, tree_.block, blocks()};
    return result;
  }

  void merge(int wanted) {
    tree_.block *= 2;
    k_.for_entries(columns(), 1, find_keys<R>{tree_});
    k_.for_items(columns(), sort_poles<R>{{tree_}});
    k_.for_items(columns(), find_roots<R>{{tree_}});
    k_.for_items(columns(), find_exact_z<R>{{tree_}});
    sides mixtures = blocks_for(wanted);
    k_.for_items(columns(), write_mixtures<R>{{tree_}, mixtures[0].ref(), mixtures[1].ref()});
    for (int side = 0; side < wanted; ++side)
      vectors_[side] = mixed(vectors_[side], std::exchange(mixtures[side], {}).ref());
  }

  /// diag(upper, lower) mixture, for each merge. Where a merge is large enough to be worth the wait for its
  /// counts, the columns that it leaves alone are copied.
  [[nodiscard]] working_stack<R> mixed(const working_stack<R>& halves,
                                       const matrix_stack<R>& mixtures) const {
    const index_t size = tree_.block;
    working_stack<R> merged(k_, size, size, blocks());
    const auto multiply = [&](index_t first, index_t count, index_t cols) {
      const auto part = [&](const matrix_stack<R>& all, index_t half) {
        return matrix_stack<R>(all[first], all.spacing, count).block(half * size / 2, 0, size / 2, cols);
      };
      for (const index_t half : {0, 1}) {
        const matrix_stack<R> own(halves.ref()[2 * first + half], 2 * halves.ref().spacing, count);
        gemm(k_, as_is(own), as_is(part(mixtures, half)), part(merged.ref(), half), assigning);
      }
    };
    if (count_ > 1 || size < (K::on_device ? 4096 : 1024)) {
      multiply(0, blocks(), size);
      return merged;
    }
    const std::vector<index_t> counts = fetch(k_, tree_.pole_counts, blocks());
    for (index_t i = 0; i < blocks(); ++i) {
      multiply(i, 1, counts[i]);
      k_.for_entries(
          size, size - counts[i],
          copy_unmixed<R>{tree_.sources + i * size, halves.side_by_side().middle_cols(i * size, size),
                          merged.ref()[i], counts[i]});
    }
    return merged;
  }

  const K& k_;
  index_t count_;
  divide_tree<R> tree_;
  buffer<char> arrays_;
  sides vectors_;
  buffer<R> values_;
  buffer<int> order_;
};

}  // namespace paraxis::detail
