// Linked lists in device memory. The kernel is given one struct, and reaches the nodes and their
// values only through stored pointers, most of which point into the middle of an allocation.

#include <algorithm>
#include <numeric>

#include "sample.h"

constexpr int kLists = 500;
constexpr int kNodes = 20'000;
constexpr int kMaxValuesOfNode = 8;

template <typename T>
struct Span {
  T* first;
  int size;
};

struct Node {
  Span<const int> values;
  const Node* next;
};

struct List {
  const Node* head;
  int* sum;
};

struct Table {
  Span<const List> lists;
  int scale;
};

__global__ void sumLists(Table table) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= table.lists.size) return;
  const List& list = table.lists.first[index];
  int sum = 0;
  for (const Node* node = list.head; node != nullptr; node = node->next) {
    for (int i = 0; i < node->values.size; ++i) sum += node->values.first[i];
  }
  *list.sum = sum * table.scale;
}

int main() {
  constexpr int kScale = 3;
  std::mt19937 random;
  std::vector<int> values(kNodes * kMaxValuesOfNode);
  std::generate(values.begin(), values.end(), [&] { return random() % 1000; });

  const DeviceArray<int> deviceValues(values);
  const DeviceArray<int> sums(kLists);
  DeviceArray<Node> deviceNodes(kNodes);

  // The host builds the lists with the addresses that their parts have on the device.
  std::vector<List> lists(kLists);
  for (int i = 0; i < kLists; ++i) lists[i] = {nullptr, sums.data() + i};
  std::vector<Node> nodes(kNodes);
  std::vector<int> expected(kLists);
  for (int i = 0; i < kNodes; ++i) {
    const int owner = random() % kLists;
    const int first = i * kMaxValuesOfNode;
    const int size = random() % (kMaxValuesOfNode + 1);
    nodes[i] = {{deviceValues.data() + first, size}, lists[owner].head};
    lists[owner].head = deviceNodes.data() + i;
    expected[owner] += kScale * std::reduce(values.data() + first, values.data() + first + size);
  }
  deviceNodes.write(nodes);
  const DeviceArray<List> deviceLists(lists);

  sumLists<<<blocksFor(kLists, 64), 64>>>({{deviceLists.data(), kLists}, kScale});
  check(hipGetLastError());
  return report("linked_structure", sums.read(), expected);
}
