#include <paraxis/backend/launcher.hpp>

#include "job.hpp"
#include "launcher.hpp"

// For a program built without MPI.
namespace cli::job {

session::session() {
  paraxis::use_launcher_cores();
}

session::~session() = default;

void read_arguments(const std::vector<std::string>& /*arguments*/, const std::function<void()>& parse) {
  if (launcher::started_several())
    throw paraxis::backend_error(
        "this paraxis was built without MPI, so it cannot run as one of several ranks");
  parse();
}

bool is_first() {
  return launcher::rank().value_or(0) == 0;
}

void share(const backend_settings& /*backend*/, const std::string& /*obstacle*/,
           const std::function<void()>& work) {
  work();
}

int rank() {
  return 0;
}

int size() {
  return 1;
}

int threads() {
  return 0;
}

void together(const std::function<void()>& work) {
  work();
}

std::vector<std::string> gather(const std::string& own) {
  return {own};
}

void pass_to_first(const std::function<std::string()>& /*give*/,
                   const std::function<void(const std::string&)>& /*take*/) {}

}  // namespace cli::job
