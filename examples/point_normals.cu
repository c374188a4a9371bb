// The surface normals of a point cloud, each from a 3 x 3 eigenproblem that a thread solves in its registers.
// It needs only the header: nvcc -std=c++20 -I include examples/point_normals.cu

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <paraxis/fixed.hpp>

constexpr int side = 1024;  // The cloud is a grid, as from a depth camera.
constexpr int reach = 2;    // A point's neighbours are this near in the grid.

/// The normal is the direction in which the neighbours vary least.
__global__ void estimate_normals(const float3* points, float3* normals) {
  const int row = blockIdx.x;
  const int col = threadIdx.x + blockIdx.y * blockDim.x;
  const float3 own = points[row * side + col];
  float count = 0;
  float sums[3] = {};
  float scatter[3][3] = {};
  for (int r = max(row - reach, 0); r <= min(row + reach, side - 1); ++r) {
    for (int c = max(col - reach, 0); c <= min(col + reach, side - 1); ++c, ++count) {
      const float3 other = points[r * side + c];
      const float offset[] = {other.x - own.x, other.y - own.y, other.z - own.z};
      for (int i = 0; i < 3; ++i) {
        sums[i] += offset[i];
        for (int j = 0; j <= i; ++j) scatter[i][j] += offset[i] * offset[j];
      }
    }
  }
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j <= i; ++j) scatter[i][j] -= sums[i] * sums[j] / count;
  }
  const auto axes = paraxis::fixed_eigh(scatter, paraxis::triangle::lower).vectors;
  normals[row * side + col] = {axes(0, 2), axes(1, 2), axes(2, 2)};
}

int main() {
  float3* points = nullptr;
  if (cudaMallocManaged(&points, 2 * sizeof(float3) * side * side) != cudaSuccess) {
    std::puts("Skipped: there is no GPU.");
    return 0;
  }
  float3* normals = points + side * side;

  // Part of the unit sphere, where each point is its own true normal.
  for (int i = 0; i < side * side; ++i) {
    const float x = static_cast<float>(i / side) / side - 0.5F;
    const float y = static_cast<float>(i % side) / side - 0.5F;
    points[i] = {x, y, std::sqrt(1 - x * x - y * y)};
  }
  estimate_normals<<<dim3(side, side / 256), 256>>>(points, normals);
  if (const cudaError_t status = cudaDeviceSynchronize(); status != cudaSuccess) {
    std::printf("CUDA failed: %s\n", cudaGetErrorString(status));
    return 1;
  }

  double worst = 0;
  for (int i = 0; i < side * side; ++i) {
    const float3 n = normals[i];
    const float3 p = points[i];
    worst = std::max<double>(worst,
                             std::hypot(n.y * p.z - n.z * p.y, n.z * p.x - n.x * p.z, n.x * p.y - n.y * p.x));
  }
  std::printf("%d normals, all within %.2f degrees of the truth\n", side * side, std::asin(worst) * 57.2958);
  cudaFree(points);
}
