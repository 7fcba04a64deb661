#include "driver/plan.h"

#include <algorithm>
#include <map>

#include "driver/stages.h"
#include "support/error.h"
#include "support/installation.h"

namespace hipspire::driver {
namespace {

namespace fs = std::filesystem;

// Clang's own SPIR-V target refuses __int128, __bf16 and PTX's asm constraints, and has no address
// space for __constant__. So the driver is told SPIR-V, and the front end NVPTX.
constexpr const char* kDeviceTriple = "nvptx64-nvidia-cuda";

std::string plugin(const char* name) {
  return "-fplugin=" + (installation::prefix() / "lib" / name).string();
}

Command hostPassFlags() {
  return {"--cuda-host-only", "-Xclang", "-aux-triple", "-Xclang", kDeviceTriple,
          // The plugin lets host code see device functions, and they are to lose to any other.
          "-fgpu-exclude-wrong-side-overloads",
          // The device pass judges the initialisers of its variables.
          "-fgpu-allow-device-init"};
}

class Planner {
 public:
  Planner(const Options& options, fs::path scratch)
      : options_(options), scratch_(std::move(scratch)) {
    if (options.deviceOnly && goal_ > Goal::CodeObject) {
      goal_ = options.emitLlvm ? std::min(goal_, Goal::Object) : Goal::CodeObject;
    }
  }

  Plan run() {
    checkInputs();
    Command linked;
    for (const Input& input : options_.inputs) {
      if (!input.language) {
        if (links()) linked.push_back(input.text);
      } else if (input.language == Language::DeviceIr) {
        linked.push_back(input.text);
      } else {
        linked.push_back(compile(input));
      }
    }
    if (links()) plan_.linkerInputs = linked;
    if (goal_ == Goal::CodeObject) {
      const std::string stem = fs::path(firstSource().text).stem();
      addFatBinarySteps(plan_.jobs.emplace_back(), options_, linked, intermediateStem(stem),
                        outputFor(stem));
      if (options_.codeObjectEnding == ".ptx") plan_.codeAsText = outputFor(stem);
    }
    return std::move(plan_);
  }

 private:
  bool links() const { return goal_ > Goal::Object; }
  static bool isSource(const Input& input) { return input.language.has_value(); }
  const Input& firstSource() const { return *std::ranges::find_if(options_.inputs, isSource); }

  void checkInputs() const {
    const auto sources = std::ranges::count_if(options_.inputs, isSource);
    if (links() ? options_.inputs.empty() : sources == 0) {
      throw Error(Failure::InvalidValue, "no input files");
    }
    if (sources > 1 && !options_.output.empty() && !links() && goal_ != Goal::CodeObject) {
      throw Error(Failure::InvalidValue, "-o cannot name the outputs of several sources");
    }
    for (const Input& input : options_.inputs) {
      // The linker checks its own inputs, but these two goals only pick from theirs.
      const bool isPicked = (goal_ == Goal::Archive || goal_ == Goal::DeviceLink) &&
                            !input.text.starts_with('-') &&
                            (input.text.ends_with(".o") || input.text.ends_with(".a"));
      if (!isSource(input) && !isPicked) continue;
      if (input.text != "-" && !options_.dryRun && !fs::exists(input.text))
        throw Error(Failure::InvalidValue, "no such file: '", input.text, "'");
      if (std::error_code ignored;
          isPicked && fs::equivalent(input.text, linkOutput(options_), ignored))
        throw Error(Failure::InvalidValue, "'", input.text, "' is both an input and the output");
      if (input.language == Language::DeviceIr && goal_ != Goal::CodeObject) {
        throw Error(Failure::InvalidValue, "'", input.text,
                    "' is device IR, which only --genco takes");
      }
      if (goal_ == Goal::CodeObject && input.language != Language::DeviceIr &&
          input.language != Language::Hip) {
        throw Error(Failure::InvalidValue, "'", input.text,
                    "' is host code, which --genco cannot take");
      }
    }
  }

  /// Sources in different folders can have the same name.
  std::string intermediateStem(const std::string& stem) {
    const int earlier = stems_[stem]++;
    return (options_.saveTemporaries ? options_.temporaryFolder : scratch_) /
           (earlier == 0 ? stem : concat(stem, "-", earlier));
  }

  std::string outputFor(const std::string& stem) const {
    if (!options_.output.empty()) return options_.output;
    const std::string path = options_.outputFolder / stem;
    if (goal_ == Goal::CodeObject) return path + options_.codeObjectEnding;
    if (goal_ == Goal::Assembly) return path + (options_.emitLlvm ? ".ll" : ".s");
    return goal_ == Goal::Object ? path + (options_.emitLlvm ? ".bc" : ".o") : "-";
  }

