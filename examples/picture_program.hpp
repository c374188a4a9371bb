#pragma once

#include <cstdio>
#include <exception>
#include <filesystem>
#include <stdexcept>
#include <string>

/// Reads `[PICTURE] [--out FOLDER]`, calls `work` with the two paths, and gives the exit status.
template <class Work>
int run_picture_program(int argc, char** argv, const char* usage, Work work) try {
  std::filesystem::path input;
  std::filesystem::path folder;
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    if (word == "--out" && i + 1 < argc) {
      folder = argv[++i];
    } else if (input.empty() && !word.starts_with('-')) {
      input = word;
    } else {
      throw std::runtime_error(std::string("usage: ") + usage);
    }
  }
  work(input, folder);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
