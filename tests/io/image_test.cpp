#include <zlib.h>

#include <paraxis/core/error.hpp>
#include <paraxis/io/image.hpp>
#include <string>
#include <vector>

#include "tables.hpp"

#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#endif
#include <stb_image_write.h>

namespace paraxis::test {
namespace {

using namespace std::string_literals;
using greys = std::vector<double>;

io::grey_image read(const std::string& bytes, const io::image_options& options = {}) {
  return io::read_image(scratch_file(bytes).path, options);
}

enum class format { bmp, png, jpeg };

std::string encode(format kind, int width, int channels, const std::vector<unsigned char>& samples) {
  std::string file;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(data), size);
  };
  const int height = static_cast<int>(samples.size()) / width / channels;
  if (kind == format::bmp) stbi_write_bmp_to_func(append, &file, width, height, channels, samples.data());
  if (kind == format::png) stbi_write_png_to_func(append, &file, width, height, channels, samples.data(), 0);
  if (kind == format::jpeg)
    stbi_write_jpg_to_func(append, &file, width, height, channels, samples.data(), 100);
  return file;
}

/// With its length before it, and its checksum after it.
std::string png_chunk(const std::string& type_and_data) {
  std::string chunk = "\0\0\0"s + static_cast<char>(type_and_data.size() - 4) + type_and_data;
  const uLong checksum =
      crc32_z(0, reinterpret_cast<const Bytef*>(type_and_data.data()), type_and_data.size());
  for (const unsigned shift : {24U, 16U, 8U, 0U}) chunk += static_cast<char>(checksum >> shift);
  return chunk;
}

std::vector<unsigned char> six_samples() {
  return {0, 10, 32, 100, 200, 255};
}

TEST_CASE("one picture reads the same from every lossless format") {
  const std::string file = GENERATE(
      "P5 3 2 255\n\0\n\x20\x64\xc8\xff"s, "P5\n# made by hand\n3 2\n#\n255 \0\n\x20\x64\xc8\xff\n"s,
      "P5\r\n3 2\r\n255\r\n\0\n\x20\x64\xc8\xff"s, "P2\r\n3 2\r\n255\r\n0 10 32 # top\r\n100 200 255"s,
      "P2 3 2 510 0 20 64 200 400 510\n"s, "P5 3 2 65535\n\0\0\n\n\x20\x20\x64\x64\xc8\xc8\xff\xff"s,
      encode(format::bmp, 3, 1, six_samples()), encode(format::png, 3, 1, six_samples()));
  const io::grey_image image = read(file);
  CHECK(image.shape == image_shape{2, 3});
  CHECK(image.pixels == greys{0, 10, 32, 100, 200, 255});
}

TEST_CASE("colour becomes its brightness, over a white page") {
  const std::vector<unsigned char> primaries{255, 0, 0, 0, 255, 0, 0, 0, 255};
  const std::string file =
      GENERATE_COPY(encode(format::bmp, 3, 3, primaries), encode(format::png, 3, 3, primaries),
                    "P6 3 1 255\n" + std::string(primaries.begin(), primaries.end()),
                    "P3 3 1 255 255 0 0 0 255 0 0 0 255"s);
  CHECK(read(file).pixels == greys{76, 150, 29});
  CHECK(read(encode(format::png, 3, 2, {0, 255, 0, 0, 55, 51})).pixels == greys{0, 255, 215});
}

std::string little_endian(std::initializer_list<std::pair<std::size_t, int>> fields) {
  std::string bytes;
  for (const auto& [value, size] : fields) {
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
  }
  return bytes;
}

/// Of 2 x 1 pixels. `extra` is what follows the fields that all newer headers have: masks or a palette.
std::string bmp(std::size_t header, std::size_t bits, std::size_t compression, const std::string& extra,
                std::size_t gap, const std::string& line) {
  std::string top = header == 12
                        ? little_endian({{12, 4}, {2, 2}, {1, 2}, {1, 2}, {bits, 2}})
                        : little_endian({{header, 4}, {2, 4}, {1, 4}, {1, 2}, {bits, 2}, {compression, 4}}) +
                              std::string(20, '\0');
  top += extra;
  top.resize(std::max(top.size(), header));
  return "BM" + little_endian({{0, 8}, {14 + top.size() + gap, 4}}) + top + std::string(gap, 'U') + line;
}

TEST_CASE("every header of BMP is read, with or without a gap before its pixels") {
  const std::size_t gap = GENERATE(0, 6);
  std::string core_palette;
  for (int grey = 0; grey < 256; ++grey) core_palette.append(3, static_cast<char>(grey));
  const std::string rgb = little_endian({{0xFF0000, 4}, {0xFF00, 4}, {0xFF, 4}});
  for (const std::string& file :
       {bmp(12, 8, 0, core_palette, gap, "\0\xFF"s), bmp(12, 24, 0, "", gap, "\0\0\0\xFF\xFF\xFF"s),
        bmp(40, 1, 0, "\xFF\xFF\xFF\0\0\0\0\0"s, gap, "\x80"),
        bmp(40, 4, 0, "\0\0\0\0\xFF\xFF\xFF\0"s, gap, "\1"), bmp(40, 16, 0, "", gap, "\0\0\xFF\x7F"s),
        bmp(40, 32, 0, "", gap, "\0\0\0\0\xFF\xFF\xFF\0"s),
        bmp(40, 16, 3, little_endian({{0xF800, 4}, {0x7E0, 4}, {0x1F, 4}}), gap, "\0\0\xFF\xFF"s),
        bmp(124, 32, 3, rgb, gap, "\0\0\0\0\xFF\xFF\xFF\0"s)}) {
    CHECK(read(file).pixels == greys{0, 255});
  }
  for (const std::size_t header : {56, 108, 124}) {
    const std::string file = bmp(header, 32, 3, rgb + "\0\0\0\xFF"s, gap, "\0\0\0\0\x37\x37\x37\x33"s);
    CHECK(read(file).pixels == greys{255, 215});
  }
  CHECK_REFUSES(read(bmp(40, 8, 0, "\0\0\0\0"s, 0, "\0\7"s)), "its palette has no colour 7");
  CHECK_REFUSES(read(bmp(40, 8, 1, "", gap, "\2\0"s)), "compressed BMP");
}

