#include <cmath>
#include <iterator>
#include <paraxis/io/table_reader.hpp>
#include <random>

#include "tables.hpp"

namespace paraxis::test {
namespace {

const grid counts{{0, 2, 0, 1}, {0, 0, 0, 0}, {3, 0, 0, 5}};
const grid turned_counts{{0, 0, 3}, {2, 0, 0}, {0, 0, 0}, {1, 0, 5}};

std::string market(const std::string& kind, const std::string& rest) {
  return "%%MatrixMarket matrix " + kind + '\n' + rest;
}

std::string coordinates(const std::string& rest) {
  return market("coordinate real general", rest);
}

/// SciPy 1.17 wrote these.
std::string written_by_scipy(const std::string& name) {
  std::ifstream file(std::filesystem::path(PARAXIS_SPARSE_FILES) / name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

template <class T>
grid cells_in(const io::shared_sparse<T>& matrix) {
  grid cells(matrix.view.rows(), std::vector<double>(matrix.view.cols()));
  std::pair<index_t, index_t> last{-1, -1};
  matrix.for_each([&](index_t row, index_t col, T value) {
    if (std::exchange(last, {row, col}) >= std::pair(row, col)) FAIL("a row is not sorted");
    if (matrix(row, col) != value) FAIL("an entry is not found");
    cells[row][col] = value;
  });
  return cells;
}

TEST_CASE("SciPy's sparse files are read, either way round") {
  const std::string name = GENERATE("csr.npz", "csc.npz", "coo.npz", "general.mtx");
  CAPTURE(name);
  const io::table table = parse(written_by_scipy(name));
  CHECK(table.is_sparse());
  CHECK(table.single_precision() == (name == "csr.npz"));
  CHECK(table.notes().empty());
  CHECK(cells_of(table) == counts);
  CHECK(cells_in(table.sparse_numbers<float>()) == counts);
  CHECK(table.sparse_numbers<double>().view.entries() == 4);
  CHECK(cells_in(parse(written_by_scipy(name), {.transpose = true}).sparse_numbers<double>()) ==
        turned_counts);
  std::istringstream stream(written_by_scipy(name));
  CHECK_THROWS_AS(io::table_reader(stream), io::whole_file_needed);
}

TEST_CASE("A damaged .npz is refused, or else reads as before") {
  const std::string whole = written_by_scipy(GENERATE("csr.npz", "coo.npz"));
  for (std::size_t at = 48; at < whole.size(); at += 7) {
    CAPTURE(at);
    CHECK_THROWS_WITH(parse(whole.substr(0, at)), contains("cut short"));
    std::string changed = whole;
    changed[at] ^= 0x10;
    if (refusal_of(changed) == "(accepted)") CHECK(cells_of(parse(changed)) == counts);
  }
}

TEST_CASE("Matrix Market's symmetries, patterns and arrays") {
  CHECK(cells_of(parse(written_by_scipy("pattern.mtx"))) == grid{{1, 0, 1}, {0, 0, 0}, {1, 0, 1}});
  CHECK(cells_of(parse(written_by_scipy("array.mtx"))) == grid{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}});
  CHECK(cells_of(parse(market("array real general", "2 3\n1\n2\n3\n4\n5\n6\n"))) ==
        grid{{1, 3, 5}, {2, 4, 6}});
  CHECK(cells_of(parse(market("array real symmetric", "2 2\n1\n2\n3\n"))) == grid{{1, 2}, {2, 3}});
  CHECK(cells_of(parse(market("coordinate real symmetric", "2 2 2\n1 2 7\n2 2 3\n"))) ==
        grid{{0, 7}, {7, 3}});
  CHECK(cells_of(parse(market("coordinate integer skew-symmetric", "2 2 1\n2 1 7\n"))) ==
        grid{{0, -7}, {7, 0}});
  CHECK(cells_of(parse(coordinates("1 2 0\n"))) == grid{{0, 0}});
  CHECK_FALSE(parse(written_by_scipy("array.mtx")).is_sparse());
}

TEST_CASE("Matrix Market as people and other programs write it") {
  const io::table table = parse(
      "\xEF\xBB\xBF\r\n%%matrixmarket MATRIX Coordinate Real General\r\n% caf\xE9\r\n\r\n 3\t4  5 \r\n"
      "3 4 +5.0D0\r\n% more\r\n\r\n1\t2\t1.5 % half\r  3 1 3.\n1e+00 4 .1E1\n1 2 5e-1\n\n");
  CHECK(cells_of(table) == counts);
  CHECK(table.notes().empty());
  CHECK(std::isnan(cells_of(parse(coordinates("1 1 1\n1 1 NaN\n")))[0][0]));
  CHECK_THAT(parse(coordinates("1 1 1\n1 1 3.1")).notes().at(0), contains("cut short"));
  CHECK_THAT(parse(coordinates("1 1 1\n1 1 9007199254740993\n")).notes().at(0), contains("rounded"));
}

TEST_CASE("A faulty Matrix Market file is refused by its line") {
  check_refusal(coordinates("2 2 2\n1 1 1\n"), {"line 2 calls for 2", "has 1", "cut short"});
  check_refusal(coordinates("2 2 1\n1 1 1\n2 2 1\n"), {"line 2 calls for 1", "has 2"});
  check_refusal(coordinates("2 2 2\n%\n1 1 1\n3 1 1\n"), {"line 5", "not a row from 1 to 2"});
  check_refusal(coordinates("2 2 1\n1 0 1\n"), {"line 3", "column", "counts from 1"});
  check_refusal(coordinates("2 2 1\n18446744073709551617 1 1\n"), {"line 3", "not a row"});
  check_refusal(coordinates("2 2 1\n1 1.5\n"), {"line 3", "\"1.5\" is not a column"});
  check_refusal(coordinates("2 2 1\n1 1\n"), {"line 3", "and a value"});
  check_refusal(coordinates("2 2 1\n1 1 2 3\n"), {"line 3", "and a value"});
  check_refusal(coordinates("2 2 1\n1 1 2,5\n"), {"line 3", "\"2,5\" is not a plain number"});
  check_refusal(coordinates("2 2\n"), {"line 2", "rows, columns and entries"});
  check_refusal(coordinates("% only\n"), {"ends before"});
  check_refusal(coordinates("0 2 0\n"), {"empty"});
  check_refusal(market("coordinate pattern general", "2 2 1\n1 1 4\n"), {"line 3", "a row and a column"});
  check_refusal(market("coordinate real symmetric", "2 2 2\n2 1 4\n1 2 4\n"),
                {"line 4", "line 3", "one triangle"});
  check_refusal(market("coordinate real symmetric", "2 3 0\n"), {"square"});
  check_refusal(market("coordinate real skew-symmetric", "2 2 1\n1 1 4\n"), {"line 3", "diagonal"});
  check_refusal(market("array real general", "2 2\n1 2\n3 4\n"), {"line 3", "one value on each line"});
  check_refusal(market("coordinate complex hermitian", "1 1 1\n1 1 1 0\n"), {"complex"});
  check_refusal("%%MatrixMarket\u00A0matrix array real general\n1 1\n1\n", {"banner", "plain space"});
  check_refusal(market("coordinate real", "1 1 0\n"), {"nothing where it needs general"});
}

TEST_CASE("A short file cannot claim a huge matrix") {
  check_refusal(coordinates("2000000000 2 1\n1 1 1\n"), {"claims a 2000000000 x 2"});
  check_refusal(coordinates("2 3000000000 1\n1 1 1\n"), {"2^31"});
  check_refusal(coordinates("2000000000 2 4000000000000000000\n1 1 1\n"), {"cut short"});
  check_refusal(market("array real general", "2000000000 2000000000\n1\n"), {"cut short"});
  CHECK(parse(coordinates("1000000 1000000 1\n7 7 1\n")).sparse_numbers<double>().view.entries() == 1);
}

TEST_CASE("A long list of entries adds up alike on any number of threads") {
  constexpr int entries = 30'000;
  std::mt19937 random(1);
  grid sums(40, std::vector<double>(50));
  std::string lines;
  for (int i = 0; i < entries; ++i) {
    const std::size_t row = random() % 40;
    const std::size_t col = random() % 50;
    const std::string value = std::to_string(random() % 1000) + ".1";
    sums[row][col] += std::stod(value);
    lines += std::to_string(row + 1) + ' ' + std::to_string(col + 1) + ' ' + value + '\n';
  }
  const io::read_options options{.threads = GENERATE(1, 3)};
  CHECK(cells_of(parse(coordinates("40 50 30000\n" + lines), options)) == sums);
  CHECK_THAT(refusal_of(coordinates("40 50 30001\n" + lines + "41 1 1\n"), options), contains("line 30003"));
}

TEST_CASE("Any part of any table is given dense or sparse") {
  const io::table table =
      parse(GENERATE(written_by_scipy("general.mtx"), std::string("a,b,c,d\n0,2,0,1\n0,0,0,0\n3,0,0,5\n")));
  const io::selection part{indices{2, 0, 2}, indices{3, 0, 3, 2}};
  const grid picked{{5, 3, 5, 0}, {1, 0, 1, 0}, {5, 3, 5, 0}};
  CHECK(cells_of<float>(table, part) == picked);
  CHECK(cells_in(table.sparse_numbers<double>(part)) == picked);
  CHECK(table.rows_within(3, {0, 1}) == std::vector{true, true, false});
  CHECK(table.floats()(2, 3) == 5);
  CHECK_THROWS_WITH(parse(coordinates("2 2 1\n2 1 1e300\n")).sparse_numbers<float>(),
                    contains("row 2, column 1") && contains("f32"));
}

TEST_CASE("Sparse ARFF stays sparse") {
  std::string header = "@relation r\n@attribute id string\n@attribute class {a,b}\n";
  for (int i = 0; i < 3000; ++i) header += "@attribute w" + std::to_string(i) + " numeric\n";
  const io::table table = parse(header + "@data\n{0 x, 3001 2, 2 1}\n{0 y, 1 b, 7 ?, 9 oops}\n");
  CHECK(table.is_sparse());
  CHECK(table.row_name(1) == "y");
  CHECK(table.text(0, 1) == "a");
  CHECK(table.sparse_numbers<double>({indices{0}}).view.entries() == 2);
  CHECK(cells_of(table, {.columns = indices{2, 3001}}) == grid{{1, 2}, {0, 0}});
  CHECK(std::isnan(cells_of(table, {.columns = indices{7}})[1][0]));
  CHECK_THROWS_WITH(table.sparse_numbers<double>(), contains("\"w7\": \"oops\""));

  const io::table turned = parse(header + "@data\n{0 x, 3001 2}\n{0 y, 9 oops}\n", {.transpose = true});
  CHECK(turned.row_name(2999) == "w2999");
  CHECK(cells_of(turned, {indices{0, 2999}}) == grid{{0, 0}, {2, 0}});
}

}  // namespace
}  // namespace paraxis::test
