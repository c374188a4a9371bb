#include <sys/resource.h>

#include <csignal>
#include <cstring>
#include <limits>

#include "models/files.hpp"
#include "paraxis/io/model.hpp"
#include "support/catch.hpp"

namespace paraxis::test {
namespace {

namespace fs = std::filesystem;

/// A file taken apart, to be changed and put together again.
struct file_parts {
  explicit file_parts(const std::string& fixture_name) {
    const std::string bytes = bytes_in(fixture(fixture_name + "-float64"));
    std::uint64_t length = 0;
    std::memcpy(&length, bytes.data(), sizeof length);
    header = bytes.substr(sizeof length, length);
    data = bytes.substr(sizeof length + length);
  }

  /// A quote within the metadata's own JSON is written here as an apostrophe.
  file_parts& change(std::string from, std::string to) {
    for (std::string* text : {&from, &to}) {
      for (std::size_t at = 0; (at = text->find('\'')) != std::string::npos;) text->replace(at, 1, "\\\"");
    }
    const std::size_t at = header.find(from);
    REQUIRE(at != std::string::npos);
    header.replace(at, from.size(), to);
    return *this;
  }

  template <class T>
  file_parts& set_first(const std::string& tensor, T value) {
    const std::string before = '"' + tensor + R"(":{"data_offsets":[)";
    const std::size_t at = header.find(before);
    REQUIRE(at != std::string::npos);
    std::memcpy(data.data() + std::stoul(header.substr(at + before.size())), &value, sizeof value);
    return *this;
  }

  [[nodiscard]] std::string bytes() const {
    const std::uint64_t length = header.size();
    return std::string(reinterpret_cast<const char*>(&length), sizeof length) + header + data;
  }

  std::string header;
  std::string data;
};

template <class Model = pca<>>
Model opened(const std::string& bytes) {
  const scratch_folder scratch;
  return io::load<Model>(scratch.holding(bytes));
}

template <class Model = pca<>>
void check_change(const char* fixture_name, const std::string& from, const std::string& to,
                  const char* part) {
  INFO(from << " becomes " << to.substr(0, 100));
  CHECK_REFUSES(opened<Model>(file_parts(fixture_name).change(from, to).bytes()), part);
}

TEST_CASE("a model file is refused at every length but its own", "[models]") {
  const std::string whole = file_parts("pca").bytes();
  CHECK(opened(whole).components().rows() == 2);
  CHECK_REFUSES(opened(""), "is empty");
  for (std::size_t length = 1; length < whole.size(); ++length)
    CHECK_REFUSES(opened(whole.substr(0, length)), "model.safetensors\" is cut short");
  CHECK_REFUSES(opened(whole + '\0'), "goes on after its last tensor");
}

TEST_CASE("foreign and newer files are told apart", "[models]") {
  CHECK_REFUSES(opened("x,y\n1,2\n3,4\n5,6\n"), "is not a safetensors file");
  CHECK_REFUSES(opened(std::string(8, '\xff') + "{}"), "is not a safetensors file");
  CHECK_REFUSES(opened(std::string("\2\0\0\0\0\0\0\0{}", 10)), "but not a paraxis model");
  check_change("pca", R"("format":"paraxis")", R"("format":"pt")", "but not a paraxis model");
  check_change("pca", R"("format_version":"1")", R"("format_version":"3")", "is in format version 3");
  check_change("pca", R"("format_version":"1")", R"("format_version":"one")", "no format version");
  CHECK_REFUSES(io::load<kmeans<>>(fixture("pca-float64")), R"(holds "pca", not "kmeans")");
  CHECK_REFUSES(io::load<pca<>>(fixture("pca-float32")), "in float32, not in float64");
  CHECK_REFUSES(io::model_file(fixture("absent")), "No such file");
  CHECK_REFUSES(io::model_file(fixture("pca").parent_path()), "not a regular file");
}

TEST_CASE("what a later release adds to a file is skipped", "[models]") {
  file_parts later("pca");
  later.change("'whiten'", "'tilt':{'by':[0.5]},'whiten'").change(R"("kind")", R"("more":"text","kind")");
  later.change(R"("mean":)", detail::concat(R"("extra":{"dtype":"U8","shape":[3],"data_offsets":[)",
                                            later.data.size(), ',', later.data.size() + 3, R"(]},"mean":)"));
  later.data += "new";
  CHECK((opened(later.bytes()).mean() == io::load<pca<>>(fixture("pca-float64")).mean()));
}

TEST_CASE("no size in a model's header is trusted", "[models]") {
  const std::string shape = R"("shape":[2,4])";
  for (const char* wrong :
       {"[2,5]", "[-2,-4]", "[8,2305843009213693953]", "[4294967296,4294967296]", "[0,4]"})
    check_change("pca", shape, detail::concat(R"("shape":)", wrong), "do not match its shape");
  for (const char* wrong : {"[2.0,4]", "[18446744073709551615]", "8"})
    check_change("pca", shape, detail::concat(R"("shape":)", wrong), "lacks a dtype, a shape");
  check_change("pca", "[0,64]", "[64,0]", "do not match its shape");
  check_change("pca", "[0,64]", "[8,72]", "leave a gap");
  check_change("pca", "[64,80]", "[56,72]", "overlap");
  check_change("pca", "F64", "F65", "unknown type");
  check_change("pca", R"("mean":)",
               R"("void":{"dtype":"F64","shape":[0,1000000000000],"data_offsets":[0,0]},"mean":)",
               "do not match its shape");
  check_change("pca", shape, R"("shape":)" + std::string(100'000, '['), "nested too deeply");
  check_change("pca", shape, std::string(4'000'001, ','), "over 4,000,000 values");
  check_change("pca", "{", "{{", "not a JSON object");
}

TEST_CASE("a model's parts must agree with each other", "[models]") {
  check_change("pca", R"("shape":[2,4])", R"("shape":[1,8])", R"("mean" has the shape [4], not [8])");
  check_change("pca", "F64", "I64", "is of type I64, not F64");
  check_change("pca", R"("mean")", R"("average")", R"("mean" is missing)");
  check_change("pca", R"("inputs":"4")", R"("inputs":"5")", "claims 5 inputs");
  check_change("pca", R"("columns":"[]")", R"("columns":"['a','b']")", "2 column names");
  check_change("pca", "'whiten':false", "'whiten':true", R"("whitening_maps" is missing)");
  check_change("pca", "'ddof':1.0", "'ddof':-1", "ddof must be 0 or more");
  check_change("pca", "'eigensolver':'automatic'", "'eigensolver':'guess'", R"("eigensolver" has a value)");
  check_change("pca", "'rank':3", "'rank':30", "the rank must be from 0 to 4");
  check_change("pca-whitened", "'columns':[1]", "'columns':[4]", "a warning concerns");
  check_change("pca-whitened", "constant_columns", "gossip", "no warning of the kind");
  check_change<kmeans<>>("kmeans", "'clusters':3", "'clusters':1000000000", "not [1000000000, any]");
  check_change<svd<>>("svd", "'rows':4", "'rows':4000000000000", R"("u" has the shape)");
  check_change<svd<>>("svd-values", "'rows':4", "'rows':-1", "matrix cannot have");
  check_change<svd<>>("svd", "'max_sweeps':60", "'max_sweeps':4294967356", R"("max_sweeps" has a value)");
  check_change<batched_svd<>>("batched_svd", "'cols':2", "'cols':3", "cannot have 2 values");
  check_change<cmace<>>("cmace", "'grid_count':", "'grid_count':999999999", "a grid cannot have");
  check_change<cmace<>>("cmace", "'grid_count':", "'grid_count':1", R"("mixtures" has the shape)");
  check_change<cmace<>>("cmace", "'grid_step':", "'grid_step':-", "the grid's step");
  check_change<cmace<>>("cmace", "'shape':[2,3]", "'shape':[3,3]", "does not have its 6 pixels");
  check_change<mace<>>("mace", "'shape':[2,3]", "'shape':[3,2]", "not the one in its options");
  check_change<filter_bank<>>("cmace_bank", R"("1.kind")", R"("2.kind")", R"("classes" has the shape)");
  check_change<filter_bank<>>("cmace_bank", R"("1.kind":"cmace")", R"("1.kind":"mace")",
                              "not all of its kind");
}

TEST_CASE("an svd without values cannot claim a matrix that has some", "[models]") {
  // Its values become tensors that a reader skips, and empty ones take their names.
  file_parts hollow("svd-values");
  for (const std::string name : {"singular_values", "scaled_values"}) {
    hollow.change(
        '"' + name + '"',
        detail::concat('"', name, R"(":{"dtype":"F64","shape":[0],"data_offsets":[0,0]},"old_)", name, '"'));
  }
  CHECK_REFUSES(opened<svd<>>(hollow.bytes()), "cannot have 0 of 0 singular values");
}

TEST_CASE("values that no fit gives are refused", "[models]") {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr double infinity = std::numeric_limits<double>::infinity();
  CHECK_REFUSES(opened(file_parts("pca").set_first("forward_maps", nan).bytes()), "holds a NaN");
  CHECK_REFUSES(opened(file_parts("pca").set_first("components", infinity).bytes()), "holds an infinity");
  CHECK_REFUSES(opened<svd<>>(file_parts("svd").set_first("scaled_values", 0.0).bytes()), "out of order");
  CHECK_REFUSES(opened<batched_svd<>>(file_parts("batched_svd").set_first("u", nan).bytes()), "did not fail");
  CHECK_REFUSES(opened<batched_svd<>>(file_parts("batched_svd").set_first("non_finite", index_t{3}).bytes()),
                "no matrix 3");
  CHECK_REFUSES(opened<filter_bank<>>(file_parts("cmace_bank").set_first("classes", index_t{9}).bytes()),
                "ascending order");
}

TEST_CASE("a file with any one byte changed is opened or refused", "[models]") {
  const std::string whole = file_parts("svd").bytes();
  std::size_t refused = 0;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] = "9-\"}\xff"[at % 5];
    try {
      const Eigen::MatrixXd inverse = opened<svd<>>(changed).pseudo_inverse();
      CHECK(inverse.cols() == 4);
    } catch (const invalid_input&) {
      ++refused;
    }
  }
  CHECK(refused > whole.size() / 4);
}

TEST_CASE("a failed save keeps the earlier file, and leaves nothing else", "[models]") {
  const auto model = io::load<pca<>>(fixture("pca-float64"));
  const scratch_folder scratch;
  const fs::path& path = scratch.holding("earlier");
  CHECK_FAILS(io::save(pca<>(), path), not_fitted, "call fit first");
  CHECK_REFUSES(io::model_file().save(path), "no model to save");
  CHECK_REFUSES(io::save(model, path, {.columns = {"a"}}), "1 column names, but the model takes 4");
  CHECK_REFUSES(io::save(model, path, {.columns = {"a", "b", "a", "c"}}), R"(two columns are named "a")");
  CHECK_REFUSES(io::save(model, path, {.columns = {"a", "b", "c", "\xff"}}), "not UTF-8");
  CHECK_FAILS(io::save(model, scratch.path), error, "not a regular file");
  CHECK_FAILS(io::save(model, scratch.path / "absent" / "model"), error, "No such file");
  CHECK(bytes_in(path) == "earlier");
  CHECK(scratch.entries() == 1);
}

TEST_CASE("a disk that fills at any stage of a save is named, and the earlier file stays", "[models]") {
  const io::model_file model(fixture("pca-float64"));
  const scratch_folder scratch;
  const fs::path& path = scratch.holding("earlier");
  const rlim_t room = GENERATE_REF(as<rlim_t>(), 0, 100, bytes_in(model).size() - 1);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{room, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  std::string fault;
  setrlimit(RLIMIT_FSIZE, &tight);  // It holds for the test's own report too, so nothing is checked under it.
  try {
    model.save(path);
  } catch (const error& full) {
    fault = full.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK_THAT(fault, contains("model.safetensors\": File too large"));
  CHECK(bytes_in(path) == "earlier");
  CHECK(scratch.entries() == 1);
}

TEST_CASE("a model written to a full disk fails its stream", "[models]") {
  std::ofstream full("/dev/full", std::ios::in);  // This mode never creates a file.
  if (!full) skip("there is no /dev/full");
  io::model_file(fixture("pca-float64")).write(full);
  CHECK(full.flush().fail());
}

TEST_CASE("a save goes through a link, keeps permissions, and spares a file that is open", "[models]") {
  const scratch_folder scratch;
  const io::model_file open(scratch.holding(file_parts("kmeans").bytes()));
  const fs::perms permissions = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  fs::permissions(scratch.file, permissions);
  fs::create_symlink(scratch.file, scratch.path / "link");
  io::save(io::load<pca<>>(fixture("pca-float64")), scratch.path / "link");

  CHECK(io::model_file(scratch.file).kinds() == std::vector<std::string>{"pca"});
  CHECK(fs::status(scratch.file).permissions() == permissions);
  CHECK(scratch.entries() == 2);
  CHECK(open.get<kmeans<>>().centroids().rows() == 3);
}

}  // namespace
}  // namespace paraxis::test
