#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>

#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/kmeans/sparse/kernels.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/kmeans/sparse/cpu/multiply_rows.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

template <class T, class P>
void multiply_rows(const executor& cpu, const cluster_table<T>& table, const row_products<P>& job) {
  cpu.for_rows(table.rows(), 16 * job.panel.cols, [&](index_t first, index_t count) {
    table.sparse.columns.visit([&](const auto* columns) {
      with_simd(cpu.simd, [&](auto isa) {
        for (index_t row = first; row < first + count; ++row) multiply_row(isa, table, columns, row, job);
      });
    });
  });
}

}  // namespace paraxis::detail::cpu
