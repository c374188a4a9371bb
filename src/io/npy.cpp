#include "npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <map>
#include <type_traits>

#include "paraxis/core/memory.hpp"

namespace paraxis::detail {
namespace {

[[noreturn]] void refuse_header() {
  refuse("the .npy file's header is damaged or cut short");
}

std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) refuse_header();
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

/// The text from a key's value to the end of the header, which is a Python dictionary.
std::string_view find_value(std::string_view header, std::string_view key) {
  const std::size_t start = header.find_first_not_of(": ", header.find(':', header.find(key)));
  if (start == std::string_view::npos) refuse_header();
  return header.substr(start);
}

void parse_type(std::string_view value, npy_array& array) {
  if (value.starts_with('[')) refuse("the .npy file holds records; save a plain array of numbers");
  const char quote = take_bytes(value, 1).front();
  std::string_view type = take_bytes(value, value.find(quote));
  array.swapped = type.starts_with(std::endian::native == std::endian::little ? '>' : '<');
  if (type.find_first_of("<>|=") == 0) type.remove_prefix(1);
  // NumPy writes a kind and a size, but reads its other names too. Those for C's long vary by system.
  static const std::map<std::string_view, std::string_view> aliases{
      {"d", "f8"},       {"f", "f4"},       {"e", "f2"},     {"D", "c16"},    {"F", "c8"},
      {"q", "i8"},       {"i", "i4"},       {"h", "i2"},     {"b", "i1"},     {"Q", "u8"},
      {"I", "u4"},       {"H", "u2"},       {"B", "u1"},     {"?", "b1"},     {"float64", "f8"},
      {"float32", "f4"}, {"float16", "f2"}, {"int64", "i8"}, {"int32", "i4"}, {"uint8", "u1"}};
  array.type = aliases.contains(type) ? aliases.at(type) : type;
}

void parse_shape(std::string_view value, npy_array& array) {
  if (take_bytes(value, 1) != "(") refuse_header();
  std::string_view rest = take_bytes(value, value.find(')'));
  std::vector<index_t>& shape = array.shape;
  // Python 2 wrote long integers as 3L.
  for (std::size_t gap = 0; (gap = rest.find_first_not_of(", L")) != std::string_view::npos;) {
    const auto [end, status] =
        std::from_chars(rest.data() + gap, rest.data() + rest.size(), shape.emplace_back());
    if (status != std::errc{} || shape.back() < 0) refuse_header();
    rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
  }
}

void shape_as_table(npy_array& array) {
  const std::vector<index_t>& shape = array.shape;
  if (shape.empty() || shape.size() > 2) {
    refuse("the .npy array has ", shape.size(), " dimensions; a table has 1 or 2");
  }
  array.rows = shape[0];
  array.cols = shape.size() == 2 ? shape[1] : 1;
  if (array.rows == 0 || array.cols == 0) refuse("the .npy array is empty: ", array.rows, " x ", array.cols);
}

template <class Stored>
constexpr bool is_complex_type =
    std::is_same_v<Stored, std::complex<float>> || std::is_same_v<Stored, std::complex<double>>;

template <class Stored, class T>
std::vector<T> decode_elements(std::string_view data, bool is_swapped) {
  const auto count = static_cast<index_t>(data.size() / sizeof(Stored));
  std::vector<T> values = with_host_memory(bytes_of<T>(count, 1), [&] { return std::vector<T>(count); });
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::array<char, sizeof(Stored)> bytes{};
    std::memcpy(bytes.data(), data.data() + i * sizeof(Stored), sizeof(Stored));
    if (is_swapped) {
      std::reverse(bytes.begin(), bytes.end());
      // The real part comes first in either byte order.
      if constexpr (is_complex_type<Stored>)
        std::rotate(bytes.begin(), &bytes[bytes.size() / 2], bytes.end());
    }
    values[i] = static_cast<T>(std::bit_cast<Stored>(bytes));
  }
  return values;
}

template <class Stored, class T>
io::shared_matrix<T> convert(const npy_array& array) {
  return share_matrix(decode_elements<Stored, T>(array.data, array.swapped), array.rows, array.cols,
                      array.order);
}

template <class Stored>
table_data load(const npy_array& array, const std::shared_ptr<const void>& owner) {
  if constexpr (std::is_floating_point_v<Stored> || narrow_scalar<Stored> || is_complex_type<Stored>) {
    if (array.swapped || reinterpret_cast<std::uintptr_t>(array.data.data()) % alignof(Stored) != 0) {
      return {convert<Stored, Stored>(array)};
    }
    const auto* values = reinterpret_cast<const Stored*>(array.data.data());
    return {io::shared_matrix<Stored>{host_view(values, array.rows, array.cols, array.order), owner}};
  } else {
    table_data data{convert<Stored, double>(array)};
    if constexpr (sizeof(Stored) == sizeof(double)) {
      const double* values = std::get<io::shared_matrix<double>>(data.values).view.data();
      if (std::any_of(values, values + array.rows * array.cols,
                      [](double value) { return std::abs(value) >= 0x1p53; })) {
        data.notes.push_back(rounded_integers_note());
      }
    }
    return data;
  }
}

