#include "loaded_model.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "cmace_fit.hpp"
#include "kmeans_fit.hpp"
#include "matrix_fit.hpp"
#include "pca_fit.hpp"

namespace cli {
namespace {

using step_loader = model_step (*)(const paraxis::io::model_file&, const backend_settings&);

const std::map<std::string, step_loader> loaders{{"pca", load_pca},
                                                 {"kmeans", load_kmeans},
                                                 {"minmax_scaler", load_minmax_scaler},
                                                 {"standard_scaler", load_standard_scaler},
                                                 {"svd", load_svd},
                                                 {"eigh", load_eigh},
                                                 {"random_projection", load_projection},
                                                 {"cmace", load_cmace},
                                                 {"mace", load_mace},
                                                 {"cmace_bank", load_cmace_bank},
                                                 {"mace_bank", load_mace_bank}};

}  // namespace

loaded_model::loaded_model(const std::string& path, const backend_settings& backend)
    : loaded_model(paraxis::io::model_file(path), backend, quote(path)) {}

loaded_model::loaded_model(paraxis::io::model_file file, const backend_settings& backend,
                           const std::string& name)
    : file_(std::move(file)) {
  for (const std::string& kind : file_.kinds()) {
    const auto loader = loaders.find(kind);
    if (loader == loaders.end()) refuse(name, " holds ", quote(kind), ", which does not apply to rows");
    steps_.push_back(loader->second(file_, backend));
  }
}

void loaded_model::ask_for_nearest(index_t m) {
  if (!steps_.back().nearest)
    refuse("--nearest needs a k-means model, but this one is ", quote(kinds().back()));
  steps_.back() = steps_.back().nearest(m);
}

const model_step& loaded_model::searching_filter() const {
  const std::string last = kinds().back();
  if (last != "cmace" && last != "mace")
    refuse("a search needs one cmace or mace filter, but this model is ", quote(last));
  if (steps_.size() > 1)
    refuse("a search needs a filter of the pixels themselves, but this one follows ", quote(kinds().front()));
  if (!steps_.front().search)
    refuse("a search needs the filter's width and height, and this one was saved without a shape");
  return steps_.front();
}

row_results loaded_model::map(const any_matrix& rows) const {
  return finish(steps_.front().map(rows));
}

row_results loaded_model::map(const any_sparse& rows) const {
  return finish(steps_.front().map_sparse(rows));
}

row_results loaded_model::finish(row_results results) const {
  for (auto step = steps_.begin() + 1; step != steps_.end(); ++step) {
    const any_matrix* values = std::get_if<any_matrix>(&results);
    if (values == nullptr) refuse("the model goes on after a step that gives labels");
    results = step->map(*values);
  }
  return results;
}

dtype loaded_model::type() const {
  return file_.scalar() == "float32" || file_.scalar() == "complex64" ? dtype::f32 : dtype::f64;
}

bool loaded_model::takes_images() const {
  return file_.kinds().back().find("mace") != std::string::npos;
}

model_inputs loaded_model::inputs() const {
  return {file_.inputs(), file_.info().columns,
          fills_missing_cells() ? noted_means(file_) : steps_.front().means, noted_places(file_)};
}

image_preparation loaded_model::preparation() const {
  image_preparation noted = noted_preparation(file_);
  if (!noted.shape) noted.shape = steps_.front().shape;
  return noted;
}

std::vector<std::string> loaded_model::headings() const {
  const auto last = std::find_if(steps_.rbegin(), steps_.rend(),
                                 [](const model_step& step) { return !step.headings.empty(); });
  if (last != steps_.rend()) return last->headings;
  return file_.info().columns.empty() ? numbered("X", file_.inputs()) : file_.info().columns;
}

}  // namespace cli
