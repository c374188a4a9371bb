// A model that loads must be safe to use, and can be saved again.

#include <cstdint>
#include <sstream>

#include "fuzz.hpp"
#include "paraxis/io/model.hpp"

namespace paraxis::fuzz {
namespace {

// Each scalar type would compile every kernel again, and the checks are the same for them all.
using host = serial_backend;
using matrix = Eigen::MatrixXd;

/// A file can claim more inputs than it has bytes, as the values of a huge matrix do.
constexpr index_t most_inputs = 300;

matrix probes(index_t rows, index_t cols) {
  return matrix::NullaryExpr(rows, cols, [](index_t row, index_t col) {
    return static_cast<double>((7 * row + col * col) % 23) / (row % 2 == 0 ? 1 : -3);
  });
}

/// A call may give up, as on a result that overflows, and the next is still made.
template <class... Calls>
void try_each(Calls... calls) {
  const auto attempt = [](auto call) {
    try {
      static_cast<void>(call());
    } catch (const out_of_memory&) {
      throw;
    } catch (const error&) {
      return;
    }
  };
  (attempt(calls), ...);
}

void use(pca<double, host>& model, const matrix& x) {
  try_each([&] { return model.transform(x); },
           [&] { return model.inverse_transform(probes(2, model.components().rows())); },
           [&] { return model.partial_fit(x).transform(x); });
}

void use(kmeans<double, host>& model, const matrix& x) {
  try_each([&] { return model.predict(x); }, [&] { return model.transform(x); });
}

void use(standard_scaler<double, host>& model, const matrix& x) {
  try_each([&] { return model.transform(x); }, [&] { return model.inverse_transform(x); });
}

void use(minmax_scaler<double, host>& model, const matrix& x) {
  try_each([&] { return model.transform(x); }, [&] { return model.inverse_transform(x); });
}

void use(random_projection<double, host>& model, const matrix& x) {
  try_each([&] { return model.transform(x); }, [&] { return model.components(); });
}

void use(svd<double, host>& model, const matrix& /*x*/) {
  try_each([&] { return model.condition_number(); }, [&] { return model.rank(); });
  if (!is_accepted([&] { return model.u(); })) return;
  try_each([&] { return model.pseudo_inverse(); }, [&] { return model.column_space(); },
           [&] { return model.row_space(); }, [&] { return model.null_space(); },
           [&] { return model.left_null_space(); }, [&] { return model.approximation(1); },
           [&] { return model.solve(probes(std::min(model.u().rows(), most_inputs), 1)); });
}

void use(eigh<double, host>& model, const matrix& /*x*/) {
  try_each([&] { return model.eigenvectors(); });
}

void use(batched_svd<double, host>& model, const matrix& /*x*/) {
  const index_t last = model.count() - 1;
  try_each([&] { return model.singular_values(); },
           [&] { return model.u(last).sum() + model.v(last).sum(); });
}

void use(batched_eigh<double, host>& model, const matrix& /*x*/) {
  try_each([&] { return model.eigenvalues(); }, [&] { return model.eigenvectors(model.count() - 1).sum(); });
}

void use(batched_kmeans<double, host>& model, const matrix& x) {
  // With a spacing of 0, every table is `x`.
  const batch_view tables(host_view(x.data(), x.rows(), x.cols(), column_major), model.count(), 0);
  try_each([&] { return model.predict(tables); }, [&] { return model.centroids(model.count() - 1).sum(); });
}

template <class Filter>
void use(filter_bank<Filter>& bank, const matrix& x) {
  try_each([&] { return bank.predict(x); });
}

template <class Filter>
void use(Filter& filter, const matrix& x) {
  try_each([&] { return filter.score(x); }, [&] { return filter.search(probes(4, 7)); },
           [&] { return filter.score(Eigen::MatrixX<std::uint8_t>::Constant(1, x.cols(), 255).eval()); });
}

template <class Model>
void check_as(const io::model_file& file) {
  if (file.kinds().front() != detail::saved_layout<Model>::kind) return;
  auto model = file.get<Model>();
  std::ostringstream saved;
  if (!is_accepted([&] { io::model_file().add(model).write(saved); })) fail("a loaded model cannot be saved");
  use(model, probes(3, std::min(file.inputs(), most_inputs)));
}

template <template <class, class> class... Facades>
void check_as_each(const io::model_file& file) {
  (check_as<Facades<double, host>>(file), ...);
}

}  // namespace

void check_model(std::string_view input) {
  is_accepted([&] {
    const io::model_file file(file_holding(input));
    check_as_each<pca, kmeans, standard_scaler, minmax_scaler, random_projection, svd, eigh, batched_svd,
                  batched_eigh, batched_kmeans, cmace, mace>(file);
    check_as<filter_bank<cmace<double, host>>>(file);
    check_as<filter_bank<mace<double, host>>>(file);
  });
}

}  // namespace paraxis::fuzz
