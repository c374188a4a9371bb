#include "svd_command.hpp"

#include <iomanip>
#include <memory>
#include <optional>
#include <utility>

#include "console.hpp"
#include "drawings.hpp"
#include "job.hpp"
#include "leading_flags.hpp"
#include "matrix_file.hpp"
#include "matrix_report.hpp"
#include "model_output.hpp"
#include "open_table.hpp"
#include "streamed_results.hpp"
#include "svd_products.hpp"

namespace cli {
namespace {

using paraxis::svd_method;

const std::vector<std::string> svd_plots{"singular-values"};

struct svd_settings : matrix_settings {
  paraxis::svd_options options;
  jacobi_settings jacobi;
  leading_settings leading;
  std::optional<std::string> u;
  std::optional<std::string> v;
  product_paths products;
  std::optional<std::string> save;
  bool check = false;
  picture_settings pictures;
};

flag_group svd_flags(svd_settings& settings) {
  paraxis::svd_options& options = settings.options;
  return {
      "SVD",
      {choice_flag<svd_method>(
           "--method", "jacobi keeps tiny values; lanczos and randomized need --components", options.method,
           {svd_method::automatic, svd_method::jacobi, svd_method::two_sided, svd_method::bidiagonal,
            svd_method::lanczos, svd_method::randomized}),
       ordering_flag(settings.jacobi), max_sweeps_flag(settings.jacobi),
       number_flag<index_t>("--components", "K", "Keep the K largest values (default: all)",
                            options.components, 1),
       rank_tolerance_flag(options.rank_tolerance),
       text_flag("--u", "OUT", "Write the left singular vectors to a .csv or .npy file", settings.u),
       text_flag("--v", "OUT", "Write the right singular vectors to a .csv or .npy file", settings.v),
       save_flag(settings.save), check_flag(settings.check)}};
}

paraxis::svd_options options_of(const svd_settings& settings) {
  paraxis::svd_options options = settings.options;
  const bool needs_vectors =
      settings.u || settings.v || settings.save || settings.check || !settings.products.empty();
  options.vectors = needs_vectors ? paraxis::svd_vectors::thin : paraxis::svd_vectors::none;
  const bool sweeps = options.method == svd_method::jacobi || options.method == svd_method::two_sided;
  settings.jacobi.apply_to(options, sweeps);
  settings.leading.apply_to(options, sweeps);
  if (options.method == svd_method::randomized) {
    if (options.rank_tolerance) print_note("--rank-tolerance has no effect on --method randomized");
  } else if (!options.components || !may_iterate(options)) {
    note_unused_seed(settings.backend);
  }
  check_svd_options(options);
  return options;
}

json svd_keys(const svd_result& result) {
  return {{"singular_values", result.singular_values},
          {"rank", result.rank ? json(*result.rank) : json()},
          {"condition_number", result.condition_number ? json(*result.condition_number) : json()},
          {"method", spelling_of(result.method)}};
}

std::string summarize(const dataset& data, const svd_result& result) {
  std::string findings = result.rank ? sentence("rank ", *result.rank) : result.leading.scope();
  if (result.condition_number)
    findings += sentence(", condition number ", std::setprecision(4), *result.condition_number);
  return sentence("SVD of ", describe_matrix(data), "; ", findings, "\n\n",
                  value_table(numbered("", std::ssize(result.singular_values)),
                              {{"Singular value", result.singular_values}}));
}

/// A check, a product and a model need all of U in one place.
std::string obstacle_of(const svd_settings& settings) {
  if (settings.check) return "--check";
  if (!settings.products.empty()) return product_flag_in_use(settings.products);
  return settings.save ? "--save" : obstacle_to_sharing(settings.table, {});
}

/// The rows' names come from one more pass.
void write_shared_u(table_stream& stream, const svd_result& result, matrix_file& file) {
  index_t first = 0;
  write_results(stream, "writing", file, numbers_of(stream.outline().type()),
                numbered("U", std::ssize(result.singular_values)), [&](const dataset& piece) {
                  const index_t rows = piece.part.rows();
                  return middle_rows(result.u.value(), std::exchange(first, first + rows), rows);
                });
}

void run_svd(const svd_settings& settings) {
  const paraxis::svd_options options = options_of(settings);
  matrix_file u_file("--u", settings.u);
  matrix_file v_file("--v", settings.v);
  product_files products(settings.products, options);
  model_output model_file(settings.save);
  picture_files pictures(settings.pictures, svd_plots);
  start_backend(settings.backend);

  opened_table table = open_table(settings.table, settings.backend, {"this command"});
  if (table.whole) {
    if (settings.check) table.whole->make_dense("--check");
    if (!settings.products.empty()) table.whole->make_dense(product_flag_in_use(settings.products));
    suit_method(*table.whole, options, options.find_rank || !options.components);
  }
  const dataset& data = table.whole ? *table.whole : table.stream->outline();
  u_file.require_format_for(data.values);
  v_file.require_format_for(data.values);
  products.require_format_for(data.values);
  const svd_result result =
      table.whole ? fit_svd(data, options, settings.backend, settings.check, model_file.is_wanted())
                  : fit_svd(*table.stream, options, settings.backend);

  if (table.whole) {
    u_file.write(result.u, "U", data.part.row_labels());
  } else if (u_file.is_wanted()) {
    write_shared_u(*table.stream, result, u_file);
  }
  v_file.write(result.v, "V", data.part.variable_labels());
  products.write(result, data.part);
  model_file.write(result.model, data, settings.table.missing);
  draw_singular_values(pictures, settings.pictures, result.singular_values);
  print_matrix_result(settings, data, result, svd_keys(result), summarize(data, result));
  u_file.commit();
  v_file.commit();
  products.commit();
  model_file.commit();
  pictures.commit();
}

}  // namespace

command svd_command() {
  const auto settings = std::make_shared<svd_settings>();
  settings->table.expected = contents::real_or_complex_matrix;
  settings->table.reads_sparse = true;
  std::vector<flag_group> groups = matrix_flags(svd_flags(*settings), *settings);
  groups.insert(groups.begin() + 1, {product_flags(settings->products),
                                     leading_flags(settings->leading, settings->options.find_rank),
                                     picture_flags(settings->pictures, svd_plots, picture_level::plot)});
  return {"svd",
          "Singular values and vectors of a matrix: A = U S V'",
          "  paraxis svd matrix.csv --u u.csv --v v.csv --check\n"
          "  paraxis svd graded.csv --method jacobi --plot values.svg\n"
          "  paraxis svd matrix.csv --pseudo-inverse inverse.csv --null-space null.csv\n"
          "  paraxis svd picture.npy --components 20 --approximation rank20.npy\n"
          "  paraxis svd counts.npz --components 50 --backend cuda",
          std::move(groups),
          [settings] { share_table(settings->backend, obstacle_of(*settings), [&] { run_svd(*settings); }); },
          true};
}

}  // namespace cli
