#include <utility>

#include "tables.hpp"

namespace paraxis::test {
namespace {

const std::string sample = "id,a,b,c\nx,1,2,3\n\ny,4,5,6\nz,7,8,10\n";

TEST_CASE("a selection gives its rows and columns in the order asked") {
  const io::table table = parse(sample);
  CHECK(table.rows() == 3);
  CHECK(table.cols() == 4);
  CHECK(cells_of(table, {indices{2, 0}, indices{3, 1}}) == grid{{10, 7}, {3, 1}});
  CHECK(cells_of<float>(table, {.columns = indices{2}}) == grid{{2}, {5}, {8}});
}

TEST_CASE("adjacent columns are not copied, and outlive their table") {
  const auto [all, right] = [] {
    const io::table table = parse(sample);
    return std::pair(table.numbers<double>(), table.numbers<double>({.columns = indices{2, 3}}));
  }();
  CHECK(right.view.data() == all.view.data() + 1);
  CHECK(right.view(2, 1) == 10);
}

TEST_CASE("a fault outside the selection does no harm") {
  const io::table table = parse("id,a,b\nx,1,oops\ny,4,5\nz,2,6\nTotal,7,11\n");
  CHECK(cells_of(table, {indices{0, 1}, indices{1}}) == grid{{1}, {4}});
  CHECK(cells_of(table, {.rows = indices{1, 2}}) == grid{{4, 5}, {2, 6}});
  CHECK_THROWS_WITH(cells_of(table, {.rows = indices{0, 1}}), contains("oops"));
}

TEST_CASE("a value that a float cannot hold is refused, not flushed or made infinite") {
  const io::table table = parse(GENERATE("a\n1\n1e39\n", "a\n1\n1e-50\n"));
  CHECK_THROWS_WITH(cells_of<float>(table), contains("line 3") && contains("use `double`"));
}

TEST_CASE("a cell is located as a person would find it") {
  CHECK(parse(sample).locate(1, 2) == R"(line 4 (row "y"), column "b")");
  CHECK(parse("5,1\n3,4\n").locate(1, 0) == "line 2, column 1");
}

TEST_CASE("asking for what a table does not have is an error") {
  const io::table table = parse(sample);
  CHECK_THROWS_WITH(cells_of(table, {.rows = indices{3}}), contains("no row 3"));
  CHECK_THROWS_WITH(cells_of(table, {.columns = indices{-1}}), contains("no column -1"));
  CHECK_THROWS_WITH(cells_of(table, {.columns = indices{0}}), contains("\"id\" is not numeric"));
  CHECK_THROWS_WITH(table.text(0, 1), contains("\"a\" is not text"));
}

}  // namespace
}  // namespace paraxis::test
