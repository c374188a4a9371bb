#include <paraxis/io/message.hpp>
#include <paraxis/io/table_reader.hpp>

#include "tables.hpp"

namespace paraxis::test {
namespace {

using hint_list = std::vector<io::hint>;

hint_list hints_in(const io::message& message) {
  hint_list hints;
  for (const auto& part : message.parts) {
    if (const auto* hint = std::get_if<io::hint>(&part)) hints.push_back(*hint);
  }
  return hints;
}

hint_list hints_for(const std::string& text) {
  try {
    cells_of(parse(text));
  } catch (const io::read_error& error) {
    CHECK(error.what() == error.reason().text());
    return hints_in(error.reason());
  }
  return {};
}

TEST_CASE("a refusal carries the options that would help, and their values") {
  using enum io::hint_kind;
  CHECK(hints_for("a;b\n1,200;3\n2,500;4\n") == hint_list{{decimal, ','}, {decimal, '.'}});
  CHECK(hints_for("3 2\n1 2\n3 4\n5 7\n") == hint_list{{skip_rows, index_t{1}}, {header, false}});
  CHECK(hints_for("n,a\nx,1\ny,2\nTotal,3\n") ==
        hint_list{{drop_rows, indices{2}, {3}}, {keep_totals, true}});
  CHECK(hints_for("a\n1\n--header\n2\n3\n") == hint_list{{drop_columns}, {drop_rows}});
}

TEST_CASE("notes come as sentences and in parts") {
  const std::string text = "7,2\n3,5\n4,1\n";
  const io::table table = parse(text);
  REQUIRE(table.note_messages().size() == 1);
  CHECK(hints_in(table.note_messages()[0]) == hint_list{{io::hint_kind::header, true}});
  CHECK(table.notes() == strings{table.note_messages()[0].text()});

  std::istringstream stream(text);
  const io::table_reader reader(stream);
  CHECK(reader.note_messages() == table.note_messages());
  CHECK(reader.notes() == table.notes());
}

TEST_CASE("a message spells hints as the library does") {
  using enum io::hint_kind;
  const io::message both{{"pass ", io::hint{header, true}, io::hint{skip_rows, index_t{2}}}};
  CHECK(both.text() == "pass `header = true` and `skip_rows = 2`");
  CHECK(io::message{{io::hint{ignore_column, index_t{3}}}}.text() == "`table_reader::ignore(3)`");
  CHECK_THAT((io::message{{io::hint{drop_rows, indices(50, 7)}}}.text()),
             contains("7, ..., counting from 0"));
}

}  // namespace
}  // namespace paraxis::test
