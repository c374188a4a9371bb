#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "outcome.hpp"
#include "peer.hpp"
#include "place.hpp"

// A family is a folder of rows. To add one, list it here and in CMakeLists.txt, and give it a server in
// peers/serve.py if it has peers in Python.
namespace paraxis::bench {

struct runnable_row {
  std::string name;
  place where = place::cpu;
  bool is_default = true;
  std::function<outcome()> run;  ///< Throws where our answer is wrong.
};

struct run_setup {
  const peer_process& python;
  bool is_quick = false;  ///< Rows then have smaller shapes, which their names give.

  [[nodiscard]] schedule plan() const { return is_quick ? quick_runs : schedule{}; }
};

namespace pca_family {
std::vector<runnable_row> runnable_rows(const run_setup& setup);
}

namespace iris_family {
std::vector<runnable_row> runnable_rows(const run_setup& setup);
}

namespace svd_family {
std::vector<runnable_row> runnable_rows(const run_setup& setup);
}

namespace kmeans_family {
std::vector<runnable_row> runnable_rows(const run_setup& setup);
}

namespace vectors_family {
std::vector<runnable_row> runnable_rows(const run_setup& setup);
}

namespace axes_family {
std::vector<runnable_row> runnable_rows(const run_setup& setup);
}

namespace cmace_family {
std::vector<runnable_row> runnable_rows(const run_setup& setup);
}

namespace stats_family {
std::vector<runnable_row> runnable_rows(const run_setup& setup);
}

namespace csv_family {
std::vector<runnable_row> runnable_rows(const run_setup& setup);
}

namespace scaling_family {
std::vector<runnable_row> runnable_rows(const run_setup& setup);
}

namespace threads_family {
std::vector<runnable_row> runnable_rows(const run_setup& setup);
}

inline constexpr std::array families{
    &iris_family::runnable_rows,    &pca_family::runnable_rows,     &svd_family::runnable_rows,
    &kmeans_family::runnable_rows,  &vectors_family::runnable_rows, &cmace_family::runnable_rows,
    &stats_family::runnable_rows,   &threads_family::runnable_rows, &axes_family::runnable_rows,
#ifdef PARAXIS_BENCH_IO
    &csv_family::runnable_rows,
#endif
#ifdef PARAXIS_PROGRAM
    &scaling_family::runnable_rows,
#endif
};

}  // namespace paraxis::bench
