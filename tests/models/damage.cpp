#include <cstdint>
#include <cstring>

#include "models/files.hpp"
#include "models/samples.hpp"
#include "support/hard_tables.hpp"

// New files have a checksum. Those of 0.1.0 have none, and are held to what a fit could give.
namespace paraxis::test {
namespace {

/// As 0.1.0 would have written it.
template <class Model>
std::string without_checksum(const Model& model) {
  std::string bytes = bytes_in(io::model_file().add(model));
  const std::size_t at = bytes.find(R"("crc32":")");
  REQUIRE(at != std::string::npos);
  return bytes.replace(at, 19, 19, ' ');
}

std::size_t start_of_tensors(const std::string& bytes) {
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), sizeof length);
  return sizeof length + length;
}

template <class Model>
void check_opens_without_checksum(const Model& model) {
  const scratch_folder scratch;
  CHECK_NOTHROW(io::load<Model>(scratch.holding(without_checksum(model)), model.backend()));
}

using plain_pca = pca<double, cpu_backend>;

TEST_CASE("no flipped bit changes a model unnoticed", "[models]") {
  const matrix x = sample_values<double>(12, 2, 3);
  io::model_file file;
  file.info() = {.columns = {"x", "y"}, .notes = {{"missing_means", "1,2"}}};
  const std::string whole = bytes_in(file.add(plain_pca({.components = 1}, serial_cpu()).fit(x)));
  const std::size_t key = whole.find("crc32");
  const scratch_folder scratch;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    if (at >= key && at < key + 5) continue;  // That leaves a whole model without a checksum.
    if (at > whole.rfind('}', start_of_tensors(whole) - 1) && at < start_of_tensors(whole))
      continue;  // Padding.
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ (1U << (at % 8)));
    CAPTURE(at);
    CHECK_REFUSES(io::model_file(scratch.holding(damaged)), "model.safetensors");
  }
}

TEST_CASE("a file without a checksum is refused if its tensors are zeros", "[models]") {
  const scratch_folder scratch;
  for_each_sample<double>(serial_cpu(), [&]<class Model>(const std::string& name, const Model& /*model*/) {
    INFO(name);
    std::string bytes = bytes_in(fixture(name + "-float64"));
    std::fill(bytes.begin() + static_cast<index_t>(start_of_tensors(bytes)), bytes.end(), '\0');
    if (name != "svd-values")  // It is then that of a matrix of zeros, but for its rank.
      CHECK_REFUSES(io::load<Model>(scratch.holding(bytes), serial_cpu()), "is damaged");
  });
}

TEST_CASE("without a checksum, a filter opens at any width, but not with a tensor of zeros", "[models]") {
  using filter = cmace<double, cpu_backend>;
  const matrix images = affine(random_matrix({3, 10}), 100, 128);
  for (const double tolerance : {1e-14, 1e-3}) {
    for (const double sigma : {0.3, 20.0, 1e4}) {
      filter model({.sigma = sigma, .method = correntropy_method::factored, .tolerance = tolerance},
                   serial_cpu());
      for (const matrix& x : {images, images.array().round().matrix().eval(), affine(images, 1, 1e6)})
        check_opens_without_checksum(model.fit(x));
    }
  }

  const scratch_folder scratch;
  for (const auto& [method, name] :
       {std::pair{correntropy_method::factored, "table"}, {correntropy_method::direct, "images"}}) {
    std::string bytes = without_checksum(filter({.method = method}, serial_cpu()).fit(images));
    const std::size_t offsets =
        bytes.find("data_offsets\":[", bytes.find(detail::concat('"', name, "\":{"))) + 15;
    const std::size_t begin = std::stoul(bytes.substr(offsets));
    const std::size_t size = std::stoul(bytes.substr(bytes.find(',', offsets) + 1)) - begin;
    bytes.replace(start_of_tensors(bytes) + begin, size, size, '\0');
    CHECK_REFUSES(io::load<filter>(scratch.holding(bytes), serial_cpu()), "no fit could give it");
  }
}

