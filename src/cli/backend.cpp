#include "backend.hpp"

#include "console.hpp"
#include "memory_size.hpp"
#include "with_backend.hpp"

namespace cli {
namespace {

using paraxis::backend_error;
using paraxis::simd_level;

/// Starts this rank's GPU now, so that a missing one is reported before the input is read.
void start_gpu([[maybe_unused]] const backend_settings& settings) {
#ifdef PARAXIS_CLI_CUDA
  try {
    with_backend(settings, []<class Backend>([[maybe_unused]] const Backend& chosen) {
      if constexpr (std::same_as<Backend, paraxis::cuda_backend>) paraxis::require_cuda(chosen);
    });
  } catch (const backend_error& fault) {
    throw backend_error(sentence("--backend cuda found no usable GPU: ", fault.what()));
  }
#else
  throw backend_error("--backend cuda cannot run: this paraxis was built without CUDA");
#endif
}

}  // namespace

std::string_view name_of(backend_kind kind) {
  if (kind == backend_kind::serial) return "serial";
  return kind == backend_kind::openmp ? "openmp" : "cuda";
}

flag_group backend_flags(backend_settings& settings) {
  return {
      "Computing",
      {choice_flag<backend_kind>("--backend", "Where to compute (default openmp)", settings.kind,
                                 {backend_kind::serial, backend_kind::openmp, backend_kind::cuda}),
       number_flag<int>("--threads", "N", "Threads for openmp (default: every core that it may use)",
                        settings.threads, 1),
       choice_flag<simd_level>("--simd", "The CPU's instruction set (default: the best that it has)",
                               settings.simd,
                               {simd_level::automatic, simd_level::baseline, simd_level::avx2,
                                simd_level::avx512, simd_level::vnni, simd_level::amx}),
       memory_flag(settings.memory),
       number_flag<std::uint64_t>("--seed", "N", "Seed of any random choices (default 0)", settings.seed)}};
}

void start_backend(const backend_settings& settings) {
  if (settings.threads > 1 && settings.kind != backend_kind::openmp) {
    print_note(sentence("--threads has no effect on --backend ", name_of(settings.kind)));
  }
  if (settings.kind == backend_kind::cuda) {
    start_gpu(settings);
    if (settings.simd != simd_level::automatic) print_note("--simd has no effect on --backend cuda");
  } else if (!paraxis::simd_supported(settings.simd)) {
    throw backend_error(sentence("--simd ", name_of(settings.simd), " cannot run on this processor"));
  }
}

}  // namespace cli
