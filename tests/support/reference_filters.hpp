#pragma once

#include "paraxis/cmace/correntropy_sums.hpp"
#include "paraxis/core/image_shape.hpp"
#include "support/matrices.hpp"

// Correlation filters as they are defined, by plain sums and dense inverses in long double.
namespace paraxis::test {

inline constexpr correntropy_method both_methods[] = {correntropy_method::factored,
                                                      correntropy_method::direct};

/// Smooth pictures with some grain, one a row, in whole grey levels.
matrix grey_images(index_t count, image_shape size, std::uint64_t seed = 1);

vector plain_autocorrentropy(const matrix& x, double sigma);
matrix plain_correntropy_matrix(const matrix& a, const matrix& b, const vector& v, double sigma);

struct plain_training {
  vector targets{};  ///< All 1 if empty.
  double regularization = 0;
  double white_noise = 0;
};

vector plain_cmace_scores(const matrix& x, const matrix& probes, double sigma,
                          const plain_training& how = {});

/// The filter of least mean correlation energy, found with no Fourier transform.
vector plain_mace_filter(const matrix& x, image_shape size, const plain_training& how = {});

/// Every window that lies wholly inside the scene, one a row, from the top left and across first.
matrix all_windows(const matrix& scene, image_shape window);

/// A row of pixels as a picture.
matrix folded(const matrix& pixels, image_shape size);

}  // namespace paraxis::test
