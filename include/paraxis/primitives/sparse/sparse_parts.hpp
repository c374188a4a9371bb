#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/primitives/reductions/weighting.hpp"
#include "paraxis/primitives/sparse/sparse_rows.hpp"
#include "paraxis/primitives/sparse/tasks.hpp"

namespace paraxis::detail {

/// Some rows of a table, resident.
template <class T>
struct sparse_part {
  index_t first_row = 0;
  const double* roots = nullptr;  ///< Of these rows' weights, or null.
  sparse_ref<T> rows{};
  sparse_buffer<T> columns{};  ///< Those of [X 1], for a pass that asked for them.
  sparse_buffer<T> copy{};     ///< What `rows` points to, unless that is the table itself.
};

/// One rank's rows as a series of parts. On a CPU there is one. A GPU's are short enough for a strip of their
/// rows to stay in its cache; they are kept between passes if they fit the budget, and else made again.
template <class T, class K>
class sparse_parts {
 public:
  using visitor = std::function<void(const sparse_part<T>&)>;

  /// Throws `invalid_input` for a bad offset, index or weight.
  sparse_parts(const context<K>& where, const sparse_ref<T>& x, const weights_ref& weights) : k_(where.k) {
    require_placed(k_, x);
    const double room = room_on_device(where, x);
    are_kept_ = bytes_per_entry * static_cast<double>(x.entries) <= room;
    rows_ = are_kept_ || x.on_device ? std::make_shared<sparse_rows<T>>(k_, x)
                                     : std::make_shared<sparse_rows<T>>(host_executor(), x);
    weights_ = std::make_shared<weighting>(weigh_part(k_, weights, x.rows));
    cut(are_kept_ ? x.entries : static_cast<index_t>(room / bytes_per_entry));
  }

  /// The same table, with each column times its prescale. That takes a copy of the entries.
  sparse_parts(const sparse_parts& other, const std::vector<double>& prescales)
      : k_(other.k_),
        rows_(other.rows_),
        weights_(other.weights_),
        prescales_(upload(k_, prescales)),
        are_kept_(other.are_kept_),
        starts_(other.starts_),
        parts_(other.parts_.size()) {}

  [[nodiscard]] const K& executor() const { return k_; }
  [[nodiscard]] index_t rows() const { return rows_->ref().rows; }
  [[nodiscard]] index_t cols() const { return rows_->ref().cols; }
  [[nodiscard]] index_t entries() const { return rows_->ref().stored(); }
  [[nodiscard]] index_t count() const { return std::ssize(parts_); }
  [[nodiscard]] bool are_kept() const { return are_kept_; }
  [[nodiscard]] const weighting& weights() const { return *weights_; }
  /// All the rows, which are on the host if a device has no room for them.
  [[nodiscard]] const sparse_ref<T>& whole() const { return rows_->ref(); }
  /// Each part's first row, and then the number of rows.
  [[nodiscard]] const std::vector<index_t>& starts() const { return starts_; }

  /// Whether columns are summed by scattering the one part's rows.
  [[nodiscard]] bool scatters() const {
    if constexpr (K::on_device) {
      return false;
    } else {
      return scattering_pays(k_, cols(), entries());
    }
  }

  /// Visits the parts in order. With `column_major`, they have their compressed columns too.
  void for_each(storage_order needed, const visitor& visit, const stage& stage = {}) {
    for (index_t number = 0; number < count(); ++number) {
      stage.report(number, count());
      sparse_part<T> passing;
      sparse_part<T>& part = are_kept_ ? parts_[number] : passing;
      if (part.rows.rows == 0) part = load(number);
      if (needed == column_major && part.columns.ref().rows == 0) part.columns = columns_of(part);
      visit(part);
    }
    stage.report(1.0);
  }

  /// The same, with compressed columns. A CPU's one part is cut into bands that suit its caches.
  void for_each_band(const visitor& visit, const stage& stage) {
    if (K::on_device) return for_each(column_major, visit, stage);
    for_each(row_major, [&](const sparse_part<T>& whole) {
      // Each band costs a pass over the pairs of columns.
      const index_t wanted = ceil_div(entries() + 1, std::max<index_t>(1 << 19, cols() * cols() / 8));
      const partition bands = partition::into(rows(), wanted, 1);
      for (index_t i = 0; i < bands.count(); ++i) {
        stage.report(i, bands.count());
        const index_t top = bands.first(i);
        sparse_part<T> band{top, roots_from(top), middle_lines(k_, whole.rows, top, bands.size(i))};
        band.columns = columns_of(band);
        visit(band);
      }
    });
    stage.report(1.0);
  }

