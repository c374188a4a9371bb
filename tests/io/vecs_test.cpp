#include <cstdint>
#include <paraxis/io/table_reader.hpp>
#include <string>
#include <vector>

#include "compressed.hpp"
#include "tables.hpp"

namespace paraxis::test {
namespace {

using io::vector_format;

template <class T>
std::string vecs(const grid& rows) {
  std::string file;
  for (const std::vector<double>& row : rows)
    file += bytes_of<std::int32_t>({static_cast<std::int32_t>(row.size())}) +
            bytes_of<T>({row.begin(), row.end()});
  return file;
}

/// Many pieces, at the least memory.
grid many_vectors() {
  grid rows(2001);
  for (int row = 0; row < std::ssize(rows); ++row) rows[row] = {1.0 * (row % 256), 255, 1.0 * (row % 7)};
  return rows;
}

void add_pieces(io::table_reader reader, grid& rows) {
  while (const auto piece = reader.next()) {
    CHECK(piece->first_row() == std::ssize(rows));
    for (const std::vector<double>& row : cells_of(*piece)) rows.push_back(row);
  }
}

grid in_parts(const std::string& bytes, vector_format format, int parts) {
  const scratch_file file(bytes);
  grid rows;
  for (int part = 0; part < parts; ++part)
    add_pieces(io::table_reader(file.path, {.format = format}, {1U << 16U, part, parts}), rows);
  return rows;
}

grid from_a_stream(const std::string& bytes, vector_format format) {
  std::istringstream stream(bytes);
  grid rows;
  add_pieces(io::table_reader(stream, {.format = format}, {1U << 16U}), rows);
  return rows;
}

TEST_CASE("files of vectors are read whole, in parts and from a stream") {
  const grid rows = many_vectors();
  for (const auto& [format, bytes] : {std::pair{vector_format::fvecs, vecs<float>(rows)},
                                      {vector_format::bvecs, vecs<std::uint8_t>(rows)},
                                      {vector_format::ivecs, vecs<std::int32_t>(rows)}}) {
    CAPTURE(name_of(format));
    const io::table whole = parse(bytes, {.format = format});
    CHECK(cells_of(whole) == rows);
    CHECK(whole.single_precision() == (format == vector_format::fvecs));
    CHECK(whole.is_narrow() == (format == vector_format::bvecs));
    CHECK(in_parts(bytes, format, 3) == rows);
    CHECK(in_parts(compressed("gzip", bytes), format, 2) == rows);
    CHECK(from_a_stream(bytes, format) == rows);
  }
  CHECK(cells_of(parse(vecs<std::int32_t>({{-1, 2e9}}), {.format = vector_format::ivecs})) ==
        grid{{-1, 2e9}});
}

TEST_CASE("a file of vectors goes by its name, and is used where it lies") {
  const grid rows{{1, 2}, {3, 250}};
  const scratch_file named(vecs<std::uint8_t>(rows), ".BVECS");
  const io::table mapped = io::read_table(named.path, {.map_arrays = true});
  CHECK(mapped.is_mapped());
  CHECK((mapped.floats().entry_bytes() == 1 && mapped.floats()(1, 1) == 250));
  CHECK(cells_of(io::read_table(named.path, {.transpose = true})) == grid{{1, 3}, {2, 250}});

  const scratch_file packed(compressed("zstd", vecs<float>(rows)), ".fvecs.zst");
  CHECK(cells_of(io::read_table(packed.path)) == rows);
  CHECK(cells_of(io::table_reader(packed.path).head()) == grid{{1, 2}});
  for (const std::string& bytes : {vecs<float>(rows), vecs<std::uint8_t>(rows), vecs<float>({{1, 2}})})
    check_refusal(bytes, {"looks like a .fvecs, .bvecs or .ivecs file", "`format`"});
}

TEST_CASE("a source of vectors skips and rewinds") {
  const grid rows = many_vectors();
  const scratch_file file(vecs<std::uint8_t>(rows), ".bvecs");
  const row_source<float> source = io::table_reader(file.path, {}, {1U << 16U}).source<float>();
  CHECK(source.expected_rows == std::ssize(rows));
  std::vector<float> row(3);
  for (const index_t skipped : {1500, 2}) {
    source.rewind();
    source.read({host_view(row.data(), 1, 3, row_major)});
    source.skip(skipped);
    REQUIRE(source.read({host_view(row.data(), 1, 3, row_major)}) == 1);
    CHECK(std::vector<double>(row.begin(), row.end()) == rows[skipped + 1]);
  }
}

void check_refused_every_way(const std::string& bytes, const std::string& part) {
  CAPTURE(part);
  constexpr vector_format format = vector_format::fvecs;
  CHECK_REFUSES(parse(bytes, {.format = format}), part);
  CHECK_REFUSES(in_parts(bytes, format, 2), part);
  CHECK_REFUSES(from_a_stream(bytes, format), part);
}

TEST_CASE("a file of vectors that is cut short, ragged or of another kind is refused") {
  grid rows = many_vectors();
  const std::string good = vecs<float>(rows);
  check_refused_every_way(good.substr(0, good.size() - 1), "cut short: vector 2001 has 15 of the 16 bytes");
  check_refused_every_way(good + "\3", "cut short: vector 2002 has 1 of the 16 bytes");
  check_refused_every_way(good.substr(0, 4), "cut short: vector 1 has 4 of the 16 bytes");
  check_refused_every_way(good.substr(0, 3), "cut short");
  check_refused_every_way("", "is empty");

  rows[1700].pop_back();
  check_refused_every_way(vecs<float>(rows), "the dimension changes from 3 to 2 at vector 1701");
  check_refused_every_way(vecs<std::uint8_t>(many_vectors()), "this is no .fvecs file");
  for (const std::int32_t dimension : {0, -1, 1'000'001, 0x7fffffff})
    check_refused_every_way(bytes_of<std::int32_t>({dimension, 0}),
                            "claims a dimension of " + std::to_string(dimension));
  check_refused_every_way("x,y\n1,2\n", "this is no .fvecs file");
  check_refusal(good, {"`skip_rows` is for text; for a .fvecs file"},
                {.skip_rows = 1, .format = vector_format::fvecs});
}

}  // namespace
}  // namespace paraxis::test
