// Writes a report on Fisher's Iris: one HTML page, to open in any browser.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <paraxis/plot.hpp>
#include <paraxis/stats.hpp>

#include "data/iris.hpp"

int main(int argc, char** argv) {
  const auto flowers = paraxis::host_view(iris::values.data(), iris::rows, iris::cols, paraxis::row_major);
  const paraxis::table_names names{.variables = {iris::column_names.begin(), iris::column_names.end()}};
  paraxis::categorical_variable species{"species", {iris::species.begin(), iris::species.end()}};
  for (int row = 0; row < iris::rows; ++row) species.labels.push_back(row / 50);

  paraxis::pca<> pca({.standardize = true});
  pca.fit(flowers);
  const auto axes = paraxis::interpret(pca, flowers, {.names = names, .categorical_variables = {species}});

  paraxis::plot::report page("Fisher's Iris");
  page.add_text("Edgar Anderson's measurements of 150 flowers, in centimetres (Fisher, 1936).")
      .add_pca(flowers, axes)
      .add_statistics(flowers, paraxis::describe(pca.backend(), flowers), {.names = names.variables})
      .add_outliers(flowers, paraxis::find_outliers(pca.backend(), flowers), names);

  const std::filesystem::path path = std::filesystem::absolute(argc > 1 ? argv[1] : "iris.html");
  if (!(std::ofstream(path) << page.html() << std::flush)) {
    std::cerr << "Cannot write " << path << '\n';
    return 1;
  }
  std::cout.precision(4);
  std::cout << "Standardised, the first plane holds " << 100 * axes.cumulative_variance_ratio[1]
            << "% of the variance. See it in\n"
            << path.string() << '\n';
}
