#include <paraxis/io/table_reader.hpp>

#include "tables.hpp"

namespace paraxis::test {
namespace {

TEST_CASE("a table of variables by observations is turned, with its names and classes") {
  const io::table table =
      parse("gene,about,s1,s2,s3\nclass,,ill,well,ill\np53,x,1,2,7\nmyc,y,4.5,0,3\n", {.transpose = true});
  CHECK(numeric_names(table) == strings{"p53", "myc"});
  CHECK(cells_of(table) == grid{{1, 4.5}, {2, 0}, {7, 3}});
  CHECK(table.row_name(2) == "s3");
  CHECK(table.name(1) == "class");
  CHECK(table.text(1, 1) == "well");
  CHECK_THAT(table.notes().at(0), contains("left out column \"about\""));
}

TEST_CASE("an array is turned") {
  CHECK(cells_of(parse(npy("|u1", "(2, 3)", "\1\2\3\4\5\6"), {.transpose = true})) ==
        grid{{1, 4}, {2, 5}, {3, 6}});
}

TEST_CASE("faults are those of the turned table") {
  check_refusal("g,s1,s2,s3\na,1,2,7\nb,4,x,3\n", {R"(row 2 ("s2"), column "b": "x")"}, {.transpose = true});
  check_refusal("g,s1,s2,s3,lot\na,1,2,7,10\nb,4,5,3,12\n", {"row 4 (\"lot\") looks like a total"},
                {.transpose = true});
  std::istringstream stream("1,2\n");
  CHECK_REFUSES(io::table_reader(stream, {.transpose = true}), "needs the whole table");
}

}  // namespace
}  // namespace paraxis::test
