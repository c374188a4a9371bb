#include <future>

#include "ranks/world.hpp"

namespace paraxis::test {
namespace {

TEST_CASE("a thread that MPI does not serve is refused", "[.][mpi]") {
  const distributed<serial_backend> ranks(world());
  int level = 0;
  MPI_Query_thread(&level);
  if (level >= MPI_THREAD_SERIALIZED) return;
  const auto elsewhere = [](auto work) { std::async(std::launch::async, work).get(); };
  CHECK_FAILS(elsewhere([] { return distributed<serial_backend>(MPI_COMM_WORLD).size(); }), backend_error,
              "MPI_THREAD_SERIALIZED");
  if (ranks.size() > 1)
    CHECK_FAILS(elsewhere([&] { ranks.together([] {}); }), backend_error, "MPI_THREAD_SERIALIZED");
  CHECK(ranks.together([] { return 7; }) == 7);
}

TEST_CASE("an intercommunicator is refused", "[.][mpi]") {
  const detail::mpi::place here = detail::mpi::place_in(world());
  if (here.size == 1) return;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm between = MPI_COMM_NULL;
  MPI_Comm_split(world(), here.rank % 2, 0, &half);
  MPI_Intercomm_create(half, 0, world(), 1 - here.rank % 2, 0, &between);
  CHECK_REFUSES(distributed<serial_backend>(between).size(), "intercommunicator");
  MPI_Comm_free(&between);
  MPI_Comm_free(&half);
}

}  // namespace
}  // namespace paraxis::test
