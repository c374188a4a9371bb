#pragma once

#include <nanobind/nanobind.h>

namespace paraxis::python {

// Each adds its names to the module. paraxis/_native.pyi declares them.
void bind_table(nanobind::module_& module);
void bind_model_file(nanobind::module_& module);
void bind_pca(nanobind::module_& module);
void bind_truncated_svd(nanobind::module_& module);
void bind_kmeans(nanobind::module_& module);
void bind_scalers(nanobind::module_& module);
void bind_filters(nanobind::module_& module);
void bind_linalg(nanobind::module_& module);
void bind_statistics(nanobind::module_& module);

}  // namespace paraxis::python
