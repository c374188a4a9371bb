// Files as people save them give the clean file's result.

#include <cmath>
#include <paraxis/io/table_reader.hpp>
#include <string>

#include "tables.hpp"

namespace paraxis::test {
namespace {

using io::column_kind;
using namespace std::string_literals;

const grid clean{{1.5, -20}, {3, 5.25}, {40, 4}};

TEST_CASE("every way of saving a table gives its names and numbers") {
  const std::string text = GENERATE(values<std::string>({
      "a,b\n1.5,-20\n3,5.25\n40,4\n",
      "a,b\r\n1.5,-20\r\n3,5.25\r\n40,4\r\n",
      "a,b\r1.5,-20\r3,5.25\r40,4",
      "a,b\r\r\n1.5,-20\n3,5.25\r40,4\r\n\x1A",
      "\uFEFFa,b\n1.5,-20\n3,5.25\n40,4\n",
      "a;b\n1.5;-20\n3;5.25\n40;4\n",
      "a;b\n1,5;-20\n3;5,25\n40;4\n",
      "a,b\n\"1,5\",-20\n3,\"5,25\"\n40,4\n",
      "a\tb\n1,5\t-20\n3\t5,25\n40\t4\n",
      "a|b\n1.5|-20\n3|5.25\n40|4\n",
      "  a     b\n  1.5 -20\n  3     5.25  \n 40     4\n",
      "a , b\n1.5 , -20\n3,\u00A05.25\n40\0\0,4\n"s,
      "\"a\",\"b\"\n\"1.5\",\"-20\"\n\"3\",\"5.25\"\n\"40\",\"4\"\n",
      "a,b,\n1.5,-20,\n3,5.25,\n40,4\n",
      "\n\na,b\n\n1.5,-20\n,\n3,5.25\n40,4\n,\n\n",
      "Results\n\na,b\n1.5,-20\n3,5.25\n40,4\n",
      "Results,\na,b\n1.5,-20\n3,5.25\n40,4\n",
      "sep=:\na:b\n1.5:-20\n3:5.25\n40:4\n",
      "# Made in 2024, by us\na,b\n1.5,-20\n# checked\n3,5.25\n40,4\n",
      "# a b\n1.5 -20\n3 5.25\n40 4\n",
      "a,b\n+1.5,\u221220\n3.,.525E1\n4D+1,004\n",
      "a b\n1.5d+00 -2.0D1\n0.3d1 5.25d0\n4d+01 40.d-1\n",
      "a,b\n\" 1.5\",-20\n3,\"5.25 \"\n40,4\x1A\n",
      "rownames,a,b\n7,1.5,-20\n8,3,5.25\n12,40,4\n",
      ",Unnamed: 0.1,Unnamed: 0,a,b\n0,0,0,1.5,-20\n1,1,1,3,5.25\n2,2,2,40,4\n",
      ",,a,b\n1,1,1.5,-20\n1,2,3,5.25\n2,1,40,4\n",
      "name,a,b\nx,1.5,-20\n\"y,\n\"\"z\"\"\",3,5.25\n5\" pipe,40,4\n",
      "a,kind,b\n1.5,u,-20\n3,u,5.25\n40,v,4\n",
      ",a,b\n0,1.5,-20\n1,3,5.25\n2,40,4\n",
      "\"a\" \"b\"\n\"1\" 1.5 -20\n\"2\" 3 5.25\n\"3\" 40 4\n",
  }));
  CAPTURE(text);
  const io::table table = parse(text);
  CHECK(numeric_names(table) == strings{"a", "b"});
  CHECK(cells_of(table) == clean);
}

TEST_CASE("without a header, the first row is data and columns go by their numbers") {
  const io::table table = parse(GENERATE("1.5,-20\n3,5.25\n40,4\n", "1,5;-20\n3;5,25\n40;4\n"));
  CHECK(numeric_names(table) == strings{"1", "2"});
  CHECK(cells_of(table) == clean);
  CHECK(table.notes() == strings{"read line 1 as data; if it names the columns, pass `header = true`"});
}

TEST_CASE("options settle what a table leaves open") {
  CHECK(cells_of(parse("a;b\n1.200;3.400\n", {.decimal = ','})) == grid{{1200, 3400}});
  CHECK(cells_of(parse("a;b\n1.200;3.400\n", {.decimal = '.'})) == grid{{1.2, 3.4}});
  CHECK(cells_of(parse("a;b\n1 200,5;1'000\n", {.decimal = ','})) == grid{{1200.5, 1000}});
  CHECK(cells_of(parse("1,5\n2,25\n", {.decimal = ','})) == grid{{1.5}, {2.25}});
  CHECK(cells_of(parse("1.5 \t-20\n3\t5.25\n40 4\n", {.separator = ' '})) == clean);
  CHECK(cells_of(parse("3 2\n1.5 -20\n3 5.25\n40 4\n", {.skip_rows = 1})) == clean);
  CHECK(parse("3 2\n1.5 -20\n3 5.25\n40 4\n", {.header = false}).rows() == 4);
  CHECK(numeric_names(parse("2019,2020\n1,2\n3,5\n", {.header = true})) == strings{"2019", "2020"});
  CHECK(cells_of(parse("n,a\nx,1\nTotal,1\n", {.keep_totals = true})) == grid{{1}, {1}});
}

TEST_CASE("text in another encoding becomes UTF-8") {
  CHECK(parse("Ao\xFBt,b\n1,2\n", {.encoding = "latin1"}).name(0) == "Août");
  const io::table wide = parse("\xFF\xFE\xE9\0\n\0"s + "1\0"s + "2\0"s, {.encoding = "utf-16"});
  CHECK(wide.name(0) == "é");
  CHECK(cells_of(wide) == grid{{12}});
}

TEST_CASE("a byte order mark names the encoding") {
  const std::string text = GENERATE("\xFF\xFE\xE9\0\n\0\x37\0"s, "\xFE\xFF\0\xE9\0\n\0\x37"s,
                                    "\xFF\xFE\0\0\xE9\0\0\0\n\0\0\0\x37\0\0\0"s, "\uFEFFé\n7"s);
  for (const char* encoding : {"UTF-8", "latin1"}) {
    std::istringstream stream(text);
    for (const io::table& table :
         {parse(text, {.encoding = encoding}), io::table_reader(stream, {.encoding = encoding}).head()}) {
      CHECK(table.name(0) == "é");
      CHECK(cells_of(table) == grid{{7}});
    }
  }
}

TEST_CASE("an encoding that holds a letter back gives it up at the end") {
  std::istringstream stream("x,group\n1,AB");
  CHECK(parse(stream.str(), {.encoding = "cp1258"}).text(0, 1) == "AB");
  CHECK(io::table_reader(stream, {.encoding = "cp1258"}).head().text(0, 1) == "AB");
}

TEST_CASE("a header is one whatever its words") {
  CHECK(numeric_names(parse("unem,inf,nan\n1,2,3\n4,6,5\n")) == strings{"unem", "inf", "nan"});
  CHECK(numeric_names(parse("rownames,25,10\nx,1,2\ny,5,3\n")) == strings{"25", "10"});
  CHECK(numeric_names(parse("a,b,7\n1,2,3\n4,6,5\n")) == strings{"a", "b", "7"});
  CHECK(cells_of(parse(",0\n0,5.5\n1,7\n")) == grid{{5.5}, {7}});
  check_refusal("k,h,h,w\nt,5,17,8\n0,478,45.1,4.2\n1,509,55.2,4.7\n", {"second row of names"});
  CHECK(parse("inf,1\n2,3\n").rows() == 2);
}

TEST_CASE("one column is not split at its spaces") {
  check_refusal("kind\nType 2\nType 3\nType 1\n", {"line 1", "no numbers"});
  check_refusal("kind\nType 2\nGrade 3\nType 1\n", {"line 1", "no numbers"});
  CHECK(parse("kind n\nType 2\nGrade 3\nType 1\n").rows() == 3);
  CHECK(parse("kind\nType 2\nGrade 3\nType 1\n", {.separator = ' '}).rows() == 3);
  check_refusal("Type 2\nType 3\nType 1\n", {"no numbers", "separator = ' '"});
  check_refusal("n\n15 231,5\n900\n", {"decimal = ','"});
  CHECK(cells_of(parse("n\n15 231,5\n900\n", {.decimal = ','})) == grid{{15231.5}, {900}});
  check_refusal("15 231,5\n12 100\n", {"separator = ';'", "separator = ' '"}, {.decimal = ','});
}

TEST_CASE("rows keep their numbers past empty ones") {
  const io::table table = parse("a,b\n,\n1,2\n\n# not a row\n4,5\n7,1\n");
  CHECK(indices{table.row_number(0), table.row_number(1), table.row_number(2)} == indices{2, 4, 5});
  CHECK(table.row_name(1) == "4");
  CHECK(parse("a,b\n\n1,2\n").row_number(0) == 1);
}

TEST_CASE("the usual spellings of a missing cell give NaN") {
  const std::string spelling =
      GENERATE("", "NA", "n/a", "#N/A", "NaN", "null", "None", "?", ".", "-", "#NA", "#N/A N/A", "1.#QNAN",
               "-1.#IND", "1.#QNAN0", "-nan(ind)", "\" NA \"");
  const grid cells = cells_of(parse("a,b\n1," + spelling + "\n3,5\n"));
  CHECK(std::isnan(cells[0][1]));
  CHECK(cells[1] == std::vector<double>{3, 5});
}

TEST_CASE("columns are told apart by what they hold") {
  const io::table table = parse("id,x,group,blank,day\np,1,u,,2024-01-02\nq,2,u,NA,2024-01-03\n");
  CHECK(table.kind(0) == column_kind::row_names);
  CHECK(table.kind(1) == column_kind::numeric);
  CHECK(table.kind(2) == column_kind::category);
  CHECK(table.kind(3) == column_kind::empty);
  CHECK(table.kind(4) == column_kind::category);
  CHECK(table.text(1, 0) == "q");
}

TEST_CASE("the whole file decides, not its first rows") {
  const io::table late_values = parse("a,b\n" + repeated("1,\n", 2000) + "2,7\n");
  CHECK(cells_of(late_values).back() == std::vector<double>{2, 7});

  const std::string whole_numbers = "a;b\n" + repeated("1;2\n", 2000);
  CHECK(cells_of(parse(whole_numbers + "1,5;7\n")).back() == std::vector<double>{1.5, 7});
  CHECK_THAT(refusal_of(whole_numbers + "1.234;7\n56789;1\n"), contains("line 2002: the mark in \"1.234\""));
}

TEST_CASE("what was skipped or assumed is noted") {
  CHECK(parse("Results\na,b\n1,2\n").notes() == strings{"skipped the text above line 2 as a title"});
  CHECK(parse("n,a\n# 1,5\nx,1\n# 2,6\n").notes() == strings{"skipped 2 comment lines starting with #"});
  CHECK(parse("a,a\n1,2\n").notes() == strings{"more than one column is named \"a\""});
  CHECK(parse("gene,25,10\nx,1,2\ny,5,3\n").notes() ==
        strings{"read line 1 as data; if it names the columns, pass `header = true`"});
  CHECK(parse("25,10\n1,2\n5,3\n").notes() ==
        strings{"read line 1 as data; if it names the columns, pass `header = true`"});
  CHECK(parse("a,b\n1,2\n,\n4,5\n\n7,1\n,\n").notes() ==
        strings{"skipped 2 empty rows within the table; row numbers still count such rows"});
  CHECK(parse("a,b\n\n1,2\n4,5\n,\n\n").notes().empty());
  CHECK(parse("a,b\n1,9007199254740993\n").notes() ==
        strings{"column \"b\": integers beyond 2^53 were rounded to about 16 digits"});
  CHECK(parse("a,b\n1e30,9007199254740994\n").notes().empty());
  CHECK(parse("# a b\n1 2\n").notes().empty());
}

}  // namespace
}  // namespace paraxis::test