  /// Of entries that share a row.
  [[nodiscard]] double pairs() const {
    const auto count_on = [&](const auto& k) {
      const partition runs{rows(), 1 << 12};
      const buffer<double> counts = k.template allocate<double>(runs.count(), 1);
      k.for_items(runs.count(), count_pairs{rows_->ref().offsets, runs, counts.data()});
      const std::vector<double> each = fetch(k, counts);
      return std::accumulate(each.begin(), each.end(), 0.0);
    };
    return rows_->ref().on_device ? count_on(k_) : count_on(host_executor());
  }

  /// Calls `use(cols, values)` on resident, dense copies of the wanted columns, a few at a time.
  void for_dense_columns(const std::vector<index_t>& wanted,
                         const std::function<void(const index_t*, const matrix_ref<const T>&)>& use) {
    const partition groups{std::ssize(wanted), 32};
    for (index_t group = 0; group < groups.count(); ++group) {
      const index_t* const first = wanted.data() + groups.first(group);
      const buffer<index_t> cols = upload(k_, std::vector(first, first + groups.size(group)));
      const buffer<T> dense = k_.template allocate<T>(rows(), groups.size(group), column_major);
      for_each(row_major, [&](const sparse_part<T>& part) {
        const matrix_ref<T> out = dense.ref().middle_rows(part.first_row, part.rows.rows);
        k_.for_entries(out.rows, out.cols, expand_columns<T>{part.rows, cols.data(), out});
      });
      use(first, packed_ref<const T>(dense.data(), rows(), groups.size(group), column_major, K::on_device));
    }
  }

 private:
  /// For the entry, its transposed copy, and the two sides of the sort that makes it.
  static constexpr double bytes_per_entry = 4 * (sizeof(T) + sizeof(index_t));
  static constexpr index_t cached_rows = 1 << 17;

  static double room_on_device(const context<K>& where, const sparse_ref<T>& x) {
    constexpr double surely_fits = 1 << 29;
    const double needed = bytes_per_entry * static_cast<double>(x.entries);
    if constexpr (K::on_device) {
      const double allowed = where.memory_budget > 0 ? static_cast<double>(where.memory_budget) : needed;
      return allowed <= surely_fits ? allowed : std::min(allowed, 0.9 * where.k.spare_bytes());
    }
    return needed;
  }

  void cut(index_t most_entries) {
    const sparse_ref<T>& x = rows_->ref();
    const auto offset = [&](index_t row) { return read_index(k_, x.offsets, row, x.on_device); };
    // Each part costs a pass over the columns' sums, so a wide table has taller ones.
    const index_t most_rows = K::on_device ? std::max(cached_rows, x.cols) : std::max<index_t>(x.rows, 1);
    const index_t height = partition::into(x.rows, ceil_div(x.rows, most_rows), 1).piece;
    while (starts_.back() < x.rows) {
      const index_t top = starts_.back();
      index_t bottom = std::min(top + height, x.rows);
      if (most_entries < x.stored()) {
        const index_t limit = offset(top) + most_entries;
        bottom = first_not(top + 1, bottom, [&](index_t row) { return offset(row + 1) <= limit; });
      }
      starts_.push_back(bottom);
    }
    parts_.resize(starts_.size() - 1);
  }

  [[nodiscard]] const double* roots_from(index_t row) const {
    return weights_->roots.data() != nullptr ? weights_->roots.data() + row : nullptr;
  }

  [[nodiscard]] sparse_part<T> load(index_t number) const {
    const index_t top = starts_[number];
    sparse_part<T> part{top, roots_from(top), middle_lines(k_, rows_->ref(), top, starts_[number + 1] - top)};
    if (part.rows.on_device == K::on_device && prescales_.data() == nullptr) return part;
    part.copy = resident_copy(k_, part.rows);
    part.rows = part.copy.ref();
    if (prescales_.data() != nullptr)
      k_.for_entries(part.rows.entries, 1,
                     prescale_values<T>{part.rows, prescales_.data(), part.copy.output().values});
    return part;
  }

  [[nodiscard]] sparse_buffer<T> columns_of(const sparse_part<T>& part) const {
    const sparse_ref<T>& x = part.rows;
    sparse_buffer<T> columns(k_, x.rows, x.cols + 1, x.stored() + x.rows, column_major);
    transpose_lines(k_, x, columns.output());
    const index_t first = weights_->rows.positive < rows() ? 0 : x.stored();
    k_.for_entries(columns.ref().entries - first, 1,
                   complete_columns<T>{columns.ref(), columns.output(), {part.roots}, first});
    return columns;
  }

  K k_;
  std::shared_ptr<const sparse_rows<T>> rows_;  ///< On the host, if a device has no room for them.
  std::shared_ptr<const weighting> weights_;
  buffer<double> prescales_;
  bool are_kept_ = true;
  std::vector<index_t> starts_{0};
  std::vector<sparse_part<T>> parts_;
};

/// Whether values with this prescale could overflow or underflow in products, unless they are scaled first.
inline bool is_extreme(double prescale) {
  return prescale < 0x1p-200 || prescale > 0x1p200;
}

}  // namespace paraxis::detail
