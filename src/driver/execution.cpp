#include "driver/execution.h"

#include <iostream>

#include "driver/dependencies.h"
#include "driver/job.h"
#include "driver/plan.h"
#include "driver/vendor_toolkits.h"
#include "format/code_text.h"
#include "support/files.h"

namespace hipspire::driver {
namespace {

void writeOutput(const std::string& destination, std::string_view text) {
  if (destination == "-") {
    std::cout << text;
  } else {
    writeFile(destination, text);
  }
}

/// Compiler caches take this text for all that the object depends on, so it holds both sides.
void writePreprocessed(const PreprocessedFiles& files) {
  writeOutput(files.destination,
              "#if 0\n" + readFile(files.device) + "\n#endif\n" + readFile(files.host));
}

void writeDependencies(const std::vector<DependencyFiles>& dependencies) {
  std::map<std::string, std::string> files;
  for (const auto& [parts, destination] : dependencies) {
    files[destination] += mergeDependencies(readFile(parts.back()), readFile(parts.front()));
  }
  for (const auto& [destination, rules] : files) writeOutput(destination, rules);
}

int carryOut(const Plan& plan, const Options& options) {
  if (!options.dryRun) {
    for (const auto& [path, contents] : plan.files) writeFile(path, contents);
  }
  for (const Job& job : plan.jobs) {
    if (const int status = runJob(job, options); status != 0) return status;
  }
  if (options.dryRun) return 0;
  for (const PreprocessedFiles& files : plan.preprocessed) writePreprocessed(files);
  if (!plan.codeAsText.empty())
    writeFile(plan.codeAsText, format::codeAsText(readFile(plan.codeAsText)));
  writeDependencies(plan.dependencies);
  std::string included;
  for (const std::string& list : plan.headerLists) included += readFile(list);
  warnOfVendorHeaders(options, included);
  return 0;
}

}  // namespace

int execute(Options options) {
  setVendorFoldersAside(options);
  const TemporaryFolder scratch;
  const Plan compilation = planCompilation(options, scratch.path());
  const int status = carryOut(compilation, options);
  if (status != 0 || compilation.linkerInputs.empty()) return status;
  return carryOut(planLink(options, withOwnLibraries(compilation.linkerInputs), scratch.path()),
                  options);
}

int runTool(const char* name, int argc, char** argv, int (*body)(const Command& arguments)) {
  try {
    return body({argv + 1, argv + argc});
  } catch (const std::exception& problem) {
    std::cerr << name << ": error: " << problem.what() << "\n";
    return 1;
  }
}

}  // namespace hipspire::driver
