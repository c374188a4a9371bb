#include <algorithm>
#include <functional>
#include <numeric>
#include <paraxis/io/table_reader.hpp>

#include "compressed.hpp"
#include "tables.hpp"

namespace paraxis::test {
namespace {

constexpr std::size_t little = 1U << 16U;
constexpr int long_rows = 3000;  // With their padding, more than a head.

/// A line for each row, padded so that the file is long and still quick to parse.
std::string lines_of(const std::function<std::string(int)>& row, int rows = long_rows) {
  std::string text;
  for (int number = 0; number < rows; ++number) text += row(number) + std::string(100, ' ') + "\r\n";
  return text;
}

std::string plain_row(int number) {
  return detail::concat('r', number, ',', number % 97 + 1, ',', number, ".5");
}

/// Every row as a person would see it: its place, its name and its cells.
void describe_rows(const io::table& table, strings& rows) {
  const grid cells = cells_of(table);
  for (index_t row = 0; row < table.rows(); ++row) {
    std::string text = detail::concat(table.first_row() + row, ' ', table.row_number(row),
                                      table.locate(row, table.cols() - 1), table.row_name(row));
    for (const double cell : cells[row]) text += ' ' + std::to_string(cell);
    for (index_t col = 0; col < table.cols(); ++col) {
      if (table.kind(col) == io::column_kind::category) text += table.text(row, col);
    }
    rows.push_back(text);
  }
}

void describe_rows(io::table_reader reader, strings& rows) {
  while (const auto piece = reader.next()) describe_rows(*piece, rows);
}

/// No parts stand for a stream.
strings read_in_parts(const std::string& bytes, int parts, const io::read_options& options = {}) {
  const scratch_file file(bytes);
  std::istringstream stream(bytes);
  strings rows;
  if (parts == 0) describe_rows(io::table_reader(stream, options, {little}), rows);
  for (int part = 0; part < parts; ++part)
    describe_rows(io::table_reader(file.path, options, {little, part, parts}), rows);
  return rows;
}

void check_like_whole(const std::string& bytes, const io::read_options& options = {},
                      const std::vector<int>& splits = {0, 1, 3}) {
  strings whole;
  describe_rows(parse(bytes, options), whole);
  for (const int parts : splits) {
    CAPTURE(parts);
    const strings rows = read_in_parts(bytes, parts, options);
    REQUIRE(rows.size() == whole.size());
    const auto [found, wanted] = std::ranges::mismatch(rows, whole);
    if (found != rows.end()) CHECK(*found == *wanted);
  }
}

void check_refused(const std::string& bytes, const std::string& message,
                   const io::read_options& options = {}) {
  for (const int parts : {0, 1, 3}) {
    CAPTURE(parts);
    CHECK_THROWS_MATCHES(read_in_parts(bytes, parts, options), invalid_input, message_holding(message));
  }
}

void check_refused_like_whole(const std::string& bytes, const io::read_options& options = {}) {
  check_refused(bytes, refusal_of(bytes, options), options);
}

TEST_CASE("pieces and parts of a delimited file are its rows, on their own lines") {
  const std::string text =
      "\xEF\xBB\xBFSurvey\n# by hand\nname,a,b\n" +
      lines_of([](int row) { return (row % 700 == 699 ? "\n# so far\n" : "") + plain_row(row); }) +
      repeated(",,\n", 3000) + "\x1A";
  check_like_whole(text);
  check_like_whole(text, {.skip_rows = 2, .threads = 3}, {2});
  check_like_whole("a;b\r1,5;2\r3;4", {}, {0, 1, 2, 5});

  std::istringstream stream(text);
  io::table_reader reader(stream, {}, {little});
  CHECK_FALSE(reader.expected_rows());
  index_t largest = 0;
  while (const auto piece = reader.next()) largest = std::max(largest, piece->rows());
  CHECK(largest < 50);
  CHECK(reader.notes() == parse(text).notes());
  CHECK(reader.expected_rows() == long_rows);
  CHECK_THROWS_WITH(reader.rewind(), contains("only once"));
}

TEST_CASE("the parts of a file word their notes alike") {
  const scratch_file file("name,a,b\n" + lines_of([](int row) { return "# next\n" + plain_row(row); }));
  for (int part = 0; part < 2; ++part) {
    io::table_reader reader(file.path, {}, {little, part, 2});
    strings rows;
    describe_rows(reader, rows);
    CHECK(reader.notes() == strings{"skipped comment lines starting with #"});
  }
}

TEST_CASE("a quoted cell may span a cut") {
  const auto with_remark = [](const std::string& remark) {
    return "remark,a,b\n" +
           lines_of([&](int row) { return detail::concat('"', remark, "\",", row % 97, ',', row); });
  };
  check_like_whole(with_remark("one,\ntwo \"\"2\"\"\n\nthree"), {}, {0, 1, 7});
  const std::string long_cell = "a,b,c\n1,2,x\n3,4,\"" + repeated("5,6,y\n", 90'000) + "\"\n7,8,z\n";
  check_like_whole(long_cell, {}, {0, 1});
  CHECK_THROWS_WITH(read_in_parts(long_cell, 2), contains("line 3 opens a quote") && contains("next part"));
}

TEST_CASE("text in another encoding is decoded as it arrives") {
  const std::string ascii = "name,a,b\n" + lines_of(plain_row);
  std::string wide = "\xFF\xFE";
  for (const char letter : ascii) wide += {letter == 'r' ? '\xE9' : letter, '\0'};
  check_like_whole(wide, {.encoding = "utf-16"});
  check_refused_like_whole(wide + 'x', {.encoding = "utf-16"});
  check_refused_like_whole(ascii + "caf\xE9,1,2\n");
}

TEST_CASE("a compressed file is read in pieces and parts") {
  const std::string rows = lines_of([](int row) { return detail::concat(row % 7, ";3"); });
  check_like_whole(compressed("gzip", "a;b\n" + rows + "1,200;2\n" + rows + "1,5;2\n"));
  check_like_whole(compressed("zstd", npy("|u1", "(40000, 3)", repeated("abc", 40'000))));
  check_refused_like_whole(compressed("xz", "a;b\n" + rows + "1;x\n"));

  const scratch_file file(compressed("bzip2", "a;b\n" + rows));
  io::table_reader reader(file.path, {}, {little});
  for (int pass = 0; pass < 2; ++pass, reader.rewind()) {
    strings found;
    describe_rows(reader, found);
    CHECK(found.size() == long_rows);
  }
}

TEST_CASE("a fault far down a file is refused as in the whole") {
  const std::string top = "name,a,b\n" + lines_of(plain_row);
  for (const char* fault : {"x,1\n", "x,1,two\n", "x,kg,m\n", "\"x,1,2\n"})
    check_refused_like_whole(top + fault + "y,1,2\n");
  check_refused_like_whole("");
  check_refused_like_whole("PK\3\4");
}

TEST_CASE("totals are found across pieces and parts") {
  const auto ones = [](int row) { return detail::concat('r', row, ",1,2"); };
  const std::string top = "name,a,b\n" + lines_of(ones);
  check_refused_like_whole(top + "lot,3000,6000\n" + repeated("\n", 9000));
  check_refused_like_whole(top + "Mean,1,2\n");
  const auto drifting = [](int row) { return detail::concat('r', row, ',', row, ".25,", row % 10, ".5"); };
  check_refused_like_whole("name,a,b\n" + lines_of(drifting) + "middle,1499.75,5.0\n");
  check_refused_like_whole(top + "Total north,3000,6000\nz,1,2\n");
  check_like_whole(top + "Total Recall,7,8\nhuge,1e6,1e7\n");
  check_like_whole(top + "lot,3000,6000\n", {.keep_totals = true}, {2});
  check_refused("name,a,b\nlot,3000,6000\n" + lines_of(ones),
                "(omit 0, counting from 0) and `keep_totals = true`");

  const scratch_file file("name,a,b\nlot,3000,6000\n" + lines_of(ones));
  const io::table first =
      io::table_reader(file.path, {}, {.memory = little, .survey = true}).next().value_or(parse("1"));
  CHECK_REFUSES(first.numbers<double>(), "line 2 (row \"lot\") looks like a total");
  CHECK(cells_of(first, {.rows = indices{1}}) == grid{{1, 2}});
}

TEST_CASE("closing statistics are judged alike wherever a piece ends") {
  const std::string padding(2 * little, ' ');  // A row with it is about a piece by itself.
  const auto plain = [](int row) { return detail::concat('r', row, ",1,", row % 2 == 0 ? 1 : -1); };
  const std::string top = "name,a,b\n" + lines_of(plain);
  check_refused_like_whole(top + "Minimum,1,-1\nMaximum,1,1\n");
  check_refused(top + "Minimum,1,-1" + padding + "\nMaximum,1,1" + padding + padding + '\n', "omit 3000, ");
  const auto bounds = [](int row) { return detail::concat(row % 2 == 0 ? "min," : "max,", row % 7); };
  check_like_whole("bound,a\n" + lines_of(bounds) + "min,2" + padding + "\nmax,3\n");
}

TEST_CASE("what the head only suggests is checked further down") {
  const auto turning = [](const char* early, const char* late) {
    return "a,b,c\n" +
           lines_of([=](int row) { return detail::concat(row % 7, ',', row < 2600 ? early : late, ",1"); },
                    8000);
  };
  check_refused(turning("", "5"), "column \"b\" is empty in the first");
  check_refused(turning("low", "5"), "column \"b\" reads as text in the first", {.numeric = {"b"}});
  check_refused(turning("5", "low"), "line 2602, column \"b\"");

  const scratch_file file(turning("", "5"));
  io::table_reader reader(file.path, {}, {little});
  reader.ignore(1);
  strings rows;
  describe_rows(reader, rows);
  CHECK(rows.size() == 8000);
}

TEST_CASE("a decimal mark may first show far down a file") {
  const std::string top = "a;b\n" + lines_of([](int row) { return detail::concat(row % 7, ";3"); });
  check_like_whole(top + "1,5;2\n");
  check_refused_like_whole(top + "1.200;2\n");
}

TEST_CASE("every part and piece has the whole file's decimal mark") {
  for (const char* gap : {";", "\t"}) {
    const auto rows = [&](const char* cell) {
      return lines_of([&](int row) { return detail::concat(row % 7, gap, row % 500 == 250 ? cell : "3"); });
    };
    const std::string names = detail::concat('a', gap, "b\n");
    CAPTURE(gap);
    for (const std::string& top : {names, names + rows("3")}) {
      check_like_whole(top + rows("1,200") + rows("3") + rows("2,5"));
      check_like_whole(top + rows("1.200") + rows("3") + rows("2.5"));
      check_like_whole(top + rows("2,5") + rows("3") + rows("1,200"));
      check_refused_like_whole(top + rows("1,200") + rows("3"));
      check_refused_like_whole(top + rows("2,5") + rows("3") + rows("1.200"));
      check_refused_like_whole(top + rows("2,5") + rows("3") + rows("2.5"));
      check_refused(top + rows("1.200") + rows("3") + rows("2,5"), "\"1.200\"");
    }
  }
}

TEST_CASE("a survey settles what the head cannot") {
  const auto rows = [](const char* first, const char* second, int count) {
    return lines_of([&](int row) { return detail::concat("k,", row % 7, ',', first, ',', second); }, count);
  };
  // The quoted cell's lines pass for rows.
  const std::string quoted = '"' + rows("1", "2", 9000) + "\",1,2,word\n";
  for (const std::string& text :
       {"id,a,b,c\n" + rows("", "5", long_rows) + rows("2", "word", 4000),
        "id,a,b,c\n" + rows("1", "word", long_rows) + quoted + rows("1", "word", 10)}) {
    const scratch_file file(text);
    strings whole;
    describe_rows(io::read_table(file.path), whole);
    strings surveyed;
    bool needs_survey = false;
    for (int part = 0; part < 3; ++part) {
      const io::table_reader hasty(file.path, {}, {little, part, 3});
      try {
        strings unused;
        describe_rows(hasty, unused);
      } catch (const invalid_input&) {
        needs_survey = needs_survey || hasty.needs_survey();
      }
      describe_rows(io::table_reader(file.path, {}, {little, part, 3, true}), surveyed);
    }
    CHECK(needs_survey);
    CHECK(surveyed == whole);
  }
}

TEST_CASE("a size line is checked at the end") {
  const std::string rows = lines_of([](int row) { return detail::concat(row % 7, " 1.5 ", row % 5); });
  check_like_whole("3000 3\n" + rows);
  check_refused("3001 3\n" + rows, "the table has 3000 rows, not 3001");
  check_refused_like_whole("3000 2\n" + lines_of([](int row) { return detail::concat(row % 7, " 1.5"); }));
}

TEST_CASE("ARFF is read in pieces") {
  const std::string text =
      "@relation r\n@attribute id string\n@attribute x numeric\n@attribute none real\n"
      "@attribute class {1,2}\n@data\n" +
      lines_of([](int row) {
        return row % 9 == 0 ? detail::concat("% sparse\n{0 r", row, ", 2 ?}")
                            : detail::concat('r', row, ',', row, ",?,2");
      });
  check_like_whole(text);
  check_refused_like_whole(text + "z,1,?,3\n");
  check_refused(text + "z,1,5,2\n", "column \"none\" is empty");
}

template <class T>
std::string counting_array(const std::string& type, const std::string& fortran_order = "False") {
  std::vector<T> values(6000);
  std::iota(values.begin(), values.end(), 0);
  return npy(type, "(2000, 3)", bytes_of(values), fortran_order);
}

TEST_CASE("pieces and parts of an array are its rows") {
  check_like_whole(counting_array<double>("=f8"));
  check_like_whole(counting_array<float>("=f4", "True"));
  check_like_whole(counting_array<std::int16_t>(">i2"));
  check_like_whole(npy("=f8", "(2,)", bytes_of<double>({1, 2})), {}, {3});
  CHECK_THROWS_WITH(read_in_parts(counting_array<double>("=f8", "True"), 0), contains("Fortran order"));

  const std::string array = counting_array<double>("=f8");
  check_refused_like_whole(array.substr(0, array.size() - 5));
  check_refused(array + "more", "more than one array");
  CHECK_THROWS_WITH(read_in_parts(npy("=f8", "(1, 9999999999999)", ""), 0),
                    contains("one row of the array takes"));
}

template <class T>
grid drain(const row_source<T>& source, index_t step) {
  std::vector<T> room(step * source.cols);
  grid rows;
  while (const index_t count = source.read({host_view(room.data(), step, source.cols, row_major)})) {
    for (index_t row = 0; row < count; ++row)
      rows.emplace_back(&room[row * source.cols], &room[row * source.cols] + source.cols);
  }
  return rows;
}

TEST_CASE("a source gives the chosen columns on every pass") {
  const std::string bytes =
      GENERATE(counting_array<double>("=f8"), counting_array<float>("=f4", "True"),
               "a,b,c\n" + lines_of([](int row) { return detail::concat(row, ",7,", -row); }, 500));
  const auto columns = GENERATE(std::optional<indices>(), std::optional(indices{2, 0, 1}));
  const grid whole = cells_of(parse(bytes), {.columns = columns});
  const scratch_file file(bytes);
  const row_source<double> source = io::table_reader(file.path, {}, {little}).source(columns);
  CHECK(source.expected_rows == std::ssize(whole));
  CHECK(io::table_reader(file.path).is_array() == static_cast<bool>(source.skip));
  for (const index_t step : {7, 5000}) {
    source.rewind();
    CHECK(drain(source, step) == whole);
  }
  if (source.skip) {
    source.rewind();
    source.skip(1500);
    CHECK(drain(source, 300) == grid(whole.begin() + 1500, whole.end()));
  }
  std::istringstream stream(bytes);
  const row_source<float> once = io::table_reader(stream).source<float>(columns);
  CHECK_FALSE(once.rewind);
  CHECK(drain(once, 100) == whole);
}

TEST_CASE("a large array is read on several threads") {
  std::vector<float> values(1'500'000);
  std::iota(values.begin(), values.end(), 0);
  const scratch_file file(npy("=f4", "(500000, 3)", bytes_of(values)));
  std::vector<float> room(values.size());
  const auto source = io::table_reader(file.path, {.threads = 3}).source<float>();
  CHECK(source.read({host_view(room.data(), 500'000, 3, row_major)}) == 500'000);
  CHECK((room == values));
}

TEST_CASE("a file that changes between passes is refused") {
  const scratch_file file(GENERATE(counting_array<double>("=f8"), std::string("a,b\n1,2\n")));
  io::table_reader reader(file.path);
  std::ofstream(file.path, std::ios::app) << "3,4\n";
  CHECK_THROWS_WITH(reader.rewind(), contains("changed while it was being read"));
}

TEST_CASE("skipped lines need not be UTF-8, whole or in pieces") {
  check_like_whole("Ao\xFBt\na,b\n1,2\n3,5\n", {.skip_rows = 1});
  check_refused_like_whole("Ao\xFBt\na,b\n1,2\n\xFB,5\n", {.skip_rows = 1});
}

TEST_CASE("the text that sparse rows stand for counts as memory") {
  const auto sparse = [](int letters, int rows) {
    return "@relation r\n@attribute a real\n@attribute c {" + std::string(letters, 'x') + "}\n@data\n" +
           repeated("{}\n", rows);
  };
  CHECK_FAILS(parse(sparse(20'000'000, 1'000'000)), out_of_memory, "20 TB needed");
  std::istringstream stream(sparse(4000, 1000));
  io::table_reader reader(stream, {}, {little});
  while (const auto piece = reader.next()) REQUIRE(piece->rows() <= 4);
}

}  // namespace
}  // namespace paraxis::test
