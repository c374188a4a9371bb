#include <complex>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "tables.hpp"

namespace paraxis::test {
namespace {

using namespace std::string_literals;

template <class T>
void check_type(const std::string& type) {
  CAPTURE(type);
  const T lowest = std::numeric_limits<T>::lowest();
  const T highest = std::numeric_limits<T>::max();
  const io::table table = parse(npy(type, "(2, 2)", bytes_of<T>({1, 2, lowest, highest})));
  CHECK(cells_of(table) == grid{{1, 2}, {static_cast<double>(lowest), static_cast<double>(highest)}});
  CHECK(table.single_precision() == (type == "=f4"));
  const bool is_rounded = type == "=i8" || type == "=u8";
  CHECK(table.notes() ==
        strings(is_rounded ? 1 : 0, "integers of 2^53 or more were rounded to about 16 digits"));
}

TEST_CASE("arrays of the usual types are read") {
  check_type<double>("=f8");
  check_type<float>("=f4");
  check_type<std::int64_t>("=i8");
  check_type<std::int32_t>("=i4");
  check_type<std::int16_t>("=i2");
  check_type<std::int8_t>("|i1");
  check_type<std::uint64_t>("=u8");
  check_type<std::uint32_t>("=u4");
  check_type<std::uint16_t>("=u2");
  check_type<std::uint8_t>("|u1");
  CHECK(cells_of(parse(npy("|b1", "(1, 2)", "\1\0"s))) == grid{{1, 0}});
  CHECK(cells_of(parse(npy("=f2", "(1, 4)", bytes_of<std::uint16_t>({0x3E00, 0xFBFF, 1, 0x7C00})))) ==
        grid{{1.5, -65504, 0x1p-24, std::numeric_limits<double>::infinity()}});
}

TEST_CASE("16-bit floats and bytes stay as they are stored, until numbers of another type are asked for") {
  const io::table halves = parse(npy(">f2", "(2, 2)", "\x3E\0\xC0\0\x3C\0\0\1"s, "True"));
  CHECK(halves.is_narrow());
  CHECK(cells_of<float>(halves) == grid{{1.5, 1}, {-2, 0x1p-24}});
  CHECK(halves.rows_within(0, {-3, 0}) == std::vector{false, true});
  const widening_view row = halves.floats({.rows = indices{1}, .columns = indices{1, 0}});
  CHECK((row.entry_bytes() == 2 && row.rows() == 1 && row(0, 0) == 0x1p-24F && row(0, 1) == -2));

  const widening_view outliving = parse(npy("|i1", "(1, 2)", "\x80\x7F")).floats();
  CHECK((outliving.entry_bytes() == 1 && outliving(0, 0) == -128 && outliving(0, 1) == 127));

  const io::table text = parse("x\n2.5\n");
  CHECK_FALSE(text.is_narrow());
  CHECK((text.floats().entry_bytes() == 4 && text.floats()(0, 0) == 2.5F));
}

TEST_CASE("a type may go by NumPy's other names") {
  for (const char* type : {"f8", "<d", "d", "float64"})
    CHECK(cells_of(parse(npy(type, "(1,)", bytes_of<double>({2.5})))) == grid{{2.5}});
  CHECK(parse(npy("<e", "(1,)", "\0\x3E"s)).single_precision());
}

TEST_CASE("either byte order and either storage order are read") {
  CHECK(cells_of(parse(npy(">f4", "(1, 1)", "\x3F\xC0\0\0"s))) == grid{{1.5}});
  CHECK(cells_of(parse(npy("<f4", "(1, 1)", "\0\0\xC0\x3F"s))) == grid{{1.5}});
  const io::table table = parse(npy("=f8", "(2, 3)", bytes_of<double>({1, 2, 3, 4, 5, 6}), "True"));
  CHECK(cells_of(table) == grid{{1, 3, 5}, {2, 4, 6}});
  CHECK(cells_of(table, {.columns = indices{1, 2}}) == grid{{3, 5}, {4, 6}});
  CHECK(table.locate(1, 2) == "row 2, column 3");
}

TEST_CASE("complex arrays are read in either precision and byte order") {
  using narrow = std::complex<float>;
  using wide = std::complex<double>;
  const io::table swapped = parse(npy(">c8", "(1, 1)", "\x3F\xC0\0\0\xC0\0\0\0"s));
  CHECK(swapped.is_complex());
  CHECK(swapped.single_precision());
  CHECK(swapped.numbers<wide>().view(0, 0) == wide(1.5, -2));

  const io::table table = parse(npy("=c16", "(1, 3)", bytes_of<double>({1, 2, 3, 1e-60, 0, 1e60})));
  CHECK_FALSE(table.single_precision());
  CHECK(table.numbers<wide>().view(0, 0) == wide(1, 2));
  CHECK(table.numbers<narrow>({.columns = indices{1}}).view(0, 0) == narrow(3, 0));
  CHECK_THROWS_WITH(table.numbers<narrow>(), contains("column 3: 1e+60 is beyond the range"));
  CHECK(parse("x\n2.5\n").numbers<wide>().view(0, 0) == wide(2.5, 0));
}

TEST_CASE("a vector is one column") {
  CHECK(cells_of(parse(npy("|u1", "(2,)", "\7\3"))) == grid{{7}, {3}});
}

TEST_CASE("a file cut short anywhere is refused") {
  const std::string whole = npy("=f4", "(1, 2)", bytes_of<float>({1, 2}));
  for (std::size_t length = 6; length < whole.size(); ++length) {
    CHECK_THAT(refusal_of(whole.substr(0, length)), contains("cut short"));
  }
}

TEST_CASE("an array that is not a table of real numbers is refused") {
  CHECK_THAT(refusal_of(npy("|u1", "(1, 1, 1)", "\1")), contains("3 dimensions"));
  CHECK_THAT(refusal_of(npy("|u1", "()", "\1")), contains("0 dimensions"));
  CHECK_THAT(refusal_of(npy("|u1", "(0, 3)", "")), contains("empty"));
  CHECK_THAT(refusal_of(npy("|u1", "(-1, 1)", "\1")), contains("damaged"));
  CHECK_THAT(refusal_of(npy("|u1", "(1, 1)", "\1\2")), contains("more than one array"));
  CHECK_THAT(refusal_of(npy("<f8", "(4294967296, 4294967296)", "")), contains("cut short"));
  CHECK_THAT(refusal_of(npy("<c8", "(1, 1)", "12345678")), contains("complex numbers"));
  CHECK_THAT(refusal_of(npy("<c32", "(1, 1)", "")), contains("\"c32\" is not supported"));
  CHECK_THAT(refusal_of(npy("|O", "(1, 1)", "")), contains("\"O\" is not supported"));
  CHECK_THAT(refusal_of(npy("|u1", "(1, 1)", "\1"), {.skip_rows = 1}), contains("selection::rows"));
}

}  // namespace
}  // namespace paraxis::test
