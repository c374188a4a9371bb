// A damaged or ambiguous file gets a message that names the place, the cause and any flag that settles it.

#include <paraxis/io/table_reader.hpp>
#include <string>

#include "tables.hpp"

namespace paraxis::test {
namespace {

using namespace std::string_literals;

TEST_CASE("a cell that is not a number is named by line and column") {
  const std::string cell = GENERATE("1.2.3", "12abc", "0x10", "#DIV/0!", "5%", "(3)", "--1", "1e", "1e999");
  check_refusal("Title\n\nid,a,b\nx,1,2\ny,3," + cell + "\nz,4,4\n",
                {R"(line 5 (row "y"), column "b": ")" + cell + '"'});
}

TEST_CASE("a column of values with units is not taken for text") {
  check_refusal("a,b\n1 kg,2\n3 kg,5\n", {"line 2", "is not a plain number"});
  check_refusal("a b\tc\n1 2\t3\n3 5\t1\n", {"line 2", "several numbers", "separator = ' '"});
}

TEST_CASE("a mark that could part thousands or decimals is not guessed") {
  check_refusal("a;b\n1,200;3\n2,500;4\n", {"line 2", "1,200", "decimal = ','", "decimal = '.'"});
  check_refusal("a;b\n1.200;3\n2.500;4\n", {"line 2", "1.200", "`decimal"});
  check_refusal("a,b\n\"1,200\",3.5\n2,4.5\n", {"line 2", "between thousands", "decimal = '.'"});
  check_refusal("a;b\n1,5;3,5\n2.5;4,5\n", {"line 3", "does not fit the decimal mark"});
  check_refusal("1,5 2,5\n2,25 3,1\n", {"commas or spaces", "`separator"});
}

TEST_CASE("a first line that could be names, a size or data is not guessed") {
  const std::string first = GENERATE("2019,2020,2021", "0,1,2", "10,25,70", "oops,1.5,2.5");
  check_refusal(first + "\n1.5,2.2,0.1\n4.4,1.1,1.3\n9.1,3.2,7.2\n",
                {"line 1", "header = true", "header = false"});
  check_refusal("0,1,2\n150,120,131\n125,111,172\n141,142,113\n", {"line 1", "header = true"});
  check_refusal("400.12,402.57,405.01\n.1,.2,.3\n.2,.1,.5\n.4,.3,.1\n", {"line 1", "header = true"});
  check_refusal("400.12,402.57,405.01\n5011.5,5002.2,4990.1\n4987.1,5020.3,5000.5\n5003,4971,5008\n",
                {"line 1", "header = true"});
  check_refusal("temp\n21,5\n21,7\n23,1\n",
                {"line 1", "decimal commas, pass `decimal = ','`", "skip_rows = 1"});
  check_refusal("3 2\n1 2\n3 4\n5 7\n", {"line 1", "size", "skip_rows = 1"});
  check_refusal("3 3\n1 2 9\n3 4 1\n", {"line 1 has 2 cells", "skip_rows = 1"});
}

TEST_CASE("rows of units or names are not read as observations") {
  check_refusal("a,b\nkg,m\n1,2\n3,5\n", {"line 2", "omit 0, counting", "skip_rows = 1"});

  check_refusal("a,b\nkg,m\nraw,raw\n1,2\n3,5\n", {"line 2", "omit 0, 1, counting"});

  const std::string repeated_header = refusal_of("a,b\n1,2\n3,5\na,b\n4,4\n");
  CHECK_THAT(repeated_header, contains("omit 2, counting") && !contains("skip_rows"));
}

TEST_CASE("a second row of names below merged ones is not read as data") {
  const std::string names = GENERATE(",Height,Height,Weight,Weight\n,2023,2024,2023,2024\n",
                                     "what,Height,Height,Weight,Weight\nyear,2023,2024,2023,2024\n",
                                     ",Height,,Weight,\nName,1,2,1,2\n", "n,len,len,wid,wid\nmm,5,20,5,20\n",
                                     "n,len,wid,len,wid\nmm,5,5,20,20\n", "Who,Height,,Weight,\n,0,5,0,10\n");
  const std::string table = names + "A,1,2,3,5\nB,2,5,3,1\nC,7,2,4,4\n";
  check_refusal("Title\n" + table, {"line 3", "second row of names", "`header = true` and `skip_rows = 2`"});
  CHECK(parse(table, {.skip_rows = 1, .header = true}).rows() == 3);
  CHECK(parse(table, {.header = true}).rows() == 4);
  check_refusal("2023,2024,2023,2024\n1,2,3,5\n2,5,3,1\n", {"line 1", "header = true", "header = false"});
}

TEST_CASE("a first row below replicates' or missing names is data") {
  const std::string top = GENERATE("gene,ctrl,ctrl,trt,trt\nZ,21000,22500,23800,25100\n",
                                   "gene,ctrl,ctrl,trt,trt\nZ,0,0,1,1\n", "n,a,,b,\nZ,4,1,1,3\n");
  CHECK(parse(top + "A,1,2,3,5\nB,2,5,3,1\nC,7,2,4,4\n").rows() == 4);
}

TEST_CASE("a row of the wrong length or with an open quote is named") {
  check_refusal("a,b\n1,2\n3\n4,4\n", {"line 3", "has 1 cell", "2 columns"});
  check_refusal("a,b,c\n1,2\n3,5\n4,4\n", {"line 1 has 3 cells", "below it have 2"});
  check_refusal("a,b\r1,2\r3,5,6\r4,4\r", {"line 3", "has 3 cells"});
  check_refusal("n,a\nx,1\n\"y,2\nz,3\n", {"line 3", "quote"});
  check_refusal("n,a\nx,1\n\"y,2\n\"z\",3\n", {"line 3", "quote"});
  check_refusal("n,a\n\"x\ny\",1\nz,2,3\nw,4\n", {"line 4"});
}

TEST_CASE("bytes that are not text in the stated encoding name the flag") {
  check_refusal("n,a\nx,1\nAth\xE8nes,2\n", {"line 3", "`encoding"});
  check_refusal("a\0\n\0"s + "1\0"s + "2\0"s, {"line 2", "`encoding"});
  check_refusal("a\n1\n", {"klingon", "unknown"}, {.encoding = "klingon"});
  check_refusal("a\n1\n", {"`encoding` needs a name"}, {.encoding = ""});
}

TEST_CASE("a message stays short and whole, whatever the cell holds") {
  check_refusal("a\n1\n2\nx\0y\n"s, {"\"x y\" is not a number"});
  check_refusal("a\n1\n2\nx" + repeated("é", 5000) + '\n',
                {"\"x" + repeated("é", 29) + "...\" is not a number"});
}

TEST_CASE("a file without a table says so") {
  check_refusal("", {"empty"});
  check_refusal("\n,,\n", {"no row of numbers"});
  check_refusal("a,b\n", {"no row of numbers"});
  check_refusal("a,b\n1,2\n", {"empty after `skip_rows`"}, {.skip_rows = 5});
  check_refusal("PK\3\4", {"workbook"});
  CHECK_THROWS_WITH(io::read_table("no/such.csv"), contains("no/such.csv") && contains("No such file"));
  CHECK_THROWS_WITH(io::read_table("."), contains("folder"));
}

TEST_CASE("a file of another format is named as what it is") {
  check_refusal("PK\3\4....xl/workbook.xml\xFF", {"this is a workbook"});
  check_refusal("PK\3\4....arr_0.npy\xFF", {".npz"});
  check_refusal("PAR1\x15\4\x15\xF0", {"Parquet"});
  check_refusal("\x89HDF\r\n\x1A\n", {"HDF5"});
  check_refusal("\xF8\1\0\0\0\0\0\0{\"x\":"s, {"safetensors"});
  CHECK(parse("PAR1,PAR2\n1,2\n").name(0) == "PAR1");
}

TEST_CASE("a quote that is never closed is refused without reading on") {
  std::istringstream stream("a,b\n1,2\n\"3,4\n" + repeated(std::string(999, 'x') + '\n', 20'000));
  CHECK_REFUSES(io::table_reader(stream).next(), "line 3 opens a quote that is not closed within the limit");
  CHECK(stream.tellg() > 0);
}

TEST_CASE("impossible options are refused") {
  check_refusal("1\n", {"skip_rows"}, {.skip_rows = -1});
  check_refusal("1\n", {"`separator"}, {.separator = '"'});
  check_refusal("1\n", {"`decimal"}, {.decimal = ';'});
}

TEST_CASE("a header with only comments below it is no table") {
  check_refusal("2019,2020\n#x\n", {"a header but no rows"}, {.header = true});
  check_refusal("\t2019\t2020\n#1\n", {"a header but no rows"});
}

TEST_CASE("a sep= line is held to the rules of the separator option") {
  check_refusal("sep=.\n1.5.2\n3.4.1\n", {"sep=", "part of a number"});
  check_refusal("sep=§\n1§2\n3§5\n", {"sep=", "ASCII"});
  check_refusal("1§2\n3§5\n", {"`separator", "ASCII"}, {.separator = '\xC2'});
  CHECK(parse("sep=§\n1,2\n3,5\n", {.separator = ','}).rows() == 2);
}

TEST_CASE("a number past Unicode's last is not a character") {
  for (const std::string name : {"\xF4\x90\x80\x80", "\xF8\x88\x80\x80\x80"})
    check_refusal("n,a\nx,1\n" + name + ",2\n", {"line 3 is not UTF-8"});
  CHECK(parse("\U0010FFFF,a\n1,2\n").name(0) == "\U0010FFFF");
}

}  // namespace
}  // namespace paraxis::test
