#include "svd_products.hpp"

#include <variant>
#include <vector>

#include "console.hpp"

namespace cli {
namespace {

std::string flag_of(svd_product product) {
  if (product == svd_product::pseudo_inverse) return "--pseudo-inverse";
  if (product == svd_product::approximation) return "--approximation";
  return product == svd_product::null_space ? "--null-space" : "--left-null-space";
}

bool is_basis(svd_product product) {
  return product == svd_product::null_space || product == svd_product::left_null_space;
}

std::vector<std::string> or_numbered(std::vector<std::string> labels, const std::string& prefix,
                                     index_t count) {
  if (labels.empty()) return numbered(prefix, count);
  return labels;
}

void write_product(svd_product product, const any_matrix& values, const selection& part, matrix_file& file) {
  const index_t cols = std::visit([](const auto& x) { return x.view.cols(); }, values);
  if (product == svd_product::approximation)
    return file.write(values, or_numbered(part.variable_labels(), "X", cols), part.row_labels());
  if (product == svd_product::pseudo_inverse)
    return file.write(values, or_numbered(part.row_labels(), "R", cols), part.variable_labels());

  const bool is_left = product == svd_product::left_null_space;
  if (cols == 0) {
    print_note(sentence("the matrix's ", is_left ? "rows" : "columns", " are independent, so ",
                        flag_of(product),
                        " has no vectors to write; --rank-tolerance sets which singular values count as 0"));
  }
  file.write(values, numbered("N", cols), is_left ? part.row_labels() : part.variable_labels());
}

}  // namespace

flag_group product_flags(product_paths& paths) {
  const auto out_flag = [&paths](svd_product product, const char* help) -> flag {
    return {flag_of(product), "OUT", help,
            [&paths, product](const std::string& path) { paths[product] = path; }};
  };
  return {"Made from the factors (OUT is a .csv or .npy file)",
          {out_flag(svd_product::pseudo_inverse, "Write the Moore-Penrose inverse"),
           out_flag(svd_product::approximation, "Write the nearest matrix of rank K, for --components K"),
           out_flag(svd_product::null_space, "Write an orthonormal basis of the x with A x = 0"),
           out_flag(svd_product::left_null_space, "Write an orthonormal basis of the y with A' y = 0")}};
}

std::string product_flag_in_use(const product_paths& paths) {
  return paths.empty() ? "" : flag_of(paths.begin()->first);
}

product_files::product_files(const product_paths& paths, const paraxis::svd_options& options) {
  for (const auto& [product, path] : paths) {
    if (product == svd_product::approximation && !options.components)
      refuse("--approximation needs its rank, as --components K");
    if (is_basis(product) && options.components) {
      refuse(flag_of(product), " needs all the singular vectors, so it cannot go with --components; ",
             "--rank-tolerance sets which singular values count as 0");
    }
    files_.try_emplace(product, flag_of(product), path);
  }
}

void product_files::require_format_for(const any_matrix& input) const {
  for (const auto& [product, file] : files_) file.require_format_for(input);
}

void product_files::write(const svd_result& result, const selection& part) {
  for (auto& [product, file] : files_) {
    write_product(product, blaming(flag_of(product), result.make, product), part, file);
  }
}

void product_files::commit() {
  for (auto& [product, file] : files_) file.commit();
}

}  // namespace cli
