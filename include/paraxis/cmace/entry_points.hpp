#pragma once

#include <cstdint>
#include <vector>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/cmace/model.hpp"
#include "paraxis/data/table_ref.hpp"

namespace paraxis::detail {

// A buffer that one of these returns is resident, and must not outlive the executor.

/// to = factor * from, rounded, wherever `to` lies.
template <class T, class K>
void deliver(const K& k, const matrix_ref<const double>& from, const matrix_ref<T>& to, double factor);

/// `images` and `targets` are this rank's.
template <class Model, class K>
Model train_filter(const context<K>& where, const table_ref& images, const std::vector<double>& targets,
                   const typename Model::options_type& options);

/// A column.
template <class Model, class K>
buffer<double> score_images(const K& k, const Model& model, const table_ref& probes,
                            const typename Model::options_type& options);

/// The score of each window that lies wholly inside the scene, by its top left corner.
template <class Model, class K>
buffer<double> score_scene(const K& k, const Model& model, image_shape shape, const table_ref& scene,
                           const progress_callback& progress);

/// One row.
template <class K>
buffer<double> correlation_plane_of(const K& k, const mace_model& model, const table_ref& probe);

/// A column.
template <class K>
buffer<double> sidelobe_ratios(const K& k, const mace_model& model, const table_ref& probes,
                               const sidelobe_options& ring, const progress_callback& progress);

/// In double, and checked to be finite.
template <class K>
buffer<double> load_images(const K& k, const table_ref& images);

template <class K>
buffer<double> select_images(const K& k, const matrix_ref<const double>& loaded,
                             const std::vector<index_t>& rows);

template <class K>
buffer<double> noisy_images(const K& k, const table_ref& images, double snr_db, std::uint64_t seed);

template <class K>
double silverman_width_for(const K& k, const table_ref& images);

// These three are for the kernel of peak 1.

/// The mean of the kernel, and the mean of 1 - kernel.
template <class K>
std::vector<double> compare_signals(const K& k, const table_ref& a, const table_ref& b, double sigma);

/// v, as a row.
template <class K>
buffer<double> correntropy_by_lag(const K& k, const table_ref& x, const kernel_width& width,
                                  const correntropy_options& options);

/// T(a, b).
template <class K>
buffer<double> correntropy_by_pair(const K& k, const table_ref& a, const table_ref& b, const table_ref& v,
                                   const kernel_width& width, const correntropy_options& options);

/// cols x components. This one may outlive the executor.
template <class K>
buffer<double> draw_projection(const K& k, index_t cols, const random_projection_options& options);

template <class T, class K>
void apply_projection(const K& k, const table_ref& table, const matrix_ref<const double>& draws,
                      const matrix_ref<T>& out, const progress_callback& progress);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/cmace/definitions.hpp"
#endif