template <class Work>
auto with_type(const npy_array& array, Work work) {
  if (array.type == "f8") return work(std::type_identity<double>());
  if (array.type == "f4") return work(std::type_identity<float>());
  if (array.type == "f2") return work(std::type_identity<float16>());
  if (array.type == "c16") return work(std::type_identity<std::complex<double>>());
  if (array.type == "c8") return work(std::type_identity<std::complex<float>>());
  if (array.type == "i8") return work(std::type_identity<std::int64_t>());
  if (array.type == "i4") return work(std::type_identity<std::int32_t>());
  if (array.type == "i2") return work(std::type_identity<std::int16_t>());
  if (array.type == "i1") return work(std::type_identity<std::int8_t>());
  if (array.type == "u8") return work(std::type_identity<std::uint64_t>());
  if (array.type == "u4") return work(std::type_identity<std::uint32_t>());
  if (array.type == "u2") return work(std::type_identity<std::uint16_t>());
  if (array.type == "u1" || array.type == "b1") return work(std::type_identity<std::uint8_t>());
  refuse("the .npy type ", excerpt(array.type),
         " is not supported; save booleans, integers or floats of up to 64 bits, complex64 or complex128");
}

index_t item_size_of(const npy_array& array) {
  return with_type(array, []<class Stored>(std::type_identity<Stored>) { return index_t{sizeof(Stored)}; });
}

}  // namespace

npy_array parse_any_npy_header(std::string_view bytes) {
  bytes.remove_prefix(npy_magic.size());
  const int version = static_cast<unsigned char>(take_bytes(bytes, 2).front());
  if (version < 1 || version > 3) refuse(".npy version ", version, " is not supported; 1 to 3 are");
  const std::string_view digits = take_bytes(bytes, version == 1 ? 2 : 4);
  std::size_t length = 0;
  for (std::size_t i = digits.size(); i-- > 0;) length = 256 * length + static_cast<unsigned char>(digits[i]);
  const std::string_view header = take_bytes(bytes, length);

  npy_array array;
  parse_type(find_value(header, "descr"), array);
  parse_shape(find_value(header, "shape"), array);
  const std::string_view fortran_order = find_value(header, "fortran_order");
  if (!fortran_order.starts_with("True") && !fortran_order.starts_with("False")) refuse_header();
  array.order = fortran_order.starts_with("True") ? column_major : row_major;
  array.data = bytes;
  return array;
}

npy_array parse_npy_header(std::string_view bytes) {
  npy_array array = parse_any_npy_header(bytes);
  shape_as_table(array);
  array.item_size = item_size_of(array);
  return array;
}

index_t npy_elements(const npy_array& array) {
  auto bytes = static_cast<double>(item_size_of(array));
  for (const index_t side : array.shape) bytes *= static_cast<double>(side);
  if (bytes != static_cast<double>(array.data.size())) refuse("an array's size differs from its header's");
  return std::ssize(array.data) / item_size_of(array);
}

std::vector<double> npy_doubles(const npy_array& array, index_t first, index_t count) {
  return with_type(array, [&]<class Stored>(std::type_identity<Stored>) -> std::vector<double> {
    if constexpr (is_complex_type<Stored>) {
      refuse("the array holds complex numbers, where real ones are needed");
    } else {
      return decode_elements<Stored, double>(
          array.data.substr(first * sizeof(Stored), count * sizeof(Stored)), array.swapped);
    }
  });
}

void refuse_npy_size(const npy_array& array, index_t bytes) {
  refuse("the .npy file's ", array.rows, " x ", array.cols, " array needs ", describe_bytes(array.bytes()),
         ", but ", bytes, " bytes follow the header: the file is ",
         array.bytes() > static_cast<double>(bytes) ? "cut short" : "more than one array, or damaged");
}

table_data load_npy(const npy_array& array, const std::shared_ptr<const void>& owner) {
  return with_type(array,
                   [&]<class Stored>(std::type_identity<Stored>) { return load<Stored>(array, owner); });
}

table_data read_npy(const shared_bytes& file) {
  const npy_array array = parse_npy_header(file.view);
  if (array.bytes() != static_cast<double>(array.data.size())) refuse_npy_size(array, std::ssize(array.data));
  return load_npy(array, file.owner);
}

}  // namespace paraxis::detail
