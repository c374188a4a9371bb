#include <cmath>
#include <vector>

#include "support/rig.hpp"
#include "support/samples.hpp"

namespace paraxis::test {
namespace {

BACKEND_TEST("copy moves every entry between any layouts and memories", "[kernels]") {
  const auto k = on.executor();
  for (const shape size : {shape{1, 1}, {1, 70}, {70, 1}, {33, 17}, {301, 257}}) {
    const matrix x = rounded<T>(random_matrix(size));
    for (const layout from : every_layout) {
      const auto source = on.table(x, from);
      for (const layout to : layouts_in_turn(size.rows + static_cast<int>(from.lines))) {
        for (const bool to_device : on.memories()) {
          CAPTURE(size, from, to, to_device);
          const placed<T> target(size, to, to_device);
          k.copy(source.cref(), target.ref());
          k.finish();
          CHECK(equal(target.read(), x));
        }
      }
    }
  }
}

BACKEND_TEST("total_columns gives the sums and extremes of the rows that count", "[kernels]") {
  for (const sample& table : awkward_samples<T>()) {
    for (const layout how : table.layouts) {
      CAPTURE(table, how);
      const auto totals = total_columns(on.executor(), placed_sample(on, table, how).z(), {});
      CHECK(are_totals_of(totals, table, sum_error(table.size().rows)));
    }
  }
}

BACKEND_TEST("total_columns lets a NaN or an infinity show in its column's sum alone", "[kernels]") {
  for (const double bad : {not_a_number, infinity, -infinity}) {
    matrix x = random_matrix({700, 3});
    x(699, 1) = bad;
    for (const layout how : layouts_in_turn(0)) {
      const auto totals = total_columns(on.executor(), detail::unmapped(on.table(x, how).cref()), {});
      CHECK(std::isfinite(totals[0].sum));
      CHECK(!std::isfinite(totals[1].sum));
      CHECK(std::isfinite(totals[2].sum));
    }
  }
}

BACKEND_TEST("find_non_finite finds the first in row order, among the rows that count", "[kernels]") {
  for (const layout how : every_layout) {
    CAPTURE(how);
    sample table = make_sample<T>({700, 33}, reading::mapped_and_weighted);
    const auto first_found = [&] {
      const auto found = find_non_finite(on.executor(), placed_sample(on, table, how).z());
      return found ? std::vector{found->row, found->col} : std::vector<index_t>{};
    };
    CHECK(first_found().empty());
    table.values(699, 32) = -infinity;
    CHECK(first_found() == std::vector<index_t>{699, 32});
    table.values(301, 0) = not_a_number;
    table.values(300, 20) = not_a_number;
    table.values(300, 17) = infinity;
    CHECK(first_found() == std::vector<index_t>{300, 17});
    table.values(0, 0) = not_a_number;
    CHECK(first_found() == std::vector<index_t>{0, 0});
  }
}

BACKEND_TEST("root_weights takes roots, and counts the positive and the faint rows", "[kernels]") {
  for (const index_t rows : {3, 1000, 70001}) {
    vector weights = random_weights(rows);
    weights[1] = 0x1p-60;
    const index_t skipped = (rows + 4) / 7;
    const matrix expected = affine(weights, 0.25).cwiseSqrt();
    for (const layout how : {layout{}, layout{row_major, spacing::misaligned}}) {
      CAPTURE(rows, how);
      const auto k = on.executor();
      const placed<T> column(weights, how, on.on_device);
      const placed<double> roots(shape{rows, 1}, {}, on.on_device);
      const detail::weight_counts counts = root_weights(k, column.cref(), 0.25, roots.data());
      k.finish();
      CHECK(counts.positive == rows - skipped);
      CHECK(counts.faint == 1);
      CHECK(equal(roots.read(), expected));
    }
  }
}

template <class U, class T, class K>
void check_written(const K& k, const placed_sample<T>& from, const sample& table, const placed<U>& out) {
  CHECK(write_table(k, from.z(), out.ref(), {}));
  k.finish();
  CHECK(near(out.read(), table.z, affine(table.magnitudes, 3 * epsilon<double>), epsilon<U>));
}

BACKEND_TEST("write_table stores a table as it reads, in either type and any layout", "[kernels]") {
  index_t turn = 0;
  for (const sample& table : awkward_samples<T>()) {
    for (const layout from : table.layouts) {
      const placed_sample source(on, table, from);
      const layout to = every_layout[turn++ % 7 % 6];  // Falls out of step with the table's layouts.
      for (const bool to_device : on.memories()) {
        CAPTURE(table, from, to, to_device);
        if (turn % 5 < 2) {
          check_written(on.executor(), source, table, placed<float>(table.size(), to, to_device));
        } else {
          check_written(on.executor(), source, table, placed<double>(table.size(), to, to_device));
        }
      }
    }
  }
}

BACKEND_TEST("write_table works in place", "[kernels]") {
  for (const shape size : {shape{1, 1}, {37, 7}, {700, 65}, {3, 1100}}) {
    const sample table = make_sample<T>(size, reading::mapped_and_weighted);
    for (const layout how : every_layout) {
      CAPTURE(size, how);
      const placed_sample source(on, table, how);
      check_written(on.executor(), source, table, source.values);
    }
  }
}

BACKEND_TEST("write_table says when what it wrote is not finite", "[kernels]") {
  const auto k = on.executor();
  for (const layout how : layouts_in_turn(2)) {
    for (const double last : {not_a_number, -infinity, 3e38}) {
      CAPTURE(how, last);
      sample table = make_sample<T>({130, 18}, reading::mapped);
      table.values(129, 17) = last;  // This column's map more than doubles it.
      const placed_sample source(on, table, how);
      CHECK(!write_table(k, source.z(), placed<float>(table.size(), how, on.on_device).ref(), {}));
      CHECK(write_table(k, source.z(), placed<double>(table.size(), how, on.on_device).ref(), {}) ==
            std::isfinite(last));
    }
  }
}

}  // namespace
}  // namespace paraxis::test
