#pragma once

#include <optional>
#include <paraxis/plot.hpp>
#include <paraxis/stats.hpp>
#include <string>
#include <vector>

#include "backend.hpp"
#include "dataset.hpp"
#include "kmeans_fit.hpp"
#include "pictures.hpp"

// Each command's plots and report. Only drawings.cpp compiles the library's plots. Boxes and outliers go
// by the cells that the table had, without any that were filled in.
namespace cli {

/// What every drawing of a table needs.
struct drawing_job {
  const dataset& data;
  const table_settings& table;
  const backend_settings& backend;
  const picture_settings& pictures;
  picture_files& files;
};

/// Rows that were left out of a fit, and the table that they were found in.
struct dropped_outliers {
  dataset before;
  paraxis::outlier_list found;
};

/// Pictures leave out the cells that `--missing mean` filled, which takes a dense table.
void prepare_for_pictures(dataset& data, const picture_settings& pictures);

void draw_statistics(const drawing_job& job, const paraxis::column_statistics& statistics, double ddof);
void draw_outliers(const drawing_job& job, const paraxis::outlier_list& outliers);
void draw_pca(const drawing_job& job, const paraxis::pca_interpretation& pca, double ddof,
              const std::optional<dropped_outliers>& dropped);

/// `outcome` is a few sentences on the fit.
void draw_kmeans(const drawing_job& job, const kmeans_result& result, scaling scale,
                 const std::string& outcome);
void draw_recognition(picture_files& files, const picture_settings& pictures, const std::string& outcome,
                      const paraxis::plot::named_scores& test, const paraxis::plot::named_scores& impostors);
void draw_singular_values(picture_files& files, const picture_settings& pictures,
                          const std::vector<double>& values);

}  // namespace cli
