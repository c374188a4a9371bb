// PGM and PPM, binary or plain.

#include <algorithm>
#include <charconv>

#include "raster.hpp"

namespace paraxis::detail {
namespace {

constexpr std::string_view netpbm_spaces = " \t\r\n\v\f";

index_t take_number(std::string_view& rest) {
  while (true) {
    rest.remove_prefix(std::min(rest.find_first_not_of(netpbm_spaces), rest.size()));
    if (rest.empty()) refuse_truncated();
    if (rest.front() != '#') break;
    rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
  }
  index_t number = 0;
  const auto [end, status] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (status != std::errc{} || number < 0) refuse("it is damaged: a whole number is missing");
  rest.remove_prefix(end - rest.data());
  return number;
}

index_t take_big_endian(std::string_view& rest, index_t count) {
  index_t number = 0;
  for (const char byte : rest.substr(0, count)) number = 256 * number + static_cast<unsigned char>(byte);
  rest.remove_prefix(count);
  return number;
}

}  // namespace

bool is_netpbm(std::string_view bytes) {
  return bytes.size() >= 2 && bytes[0] == 'P' &&
         std::string_view("2356").find(bytes[1]) != std::string_view::npos;
}

raster decode_netpbm(std::string_view bytes) {
  const bool is_plain = bytes[1] < '5';
  const bool is_colour = bytes[1] == '3' || bytes[1] == '6';
  std::string_view rest = bytes.substr(2);
  const index_t width = take_number(rest);
  const image_shape shape{take_number(rest), width};
  require_workable(shape);
  const index_t white = take_number(rest);
  if (white < 1 || white > 65535) refuse("its level of white is ", white, ", not from 1 to 65535");

  const index_t depth = white > 255 && !is_plain ? 2 : 1;
  const index_t length = shape.pixels() * depth * (is_colour ? 3 : 1);
  if (std::ssize(rest) <= length) refuse_truncated();
  // A header written on Windows ends in two characters, where the format has one.
  const bool ends_in_two = rest.starts_with("\r\n") && std::ssize(rest) > length + 1;
  if (!is_plain) rest.remove_prefix(ends_in_two ? 2 : 1);

  const auto take_sample = [&] {
    const index_t sample = is_plain ? take_number(rest) : take_big_endian(rest, depth);
    if (sample > white) refuse("it is damaged: a pixel is ", sample, ", above its white of ", white);
    return static_cast<unsigned>(sample);
  };
  raster picture{shape, static_cast<unsigned>(white), std::vector<std::uint16_t>(shape.pixels())};
  for (std::uint16_t& grey : picture.greys) {
    const unsigned first = take_sample();
    const unsigned second = is_colour ? take_sample() : first;
    grey = static_cast<std::uint16_t>(grey_of(first, second, is_colour ? take_sample() : first));
  }
  const std::size_t more = rest.find_first_not_of(netpbm_spaces);
  if (more != std::string_view::npos && !(is_plain && rest[more] == '#'))
    refuse("it holds ", rest.size(), " bytes more than its ", shape.width, " x ", shape.height, " pixels");
  return picture;
}

}  // namespace paraxis::detail
