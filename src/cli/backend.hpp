#pragma once

#include <cstdint>
#include <optional>
#include <paraxis/backend/serial.hpp>
#include <string_view>

#include "command.hpp"

namespace cli {

enum class backend_kind { serial, openmp, cuda };

std::string_view name_of(backend_kind kind);

struct backend_settings {
  backend_kind kind = backend_kind::openmp;
  int threads = 0;
  paraxis::simd_level simd = paraxis::simd_level::automatic;
  std::uint64_t seed = 0;
  std::optional<index_t> memory;

  // For a table in pieces, `memory` is split between these.
  [[nodiscard]] index_t reading_memory() const { return memory ? *memory / 4 : index_t{64} << 20U; }
  [[nodiscard]] index_t library_memory() const { return memory ? *memory - reading_memory() : 0; }
};

flag_group backend_flags(backend_settings& settings);

/// Throws `backend_error` if the back end cannot run. A GPU's runtime starts here, outside any timing.
void start_backend(const backend_settings& settings);

}  // namespace cli
