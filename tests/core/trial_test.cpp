#include "core/module/kernel/trial.h"

#include <gtest/gtest.h>

namespace hipspire::core {
namespace {

/// Returns how many launches were timed.
int run(Trial& trial, const std::array<float, Trial::kBuilds>& microseconds) {
  int launches = 0;
  for (; const auto build = trial.next(); ++launches) trial.note(*build, microseconds[*build]);
  return launches;
}

TEST(Trial, KeepsTheFastestBuild) {
  Trial trial;
  EXPECT_EQ(run(trial, {100, 120, 80, 90, 95}), 15);
  EXPECT_EQ(trial.best(), 2);
}

TEST(Trial, KeepsTheGeneralKernelUnlessAVariantGains) {
  Trial trial;
  trial.note(1, 50);
  EXPECT_EQ(trial.best(), 0) << "nothing was compared yet";
  run(trial, {100, 140, 99.5, 101, 100});
  EXPECT_EQ(trial.best(), 0) << "one lucky launch does not count";
}

TEST(Trial, TimesLongKernelsOnce) {
  Trial trial;
  EXPECT_EQ(run(trial, {9000, 8000, 8500, 9100, 9000}), 5);
  EXPECT_EQ(trial.best(), 1);
}

TEST(Trial, ForgivesOneDelayedLaunch) {
  Trial trial;
  trial.note(1, 5000);
  run(trial, {100, 50, 90, 90, 90});
  EXPECT_EQ(trial.best(), 1);
}

TEST(Trial, CountsLaunchesThatAreUnderWay) {
  const Trial trial;
  EXPECT_EQ(trial.next({0, 1, 1, 1, 1}), 0);
  EXPECT_EQ(trial.next({3, 3, 3, 3, 3}), std::nullopt);
  EXPECT_FALSE(trial.isOver());
}

TEST(Trial, LeavesOutWhatCannotRun) {
  Trial trial;
  trial.drop(1);
  trial.drop(3);
  EXPECT_EQ(run(trial, {100, 10, 90, 10, 95}), 9);
  EXPECT_EQ(trial.best(), 2);

  Trial alone;
  for (size_t build = 1; build < Trial::kBuilds; ++build) alone.drop(build);
  EXPECT_TRUE(alone.isOver());
}

}  // namespace
}  // namespace hipspire::core
