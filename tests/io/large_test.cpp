#include <algorithm>
#include <cstdlib>
#include <random>

#include "tables.hpp"

namespace paraxis::test {
namespace {

/// A few pieces' worth of rows "rN,N,N.5", with `between(N)` before each.
template <class Between>
std::string long_table(int rows, Between between) {
  std::string text = "name,a,b\n";
  const std::string padding(200, ' ');
  for (int row = 0; row < rows; ++row) {
    const std::string number = std::to_string(row);
    text.append(between(row)).append("r").append(number).append(padding);
    text.append(",").append(number).append(",").append(number).append(".5\r\n");
  }
  return text;
}

void check_counts_up(const io::table& table, index_t rows) {
  REQUIRE(table.rows() == rows);
  const auto values = table.numbers<double>();
  index_t wrong = 0;
  for (index_t row = 0; row < rows; ++row) {
    const auto number = static_cast<double>(row);
    const bool is_right = values.view(row, 0) == number && values.view(row, 1) == number + 0.5 &&
                          table.row_name(row) == "r" + std::to_string(row);
    wrong += is_right ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE("a long file reads the same on any number of threads") {
  const std::string text =
      long_table(40'000, [](int row) { return row % 7000 == 6999 ? "\n# so far\n" : ""; });
  for (const int threads : {1, 3}) {
    const io::table table = parse(text, {.threads = threads});
    check_counts_up(table, 40'000);
    CHECK(table.locate(39'999, 1) == R"(line 40011 (row "r39999"), column "a")");
    CHECK(table.row_number(39'999) == 40'005);
    CHECK_THAT(table.notes().at(0), contains("5 comment lines"));
    CHECK_THAT(table.notes().at(1), contains("5 empty rows"));
  }
}

TEST_CASE("a repeated name or a total is found wherever it lies in a long file") {
  constexpr int rows = 66'000;
  const auto with = [](int odd_row, const std::string& odd_line) {
    std::string text = "name,a\n";
    for (int row = 0; row < rows; ++row)
      text += row == odd_row ? odd_line : "r" + std::to_string(row) + ',' + std::to_string(row + 1) + '\n';
    return text;
  };
  const io::read_options threaded{.threads = 3};
  CHECK(parse(with(-1, ""), threaded).kind(0) == io::column_kind::row_names);
  CHECK(parse(with(rows - 1, "r4096,1\n"), threaded).kind(0) == io::column_kind::category);
  CHECK_THAT(refusal_of(with(32'768, "r32767 Average,16384.5\n"), threaded), contains("line 32770 "));
  const std::string half = repeated("1,2\n3,6\n", 20'000);
  CHECK_THAT(refusal_of(half + "160000,320000\n" + half, threaded), contains("line 40001 "));
  CHECK_THAT(refusal_of(with(rows - 1, "lot,2177967000\n"), threaded), contains("line 66001 "));
}

TEST_CASE("a quoted cell may span the cut between pieces, whatever it holds") {
  std::string text = long_table(30'000, [](int) { return ""; });
  const std::size_t at = text.find('\n', 2'000'000) + 1;
  text.insert(at, "\"long\n" + repeated("not a row,1,2\n", 20'000) + "\",7,8\n");
  const io::table table = parse(text, {.threads = 3});
  CHECK(table.rows() == 30'001);
  CHECK(cells_of(table, {.rows = indices{30'000}}) == grid{{29'999, 29'999.5}});
}

TEST_CASE("the first fault of a long file is the one reported") {
  const auto with_faults = [](const char* line) {
    return refusal_of(
        long_table(40'000, [&](int row) { return row % 9000 == 0 && row > 10'000 ? line : ""; }),
        {.threads = 3});
  };
  CHECK_THAT(with_faults("x,1\n"), contains("line 18002 "));
  CHECK_THAT(with_faults("x,1,2x\n"), contains("line 18002"));
  CHECK_THAT(with_faults("\xE9,1,2\n"), contains("line 18002 is not UTF-8"));
}

/// A separator that the quick way does not take makes the full rules read the same cells.
TEST_CASE("the quick way through a row agrees with the full rules") {
  const strings cells{"1",      "-2.5",   "3,5", "1e3",   "+4",    " 5",    "6 ",      "",
                      "NA",     "nan",    "inf", "1e999", "\"7\"", "\"\"",  "\"a b\"", "a\"b",
                      "\"8\"9", " \"1\"", "x",   "1.2.3", "0x1",   "1,200", ".5",      R"("a""b")",
                      "#",      "# c",    "1\t", "\"",    "-",     "1D+2"};
  std::mt19937 engine(1);
  const auto outcome = [](const std::string& text, char separator, char decimal) {
    std::string seen;
    try {
      const io::table table = parse(text, {.separator = separator, .decimal = decimal, .header = true});
      for (const auto& row : cells_of(table))
        seen += std::to_string(row[0]) + ' ' + std::to_string(row[1]) + ' ';
      for (index_t row = 0; row < table.rows(); ++row) seen += table.text(row, 1);
    } catch (const invalid_input& error) {
      seen = error.what();
    }
    std::ranges::replace(seen, separator, '_');
    std::ranges::replace(seen, ';', '_');
    return seen;
  };
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text = "a;t;b\n1;u;2\n4;u;3\n2;v;9\n";
    for (unsigned count = 2 + engine() % 7 / 2; count > 0; --count)
      text += cells[engine() % (engine() % 2 == 0 ? cells.size() : 8)] + (count > 1 ? ";" : "\n");
    std::string other = text;
    std::ranges::replace(other, ';', '~');
    const char decimal = trial % 2 == 0 ? '.' : ',';
    CAPTURE(text, decimal);
    REQUIRE(outcome(text, ';', decimal) == outcome(other, '~', decimal));
  }
}

TEST_CASE("numbers of every length are rounded as strtod rounds them") {
  std::mt19937_64 engine(1);
  std::string text = "x\n";
  grid expected;
  for (int row = 0; row < 20'000; ++row) {
    std::string cell = std::to_string(engine()).substr(0, 1 + engine() % 20);
    cell.insert(engine() % (cell.size() + 1), ".")
        .insert(0, row % 3 == 0 ? "-" : "")
        .append(row % 7 == 0 ? "E-13" : "");
    text += cell + '\n';
    expected.push_back({std::strtod(cell.c_str(), nullptr)});
  }
  // Halves between doubles, their neighbours, and zeros.
  for (const char* cell :
       {"9007199254740993", "9007199254740995", "9007199254740992.99", "4503599627370497.5", "0.000",
        "0.9999999999999999999", "18446744073709551616", "0.00000000000000000001", "1e+23", "1e-27"}) {
    text.append(cell) += '\n';
    expected.push_back({std::strtod(cell, nullptr)});
  }
  CHECK((cells_of(parse(text)) == expected));
  std::ranges::replace(text, '.', ',');
  CHECK((cells_of(parse(text, {.separator = ';', .decimal = ','})) == expected));
}

TEST_CASE("a first line with the table's size is skipped if it is right") {
  for (const char* text : {"2 3\n1 2 9\n3 4 1\n", "2,3,\n1,2,9\n3,4,1\n", "2\t3\na;b;c\n1;2;9\n3;4;1\n"}) {
    const io::table table = parse(text);
    CHECK(cells_of(table) == grid{{1, 2, 9}, {3, 4, 1}});
    CHECK_THAT(table.notes().at(0), contains("line 1, which gives the table's size"));
  }
  CHECK(parse("2 1\n5 7\n3 4\n").rows() == 3);
}

TEST_CASE("lines and rows beyond the limits are refused") {
  std::string endless;
  endless.resize(64'200'000, '1');
  CHECK_THAT(refusal_of("a,b\n1,2\n" + endless), contains("limit of 64 MB"));
  CHECK_THAT(refusal_of("1,2\n" + repeated("1,", 1'000'001)),
             contains("line 2 goes beyond the limit of 1,000,000"));
}

}  // namespace
}  // namespace paraxis::test
