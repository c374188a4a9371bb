#include <paraxis/io/subset.hpp>

#include "tables.hpp"

namespace paraxis::test {
namespace {

io::subset people() {
  return io::subset(
      parse("name,mass,age,team,height\nAnn,61,30,x,170\nBob,82,NA,y,181\nCy,70,45,x,175\nDi,55,22,y,160\n"));
}

TEST_CASE("rows go by number, name or range, and come back") {
  io::subset part = people();
  CHECK(part.drop_rows({0, "Cy"}).rows() == indices{1, 3});
  CHECK(part.names().rows == strings{"Bob", "Di"});
  CHECK(part.row_mask() == std::vector<double>{0, 1, 0, 1});
  CHECK(part.numbers<float>().view(1, 0) == 55);
  CHECK(part.restore_rows({"Ann"}).rows() == indices{0, 1, 3});
  CHECK(part.restore_rows().drop_rows_within("age", {.low = 30}).rows() == indices{1, 3});
  CHECK(part.restore_rows_within("mass", {70, 70}).rows() == indices{1, 2, 3});
  CHECK(part.drop_rows_outside("age", {0, 99}).rows() == indices{2, 3});
}

TEST_CASE("variables go and come back without a copy") {
  io::subset part = people();
  const double* stored = part.whole().numbers<double>().view.data();
  CHECK(part.drop_variables({"mass"}).names().variables == strings{"age", "height"});
  CHECK(part.numbers<double>().view.data() == stored + 1);
  CHECK(part.drop_variables({4}).restore_variables({"mass", "team"}).columns() == indices{1, 2});
  CHECK(part.restore_variables().numbers<double>().view.data() == stored);
}

TEST_CASE("a pick that finds nothing changes nothing") {
  io::subset part = people();
  CHECK_REFUSES(part.drop_rows({"Ann", "Eve"}), "no row is named \"Eve\"");
  CHECK_REFUSES(part.drop_variables({1, 5}), "no column 5");
  CHECK_REFUSES(part.drop_rows_within("team", {}), "does not hold real numbers");
  CHECK_REFUSES(part.drop_rows_within("age", {9, 1}), "cannot run from 9 to 1");
  CHECK(part.rows().size() == 4);
  CHECK(part.columns().size() == 3);
}

TEST_CASE("numbers in memory make a table") {
  const std::vector<float> values{0.1F, 0.2F, 0.3F, 4, 5, 6};
  const io::shared_matrix<float> matrix{host_view(values.data(), 3, 2, column_major)};
  io::subset part(io::make_table(matrix, {{"a", "b", "c"}, {"x", "y"}}));
  CHECK(part.numbers<float>().view.data() == values.data());
  CHECK(part.drop_rows_within("x", {0, 0.1}).drop_rows({"c"}).names().rows == strings{"b"});
  CHECK(io::subset(io::make_table(matrix)).drop_rows({"2"}).rows() == indices{0, 2});
  CHECK_REFUSES(io::make_table(matrix, {{"a"}}), "1 names for 3 rows");
}

TEST_CASE("what a temporary table or subset gives outlives it") {
  const std::string text = "name,x,y\nthe first of these rows,1,2\nbob,3,4\ncy,5,9\n";
  const auto all = parse(text).numbers<double>().view;
  const matrix_view<const float, host_space> converted = parse(text).numbers<float>().view;
  const auto name = parse(text).text(0, 0);
  static_assert(!std::is_convertible_v<decltype(parse(text).text(0, 0)), std::string_view>);
  CHECK(parse(text).text(1, 0) == std::string_view("bob"));
  CHECK(std::string(parse(text).text(1, 0)) + std::string(std::string_view(name), 0, 3) == "bobthe");
  const auto& part = io::subset(parse(text)).drop_rows({"bob"}).drop_variables({"x"}).restore_variables();
  const auto& whole = io::subset(parse(text)).whole();
  const auto rest = io::subset(parse(text)).drop_rows_outside("x", {2, 9}).numbers<double>().view;
  const io::table in_their_place = parse("name,x,y\nthe other of these rows,7,7\nxxx,7,7\nyy,7,7\n");
  CHECK(std::vector<double>{all(0, 0), converted(2, 1), rest(0, 0)} == std::vector{1.0, 9.0, 3.0});
  CHECK(name == "the first of these rows");
  CHECK(part.rows() == indices{0, 2});
  CHECK(whole.rows() == 3);
}

}  // namespace
}  // namespace paraxis::test
