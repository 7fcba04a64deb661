#include <hip/hip_cooperative_groups.h>

#include <numeric>

#include "warps/thread_log.h"

namespace cg = cooperative_groups;

namespace hipspire::test {
namespace {

__device__ unsigned fromNextThread(const cg::thread_group& group, unsigned* shared,
                                   unsigned value) {
  const unsigned rank = group.thread_rank();
  shared[rank] = value;
  group.sync();
  value = shared[(rank + 1) % group.size()];
  cg::sync(group);
  return value;
}

__device__ void blocksAndTiles(unsigned thread, Log& log) {
  __shared__ unsigned shared[64];
  const cg::thread_block block = cg::this_thread_block();
  log(block.thread_rank(), block.size(), block.thread_index().y);
  log(fromNextThread(block, shared, thread));
  log(fromNextThread(cg::tiled_partition(block, 4), shared + thread / 4 * 4, thread));

  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  const auto tile = cg::tiled_partition<8>(warp);
  log(tile.thread_rank(), tile.meta_group_rank(), tile.meta_group_size());
  log(tile.shfl(thread, 3), tile.shfl_down(thread, 6), tile.ballot(thread % 2));
  log(tile.any(thread == 9) != 0, tile.match_any(thread / 4));
  log(cg::reduce(tile, float(thread), cg::plus<float>()),
      cg::reduce(warp, thread, cg::greater<unsigned>()));
  log(cg::inclusive_scan(tile, thread), cg::exclusive_scan(tile, thread));
}

TEST(Groups, BlocksAndTilesOfFixedAndChosenSize) {
  expectLogs<blocksAndTiles>({16, 4}, [](unsigned thread, Log& log) {
    const unsigned rank = thread % 8;
    const unsigned first = thread - rank;
    log(thread, 64, thread / 16, (thread + 1) % 64, thread / 4 * 4 + (thread + 1) % 4);
    log(rank, thread % 32 / 8, 4, first + 3, rank < 2 ? thread + 6 : thread, 0xaa);
    log(first == 8, rank < 4 ? 0xf : 0xf0, sumOfRange(first, first + 8), thread | 31);
    log(sumOfRange(first, thread + 1), sumOfRange(first, thread));
  });
}

__device__ void coalesced(unsigned thread, Log& log) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::coalesced_group same = cg::labeled_partition(warp, thread % 4);
  log(same.size(), same.thread_rank(), same.shfl(thread, 1));
  log(cg::binary_partition(warp, thread % 32 < 5).size());
  if (thread % 2 == 0) return;
  const cg::coalesced_group odd = cg::coalesced_threads();
  log(odd.size(), odd.thread_rank(), odd.shfl_up(thread, 1), odd.ballot(thread % 4 == 1));
  log(cg::reduce(odd, thread, cg::less<unsigned>()), cg::exclusive_scan(odd, 2));
  log(cg::tiled_partition(odd, 4).shfl(thread, 0));
}

TEST(Groups, CoalescedThreadsAndTheirPartitions) {
  expectLogs<coalesced>(64, [](unsigned thread, Log& log) {
    const unsigned lane = thread % kLanes;
    log(8, lane / 4, thread - lane + 4 + thread % 4, lane < 5 ? 5 : 27);
    if (thread % 2 == 0) return;
    log(16, lane / 2, lane == 1 ? thread : thread - 2, 0x5555);
    log(thread - lane + 1, lane - 1, thread / 8 * 8 + 1);
  });
}

__device__ void largeTiles(unsigned thread, Log& log) {
  __shared__ cg::block_tile_memory<128> memory;
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block(memory));
  log(tile.meta_group_rank(), cg::reduce(tile, thread, cg::plus<unsigned>()));
  if (tile.meta_group_rank() == 1) log(tile.shfl(thread, 40), cg::exclusive_scan(tile, thread));
}

TEST(Groups, TilesOfSeveralWarps) {
  expectLogs<largeTiles>(128, [](unsigned thread, Log& log) {
    log(thread / 64, sumOfRange(thread / 64 * 64, thread / 64 * 64 + 64));
    if (thread >= 64) log(104, sumOfRange(64, thread));
  });
}

__global__ void reverseThroughShared(char* text, size_t length) {
  __shared__ __align__(4) char shared[104];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, shared, text, length);
  cg::wait(block);
  for (size_t i = threadIdx.x; i < length; i += blockDim.x) text[i] = shared[length - 1 - i];
}

TEST(Groups, CopyTogether) {
  std::vector<char> text(103);
  std::iota(text.begin(), text.end(), 1);
  const DeviceBuffer<char> buffer(text);
  reverseThroughShared<<<1, 8>>>(buffer.data(), text.size());
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(buffer.read(), std::vector(text.rbegin(), text.rend()));
}

constexpr unsigned kGridBlock = 64;
constexpr unsigned kRotations = 5;

__global__ void rotateByBlocks(unsigned* values, bool* isValid) {
  const cg::grid_group grid = cg::this_grid();
  *isValid = grid.is_valid();
  if (!grid.is_valid()) return;
  unsigned value = grid.thread_rank();
  for (unsigned round = 0; round < kRotations; ++round) {
    values[grid.thread_rank()] = value;
    grid.sync();
    value = values[(grid.thread_rank() + kGridBlock) % grid.size()] + 1;
    grid.sync();
  }
  values[grid.thread_rank()] = value;
}

TEST(Groups, AGridMeetsAtAnySizeThatOccupancyAllows) {
  int perMultiprocessor = 0;
  ASSERT_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&perMultiprocessor, rotateByBlocks,
                                                          kGridBlock, 0));
  ASSERT_GE(perMultiprocessor, 1);
  const unsigned blocks =
      perMultiprocessor * deviceAttribute(hipDeviceAttributeMultiprocessorCount);
  const DeviceBuffer<unsigned> values(blocks * kGridBlock);
  const DeviceBuffer<char> isValid(1);
  void* pointers[] = {values.data(), isValid.data()};
  void* arguments[] = {&pointers[0], &pointers[1]};
  const auto launch = [&](unsigned grid) {
    return hipLaunchCooperativeKernel(reinterpret_cast<void*>(rotateByBlocks), grid, kGridBlock,
                                      arguments, 0, nullptr);
  };
  ASSERT_HIP(launch(blocks));
  const std::vector<unsigned> rotated = values.read();
  for (unsigned i = 0; i < rotated.size(); ++i)
    ASSERT_EQ(rotated[i], (i + kRotations * kGridBlock) % rotated.size() + kRotations) << i;
  EXPECT_TRUE(isValid.read()[0]);
  EXPECT_HIP_ERROR(hipErrorCooperativeLaunchTooLarge, launch(blocks + 1));

  rotateByBlocks<<<1, kGridBlock>>>(values.data(), reinterpret_cast<bool*>(isValid.data()));
  EXPECT_FALSE(isValid.read()[0]);
  if (blocks < 2) GTEST_SKIP() << "the device runs one block at a time, so none waited for another";
}

}  // namespace
}  // namespace hipspire::test
