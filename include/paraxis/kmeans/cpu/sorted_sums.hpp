#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "paraxis/backend/cpu/scratch.hpp"
#include "paraxis/kmeans/cpu/cluster_sums.hpp"
#include "paraxis/kmeans/cpu/row_reader.hpp"
#include "paraxis/kmeans/sparse/kernels.hpp"

namespace paraxis::detail::cpu {

/// Sums a table's rows by cluster after a stable sort by label, so that it needs no partial sums. A cluster's
/// rows are added in order, by one thread.
template <class T>
class sorted_sums {
 public:
  /// Whether rows are long enough to be read in any order, and the partial sums of `cluster_sums` would be
  /// few and either outgrow the cache or rival the table. The two add in different orders, so the number of
  /// threads has no say.
  static bool suits(const cluster_table<T>& table, index_t clusters) {
    const bool are_large = clusters * table.cols() >= index_t{1} << 17 || table.rows() < 8 * clusters;
    return are_large && clusters >= 256 && table.cols() >= 32 && table.values.col_stride == 1 &&
           !table.sums_logs && cluster_sums<T>::segments_for(table, clusters).count() < 32;
  }

  /// If `is_repeated`, a cluster that has the same rows as the time before is not summed again.
  sorted_sums(const executor& cpu, const cluster_table<T>& table, index_t clusters, bool is_repeated)
      : cpu_(cpu), table_(table), reader_(cpu.simd, table), clusters_(clusters) {
    if (is_repeated) kept_sums_ = host_buffer<double>(clusters, table.cols() + 1);
  }

  void compute(double* sums, const int* labels) {
    const bool keeps = kept_sums_.data() != nullptr;
    if (keeps) std::swap(now_, before_);
    sort(labels);
    const index_t width = table_.cols() + 1;
    const index_t work = width * ceil_div(table_.rows() + clusters_, clusters_);
    cpu_.for_rows(clusters_, work, [&](index_t first, index_t count) {
      T* scratch = thread_scratch::get<T>(reader_.stride());
      for (index_t cluster = first; cluster < first + count; ++cluster) {
        double* to = (keeps ? kept_sums_.data() : sums) + cluster * width;
        if (!is_unchanged(cluster)) sum_cluster(cluster, scratch, to);
        if (keeps) std::copy_n(to, width, sums + cluster * width);
      }
    });
  }

 private:
  /// The rows that count, by cluster.
  struct members {
    buffer<index_t> rows;
    std::vector<index_t> starts;  ///< Each cluster's place in `rows`, and then the end.

    [[nodiscard]] const index_t* of(index_t cluster) const { return rows.data() + starts[cluster]; }
  };

  /// A counting sort, in which each piece of the table has counts of its own.
  void sort(const int* labels) {
    if (now_.starts.empty()) {
      now_.rows = host_buffer<index_t>(table_.rows(), 1);
      now_.starts.resize(clusters_ + 1);
    }
    const partition pieces =
        partition::into(table_.rows(), cpu_.threads, std::max<index_t>(8 * clusters_, 1 << 14));
    std::vector<index_t> places(pieces.count() * clusters_);
    const auto for_members = [&](const auto& use) {
      cpu_.for_each(pieces.count(), {}, [&](index_t piece, int /*worker*/) {
        index_t* own = &places[piece * clusters_];
        const index_t end = pieces.first(piece) + pieces.size(piece);
        for (index_t row = pieces.first(piece); row < end; ++row) {
          if (labels[row] != no_cluster && table_.weight(row) != 0) use(row, own[labels[row]]++);
        }
      });
    };
    for_members([](index_t /*row*/, index_t /*place*/) {});
    index_t total = 0;
    for (index_t cluster = 0; cluster < clusters_; ++cluster) {
      for (index_t piece = 0; piece < pieces.count(); ++piece)
        total += std::exchange(places[piece * clusters_ + cluster], total);
      now_.starts[cluster + 1] = total;
    }
    for_members([rows = now_.rows.data()](index_t row, index_t place) { rows[place] = row; });
  }

  [[nodiscard]] bool is_unchanged(index_t cluster) const {
    return !before_.starts.empty() &&
           std::equal(now_.of(cluster), now_.of(cluster + 1), before_.of(cluster), before_.of(cluster + 1));
  }

  void sum_cluster(index_t cluster, T* scratch, double* to) const {
    const index_t ahead = ceil_div(4096, table_.cols() * table_.values.entry_bytes());
    std::fill_n(to, table_.cols() + 1, 0.0);
    for (const index_t* row = now_.of(cluster); row < now_.of(cluster + 1); ++row) {
      if (now_.of(clusters_) - row > ahead) reader_.prefetch(row[ahead]);
      const T* values = nullptr;
      reader_.read({*row, 1}, scratch, &values);
      with_simd(cpu_.simd,
                [&](auto isa) { add_row(isa, values, table_.cols(), table_.base, table_.weight(*row), to); });
    }
  }

  executor cpu_;
  cluster_table<T> table_;
  row_reader<T> reader_;
  index_t clusters_;
  members now_;
  members before_;
  buffer<double> kept_sums_;
};

template <class T>
void sum_clusters(const executor& cpu, const cluster_table<T>& table, const int* labels,
                  const matrix_ref<double>& sums) {
  if (table.is_sparse()) return sum_sparse_clusters(cpu, table, labels, sums);
  if (sorted_sums<T>::suits(table, sums.rows))
    return sorted_sums<T>(cpu, table, sums.rows, false).compute(sums.data, labels);
  cluster_sums<T>(cpu, table, sums.rows).compute(sums.data, labels);
}

}  // namespace paraxis::detail::cpu
