#include <mpi.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <paraxis/backend/distributed.hpp>
#include <paraxis/backend/launcher.hpp>

#include "console.hpp"
#include "hints.hpp"
#include "job.hpp"
#include "launcher.hpp"
#include "with_backend.hpp"

namespace cli::job {
namespace {

int world_rank = 0;
int world_size = 1;
paraxis::machine_share machine;
bool has_started = false;

/// The shared back end's `together`, while there is one.
std::function<void(const std::function<void()>&)> run_together;

/// Throws if any rank has failed. Call it before a plain MPI call, which would wait for that rank for ever.
void barrier() {
  together([] {});
}

std::vector<std::string> gather_from_world(const std::string& own) {
  const int own_size = static_cast<int>(own.size());
  std::vector<int> sizes(world_size);
  MPI_Allgather(&own_size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::vector<int> starts(world_size + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  std::string all(starts.back(), '\0');
  MPI_Allgatherv(own.data(), own_size, MPI_CHAR, all.data(), sizes.data(), starts.data(), MPI_CHAR,
                 MPI_COMM_WORLD);
  std::vector<std::string> each(world_size);
  for (int rank = 0; rank < world_size; ++rank) each[rank] = all.substr(starts[rank], sizes[rank]);
  return each;
}

}  // namespace

session::session() {
  paraxis::use_launcher_cores();
  if (!launcher::started_several()) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world_size);
  machine = paraxis::distributed<paraxis::serial_backend>(MPI_COMM_WORLD).share();
  has_started = true;
}

session::~session() {
  if (has_started) MPI_Finalize();
}

void read_arguments(const std::vector<std::string>& arguments, const std::function<void()>& parse) {
  if (!has_started) return parse();
  if (world_size == 1)
    throw paraxis::backend_error(
        "the launcher started several ranks, but it is not of the MPI that paraxis was built with");
  std::string line;
  for (const std::string& argument : arguments) line += argument + '\0';
  if (std::ranges::count(gather_from_world(line), line) != world_size)
    refuse("the ranks share one run, so they all need the same arguments");
  paraxis::distributed<paraxis::serial_backend>(MPI_COMM_WORLD).together(parse);
}

bool is_first() {
  return world_rank == 0;
}

void share(const backend_settings& backend, const std::string& obstacle, const std::function<void()>& work) {
  if (world_size == 1) return work();
  if (!obstacle.empty()) {
    print_note(sentence(obstacle, " cannot be shared among ranks, so the first of the ", world_size,
                        " works alone"));
    if (is_first()) work();
    return;
  }
  // Without a limit, a rank holds its rows if they fit in its share of the machine.
  with_plain_backend(backend, backend.memory ? backend.library_memory() : machine.memory,
                     [&]<class Backend>(const Backend& local) {
                       const paraxis::distributed<Backend> shared(MPI_COMM_WORLD, local);
                       const std::shared_ptr<void> reset_on_exit(nullptr, [](void* /*nothing*/) {
                         shared_backend<Backend> = nullptr;
                         run_together = nullptr;
                       });
                       shared_backend<Backend> = &shared;
                       run_together = [&](const std::function<void()>& part) {
                         shared.together([&] { naming_flags(part); });
                       };
                       together(work);
                     });
}

int rank() {
  return run_together ? world_rank : 0;
}

int size() {
  return run_together ? world_size : 1;
}

int threads() {
  return size() == 1 ? 0 : machine.threads;
}

void together(const std::function<void()>& work) {
  return run_together ? run_together(work) : work();
}

std::vector<std::string> gather(const std::string& own) {
  if (size() == 1) return {own};
  barrier();
  return gather_from_world(own);
}

void pass_to_first(const std::function<std::string()>& give,
                   const std::function<void(const std::string&)>& take) {
  for (int from = 1; from < size();) {
    std::string bytes = rank() == from ? give() : "";
    int count = static_cast<int>(bytes.size());
    barrier();
    MPI_Bcast(&count, 1, MPI_INT, from, MPI_COMM_WORLD);
    if (count == 0) {
      ++from;
      continue;
    }
    if (rank() == from) MPI_Send(bytes.data(), count, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    if (!is_first()) continue;
    bytes.resize(count);
    MPI_Recv(bytes.data(), count, MPI_CHAR, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    take(bytes);
  }
}

}  // namespace cli::job
