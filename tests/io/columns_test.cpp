// Which columns are numbers, and which are labels or identifiers.

#include "tables.hpp"

namespace paraxis::test {
namespace {

using io::column_kind;

/// The cells go into the second column, "c", of a table whose first names the rows.
std::string with_column(const strings& cells) {
  std::string text = "name,c,x\n";
  for (std::size_t row = 0; row < cells.size(); ++row)
    text += detail::concat('r', row, ',', cells[row], ',', row % 3, ".5\n");
  return text;
}

TEST_CASE("codes, tickets and bands are text") {
  const strings cells = GENERATE(values<strings>({
      {"A/5 21171", "113803", "PC 17599", "373450", "330877", "STON/O2. 31", "17463"},
      {"<10", "10-20", ">20", "<10"},
      {"24h", "48h", "72h"},
      {"5%", "10%", "5%", "10%"},
      {"0", "1", "2", "3+", "1", "3+", "0", "2", "3+"},
      {"101", "102", "136A", "136A", "136A", "140", "141"},
      {"02134", "90210", "02134"},
  }));
  CAPTURE(cells);
  const io::table table = parse(with_column(cells));
  CHECK(table.kind(1) == column_kind::category);
  CHECK(table.text(0, 1) == cells[0]);
  CHECK(numeric_names(table) == strings{"x"});
}

TEST_CASE("stray words and marks among numbers are an error") {
  check_refusal(with_column({"1", "oops", "3", "12a", "5"}), {"line 3", "\"oops\" is not a number"});
  check_refusal(with_column({"1.5", "ND", "3.1", "ND", "5.2", "ND", "0.7"}), {"line 3", "\"ND\""});
  check_refusal(with_column({"1", "#DIV/0!", "3", "#DIV/0!", "5", "#DIV/0!", "7"}), {"line 3"});
  check_refusal(with_column({"1.5", "ND", "3.1", "<0.5", "5.2", "trace", "0.7"}), {"line 3"});
  check_refusal(with_column({"$1.50", "$20", "$3"}), {"line 2", "not a plain number"});
  check_refusal("a,b\n" + repeated("1,2\n1,2\na,b\n", 3), {"line 4"});
}

TEST_CASE("zero-padded codes are noted, and are numbers on request") {
  const std::string text = "id,x\n007,1.5\n012,4\n130,2\n";
  CHECK(parse(text).row_name(0) == "007");
  CHECK(parse(text).notes() ==
        strings{"column \"id\": read as codes, not as numbers, unless named in `numeric`"});
  for (const char* item : {"ID", "1"})
    CHECK(cells_of(parse(text, {.numeric = {item, "absent"}}))[0] == std::vector{7, 1.5});
  CHECK(numeric_names(parse("a,b\n007,01\n012,04\n")) == strings{"a", "b"});
  CHECK(numeric_names(parse("a,b\n007.5,05\n012,4\n")) == strings{"a", "b"});
}

TEST_CASE("any column can name the rows") {
  const std::string text = ",kind,x,id\n0,u,1.5,70\n1,v,4,70\n";
  for (const char* item : {"id", "4"}) {
    const io::table table = parse(text, {.row_names = item});
    CHECK(table.row_name(1) == "70");
    CHECK(numeric_names(table) == strings{"x"});
  }
  check_refusal(text, {"`row_names`: the table has no column \"5\""}, {.row_names = "5"});
}

TEST_CASE("a quoted cell keeps its spaces") {
  for (const char* separator : {",", "~"}) {  // Only commas take the quick way through a row.
    const io::table table = parse(detail::concat("sep=", separator, "\n\" a\"", separator, "x\n\"u \"",
                                                 separator, "1\n u ", separator, "2\n"));
    CHECK(table.name(0) == " a");
    CHECK(table.text(0, 0) == "u ");
    CHECK(table.text(1, 0) == "u");
  }
}

TEST_CASE("NA is a value among codes like it") {
  const auto is_missing = [](const strings& cells) {
    return parse(with_column(cells)).is_missing_text(0, 1);
  };
  CHECK_FALSE(is_missing({"NA", "EU", "AS"}));
  CHECK_FALSE(is_missing({"NA", "EMEA", "APAC", "LATAM"}));
  CHECK_FALSE(is_missing({"Na", "K", "Ca"}));
  CHECK(is_missing({"NA", "M", "F"}));
  CHECK(is_missing({"NA", "YES", "NO"}));
  CHECK(is_missing({"NA", "red", "blue"}));
}

}  // namespace
}  // namespace paraxis::test
