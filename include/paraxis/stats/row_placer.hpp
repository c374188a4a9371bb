#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <tuple>
#include <vector>

#include "paraxis/pca/model.hpp"
#include "paraxis/data/pieces.hpp"
#include "paraxis/backend/common/task_kernels.hpp"
#include "paraxis/stats/pca_interpretation.hpp"
#include "paraxis/stats/tasks.hpp"

namespace paraxis::detail {

/// Places any rows on a PCA's leading axes. It works in units of the first deviation, where squares are safe.
template <task_kernels K>
class row_placer {
 public:
  /// `axes` has one a column, and `deviations` is 0 for a null one.
  row_placer(const K& k, std::vector<column_map> maps, const Eigen::MatrixXd& axes,
             const Eigen::VectorXd& deviations)
      : k_(k),
        deviations_(deviations),
        unit_(std::max(power_of_two_within(deviations[0]), 0x1p-1000)),
        axes_(k.template allocate<double>(axes.rows(), axes.cols())) {
    if (deviations[0] == 0) unit_ = 1;
    for (column_map& map : maps)
      map = for_any_rows({map.prescale, map.origin, map.factor / unit_, map.offset / unit_});
    maps_ = upload(k, maps);
    k.copy(eigen_ref(axes), axes_.ref());
  }

  /// A row that is not finite gets results that are not.
  template <class T>
  [[nodiscard]] row_set place(const matrix_ref<const T>& x, const stage& stage = {}) const {
    const index_t axes = deviations_.size();
    row_set set;
    set.coordinates = eigen_matrix<Eigen::MatrixXd>(x.rows, axes);
    Eigen::MatrixXd squares(x.rows, 2);
    const auto place_piece = [&](index_t first, const matrix_ref<const T>& piece) {
      const mapped_table<T> centred{piece, maps_.data()};
      const buffer<double> out = k_.template allocate<double>(piece.rows, axes + 2, column_major);
      const matrix_ref<double> scores = out.ref().middle_cols(0, axes);
      std::ignore = k_.multiply(centred, axes_.cref(), precision::full, nullptr, scores, {});
      k_.for_items(piece.rows,
                   measure_against_axes<T>{centred, axes_.cref(), scores, out.ref().middle_cols(axes, 2)});
      k_.copy(scores.read_only(), eigen_ref(set.coordinates).middle_rows(first, piece.rows));
      k_.copy(out.cref().middle_cols(axes, 2), eigen_ref(squares).middle_rows(first, piece.rows));
    };
    if (x.rows > 0) for_resident_pieces(k_, x, x.cols + axes + 2, stage, place_piece);

    set.coordinates *= unit_;
    set.distances = squares.col(0).cwiseSqrt() * unit_;
    set.masses.setZero(x.rows);
    set.q_residual = squares.col(1) * unit_ * unit_;
    set.t_squared.setZero(x.rows);
    for (index_t axis = 0; axis < axes && deviations_[axis] > 0; ++axis)
      set.t_squared += (set.coordinates.col(axis) / deviations_[axis]).cwiseAbs2();
    return set;
  }

 private:
  const K& k_;
  Eigen::VectorXd deviations_;
  double unit_;
  buffer<double> axes_;
  buffer<column_map> maps_;
};

}  // namespace paraxis::detail
