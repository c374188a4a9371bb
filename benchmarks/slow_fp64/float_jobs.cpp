// Runs one job on floats as a card with slow FP64 would, for count.py to profile. Without a name, lists the
// jobs.

#include <functional>
#include <iostream>
#include <paraxis/paraxis.hpp>
#include <string_view>
#include <utility>

namespace {

using namespace paraxis;  // NOLINT(google-build-using-namespace)

const cuda_backend slow_fp64{.fp64_tensor_cores = false};

device_matrix<float> random_table(index_t rows, index_t cols) {
  const Eigen::MatrixXf by_columns = Eigen::MatrixXf::Random(cols, rows);
  return device_matrix<float>(host_view(by_columns.data(), rows, cols, row_major));
}

void fit_pca(index_t rows, index_t cols) {
  pca<float, cuda_backend>({}, slow_fp64).fit(random_table(rows, cols));
}

void transform_rows(index_t rows, index_t cols) {
  pca<float, cuda_backend> model({.components = 10}, slow_fp64);
  device_matrix<float> scores(rows, 10, row_major);
  model.fit(random_table(2 * cols, cols)).transform(random_table(rows, cols), scores);
}

void take_steps(index_t rows, index_t cols, index_t clusters) {
  const kmeans_options options{
      .clusters = clusters, .init = kmeans_init::random, .starts = 1, .max_iterations = 20, .tol = 0};
  kmeans<float, cuda_backend>(options, slow_fp64).fit(random_table(rows, cols));
}

void solve_batch(index_t count, index_t side) {
  const device_matrix<float> all = random_table(count * side, side);
  batched_svd<float, cuda_backend>({}, slow_fp64)
      .compute(device_batch(all.view().data(), count, side, side, row_major));
}

}  // namespace

int main(int argc, char** argv) {
  const std::pair<std::string_view, std::function<void()>> jobs[] = {
      {"PCA of 1M x 100", [] { fit_pca(1'000'000, 100); }},
      {"PCA of 10M x 3", [] { fit_pca(10'000'000, 3); }},
      {"Scores on 10 axes of 1M x 100", [] { transform_rows(1'000'000, 100); }},
      {"k-means, 20 steps on 4M x 8, k = 3", [] { take_steps(4'000'000, 8, 3); }},
      {"k-means, 20 steps on 200k x 128, k = 1024", [] { take_steps(200'000, 128, 1024); }},
      {"SVD of 100k matrices of 8 x 8", [] { solve_batch(100'000, 8); }}};
  for (const auto& [name, run] : jobs) {
    if (argc == 1) std::cout << name << '\n';
    if (argc > 1 && name == argv[1]) run();
  }
}
