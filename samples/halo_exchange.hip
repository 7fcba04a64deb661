// Heat spreading over a plate that is cut into strips, one for each MPI rank and its device. After
// each step, neighbours swap their outer rows. Rank 0 also solves the whole plate alone, and the
// two results must be equal.
//
//   mpirun -n 4 halo_exchange

#include <mpi.h>

#include <utility>

#include "sample.h"

constexpr int kWidth = 256;
constexpr int kHeight = 121;
constexpr int kSteps = 40;

/// `strip` has a halo row above and below its `rows` own ones. The left and right edges are fixed.
__global__ void spread(const float* strip, float* next, int rows) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y + 1;
  if (x == 0 || x >= kWidth - 1 || y > rows) return;
  const int at = y * kWidth + x;
  next[at] = (strip[at - 1] + strip[at + 1] + strip[at - kWidth] + strip[at + kWidth]) / 4;
}

/// The plate's first and last rows are fixed, and the ranks share the others.
int firstRowOf(int rank, int ranks) { return 1 + (kHeight - 2) * rank / ranks; }

/// Sends one row of the device to a neighbour, and takes one from the other side. The rows pass
/// through the host, so that any MPI will do.
void shiftRow(const float* sent, int to, float* received, int from, MPI_Comm group) {
  float row[kWidth];
  check(hipMemcpy(row, sent, sizeof row, hipMemcpyDeviceToHost));
  MPI_Sendrecv_replace(row, kWidth, MPI_FLOAT, to, 0, from, 0, group, MPI_STATUS_IGNORE);
  if (from != MPI_PROC_NULL) check(hipMemcpy(received, row, sizeof row, hipMemcpyHostToDevice));
}

/// Returns the inner rows of the plate, on the group's first rank.
std::vector<float> solve(const std::vector<float>& plate, MPI_Comm group) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(group, &rank);
  MPI_Comm_size(group, &ranks);
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  const int rows = firstRowOf(rank + 1, ranks) - firstRowOf(rank, ranks);

  const auto top = plate.begin() + (firstRowOf(rank, ranks) - 1) * kWidth;
  const std::vector<float> start(top, top + (rows + 2) * kWidth);
  const DeviceArray<float> strips[] = {DeviceArray<float>(start), DeviceArray<float>(start)};
  for (int step = 0; step < kSteps; ++step) {
    float* const next = strips[(step + 1) % 2].data();
    spread<<<dim3(blocksFor(kWidth, 128), rows), 128>>>(strips[step % 2].data(), next, rows);
    check(hipGetLastError());
    shiftRow(next + kWidth, above, next + (rows + 1) * kWidth, below, group);
    shiftRow(next + rows * kWidth, below, next, above, group);
  }

  std::vector<int> counts(ranks);
  std::vector<int> offsets(ranks);
  for (int other = 0; other < ranks; ++other) {
    counts[other] = (firstRowOf(other + 1, ranks) - firstRowOf(other, ranks)) * kWidth;
    offsets[other] = (firstRowOf(other, ranks) - 1) * kWidth;
  }
  const std::vector<float> strip = strips[kSteps % 2].read();
  std::vector<float> whole((kHeight - 2) * kWidth);
  MPI_Gatherv(&strip[kWidth], rows * kWidth, MPI_FLOAT, whole.data(), counts.data(), offsets.data(),
              MPI_FLOAT, 0, group);
  return whole;
}

/// The ranks of one machine take its devices in turn.
void pickDevice() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int localRank = 0;
  MPI_Comm_rank(machine, &localRank);
  MPI_Comm_free(&machine);
  int devices = 0;
  check(hipGetDeviceCount(&devices));
  check(hipSetDevice(localRank % devices));
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  pickDevice();
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const std::vector<float> plate = randomFloats(kWidth * kHeight);
  const std::vector<float> together = solve(plate, MPI_COMM_WORLD);
  int status = EXIT_SUCCESS;
  if (rank == 0) {
    const bool isEqual = together == solve(plate, MPI_COMM_SELF);
    std::printf("halo_exchange: %d ranks give %s\n", ranks,
                isEqual ? "the result of one" : "ANOTHER result than one");
    if (!isEqual) status = EXIT_FAILURE;
  }
  MPI_Finalize();
  return status;
}
