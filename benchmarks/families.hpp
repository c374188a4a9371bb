#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "outcome.hpp"
#include "peer.hpp"

// A family is a folder of rows. To add one, list it here and in CMakeLists.txt, and give it a server in
// peers/serve.py if it has peers in Python.
namespace paraxis::bench {

struct runnable_row {
  std::string name;
  bool needs_gpu = false;
  std::function<outcome()> run;  ///< Throws where our answer is wrong.
};

namespace pca_family {
std::vector<runnable_row> runnable_rows(const peer_process& python);
}

namespace svd_family {
std::vector<runnable_row> runnable_rows(const peer_process& python);
}

namespace kmeans_family {
std::vector<runnable_row> runnable_rows(const peer_process& python);
}

namespace cmace_family {
std::vector<runnable_row> runnable_rows(const peer_process& python);
}

namespace stats_family {
std::vector<runnable_row> runnable_rows(const peer_process& python);
}

namespace csv_family {
std::vector<runnable_row> runnable_rows(const peer_process& python);
}

namespace scaling_family {
std::vector<runnable_row> runnable_rows(const peer_process& python);
}

inline constexpr std::array families{
    &pca_family::runnable_rows,     &svd_family::runnable_rows,   &kmeans_family::runnable_rows,
    &cmace_family::runnable_rows,   &stats_family::runnable_rows,
#ifdef PARAXIS_BENCH_IO
    &csv_family::runnable_rows,
#endif
#ifdef PARAXIS_PROGRAM
    &scaling_family::runnable_rows,
#endif
};

}  // namespace paraxis::bench
