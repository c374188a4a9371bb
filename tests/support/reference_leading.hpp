#pragma once

#include <string>
#include <vector>

#include "paraxis/pca/options.hpp"
#include "support/compare.hpp"

namespace paraxis::test {

/// What the manual promises of each leading value, as a share of itself.
template <class T>
inline constexpr double leading_accuracy = epsilon<T> > 1e-10 ? 1e-6 : 1e-10;

/// A symmetric matrix and its eigenvalues, by Eigen's dense solver. Each result is remembered.
class reference_leading {
 public:
  explicit reference_leading(matrix symmetric);

  static const reference_leading& of_matrix(const matrix& symmetric);
  static const reference_leading& of_gram(const matrix& a);
  static const reference_leading& of_pca(const matrix& x, const pca_options& options = {},
                                         const vector& weights = {});

  /// Whether these are its leading eigenpairs, a vector a column, as rounded to `T`.
  template <class T>
  [[nodiscard]] verdict confirms(const numbers& found, const numbers& vectors) const {
    return confirms(found.values, vectors.values, leading_accuracy<T>, epsilon<T>);
  }

  /// |A v - value v| / |value| for each pair.
  [[nodiscard]] vector residuals(const numbers& found, const numbers& vectors) const;

  vector values;  ///< Descending.

 private:
  [[nodiscard]] verdict confirms(const vector& found, const matrix& vectors, double accuracy,
                                 double rounding) const;

  matrix a_;
};

struct named_spectrum {
  std::string name;
  vector values;  ///< Descending, and not negative.
};

/// What iterations find hard. The hard part lies among the first 20 values, or just after them.
std::vector<named_spectrum> hard_spectra(index_t size);

/// 1, 1/2, 1/3 and so on.
vector harmonic(index_t size);

/// These three remember their results, since the factors take long to draw.
const matrix& with_eigenvalues(const vector& values);
const matrix& with_squared_values(shape size, const vector& squares);
const matrix& with_variances(shape size, const vector& variances);

}  // namespace paraxis::test
