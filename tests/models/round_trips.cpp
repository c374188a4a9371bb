#include <iomanip>
#include <iterator>
#include <limits>
#include <sstream>

#include "models/files.hpp"
#include "models/samples.hpp"

namespace paraxis::test {
namespace {

template <class T>
constexpr double rounding = std::same_as<detail::real_of<T>, float> ? 1e-4 : 1e-10;

template <class Model>
std::string saved_bytes(const Model& model) {
  return bytes_in(io::model_file().add(model));
}

template <class Model>
Model reloaded(const Model& model) {
  const scratch_folder scratch;
  return io::load<Model>(scratch.holding(saved_bytes(model)), model.backend());
}

SCALAR_TEST(portable, "a loaded model gives the saved one's answers to the bit", "[models]") {
  for_each_sample<T>(backend, [&](const char* name, const auto& model) {
    INFO(name);
    const auto loaded = reloaded(model);
    CHECK(equal(answers_of(loaded), answers_of(model)));
    CHECK(saved_bytes(loaded) == saved_bytes(model));
  });
}

SCALAR_TEST(portable, "a model goes to another back end and comes back the same", "[models]") {
  const scratch_folder scratch;
  for_each_sample<T>(backend, [&]<class Model>(const char* name, const Model& model) {
    INFO(name);
    const auto elsewhere = io::load<typename moved<Model, cpu_backend>::type>(
        scratch.holding(saved_bytes(model)), serial_cpu(simd_level::baseline));
    CHECK(near(answers_of(elsewhere), answers_of(model), rounding<T>, rounding<T>));
    CHECK(equal(answers_of(io::load<Model>(scratch.holding(saved_bytes(elsewhere)), backend)),
                answers_of(model)));
  });
}

TEST_CASE("models of the leading values keep their residuals, and their lack of a rank", "[models]") {
  const matrix x = random_matrix({30, 20});
  const auto axes = pca<>({.components = 3, .method = pca_method::lanczos, .tol = 1e-8}).fit(x);
  const auto triplets = svd<>({.method = svd_method::lanczos, .components = 3}).compute(x);
  const auto pairs = eigh<>({.method = eigh_method::lanczos, .components = 3}).compute(cross_product(x, x));
  const auto check = [&](const auto& model) {
    const auto loaded = reloaded(model);
    CHECK(loaded.residuals().size() == 3);
    CHECK(equal(loaded.transform(x), model.transform(x)));
    CHECK(saved_bytes(loaded) == saved_bytes(model));
  };
  check(axes);
  check(triplets);
  check(pairs);
  CHECK(!reloaded(axes).has_rank());
  CHECK(!reloaded(triplets).has_rank());
  CHECK(reloaded(axes).options().tol == 1e-8);
}

/// Every sample is kept in double, and a few in each other type. The others' names are empty.
template <class T>
std::string fixture_name(const std::string& sample) {
  const bool is_kept = std::same_as<T, double> || sample == "svd" || sample == "pca" || sample == "kmeans";
  return is_kept ? sample + '-' + std::string(detail::saved_scalar<T>()) : "";
}

SCALAR_TEST(portable, "the files of format version 1 still give their answers", "[models]") {
  for_each_sample<T>(backend, [&]<class Model>(const char* sample, const Model& /*model*/) {
    const std::string name = fixture_name<T>(sample);
    if (name.empty()) return;
    INFO(name);
    const io::model_file file(fixture(name));
    std::istringstream kept(file.info().notes.at("answers"));
    const std::vector<double> answers(std::istream_iterator<double>(kept), {});
    CHECK(file.version() == 1);
    CHECK(near(answers_of(file.get<Model>(backend)), answers, rounding<T>, rounding<T>));
  });
}

template <class T>
void write_fixtures() {
  for_each_sample<T>(serial_cpu(), [&](const char* sample, const auto& model) {
    const std::string name = fixture_name<T>(sample);
    const std::filesystem::path path = fixture(name);
    if (name.empty() || std::filesystem::exists(path)) return;
    std::ostringstream answers;
    for (const double answer : answers_of(model)) answers << std::setprecision(17) << answer << ' ';
    std::filesystem::create_directories(path.parent_path());
    REQUIRE_NOTHROW(io::save(model, path, {.notes = {{"answers", answers.str()}}}));
  });
}

pca_options metric_sample() {
  const matrix metric{{2, 1, 0, 0}, {1, 3, -1, 0}, {0, -1, 1, 0.5}, {0, 0, 0.5, 4}};
  return {.components = 3, .standardize = true, .metric = metric, .whiten = true};
}

TEST_CASE("add the fixtures that a new sample or format version lacks", "[.write-fixtures]") {
  write_fixtures<float>();
  write_fixtures<double>();
  write_fixtures<std::complex<float>>();
  write_fixtures<std::complex<double>>();
  if (const std::filesystem::path path = fixture("pca-metric-float64", 2); !std::filesystem::exists(path))
    io::save(pca<>(metric_sample()).fit(sample_values<double>(20, 4, 3)), path);
}

TEST_CASE("only a model with a metric needs format version 2", "[models][metric]") {
  using model = pca<double, cpu_backend>;
  const matrix x = sample_values<double>(20, 4, 3);
  const model whole = model(metric_sample(), serial_cpu()).fit(x);
  const model half = model(metric_sample(), serial_cpu()).partial_fit(x.topRows(12));
  CHECK(equal(answers_of(reloaded(whole)), answers_of(whole)));
  CHECK(saved_bytes(reloaded(whole)) == saved_bytes(whole));
  CHECK(near(answers_of(reloaded(half).partial_fit(x.bottomRows(8))), answers_of(whole), rounding<double>));

  const io::model_file kept(fixture("pca-metric-float64", 2));
  CHECK(near(answers_of(kept.get<model>(serial_cpu())), answers_of(whole), rounding<double>));
  CHECK(io::model_file::from_bytes(bytes_in(kept)).version() == 2);
  CHECK(io::model_file::from_bytes(saved_bytes(whole)).version() == 2);
  CHECK(io::model_file::from_bytes(saved_bytes(model({}, serial_cpu()).fit(x))).version() == 1);

  // Without a checksum, the axes must be orthonormal in the metric.
  std::string unchecked = saved_bytes(whole);
  unchecked.replace(unchecked.find("crc32"), 5, "other");
  CHECK(equal(answers_of(io::model_file::from_bytes(unchecked).get<model>(serial_cpu())), answers_of(whole)));
  unchecked.replace(unchecked.find("\"metric\""), 8, "\"unused\"");
  CHECK_REFUSES(io::model_file::from_bytes(unchecked).get<model>(serial_cpu()), "not orthonormal");
}

TEST_CASE("a saved partial fit goes on where it stopped", "[models]") {
  using model = pca<double, cpu_backend>;
  matrix x = sample_values<double>(20, 4, 3);
  x.col(1).setConstant(5);
  const model whole = model({.components = 2}, serial_cpu()).fit(x);
  for (model resumed : {io::load<model>(fixture("pca-partial-float64"), serial_cpu()),
                        reloaded(model({.components = 2}, serial_cpu()).partial_fit(x.topRows(12)))}) {
    resumed.partial_fit(x.bottomRows(8));
    CHECK(near(resumed.variances(), whole.variances(), 0.0, 1e-13));
    CHECK(near(resumed.components(), whole.components(), 1e-13));
  }
  CHECK_REFUSES(reloaded(whole).partial_fit(x), "keeps no summary");
}

TEST_CASE("options and warnings survive", "[models]") {
  matrix x = sample_values<double>(12, 4, 3);
  x.col(2).setConstant(1);
  constexpr std::uint64_t seed = std::numeric_limits<std::uint64_t>::max();
  const pca_options axes{.variance_share = 0.1 + 0.7,
                         .standardize = true,
                         .column_weights = {1, 2, 3, 4},
                         .ddof = 0,
                         .method = pca_method::covariance,
                         .eigensolver = eigh_method::jacobi,
                         .rank_tolerance = 1e-300,
                         .seed = seed};
  const auto fitted = pca<double, cpu_backend>(axes, serial_cpu()).fit(x);
  const auto loaded = reloaded(fitted);
  const auto parts_of = [](const pca_options& each) {
    return std::tie(each.components, each.variance_share, each.standardize, each.column_weights, each.ddof,
                    each.method, each.eigensolver, each.rank_tolerance, each.seed);
  };
  CHECK((parts_of(loaded.options()) == parts_of(axes)));
  CHECK(loaded.method() == pca_method::covariance);
  REQUIRE(loaded.warnings().size() == fitted.warnings().size());
  CHECK(loaded.warnings().at(0).kind == warning_kind::constant_columns);
  CHECK(loaded.warnings().at(0).message == fitted.warnings().at(0).message);
  CHECK(loaded.warnings().at(0).columns == std::vector<index_t>{2});

  const kmeans_options steps{.clusters = 2, .initial_centroids = x.topRows(2), .tol = 0.5, .batch_size = 6};
  const auto clusters = reloaded(kmeans<double, cpu_backend>(steps, serial_cpu()).fit(x));
  CHECK(equal(detail::eigen_copy<matrix>(detail::ref_of(clusters.options().initial_centroids.values())),
              x.topRows(2)));
  CHECK(clusters.options().tol == 0.5);
  CHECK(clusters.options().batch_size == 6);

  x.row(3) = x.row(1);
  const auto filter = reloaded(cmace<double, cpu_backend>({}, serial_cpu()).fit(x.topRows(4)));
  CHECK(!filter.options().sigma);
  CHECK(filter.warnings().at(0).rows == std::vector<index_t>{3});
}

TEST_CASE("a loaded model keeps the digits and the range that its scalar type lacks", "[models]") {
  for (const matrix& wide :
       {affine(ordinary_table<float>({20, 3}), 1, 1e6), affine(ordinary_table<float>({20, 3}), 1e30)}) {
    const Eigen::MatrixXf x = wide.cast<float>();
    const auto fitted = pca<float, cpu_backend>({.whiten = true}, serial_cpu()).fit(x);
    const auto loaded = reloaded(fitted);
    CHECK(equal(loaded.transform(x), fitted.transform(x)));
    CHECK((loaded.variances() == fitted.variances()));
  }
}

TEST_CASE("a loaded filter scores grey levels to the bit", "[models]") {
  const Eigen::MatrixX<std::uint8_t> images = whole_numbers({6, 12}, 0, 255).cast<std::uint8_t>();
  const auto filter =
      cmace<double, cpu_backend>({.sigma = 2, .method = correntropy_method::factored}, serial_cpu())
          .fit(images.topRows(3));
  CHECK(equal(reloaded(filter).score(images), filter.score(images)));
}

TEST_CASE("empty decompositions are saved too", "[models]") {
  const auto none = reloaded(svd<double, cpu_backend>({}, serial_cpu()).compute(matrix(0, 3)));
  CHECK(none.v().rows() == 3);
  CHECK(none.rank() == 0);
  const std::array<double, 6> one{};
  auto batch = batched_svd<double, cpu_backend>({}, serial_cpu());
  CHECK(reloaded(batch.compute(host_batch(one.data(), 0, 3, 2, row_major))).count() == 0);
}

TEST_CASE("a file holds a scaler and the model that follows it", "[models]") {
  using scaler_type = standard_scaler<double, cpu_backend>;
  using kmeans_type = kmeans<double, cpu_backend>;
  const matrix x = sample_values<double>(12, 2, 3);
  const auto scaler = scaler_type({}, serial_cpu()).fit(x);
  const auto clusters = kmeans_type({.clusters = 3}, serial_cpu()).fit(scaler.transform(x));
  const scratch_folder scratch;
  io::model_file both;
  both.info() = {.columns = {"größe", R"(a "b", {c}\)"}, .notes = {{"by", "Ann\n"}}};
  both.add(scaler).add(clusters).save(scratch.file);

  const io::model_file file(scratch.file);
  CHECK(file.kinds() == std::vector<std::string>{"standard_scaler", "kmeans"});
  CHECK(file.scalar() == "float64");
  CHECK(file.inputs() == 2);
  CHECK(file.info().columns == both.info().columns);
  CHECK(file.info().notes == both.info().notes);
  const matrix scaled = file.get<scaler_type>(serial_cpu()).transform(x);
  CHECK(equal(file.get<kmeans_type>(serial_cpu()).predict(scaled), clusters.labels()));

  CHECK_REFUSES(io::load<kmeans_type>(scratch.file, serial_cpu()), "holds 2 models");
  CHECK_REFUSES(both.add(scaler), "one model of each kind");
  CHECK_REFUSES(both.add(pca<float, cpu_backend>({}, serial_cpu()).fit(x.cast<float>())), "one scalar type");
}

TEST_CASE("a scaler goes through bytes, and then goes on with its partial fit", "[models]") {
  const Eigen::MatrixXd x{{1, 2}, {3, 8}, {5, 2}, {7, 4}};
  std::ostringstream bytes;
  io::model_file().add(standard_scaler<>({.centre = false}).fit(x.topRows(2))).write(bytes);
  auto scaler = io::model_file::from_bytes(bytes.str()).get<standard_scaler<>>();
  CHECK(!scaler.options().centre);
  CHECK(equal(scaler.partial_fit(x.bottomRows(2)).mean(), 4.0));
  CHECK_REFUSES(io::model_file::from_bytes(bytes.str().substr(0, 20), "the blob"), "the blob is cut short");

  auto old = io::load<standard_scaler<>>(std::filesystem::path(PARAXIS_MODELS_DIR) /
                                         "v1/standard_scaler-float64.safetensors");
  CHECK_REFUSES(old.partial_fit(old.mean().transpose()), "no summary of its rows");
}

}  // namespace
}  // namespace paraxis::test
