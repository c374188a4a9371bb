// A table is read whole, as a stream in pieces, and as a file in parts. The three must agree.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

#include "checksum.hpp"
#include "fuzz.hpp"
#include "paraxis/io/table_reader.hpp"

namespace paraxis::fuzz {
namespace {

constexpr std::size_t least_memory = 1U << 16U;

/// An input that ends in DEL and one more byte takes its options from that byte.
io::read_options take_options(std::string_view& input) {
  io::read_options options{.threads = 1};
  if (input.size() < 2 || input[input.size() - 2] != '\x7f') return options;
  const unsigned bits = static_cast<unsigned char>(input.back());
  input.remove_suffix(2);
  if (const unsigned header = bits % 3; header > 0) options.header = header == 1;
  if (const unsigned decimal = bits / 3 % 3; decimal > 0) options.decimal = " .,"[decimal];
  if (const unsigned separator = bits / 9 % 4; separator > 0) options.separator = "?, ;"[separator];
  options.skip_rows = bits / 36 % 2;
  options.encoding = std::array{"UTF-8", "UTF-8", "latin1", "utf-16"}[bits / 72];
  options.keep_totals = bits / 72 == 1;
  return options;
}

/// Whether no character is cut apart, or is past Unicode's last.
bool has_whole_characters(std::string_view text) {
  int owed = 0;
  for (const unsigned char byte : text) {
    const int ones = std::countl_one(byte);
    if ((ones == 1) != (owed > 0) || byte > 0xF4) return false;
    owed = ones == 1 ? owed - 1 : std::max(ones - 1, 0);
  }
  return owed == 0;
}

bool have_same_bits(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

/// Mends the checksums of a zip archive's stored members, so that changes to them reach the arrays' reader.
std::string with_sound_checksums(std::string file) {
  const auto number_at = [&](std::size_t place, std::size_t width) {
    std::size_t number = 0;
    if (place + width <= file.size()) std::memcpy(&number, &file[place], width);
    return number;
  };
  constexpr std::string_view listing = "PK\1\2";
  for (std::size_t at = file.find(listing); at < file.size() && at + 46 < file.size();
       at = file.find(listing, at + 1)) {
    const std::size_t header = number_at(at + 42, 4);
    const std::size_t start = header + 30 + number_at(header + 26, 2) + number_at(header + 28, 2);
    if (number_at(at + 10, 2) != 0 || start > file.size()) continue;
    const std::uint32_t crc = detail::crc_of(file.substr(start, number_at(at + 20, 4)));
    std::memcpy(&file[at + 16], &crc, sizeof crc);
  }
  return file;
}

/// All that a caller can learn from one way of reading.
struct outcome {
  std::vector<io::column_kind> kinds;
  std::vector<std::string> labels;
  std::vector<std::uint64_t> numbers;
  std::string refusal;

  void add(const io::table& piece) {
    if (piece.rows() == 0) fail("a table has no rows");
    kinds.clear();
    for (index_t col = 0; col < piece.cols(); ++col) {
      kinds.push_back(piece.kind(col));
      if (piece.first_row() == 0) labels.push_back(piece.name(col));
    }
    for (index_t row = 0; row < piece.rows(); ++row) add_labels(piece, row);
    is_accepted([&] { return piece.numbers<float>(); });
    const auto values = piece.numbers<std::complex<double>>();
    for (index_t row = 0; row < values.view.rows(); ++row) {
      for (index_t col = 0; col < values.view.cols(); ++col) {
        for (const double part : {values.view(row, col).real(), values.view(row, col).imag()})
          numbers.push_back(std::bit_cast<std::uint64_t>(part));
      }
    }
  }

  void add(io::table_reader reader) {
    if (reader.expected_rows().value_or(0) < 0) fail("a negative number of rows is expected");
    while (const auto piece = reader.next()) add(*piece);
  }

  void add_labels(const io::table& piece, index_t row) {
    // Naming a place is slow, and a wrong line number would show in later rows too.
    if ((piece.first_row() + row) % 16 == 1) labels.push_back(piece.locate(row, 0));
    for (index_t col = 0; col < piece.cols(); ++col) {
      if (kinds[col] != io::column_kind::numeric) labels.emplace_back(piece.text(row, col));
    }
  }
};

template <class Read>
outcome outcome_of(Read read) {
  outcome seen;
  try {
    read(seen);
  } catch (const invalid_input& refusal) {
    seen.refusal = refusal.what();
  }
  return seen;
}

/// The refusals that docs/files.md allows to reading in pieces alone.
bool is_limit_of_pieces(std::string_view refusal) {
  constexpr std::array limits{"runs on into the next part",     "Fortran order",
                              "one row of the array",           "settle its kind",
                              "seems to give the table's size", "cannot be read in pieces"};
  return std::ranges::any_of(
      limits, [&](const char* limit) { return refusal.find(limit) != std::string_view::npos; });
}

/// Beyond the head, the first rows may show other kinds of column than all of them do.
void require_agreement(const outcome& whole, const outcome& pieces, bool is_all_head) {
  if (is_limit_of_pieces(pieces.refusal) || (!is_all_head && whole.kinds != pieces.kinds)) return;
  // A part does not see the decimal mark that an earlier part shows.
  if (!is_all_head && pieces.refusal.find("could come before decimals") != std::string::npos) return;
  if (whole.refusal.empty() != pieces.refusal.empty())
    fail("whole: [" + whole.refusal + "], but in pieces: [" + pieces.refusal + ']');
  if (!whole.refusal.empty()) return;
  if (whole.kinds != pieces.kinds) fail("the pieces have other kinds of column");
  if (whole.labels != pieces.labels) fail("the pieces have other names, text or line numbers");
  if (whole.numbers != pieces.numbers) fail("the pieces have other numbers");
}

void compare_readings(const std::string& bytes, const io::read_options& options, bool is_all_head) {
  const outcome whole = outcome_of([&](outcome& seen) {
    std::istringstream stream(bytes);
    seen.add(io::read_table(stream, options));
  });
  if (!std::ranges::all_of(whole.labels, has_whole_characters)) fail("a name or a cell is not UTF-8");
  const auto read_stream = [&](outcome& seen) {
    std::istringstream stream(bytes);
    seen.add(io::table_reader(stream, options, {least_memory}));
  };
  const auto read_parts = [&](outcome& seen) {
    const std::filesystem::path file = file_holding(bytes);
    for (const int part : {0, 1}) seen.add(io::table_reader(file, options, {least_memory, part, 2}));
  };
  require_agreement(whole, outcome_of(read_stream), is_all_head);
  if (whole.refusal.empty()) require_agreement(whole, outcome_of(read_parts), is_all_head);
}

}  // namespace

void check_table(std::string_view input) {
  const io::read_options options = take_options(input);
  compare_readings(std::string(input), options, true);
}

/// The dense and the sparse form must agree, either way round. A short file may be a huge table, so only a
/// corner of it is made dense.
void check_sparse_table(std::string_view input) {
  const auto corner_of = [&](bool transpose) {
    std::istringstream stream(with_sound_checksums(std::string(input)));
    const io::table table = io::read_table(stream, {.threads = 1, .transpose = transpose});
    const auto first_few = [](index_t count) {
      std::vector<index_t> few(std::min<index_t>(count, 16));
      std::iota(few.begin(), few.end(), 0);
      return few;
    };
    const io::selection corner{first_few(table.rows()), first_few(table.cols())};
    const auto dense = table.numbers<double>(corner).view;
    table.sparse_numbers<double>(corner).for_each([&](index_t row, index_t col, double value) {
      if (!have_same_bits(value, dense(row, col))) fail("the two forms differ");
    });
    return std::pair(dense, table.is_sparse());
  };
  is_accepted([&] {
    const auto [upright, is_sparse] = corner_of(false);
    if (!is_sparse || input.find('@') != std::string_view::npos) return;  // ARFF's names change the shape.
    const auto turned = corner_of(true).first;
    for (index_t i = 0; i < upright.rows() * upright.cols(); ++i) {
      const auto [row, col] = std::div(i, upright.cols());
      if (!have_same_bits(upright(row, col), turned(col, row))) fail("the transpose has other numbers");
    }
  });
}

void check_vectors(std::string_view input) {
  using enum io::vector_format;
  for (const io::vector_format format : {fvecs, bvecs, ivecs})
    compare_readings(std::string(input), {.threads = 1, .format = format}, true);
}

/// The first form feed becomes so many letters that what follows lies beyond the head.
void check_long_table(std::string_view input) {
  const io::read_options options = take_options(input);
  std::string bytes(input);
  if (const std::size_t gap = bytes.find('\f'); gap != std::string::npos)
    compare_readings(bytes.replace(gap, 1, 1U << 18U, 'x'), options, false);
}

}  // namespace paraxis::fuzz
