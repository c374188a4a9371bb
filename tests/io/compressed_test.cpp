#include "compressed.hpp"

#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/zstd.hpp>
#include <boost/iostreams/filtering_stream.hpp>

#include "tables.hpp"

namespace paraxis::test {

std::string compressed(std::string_view format, const std::string& bytes) {
  namespace streams = boost::iostreams;
  std::ostringstream packed;
  streams::filtering_ostream output;
  if (format == "gzip") output.push(streams::gzip_compressor());
  if (format == "zstd") output.push(streams::zstd_compressor());
  if (format == "xz") output.push(streams::lzma_compressor(streams::lzma::best_speed));
  if (format == "bzip2") output.push(streams::bzip2_compressor());
  output.push(packed);
  output << bytes;
  output.reset();
  return packed.str();
}

namespace {

TEST_CASE("a compressed table reads as the plain one, also from several joined streams") {
  const std::string format = GENERATE("gzip", "zstd", "xz", "bzip2");
  CAPTURE(format);
  const std::string packed = compressed(format, "a,b\n1,2\n");
  CHECK(cells_of(io::read_table(scratch_file(packed).path)) == grid{{1, 2}});
  CHECK(cells_of(parse(packed + compressed(format, "3,5\n"))) == grid{{1, 2}, {3, 5}});
  CHECK(cells_of(parse(compressed(format, npy("|u1", "(1, 2)", "\7\3")))) == grid{{7, 3}});
  CHECK(parse(compressed(format, "a\n" + repeated("1.5\n2.5\n", 100'000))).rows() == 200'000);
}

TEST_CASE("a compressed table that is cut short anywhere is refused") {
  const std::string format = GENERATE("gzip", "zstd", "xz", "bzip2");
  const std::string packed = compressed(format, "a,b\n1,2\n30,5\n7,11\n");
  for (std::size_t length = 10; length < packed.size(); ++length)
    check_refusal(packed.substr(0, length), {"the " + format + " file is damaged or cut short"});
}

TEST_CASE("a flipped bit never changes a compressed table's numbers") {
  const std::string format = GENERATE("gzip", "xz", "bzip2");  // zstd's checksum is optional.
  const std::string text = "a,b\n1,2\n30,5\n7,11\n";
  for (std::size_t at = 10; at < compressed(format, text).size(); ++at) {
    std::string damaged = compressed(format, text);
    damaged[at] = static_cast<char>(damaged[at] ^ 16);
    if (refusal_of(damaged) == "(accepted)") CHECK(cells_of(parse(damaged)) == cells_of(parse(text)));
  }
}

TEST_CASE("what would unpack beyond memory is refused early") {
  // Each frame is about 400 bytes for 4 MB, and all of them would take 1 TB.
  const std::string frame = compressed("zstd", repeated(repeated("1,2\n", 1000), 1000));
  CHECK_THAT(refusal_of(repeated(frame, 250'000)),
             contains("would unpack to about") && contains("in pieces"));
}

}  // namespace
}  // namespace paraxis::test
