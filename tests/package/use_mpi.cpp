#include <paraxis/backend/distributed.hpp>

#include "iris_check.hpp"

int main() {
  MPI_Init(nullptr, nullptr);
  const paraxis::distributed<> ranks(MPI_COMM_WORLD);
  const int first = iris::rows * ranks.rank() / ranks.size();
  const int end = iris::rows * (ranks.rank() + 1) / ranks.size();
  paraxis::pca<double, paraxis::distributed<>> pca({}, ranks);
  pca.fit(paraxis::host_view(&iris::values[paraxis::index_t{first} * iris::cols], end - first, iris::cols,
                             paraxis::row_major));
  MPI_Finalize();
  return check_iris(pca.variances());
}
