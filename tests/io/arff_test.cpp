// ARFF as Weka, OpenML and people write it.

#include <cmath>
#include <string>

#include "tables.hpp"

namespace paraxis::test {
namespace {

using io::column_kind;

/// Rows start on line 6.
std::string with_rows(const std::string& rows) {
  return "@relation r\n@attribute a numeric\n@attribute b real\n@attribute class {2,1,none}\n@data\n" + rows;
}

std::string with_attribute(const std::string& declaration, const std::string& rows = "1\n") {
  return "@relation r\n@attribute " + declaration + "\n@data\n" + rows;
}

strings texts_of(const io::table& table, index_t column) {
  strings texts;
  for (index_t row = 0; row < table.rows(); ++row) {
    texts.emplace_back(table.is_missing_text(row, column) ? "(missing)" : table.text(row, column));
  }
  return texts;
}

void check_two_rows(const io::table& table) {
  CHECK(numeric_names(table) == strings{"a", "b"});
  CHECK(cells_of(table) == grid{{1.5, -2}, {0, 4e-3}});
  CHECK(table.kind(2) == column_kind::category);
  CHECK(texts_of(table, 2) == strings{"1", "2"});
  CHECK(table.notes().empty());
}

TEST_CASE("ARFF rows are read however they are spaced, quoted or thinned") {
  const std::string rows =
      GENERATE("1.5,-2,1\n0,0.004,2\n", "1.5,-2,1\n0,4.0E-3,2", " +1.5 , -2. , 1 \n0, .004, 2,\n",
               "1.5\t-2\t1\n0  0.004  2\n", "'1.5',\"-2\",'1'\n0,0.004,\"2\"\n",
               "\n% it's a comment\n1.5,-2,1 % so, is this\n \t\n0,0.004,2%\n%\n%\n",
               "1.5,-2,1,{1}\n0,0.004,2 {1.0}\n", "{0 1.5,1 -2,2 1}\n{1 0.004}\n",
               "{ 2 '1', 0 1.5, 1 -2 }, {1}\n0,0.004,2\n");
  CAPTURE(rows);
  check_two_rows(parse(with_rows(rows)));
}

TEST_CASE("an ARFF header is read in any letter case, with any line ending and a byte-order mark") {
  const std::string ending = GENERATE("\n", "\r\n", "\r");
  std::string text = GENERATE("", "\xEF\xBB\xBF");
  for (const char* line : {"% Bob's data", "", "  @RELATION Bob's data", "@Attribute\t'a'\tREAL % cm", "%",
                           "@ATTRIBUTE \"b\" Integer [-5, 5]", "@attribute class{ 2, '1' }", "@inputs a, b",
                           "@Data ", "1.5,-2,1", "", "0,0.004,2"}) {
    text += line + ending;
  }
  const io::table table = parse(text);
  check_two_rows(table);
  CHECK(table.locate(1, 1) == "line 12, column \"b\"");
}

TEST_CASE("quotes in ARFF hold spaces, marks and escapes") {
  const io::table table = parse(R"(@relation 'a-weka.filters.Remove-R1,2'
@attribute 'mass, in \'kg\' \%' numeric
@attribute band {'\'(-inf-5.5]\'',"{a, b}",'?'}
@attribute remark string
@attribute day date "yyyy-MM-dd HH:mm"
@data
1,'\'(-inf-5.5]\'','say "5%"\n\\',"2001-04-03 12:12"
2,"{a, b}",O'Brien,?
3,'?','?',2001
4,?,?,2001
)");
  CHECK(numeric_names(table) == strings{"mass, in 'kg' %"});
  CHECK(texts_of(table, 1) == strings{"'(-inf-5.5]'", "{a, b}", "?", "(missing)"});
  CHECK(texts_of(table, 2) == strings{"say \"5%\"\n\\", "O'Brien", "?", "(missing)"});
  CHECK(texts_of(table, 3) == strings{"2001-04-03 12:12", "(missing)", "2001", "2001"});
  CHECK(table.kind(2) == column_kind::row_names);
  CHECK(table.kind(3) == column_kind::category);
}

TEST_CASE("a missing ARFF cell is not a 0, and one left out of a sparse row is") {
  const io::table table = parse(with_rows("?,1,none\n{0 ?,2 ?}\n{}\n,2,\n"));
  const grid cells = cells_of(table);
  for (const int row : {0, 1, 3}) CHECK(std::isnan(cells[row][0]));
  CHECK(cells[2][0] == 0);
  CHECK(cells_of(table, {.columns = indices{1}}) == grid{{1}, {0}, {0}, {2}});
  CHECK(texts_of(table, 2) == strings{"none", "(missing)", "2", "(missing)"});

  const io::table unfilled = parse(with_rows("?,1,1\n?,2,2\n"));
  CHECK(unfilled.kind(0) == column_kind::empty);
  CHECK(cells_of(unfilled) == grid{{1}, {2}});
}

TEST_CASE("among delimited text, none and a dash are values") {
  const io::table table = parse("a,class\n1,none\n2,-\n3,NA\n5,\n4,+\n6,+\n");
  CHECK(texts_of(table, 1) == strings{"none", "-", "(missing)", "(missing)", "+", "+"});
}

TEST_CASE("nothing is guessed about an ARFF table") {
  CHECK(cells_of(parse(with_rows("1,2,1\n3,5,1\n4,4,1\n8,11,1\n"))).size() == 4);
  const io::table table = parse(with_rows("1.200,2,1\n"), {.decimal = ','});
  CHECK(cells_of(table) == grid{{1.2, 2}});
  CHECK_THAT(table.notes().at(0), contains("no effect"));
  CHECK(numeric_names(parse("@relation,@attribute\n1,2\n3,5\n")) == strings{"@relation", "@attribute"});
}

TEST_CASE("a bad number in ARFF is named, and harms only a selection that holds it") {
  const std::string text = with_rows("1,2,1\n3,'4,5',1\n");
  check_refusal(text, {R"(line 7, column "b": "4,5" is not a plain number; correct it)"});
  CHECK(cells_of(parse(text), {.columns = indices{0}}) == grid{{1}, {3}});
  check_refusal(with_rows("x,y,1\n"), {R"(line 6, column "a": "x" is not a number; correct it)"});
  check_refusal(with_rows("{1 1e999}\n"), {R"(line 6, column "b")", "range"});
}

TEST_CASE("a malformed ARFF row is named") {
  check_refusal(with_rows("1,2,1\n1,2\n"), {"line 7", "2 values for 3", "column \"class\""});
  check_refusal(with_rows("1,5,2,1\n"), {"line 6", "4 values for 3"});
  check_refusal(with_rows("1,,2,1\n"), {"line 6", "4 values for 3"});
  check_refusal(with_rows("1,2,3\n"), {R"(line 6, column "class": "3" is not among)"});
  check_refusal(with_rows("1,2,'1\n1,2,1'\n"), {"line 6", "quote"});
  check_refusal(with_rows("1,'2'1\n"), {"line 6", "quote"});
  check_refusal(with_rows("1,2,'1\\"), {"line 6", "quote"});
  check_refusal(with_rows("1,2,1}\n"), {"line 6", "brace"});
  check_refusal(with_rows("{0 1} 2\n"), {"line 6", "brace"});
  check_refusal(with_rows("{0 1, 1 2\n"), {"line 6", "does not end with }"});
  check_refusal(with_rows("{0 1, 0 2}\n"), {R"(line 6, column "a")", "twice"});
  check_refusal(with_rows("{0 1, 1}\n"), {R"(line 6, column "b")", "no value"});
  for (const std::string index : {"3", "-1", "1.0", "0:1", "99999999999999999999999"}) {
    check_refusal(with_rows('{' + index + " 1}\n"), {"line 6", index, "from 0 to 2"});
  }
}

TEST_CASE("a malformed ARFF header is named") {
  check_refusal(with_attribute("petal width real"), {R"(line 2, attribute "petal")", "quotes"});
  check_refusal(with_attribute("release date numeric"), {"line 2", "quotes"});
  check_refusal(with_attribute("is real string"), {"line 2", "quotes"});
  check_refusal(with_attribute("a"), {"line 2", "type"});
  check_refusal(with_attribute(""), {"line 2", "name"});
  check_refusal(with_attribute("a {1,\n2}"), {"line 2", "}"});
  check_refusal(with_attribute("a real\n@attribute a real"), {"line 3", "same name"});
  check_refusal(with_attribute("a real", "% none\n"), {"no rows"});
  check_refusal("@relation r\n@attribute a real\n1\n", {"line 3", "@data"});
  check_refusal("@relation r\n@attribute a real\n@data 1\n2\n", {"line 3", "after @data"});
  check_refusal("@relation r\n@attribute a real\n", {"no @data"});
  check_refusal("@relation r\n@data\n1\n", {"line 2", "@attribute"});

  const std::string titled = "My table\n" + with_rows("1.5,-2,1\n0,0.004,2\n");
  check_refusal(titled, {"line 1", "comment starts with %"});
  check_two_rows(parse(titled, {.skip_rows = 1}));
}

TEST_CASE("the parts of ARFF that a table cannot hold are refused by name") {
  check_refusal(with_rows("1,2,1,{5}\n"), {"line 6", "instance weights", "row_weights"});
  check_refusal(with_rows("{0 1}, {0.5}\n"), {"line 6", "instance weights"});
  check_refusal(with_attribute("a numeric {2}"), {"line 2", "attribute weights"});
  check_refusal(with_attribute("bag relational\n@attribute a real\n@end bag"), {"line 2", "relational"});
}

TEST_CASE("a nominal value needs no quotes around its spaces") {
  const io::table table = parse(
      "@relation r\n@attribute k {Kind 1, Kind 2}\n@attribute j {u v}\n@attribute x real\n@data\n"
      "Kind 2,u,1\nKind 1 , v 2\n{0 Kind 2, 2 3}\n{}\n");
  CHECK(cells_of(table) == grid{{1}, {2}, {3}, {0}});
  for (index_t row = 0; row < 4; ++row) CHECK(table.text(row, 0) == (row % 2 == 0 ? "Kind 2" : "Kind 1"));
}

TEST_CASE("only ARFF's comments may be in another encoding") {
  const std::string top = "% Jos\xE9\n@relation r\n@attribute s string % \xFF\n@attribute x real\n@data\n";
  CHECK(cells_of(parse(top + "a,1 %\xE9\n")) == grid{{1}});
  check_refusal(top + "'5% \xE9',1\n", {"line 6 is not UTF-8"});
}

TEST_CASE("any attribute can name the rows") {
  const io::table table =
      parse("@relation r\n@attribute x real\n@attribute id integer\n@data\n1,70\n", {.row_names = "id"});
  CHECK(table.row_name(0) == "70");
  CHECK(cells_of(table) == grid{{1}});
}

}  // namespace
}  // namespace paraxis::test
