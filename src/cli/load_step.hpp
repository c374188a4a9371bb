#pragma once

#include <paraxis/io/model.hpp>

#include "model_step.hpp"
#include "with_backend.hpp"

namespace cli {

/// Calls `make` with the file's `Facade`, in its own real type and on the chosen back end.
template <template <class, class> class Facade, class Make>
model_step load_step(const paraxis::io::model_file& file, const backend_settings& backend, Make make) {
  return with_backend(backend, [&]<class Backend>(const Backend& chosen) -> model_step {
    if (file.scalar() == "float32") return make(0.0F, file.get<Facade<float, Backend>>(chosen));
    return make(0.0, file.get<Facade<double, Backend>>(chosen));
  });
}

}  // namespace cli
