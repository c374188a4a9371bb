#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numbers>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/cmace/correntropy_tasks.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/cmace/cpu/gaussian.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

// The CPU's forms of the tasks that spend their time in exp, log and cos.
namespace paraxis::detail::cpu {

PARAXIS_INLINE void run_task(const executor& cpu, const compare_signal_pair& task) {
  const partition runs{task.count, index_t{1} << 15};
  std::vector<std::array<double, 2>> sums(runs.count());
  cpu.for_each(runs.count(), {}, [&](index_t run, int /*worker*/) {
    sums[run] = with_simd(cpu.simd, [&](auto isa) {
      return sum_kernel(isa, task.a + runs.first(run), task.b + runs.first(run), runs.size(run),
                        1 / task.sigma);
    });
  });
  std::array<double, 2> total{};
  for (const auto& [kernel, lack] : sums) total = {total[0] + kernel, total[1] + lack};
  task.put(total[0], total[1]);
}

PARAXIS_INLINE void run_task(const executor& cpu, const normal_draws& task) {
  constexpr index_t work_of_a_draw = 8;
  const index_t cols = task.to.cols;
  cpu.for_rows(task.to.rows * cols, work_of_a_draw, [&](index_t first, index_t count) {
    with_simd(cpu.simd, [&](auto isa) {
      for (index_t row = first / cols; row * cols < first + count; ++row)
        draw_normals(isa, task, row, std::max<index_t>(first - row * cols, 0),
                     std::min(first + count - row * cols, cols));
    });
  });
}

}  // namespace paraxis::detail::cpu