TEST_CASE("a JPEG or a PNG is turned upright as its Exif says") {
  // Which of the six stored pixels comes where, for each orientation.
  const std::vector<std::string> orders{"012345", "210543", "543210", "345012",
                                        "031425", "304152", "524130", "251403"};
  const std::string plain = encode(format::jpeg, 3, 1, six_samples());
  for (char turn = 1; turn <= 8; ++turn) {
    CAPTURE(int{turn});
    const std::string tiff = turn % 2 == 0
                                 ? "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + turn + "\0\0"s
                                 : "II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"s + turn + "\0\0\0"s;
    const io::grey_image image = read(std::string(plain).insert(2, "\xff\xe1\0\x1e"s + "Exif\0\0"s + tiff));
    const io::grey_image png =
        read(encode(format::png, 3, 1, six_samples()).insert(33, png_chunk("eXIf" + tiff)));
    for (int i = 0; i < 6; ++i) CHECK(png.pixels.at(i) == six_samples()[orders[turn - 1][i] - '0']);
    CHECK(image.shape.width == (turn < 5 ? 3 : 2));
    for (int i = 0; i < 6; ++i)
      CHECK(std::abs(image.pixels.at(i) - six_samples()[orders[turn - 1][i] - '0']) <= 2);
  }
}

TEST_CASE("a picture is cropped, and then resized by areas") {
  const std::string file = "P2 4 2 255 9 0 30 60 9 90 120 150";
  const io::rectangle right{1, 0, 3, 2};
  CHECK(read(file, {.crop = io::rectangle{2, 1, 2, 1}}).pixels == greys{120, 150});
  CHECK(read(file, {.crop = right, .resize = image_shape{1, 2}}).pixels == greys{55, 95});
  CHECK(read(file, {.crop = right, .resize = image_shape{3, 1}}).pixels == greys{30, 75, 120});
  CHECK_REFUSES(read(file, {.crop = io::rectangle{2, 0, 3, 1}}),
                "the crop 2,0,3,1 does not lie within its 4 x 2 pixels");
  CHECK_REFUSES(read(file, {.resize = image_shape{0, 3}}), "cannot be 3 x 0");
}

TEST_CASE("an image that is cut short anywhere is refused, by name") {
  const std::vector<unsigned char> samples(16, 77);
  const std::string file =
      GENERATE_COPY(encode(format::bmp, 4, 1, samples), encode(format::png, 4, 1, samples),
                    encode(format::jpeg, 4, 1, samples), "P5 2 2 255\nabcd"s, "P2 2 2 255\n10 20 30 4"s);
  for (index_t length = 4; length < std::ssize(file); ++length) {
    CAPTURE(file.substr(0, 2), length);
    CHECK_REFUSES(read(file.substr(0, length)), ".scratch\": the file is cut short");
  }
}

TEST_CASE("an image above 100 megapixels is refused from its header") {
  std::string jpeg = encode(format::jpeg, 3, 1, six_samples());
  const std::string file = GENERATE_REF(
      "P5 10001 10000 255\n"s, "P5 4000000000000 4000000000000 255\n"s,
      encode(format::bmp, 3, 1, six_samples()).replace(18, 8, "\0\x40\0\0\0\xc0\xff\xff"s),
      encode(format::png, 3, 1, six_samples()).replace(8, 25, png_chunk("IHDR\0\1\0\0\0\1\0\0\x08\0\0\0\0"s)),
      jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\x40\0\x40\0"s));
  CHECK_REFUSES(read(file), "above the limit of 100 megapixels");
}

TEST_CASE("what is no image is refused with the cause") {
  CHECK_REFUSES(read(""), "the file is empty");
  CHECK_REFUSES(read("GIF89a"), "it is not a BMP, PGM, PPM, PNG or JPEG image");
  CHECK_REFUSES(read("P2 1 1 15 16"), "above its white of 15");
  CHECK_REFUSES(read("P5 2 1 255\nabcd"), "2 bytes more than its 2 x 1 pixels");
  CHECK_REFUSES(read("P2 2 1 255\n1 2 3"), "more than its 2 x 1 pixels");
  CHECK_REFUSES(read(encode(format::png, 3, 1, six_samples()).replace(41, 2, "??")), "it is damaged");
  CHECK_REFUSES(io::read_image("absent.png"), "cannot open \"absent.png\"");
}

TEST_CASE("a PNG with a flipped bit is refused") {
  const std::string whole = encode(format::png, 3, 1, {10, 200, 30, 77, 5, 90});
  for (std::size_t at = whole.find("IDAT") + 4; at < whole.size() - 12; ++at) {
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ 4);
    CHECK_REFUSES(read(damaged), "it is damaged");
  }
  // The pixels have a checksum of their own, which ends their chunk.
  std::string pixels = whole.substr(37, whole.size() - 37 - 16);
  pixels.back() = static_cast<char>(pixels.back() ^ 1);
  CHECK_REFUSES(read(whole.substr(0, 33) + png_chunk(pixels) + png_chunk("IEND")), "incorrect data check");
}

}  // namespace
}  // namespace paraxis::test
