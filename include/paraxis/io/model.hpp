#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <filesystem>
#include <utility>

#include "paraxis/cmace/saved_layout.hpp"
#include "paraxis/eigh/saved_layout.hpp"
#include "paraxis/io/model_file.hpp"
#include "paraxis/kmeans/batched/saved_layout.hpp"
#include "paraxis/kmeans/saved_layout.hpp"
#include "paraxis/pca/saved_layout.hpp"
#include "paraxis/stats/scalers/saved_layout.hpp"
#include "paraxis/svd/batched/saved_layout.hpp"
#include "paraxis/svd/saved_layout.hpp"

namespace paraxis::io {

template <class Model>
model_file& model_file::add(const Model& model) & {
  append(detail::saved_layout<Model>::record_of(model));
  return *this;
}

template <class Model>
Model model_file::get(const detail::backend_of<Model>& backend) const {
  using layout = detail::saved_layout<Model>;
  const detail::model_record& record = find(layout::kind, layout::scalar);
  try {
    Model model = layout::restore(record, backend);
    if (record.lacks_checksum) record.require_plausible();
    return model;
  } catch (const invalid_input& fault) {
    refuse_damage(fault.what());
  }
}

/// Writes any fitted facade or scaler as a safetensors file, which appears whole or not at all. Throws
/// `not_fitted` if it has no result, `invalid_input` if the path cannot be written, and `error` if the
/// writing fails.
template <class Model>
void save(const Model& model, const std::filesystem::path& path, model_info info = {}) {
  model_file file;
  file.info() = std::move(info);
  file.add(model).save(path);
}

/// A file's one model, on any back end. Throws `invalid_input` if the file is not a whole `Model` of its
/// scalar type.
template <class Model>
[[nodiscard]] Model load(const std::filesystem::path& path, const detail::backend_of<Model>& backend = {}) {
  const model_file file(path);
  // One of them alone would be given rows that the others have not prepared.
  detail::require(file.kinds().size() == 1, path, " holds ", file.kinds().size(),
                  " models that are applied in turn; open it as a model_file, and get each");
  return file.get<Model>(backend);
}

}  // namespace paraxis::io

PARAXIS_END_HEADER
