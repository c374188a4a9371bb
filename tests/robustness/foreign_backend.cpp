#include <unistd.h>

#include <array>

#include "robustness/jobs.hpp"
#include "robustness/sealed_backend.hpp"
#include "support/rig.hpp"

namespace paraxis::test::robustness {
namespace {

/// Has the system read the byte, since it returns an error where the program would crash.
bool is_readable(const void* byte) {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const bool is_written = write(ends[1], byte, 1) == 1;
  for (const int end : ends) ::close(end);
  return is_written;
}

TEST_CASE("the sealed back end's memory can be read only with a key", "[robustness][backends]") {
  sealed_memory memory;
  const sealed_executor<> k(memory);
  const auto values = detail::upload(k, std::vector{1.0, 2.0});
  CHECK(detail::fetch(k, values) == std::vector{1.0, 2.0});
  CHECK_FALSE(is_readable(values.data()));
  const sealed_memory::key open(memory);
  CHECK(is_readable(values.data()));
}

// A segmentation fault here means that an algorithm touched resident memory without a kernel.
TEST_CASE("every facade runs on a back end that the test defines", "[robustness][backends]") {
  sealed_memory memory;
  const std::vector<job> serial = jobs_on(serial_cpu(), input_size::small);
  for (const input_place place : {input_place::host, input_place::resident}) {
    const std::vector<job> sealed = jobs_on(sealed_backend{&memory}, input_size::small, place);
    for (std::size_t i = 0; i < serial.size(); ++i) {
      CAPTURE(serial[i].name, place == input_place::resident);
      const matrix x = serial[i].input(1);
      const matrix probes = serial[i].input(2);
      // Not to the bit: on a device, algorithms order their rotations differently.
      CHECK(near(sealed[i].run(x, probes), serial[i].run(x, probes), 1e-11, 1e-11));
      CHECK(memory.is_unused());
    }
  }
}

}  // namespace
}  // namespace paraxis::test::robustness
