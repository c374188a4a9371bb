#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"

#if CATCH_VERSION_MAJOR >= 3
#include <catch2/catch_session.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <catch2/internal/catch_test_failure_exception.hpp>
#endif

#include <cstdlib>
#include <iostream>
#include <set>

namespace paraxis::test {
namespace {

std::set<std::string>& skipped_cases() {
  static std::set<std::string> names;
  return names;
}

}  // namespace

void skip(std::string_view reason) {
  const std::string name = Catch::getResultCapture().getCurrentTestName();
  if (skipped_cases().insert(name).second) std::cout << "Skipped \"" << name << "\": " << reason << '\n';
  // Every version of Catch ends a case on this exception, and counts no failure for it.
  throw Catch::TestFailureException{};
}

std::filesystem::path shared_file(std::string_view relative_path) {
  std::filesystem::path path = std::filesystem::path(PARAXIS_SHARED_DIR) / relative_path;
  if (!std::filesystem::exists(path)) skip(path.string() + " is absent");
  return path;
}

}  // namespace paraxis::test

int main(int argc, char** argv) {
  Catch::Session session;
#if CATCH_VERSION_MAJOR < 3
  session.configData().warnings = Catch::WarnAbout::NoTests;  // A filter that matches nothing must not pass.
#endif
  if (session.run(argc, argv) != 0) return EXIT_FAILURE;

  const auto& skipped = paraxis::test::skipped_cases();
  if (skipped.empty()) return EXIT_SUCCESS;
  std::cout << "Of those test cases, " << skipped.size() << " did not run to the end but were skipped.\n";
  return PARAXIS_SKIP_STATUS;
}
