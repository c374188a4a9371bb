#include <set>
#include <string>

#include "paraxis/paraxis.hpp"
#include "support/catch.hpp"

namespace paraxis::test {
namespace {

/// Converts to any field, so that an aggregate's fields can be counted.
struct any_field {
  /// An optional converts by its own constructor, with which this would be ambiguous.
  template <class Field>
  requires(!requires(Field field) { field.has_value(); }) operator Field() const { return {}; }
};

template <class Options, class... Fields>
constexpr std::size_t field_count() {
  if constexpr (requires { Options{Fields{}..., any_field{}}; }) {
    return field_count<Options, Fields..., any_field>();
  } else {
    return sizeof...(Fields);
  }
}

TEMPLATE_TEST_CASE("every option but the progress callback is listed once", "[core]", pca_options,
                   svd_options, eigh_options, batched_svd_options, batched_eigh_options, kmeans_options,
                   minmax_scaler_options, standard_scaler_options, cmace_options, mace_options,
                   random_projection_options) {
  const TestType options;
  std::set<std::string> names;
  std::set<const void*> fields;
  detail::for_each_option(options, [&](const char* name, const auto& field, const auto&... /*rules*/) {
    CHECK(names.insert(name).second);
    CHECK(fields.insert(&field).second);
  });
  CHECK(fields.size() + 1 == field_count<TestType>());
}

TEST_CASE("ranks compare options by their values, and an absent one is unlike any", "[core]") {
  const auto bytes = [](const pca_options& options) { return detail::serialize_options(options); };
  pca_options cleared{.components = 3};
  cleared.components.reset();
  CHECK(bytes(cleared) == bytes({}));
  CHECK(bytes({.rank_tolerance = 0}) != bytes({}));
  CHECK(bytes({.column_weights = {1, 2}}) != bytes({.column_weights = {2, 1}}));
}

}  // namespace
}  // namespace paraxis::test
