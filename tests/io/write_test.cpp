#include <array>
#include <cerrno>
#include <fstream>
#include <limits>
#include <paraxis/io/write.hpp>
#include <sstream>

#include "tables.hpp"

namespace paraxis::test {
namespace {

template <class T>
std::string csv_of(matrix_view<const T, host_space> values, const strings& columns = {},
                   const strings& rows = {}) {
  std::ostringstream stream;
  io::write_csv(stream, values, columns, rows);
  return stream.str();
}

constexpr std::array<double, 6> six{1, 2.5, 3, 4, 5, -6};

TEST_CASE("an array written in pieces of either order is the array written whole") {
  std::stringstream stream;
  io::npy_writer<double> writer(stream, 2);
  writer.write(host_view(six.data(), 3, 2, row_major));
  writer.write(host_view(six.data(), 0, 2, row_major));
  writer.write(host_view(six.data(), 2, 2, column_major, 3));
  CHECK_THROWS_WITH(writer.write(host_view(six.data(), 2, 3, row_major)), contains("2 columns"));
  check_refusal(stream.str(), {"empty"});
  writer.finish();
  CHECK(cells_of(parse(stream.str())) == grid{{1, 2.5}, {3, 4}, {5, -6}, {1, 4}, {2.5, 5}});
}

TEST_CASE("CSV has the names that it is given") {
  const auto values = host_view(six.data(), 2, 2, column_major, 3);
  CHECK(csv_of(values) == "1,4\n2.5,5\n");
  CHECK(csv_of(values, {"a", "b"}) == "\"a\",\"b\"\n1,4\n2.5,5\n");
  CHECK(csv_of(values, {"a", "b"}, {"x", ""}) == ",\"a\",\"b\"\n\"x\",1,4\n\"\",2.5,5\n");
  CHECK_THROWS_WITH(csv_of(values, {"a"}), contains("1 names for 2 columns"));
}

TEST_CASE("integers are written as integers") {
  constexpr std::array labels{100000, -1};
  const auto column = host_view(labels.data(), 2, 1, column_major);
  CHECK(csv_of(column) == "100000\n-1\n");
  std::ostringstream stream;
  io::write_npy(stream, column);
  CHECK_THAT(stream.str(), contains("i4'"));
  CHECK(cells_of(parse(stream.str())) == grid{{100000}, {-1}});
}

TEST_CASE("names stay text in CSV") {
  const auto cell = host_view(six.data(), 1, 1, row_major);
  const std::string formula = GENERATE("=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1");
  CHECK(csv_of(cell, {}, {formula}) == "\"'" + formula + "\",1\n");

  const std::string awkward = GENERATE("a,b", "<b>&\"", "two\nlines", "-5", "# 1");
  CHECK(parse(csv_of(cell, {"v"}, {awkward})).text(0, 0) == awkward);
}

TEMPLATE_TEST_CASE("numbers read back exactly from CSV", "", float, double) {
  using limits = std::numeric_limits<TestType>;
  const std::array<TestType, 4> values{TestType{1} / 3, limits::max() / 2, -limits::min() * 3,
                                       1 + limits::epsilon()};
  const std::string text = csv_of(host_view(values.data(), 1, 4, row_major));
  CHECK(cells_of<TestType>(parse(text)) == grid{{values.begin(), values.end()}});
}

TEST_CASE("an array is written in the view's order, without its padding") {
  const storage_order order = GENERATE(row_major, column_major);
  std::ostringstream stream;
  io::write_npy(stream, host_view(six.data(), 2, 2, order, 3));
  CHECK(stream.str().size() == 128 + 4 * sizeof(double));
  CHECK(cells_of(parse(stream.str())) ==
        (order == row_major ? grid{{1, 2.5}, {4, 5}} : grid{{1, 4}, {2.5, 5}}));
}

TEST_CASE("a full disk shows in the stream's state, and its cause in errno") {
  const index_t rows = GENERATE(1, 10'000);  // Within the stream's buffer, and beyond it.
  const std::vector<double> values(2 * rows, 0.5);
  const auto view = host_view(values.data(), rows, 2, column_major);
  const auto check_write = [](auto write) {
    std::ofstream full("/dev/full", std::ios::in);  // This mode never creates a file.
    if (!full) skip("there is no /dev/full");
    errno = 0;
    write(full);
    const bool has_failed = !full.flush();
    const int cause = errno;
    CHECK(has_failed);
    CHECK(cause == ENOSPC);
  };
  check_write([&](std::ostream& full) { io::write_csv(full, view); });
  check_write([&](std::ostream& full) { io::write_npy(full, view); });
  check_write([&](std::ostream& full) {
    io::npy_writer<double> writer(full, 2);
    writer.write(view);
    writer.finish();
  });
}

}  // namespace
}  // namespace paraxis::test