TEST_CASE("without a checksum, a flipped bit is refused or hardly moves a PCA's scores", "[models]") {
  const matrix x = sample_values<double>(12, 3, 3);
  const plain_pca model = plain_pca({.standardize = true, .whiten = true}, serial_cpu()).fit(x);
  const std::string whole = without_checksum(model);
  const scratch_folder scratch;
  int refusals = 0;
  for (std::size_t at = start_of_tensors(whole); at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ (1U << (at / 8 % 8)));
    CAPTURE(at);
    try {
      const auto loaded = io::load<plain_pca>(scratch.holding(damaged), serial_cpu());
      CHECK(near(loaded.transform(x), model.transform(x), 1e-6));
    } catch (const invalid_input&) {
      ++refusals;
    }
  }
  CHECK(refusals > 100);
}

TEST_CASE("saving an old file again does not vouch for it", "[models]") {
  CHECK(bytes_in(io::model_file(fixture("pca-float64"))).find("crc32") == std::string::npos);
  CHECK(io::is_model_file(fixture("pca-float64")));
  const scratch_folder scratch;
  CHECK(io::is_model_file(scratch.holding(bytes_in(fixture("pca-float64")).substr(0, 1900))));
  CHECK(!io::is_model_file(scratch.holding("x\ty\n1\t2\n")));
  CHECK(!io::is_model_file(scratch.holding(std::string("\2\0\0\0\0\0\0\0{}", 10))));
}

LARGE_SCALAR_TEST(portable, "the decompositions of hard matrices open without a checksum", "[models]") {
  for_each_sample<T>(backend,
                     [](const char* /*name*/, const auto& model) { check_opens_without_checksum(model); });
  for (int number = 0; number < hardness_count; ++number) {
    const auto kind = static_cast<hardness>(number);
    for (const shape size : {shape{9, 5}, shape{4, 40}}) {
      CAPTURE(kind, size);
      const auto a = hard<T>(kind, size);
      for (const svd_method method : {svd_method::automatic, svd_method::jacobi})
        check_opens_without_checksum(
            svd<T, Backend>({.method = method, .vectors = svd_vectors::full}, backend).compute(a));
      if constexpr (!detail::is_complex<T>)
        check_opens_without_checksum(
            svd<T, Backend>({.method = svd_method::randomized, .components = 3}, backend).compute(a));
      check_opens_without_checksum(batched_svd<T, Backend>({}, backend)
                                       .compute(host_batch(a.data(), 1, size.rows, size.cols, column_major)));
    }
    const auto square = hermitian<T>(kind, 12, 2);
    check_opens_without_checksum(eigh<T, Backend>({}, backend).compute(square));
    check_opens_without_checksum(
        batched_eigh<T, Backend>({}, backend).compute(host_batch(square.data(), 1, 12, 12, column_major)));
  }
}

LARGE_TEST("the models of hard tables open without a checksum", "[models]") {
  std::vector<hard_table> tables = hard_tables<T>();
  for (const double size : {std::numeric_limits<T>::denorm_min() * 1e3, std::numeric_limits<T>::min() * 1.0,
                            std::numeric_limits<T>::max() * 0.9})
    tables.push_back(
        {detail::concat("values near ", size), rounded<T>(affine(random_matrix({30, 4}), size))});
  for (int kind = 0; kind < hardness_count; ++kind) {
    for (const shape size : {shape{30, 5}, shape{6, 40}})
      tables.push_back({detail::concat(static_cast<hardness>(kind), ' ', size),
                        hard<T>(static_cast<hardness>(kind), size).template cast<double>()});
  }
  for (const auto& [name, values, counts] : tables) {
    INFO(name);
    const auto x = on.table(values);
    const row_weights weights = weights_or_none(counts);
    for (const pca_options& options : {pca_options{},
                                       {.standardize = true, .whiten = true},
                                       {.whiten = true, .method = pca_method::covariance},
                                       {.components = 2, .method = pca_method::randomized}})
      check_opens_without_checksum(pca<T, Backend>(options, on.backend).fit(x, weights));
    check_opens_without_checksum(standard_scaler<T, Backend>({}, on.backend).fit(x, weights));
    check_opens_without_checksum(
        minmax_scaler<T, Backend>({.low = -0.1, .high = 7}, on.backend).fit(x, weights));
  }
}

}  // namespace
}  // namespace paraxis::test
