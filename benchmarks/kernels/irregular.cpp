#include <algorithm>

#include "harness/benchmark.h"

namespace hipspire::bench {
namespace {

/// Compressed rows with 1 to 16 entries each, at most `reach` columns right of the diagonal,
/// wrapping round.
struct Pattern {
  Pattern(unsigned rows, unsigned reach) {
    for (unsigned row = 0; row < rows; ++row) {
      for (unsigned left = 1 + randomWord(1, row) % 16; left > 0; --left) {
        columns.push_back((row + randomWord(2, columns.size()) % reach) % rows);
      }
      starts.push_back(columns.size());
    }
  }

  std::vector<uint32_t> starts{0}, columns;
};

Trial histogram(Platform& platform, Scale scale) {
  const unsigned n = sizeFor(scale, 1 << 18, 1 << 25);
  const Input in(platform, randomWords(1, n));
  const Array<uint32_t> bins(platform, 256);
  const Launch clear(platform, "fill", {1}, {256});
  const Launch count(platform, "histogram", {sizeFor(scale, 128, 2048)}, {256});
  const auto run = [=] {
    clear(0U, bins);
    count(n, in, bins);
  };
  const auto check = [=] {
    std::vector<uint32_t> expected(256);
    for (const uint32_t value : in.values()) ++expected[value % 256];
    expectEqual(bins.read(), expected);
  };
  return {run, check};
}

Trial sparseProduct(Platform& platform, Scale scale) {
  const unsigned rows = sizeFor(scale, 1 << 17, 1 << 21);
  const Pattern pattern(rows, 4096);
  const Input starts(platform, pattern.starts), columns(platform, pattern.columns);
  const Input values(platform, randomFloats(3, pattern.columns.size()));
  const Input x(platform, randomFloats(4, rows));
  const Array<float> y(platform, rows);
  const Launch launch(platform, "sparseProduct", {rows / 256}, {256});
  const auto expected = [=](size_t row) {
    double sum = 0;
    for (size_t k = starts[row]; k < starts[row + 1]; ++k) sum += double{values[k]} * x[columns[k]];
    return sum;
  };
  return {[=] { launch(starts, columns, values, x, y); },
          [=] { expectNear(y.read(), expected, 1e-5); }};
}

constexpr uint32_t kUnreached = ~0U;

struct Search {
  explicit Search(const Pattern& graph) : levels(graph.starts.size() - 1, kUnreached) {
    std::vector<uint32_t> queue{0};
    levels[0] = 0;
    for (size_t next = 0; next < queue.size(); ++next) {
      const uint32_t vertex = queue[next];
      depth = levels[vertex];
      for (size_t k = graph.starts[vertex]; k < graph.starts[vertex + 1]; ++k) {
        if (levels[graph.columns[k]] != kUnreached) continue;
        levels[graph.columns[k]] = depth + 1;
        queue.push_back(graph.columns[k]);
      }
    }
  }

  std::vector<uint32_t> levels;
  uint32_t depth = 0;
};

Trial graphSearch(Platform& platform, Scale scale) {
  const unsigned vertices = sizeFor(scale, 1 << 16, 1 << 21);
  const Pattern graph(vertices, vertices);
  const Search expected(graph);
  const Input starts(platform, graph.starts), neighbours(platform, graph.columns);
  const Array<uint32_t> levels(platform, vertices);
  const Launch clear(platform, "fill", {vertices / 256}, {256});
  const Launch search(platform, "searchLevel", {vertices / 256}, {256});
  const auto run = [=, depth = expected.depth] {
    clear(kUnreached, levels);
    for (uint32_t level = 0; level < depth; ++level) search(level, starts, neighbours, levels);
  };
  return {run, [=] { expectEqual(levels.read(), expected.levels); }};
}

Trial radixSort(Platform& platform, Scale scale) {
  constexpr unsigned kBlock = 128, kKeysPerThread = 16, kDigitBits = 4, kDigits = 1 << kDigitBits;
  const unsigned n = sizeFor(scale, 1 << 17, 1 << 22), blocks = n / (kBlock * kKeysPerThread);
  const Input keys(platform, randomWords(1, n));
  const Array<uint32_t> totals(platform, kDigits * blocks), spare(platform, n), sorted(platform, n);
  const Launch count(platform, "countDigits", {blocks}, {kBlock});
  const Launch scan(platform, "scanTotals", {1}, {kBlock});
  const Launch scatter(platform, "scatterKeys", {blocks}, {kBlock});
  const auto pass = [=](unsigned shift, const Array<uint32_t>& from, const Array<uint32_t>& to) {
    count(shift, from, totals);
    scan(kDigits * blocks / kBlock, totals);
    scatter(shift, from, totals, to);
  };
  const auto run = [=] {
    for (unsigned shift = 0; shift < 32; shift += 2 * kDigitBits) {
      pass(shift, shift == 0 ? keys : sorted, spare);
      pass(shift + kDigitBits, spare, sorted);
    }
  };
  std::vector<uint32_t> expected = keys.values();
  std::ranges::sort(expected);
  return {run, [=] { expectEqual(sorted.read(), expected); }};
}

}  // namespace

std::vector<Benchmark> irregularBenchmarks() {
  return {plain("histogram", "kernels", histogram),
          plain("sparse_product", "kernels", sparseProduct),
          plain("graph_search", "kernels", graphSearch), plain("radix_sort", "kernels", radixSort)};
}

}  // namespace hipspire::bench
