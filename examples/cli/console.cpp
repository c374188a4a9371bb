#include "console.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iostream>
#include <system_error>

#include "words.hpp"

namespace cli {
namespace {

constexpr std::string_view wipe_line = "\r\x1B[K";

void print_message(std::string_view label, std::string_view message) {
  std::cerr << sentence("paraxis: ", label, ": ", printable(message), '\n');
}

std::vector<std::string> remarks;

}  // namespace

const std::vector<std::string>& remarks_so_far() {
  return remarks;
}

std::string printable(std::string_view text) {
  std::string shown(text);
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7F; };
  std::replace_if(shown.begin(), shown.end(), is_control, ' ');
  return shown;
}

void print_result(std::string_view text) {
  if (!(std::cout << text << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void print_note(std::string_view message) {
  print_message("note", message);
  remarks.emplace_back(message);
}

void print_warning(std::string_view message) {
  print_message("warning", message);
  remarks.push_back(sentence("warning: ", message));
}

void print_error(std::string_view message) {
  print_message("error", message);
}

progress_line::~progress_line() {
  if (shown_) std::cerr << wipe_line;
}

paraxis::progress_callback progress_line::callback() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return [this](const paraxis::progress& state) {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_update_ > std::chrono::milliseconds(100)) {
      std::cerr << sentence(wipe_line, state.stage, ' ', static_cast<int>(100 * state.fraction), '%');
      last_update_ = now;
      shown_ = true;
    }
    return true;
  };
}

}  // namespace cli