  /// Returns the file that the next stage takes.
  std::string compile(const Input& source) {
    const std::string name = fs::path(source.text).stem();
    const std::string stem = intermediateStem(name);
    startDependencies(name);
    const bool isHip = source.language == Language::Hip;
    // Standard input can be read only once.
    const bool showsHost =
        goal_ == Goal::Preprocessed && !options_.deviceOnly && source.text == "-";
    const bool hasDevicePass = isHip && !options_.hostOnly && !showsHost;
    const bool hasHostPass = goal_ != Goal::CodeObject && !(isHip && options_.deviceOnly);
    if (hasDevicePass && hasHostPass && source.text == "-") {
      throw Error(Failure::InvalidValue,
                  "HIP is compiled twice, so it cannot come from standard input");
    }

    Job& job = plan_.jobs.emplace_back();
    const bool makesCode = goal_ > Goal::SyntaxCheck;
    const bool joinsText = goal_ == Goal::Preprocessed && hasDevicePass && hasHostPass;
    std::string bitcode = stem + (joinsText ? "-device.ii" : "-device.bc");
    Command agreement;
    if (hasDevicePass && hasHostPass && makesCode)
      agreement = {"-fplugin-arg-hipspire-" + stem + "-kernels.txt"};
    if (hasDevicePass) {
      const bool isLast = !hasHostPass && goal_ != Goal::CodeObject;
      Command command = frontEnd(source, options_.deviceFlags, name);
      command += devicePassFlags();
      command += agreement;
      if (hasHostPass && !options_.relocatableDeviceCode)
        command.emplace_back("-fplugin-arg-dialect-whole");
      finish(command, isLast || !makesCode ? goal_ : Goal::Object, source,
             isLast ? outputFor(name) : bitcode);
      job.steps.back().prelude = preludeOf(source, devicePassFlags(), options_.deviceFlags);
    }
    if (!hasHostPass) return bitcode;

    Command command = frontEnd(source, options_.hostFlags, name);
    if (isHip) command += hostPassFlags();
    command += agreement;
    if (hasDevicePass && makesCode && options_.relocatableDeviceCode) {
      // The link looks for the bitcode in an ELF section, so the object has to be machine code.
      command += {"-Xclang", "-fembed-offload-object=" + bitcode, "-fno-lto"};
      job.lateInput = bitcode;
    } else if (hasDevicePass && makesCode) {
      job.lateInput = stem + ".hipfb";
      addFatBinarySteps(job, options_, {bitcode}, stem, job.lateInput);
      command += {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", job.lateInput};
    }
    if (options_.emitLlvm) command.emplace_back("-emit-llvm");
    if (options_.verbose) command.emplace_back("-v");
    job.output = links() ? stem + ".o" : outputFor(name);
    if (joinsText) {
      plan_.preprocessed.push_back({bitcode, stem + "-host.ii", job.output});
      job.output = plan_.preprocessed.back().host;
    }
    finish(command, goal_, source, job.output);
    if (isHip) job.steps.back().prelude = preludeOf(source, hostPassFlags(), options_.hostFlags);
    return job.output;
  }

  Command frontEnd(const Input& source, const Command& flags, const std::string& name) {
    Command command = commonFlags(source, flags);
    if (source.language == Language::Hip) command += {"-Xclang", "-cuid=" + unitId(source)};
    addDependencyFlags(command, name);
    if (!options_.vendorFolders.empty() && goal_ > Goal::SyntaxCheck &&
        source.language != Language::Assembly) {
      plan_.headerLists.push_back(scratch_ / concat(plan_.headerLists.size(), ".headers"));
      command += {"-Xclang", "-sys-header-deps",      "-Xclang", "-header-include-file",
                  "-Xclang", plan_.headerLists.back()};
    }
    return command;
  }

  std::optional<Prelude> preludeOf(const Input& source, const Command& passFlags,
                                   const Command& userFlags) const {
    if (!options_.precompilesPrelude || goal_ < Goal::SyntaxCheck) return std::nullopt;
    Prelude prelude{commonFlags(source, {}), userFlags, source.text};
    prelude.ownCommand += passFlags;
    const auto includes = [](const std::string& flag) { return flag.find("-include") <= 1; };
    if (std::ranges::none_of(userFlags, includes) && startsWithHipRuntime(source.text))
      prelude.ownCommand += {"-include", "hip/hip_runtime.h"};
    return prelude;
  }

  /// What the host pass and the device pass have in common, for any source of the language.
  Command commonFlags(const Input& source, const Command& flags) const {
    Command command = clang(options_);
    command.push_back(options_.optimisation);
    const bool isCpp = source.language == Language::Hip || source.language == Language::Cpp;
    const std::string& standard = isCpp ? options_.cppStandard : options_.cStandard;
    if (!standard.empty()) command.push_back(standard);
    const fs::path headers = installation::prefix() / "include";
    // Before the user's folders, which may hold the headers that these wrap.
    if (source.language == Language::Hip)
      command += {"-I", headers / "hip/detail/wrappers", "-I", headers / "compat"};
    command += flags;
    command += {"-D__HIP_PLATFORM_SPIRV__", "-isystem", headers};
    for (const std::string& folder : options_.vendorFolders) command += {"-isystem", folder};
    if (source.language == Language::Hip) {
      command += {"--offload=spirv64", "-nogpulib", "-nogpuinc", "-isystem",
                  installation::toolchain() / "lib/clang/19/include/cuda_wrappers"};
      command += {"-fuse-cuid=none", "-Xclang", "-fcuda-allow-variadic-functions"};
      if (goal_ >= Goal::SyntaxCheck) command.push_back(plugin("libHipspireFrontEnd.so"));
      if (options_.relocatableDeviceCode) command += {"-Xclang", "-fgpu-rdc"};
      // The NVPTX front end defines it, and programs take it to mean that this is CUDA.
      command.insert(command.begin() + 1, "-U__CUDA_ARCH__");
      // It warns of what old versions of nvcc refused, such as `#pragma unroll(4)`.
      command.insert(command.begin() + 1, "-Wno-cuda-compat");
      // Before any header that the user asks for.
      command.insert(command.begin() + 1, {"-include", "hip/detail/prelude.h"});
    }
    if (isCpp && goal_ > Goal::SyntaxCheck) command.push_back(plugin("libHipspireClang.so"));
    // Under nvcc a function that lacks its return statement returns. Clang would drop that path.
    if (source.language == Language::Hip) command.emplace_back("-fno-strict-return");
    return command;
  }

  /// Clang makes a symbol of it, so it must differ between the objects of a program, also where one
  /// source is compiled twice. It is the same on every run, for reproducible builds.
  std::string unitId(const Input& source) const {
    const std::string unit =
        concat(fs::absolute(source.text), quoted(options_.hostFlags), options_.output);
    return concat(std::hex, std::hash<std::string>()(unit));
  }

  Command devicePassFlags() const {
    Command flags{"--cuda-device-only", "-Xclang", "-triple", "-Xclang", kDeviceTriple,
                  "-Qunused-arguments",
                  // As large as the host's, so that structs agree.
                  "-Xclang", "-mlong-double-128",
                  // For the __nvvm_ built-ins.
                  "-Xclang", "-target-feature", "-Xclang", "+ptx70", "-Xclang", "-target-feature",
                  "-Xclang", "+sm_70",
                  // CUDA programs read memory through whatever type suits them.
                  "-fno-strict-aliasing", "-fno-math-errno", "-fno-threadsafe-statics",
                  // Conversions to integers saturate, those of constants too.
                  "-fno-strict-float-cast-overflow"};
    if (goal_ <= Goal::SyntaxCheck) return flags;
    // Lines are for the passes' errors.
    flags += {"-emit-llvm", "-Xclang", "-disable-llvm-passes", "-Xclang",
              options_.debugsKernels ? "-debug-info-kind=standalone"
                                     : "-debug-info-kind=line-tables-only"};
    return flags;
  }

  void finish(Command& command, Goal goal, const Input& source, const std::string& output) {
    static const std::map<Language, std::string> names = {
        {Language::Hip, "hip"},
        {Language::C, "c"},
        {Language::Cpp, "c++"},
        {Language::Assembly, "assembler-with-cpp"}};
    if (goal == Goal::SyntaxCheck) {
      command.emplace_back("-fsyntax-only");
    } else if (goal != Goal::Dependencies) {
      command += {goal == Goal::Preprocessed ? "-E"
                  : goal == Goal::Assembly   ? "-S"
                                             : "-c",
                  "-o", output};
    }
    command += {"-x", names.at(*source.language), source.text};
    // A pass on its own is often asked to print something.
    const bool isQuiet = !options_.deviceOnly && !options_.hostOnly &&
                         goal_ != Goal::Preprocessed && source.text != "-" &&
                         options_.output != "-";
    plan_.jobs.back().steps.push_back(
        {.command = std::move(command), .readsHip = source.language == Language::Hip && isQuiet});
  }

  void startDependencies(const std::string& name) {
    if (!options_.dependencies.wanted) return;
    std::string destination = options_.dependencies.file;
    if (destination.empty() && goal_ == Goal::Dependencies) destination = outputFor(name);
    if (destination.empty()) {
      destination = options_.output.empty() ? options_.outputFolder / (name + ".d")
                                            : fs::path(options_.output).replace_extension(".d");
    }
    plan_.dependencies.push_back({{}, destination});
  }

  void addDependencyFlags(Command& command, const std::string& name) {
    const DependencyOptions& dependencies = options_.dependencies;
    if (!dependencies.wanted) return;
    const std::string part =
        scratch_ / concat(plan_.jobs.size(), "-", plan_.jobs.back().steps.size(), ".d");
    plan_.dependencies.back().parts.push_back(part);
    command += {concat(dependencies.withSystemHeaders ? "-M" : "-MM",
                       goal_ == Goal::Dependencies ? "" : "D"),
                "-MF", part};
    command += dependencies.flags;
    const bool isNamedByOutput = goal_ > Goal::SyntaxCheck && !options_.output.empty();
    command +=
        dependencies.targets.empty()
            ? Command{"-MQ", isNamedByOutput ? options_.output
                                             : (options_.outputFolder / name).string() + ".o"}
            : dependencies.targets;
  }

  const Options& options_;
  Goal goal_ = options_.goal;
  const fs::path scratch_;
  std::map<std::string, int> stems_;
  Plan plan_;
};

}  // namespace

Plan planCompilation(const Options& options, const fs::path& scratch) {
  return Planner(options, scratch).run();
}

}  // namespace hipspire::driver
