#include "rtc/compiler.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <optional>
#include <sstream>

#include "abi/name_probes.h"
#include "format/cache.h"
#include "format/code_text.h"
#include "format/ptx_text.h"
#include "rtc/bare_language.h"
#include "support/error.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/log.h"
#include "support/make_rule.h"
#include "support/process.h"

namespace hipspire::rtc {
namespace {

namespace fs = std::filesystem;
using core::HipError;
using core::require;
using format::Cache;
using Strings = std::vector<std::string>;

/// Joins strings so that they can be told apart again.
std::string pack(const Strings& parts) {
  std::string packed;
  for (const std::string& part : parts) {
    const uint64_t size = part.size();
    packed.append(reinterpret_cast<const char*>(&size), sizeof size).append(part);
  }
  return packed;
}

Strings unpack(std::string_view packed) {
  Strings parts;
  for (uint64_t size = 0; packed.size() >= sizeof size;) {
    std::memcpy(&size, packed.data(), sizeof size);
    packed.remove_prefix(sizeof size);
    packed.remove_prefix(parts.emplace_back(packed.substr(0, size)).size());
  }
  return parts;
}

std::string compilerIdentity() {
  std::string identity;
  for (const char* const name : {"hipcc", "hipspire-device-link"}) {
    const fs::path tool = installation::program(name);
    identity += concat(tool, fs::file_size(tool), " ",
                       fs::last_write_time(tool).time_since_epoch().count());
  }
  return identity;
}

/// Empty if a file cannot be read.
std::string fingerprintOf(const Strings& files) {
  std::string fingerprint = "files";
  try {
    for (const std::string& file : files) fingerprint = Cache::key({fingerprint, readFile(file)});
  } catch (const Error&) {
    fingerprint.clear();
  }
  return fingerprint;
}

/// The prerequisites of a make rule, but for those that we wrote ourselves.
Strings includedFiles(std::string_view rule, const fs::path& scratch, const Strings& supplied) {
  Strings files = takeMakeRule(rule);
  files.erase(files.begin());
  std::ranges::transform(files, files.begin(), pathOfMakeWord);
  std::erase_if(files, [&](const std::string& file) {
    return file.starts_with(scratch.string()) || std::ranges::count(supplied, file);
  });
  return files;
}

/// Messages then name the file as the program does.
std::string withName(const SourceFile& file) {
  std::string name = file.name;
  std::erase_if(name,
                [](char letter) { return letter == '"' || letter == '\\' || letter == '\n'; });
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const size_t start = file.text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  return concat("#line 1 \"", name, "\"\n", file.text.substr(start), "\n");
}

std::string probeFor(std::string_view expression, size_t index) {
  expression.remove_prefix(std::min(expression.find_first_not_of(" \t&"), expression.size()));
  return concat("#line 1 \"name expression\"\nextern \"C\" { __device__ const void* ",
                nameOfProbe(index), " = (const void*)&(", expression, "); }\n");
}

/// Takes the probes out of the IR. False, with the reason in the log, if one names nothing.
bool findLoweredNames(const fs::path& ir, Compilation& result) {
  const fs::path list = ir.parent_path() / "names";
  const ProcessResult tool =
      runProcessCapturing({installation::program("hipspire-names"), ir, "-o", list});
  result.log += tool.output;
  if (tool.status != 0) return false;
  std::istringstream lines(readFile(list));
  for (std::string name; std::getline(lines, name);) {
    if (result.loweredNames.emplace_back(name).empty()) {
      result.log += concat("error: name expression ", result.loweredNames.size(),
                           " names no kernel or variable\n");
      return false;
    }
  }
  return true;
}

/// One binary serves every device, so an architecture is of no account.
Command compilerFlags(const Strings& options) {
  Command flags;
  for (const std::string& option : options) {
    const bool isForNvcc = !flags.empty() && flags.back() == "-Xnvcc";
    if (!isForNvcc && (option.empty() || option.starts_with("--gpu-architecture") ||
                       option.starts_with("--offload-arch") || option.starts_with("-arch="))) {
      continue;
    }
    flags.push_back(option.starts_with("--std=") ? option.substr(1) : option);
  }
  return flags;
}

bool isCuda(const Command& flags) { return std::ranges::count(flags, "-Xnvcc") > 0; }

bool isCodeObject(std::string_view bytes) { return bytes.starts_with("HIPSPIRE"); }

bool isPtx(const std::string& input) { return format::isPtx(input.c_str()); }

/// Returns the fat binary, or nothing; adds to the log.
std::optional<std::string> linkIr(const Strings& inputs, const Command& flags, std::string& log) {
  const TemporaryFolder scratch;
  Command command{installation::program("hipcc"), "--genco", "-o", scratch / "code"};
  for (const std::string& flag : flags) {
    if (flag.starts_with("-O")) command.push_back(flag);
  }
  for (const std::string& input : inputs) {
    const char* ending = isPtx(input) ? ".ptx" : input.starts_with("BC") ? ".bc" : ".ll";
    command.push_back(scratch / concat("input", &input - inputs.data() + 1, ending));
    writeFile(command.back(), input);
  }
  const ProcessResult result = runProcessCapturing(command);
  log += result.output;
  if (result.status != 0) return std::nullopt;
  return readFile(scratch / "code");
}

Compilation runCompiler(const std::string& text, const std::vector<SourceFile>& headers,
                        size_t nameCount, const Command& flags, Strings& included) {
  const TemporaryFolder scratch;
  const fs::path sources = scratch / "sources";
  fs::create_directory(sources);
  writeFile(scratch / "program.hip", text);
  Command command{installation::program("hipcc"),
                  "--cuda-device-only",
                  "-emit-llvm",
                  "-S",
                  "-D__HIPCC_RTC__",
                  "-I",
                  sources};
  if (!isCuda(flags)) command += {"-include", "hip/hip_runtime.h"};
  // A header's name may point anywhere, so clang is told to pretend that the file is there.
  Strings supplied;
  for (const SourceFile& header : headers) {
    const fs::path file = scratch / concat("header", supplied.size());
    writeFile(file, withName(header));
    supplied.push_back(sources / header.name);
    command.insert(command.end(),
                   {"-Xclang", "-remap-file", "-Xclang", supplied.back() + ";" + file.string()});
  }
  command.insert(command.end(), flags.begin(), flags.end());
  command.insert(command.end(), {"-MD", "-MF", scratch / "rule", "-MT", "program",
                                 scratch / "program.hip", "-o", scratch / "program.ll"});

  Compilation result;
  const ProcessResult frontEnd = runProcessCapturing(command);
  result.log = frontEnd.output;
  if (frontEnd.status != 0) return result;
  included = includedFiles(readFile(scratch / "rule"), scratch.path(), supplied);
  if (nameCount > 0 && !findLoweredNames(scratch / "program.ll", result)) return result;
  if (result.loweredNames.size() != nameCount) {
    result.log += "error: the program keeps its name expressions from being compiled\n";
    return result;
  }
  std::string ir = readFile(scratch / "program.ll");
  if (std::ranges::count(flags, "-fgpu-rdc") > 0) {
    result.ir = std::move(ir);
  } else {
    result.code = linkIr({ir}, flags, result.log).value_or("");
  }
  result.succeeded = !result.ir.empty() || !result.code.empty();
  return result;
}

}  // namespace

Compilation compile(const SourceFile& source, const std::vector<SourceFile>& headers,
                    const Strings& names, const Strings& options) {
  Command flags = compilerFlags(options);
  std::string text = takeMacros(flags) + withName(source);
  for (size_t index = 0; index < names.size(); ++index) text += probeFor(names[index], index);
  // As under NVRTC, headers may lie beside the file that the program is named after.
  flags.push_back("-idirafter" + (fs::path(".") / source.name).parent_path().string());
  Strings supplied;
  for (const SourceFile& header : headers)
    supplied.insert(supplied.end(), {header.name, header.text});

  const Cache cache = Cache::fromSettings();
  std::error_code noFolder;
  const std::string key = Cache::key({"hiprtc", compilerIdentity(), text, pack(supplied),
                                      pack(flags), fs::current_path(noFolder).string()});
  enum { kIncluded, kFingerprint, kLog, kCode, kIr, kNames, kParts };
  if (const Strings entry = unpack(cache.load(key).value_or(""));
      entry.size() == kParts && fingerprintOf(unpack(entry[kIncluded])) == entry[kFingerprint]) {
    log::debug("hiprtc: ", source.name, " is in the cache");
    return {true, entry[kLog], entry[kCode], entry[kIr], unpack(entry[kNames])};
  }

  log::debug("hiprtc: compiling ", source.name);
  Strings included;
  const fs::file_time_type start = fs::file_time_type::clock::now();
  Compilation result = runCompiler(text, headers, names.size(), flags, included);
  if (!result.succeeded) {
    Compilation bare = runCompiler(bareLanguagePrologue() + text, headers, names.size(),
                                   flags += bareLanguageFlags(), included);
    // If both fail, the shorter log is free of the errors that the wrong choice has caused.
    if (bare.succeeded || bare.log.size() < result.log.size()) result = std::move(bare);
  }
  const std::string fingerprint = fingerprintOf(included);
  const bool changedMeanwhile = std::ranges::any_of(included, [&](const std::string& file) {
    std::error_code gone;
    return fs::last_write_time(file, gone) >= start;
  });
  if (result.succeeded && !fingerprint.empty() && !changedMeanwhile) {
    cache.store(key, pack({pack(included), fingerprint, result.log, result.code, result.ir,
                           pack(result.loweredNames)}));
  }
  return result;
}

void Linker::add(hipJitInputType type, std::string contents) {
  // Programs add libcudadevrt, and ours has nothing in it.
  if (type == hipJitInputLibrary && contents == "!<arch>\n") return;
  std::optional<std::string> fromNvrtc = format::codeFromText(contents.c_str());
  if (fromNvrtc) contents = std::move(*fromNvrtc);
  const bool isOurs = fromNvrtc || (type < hipJitNumLegacyInputTypes && isCodeObject(contents));
  require(isOurs || type == hipJitInputPtx || type == hipJitInputNvvm ||
              type == hipJitInputLLVMBitcode || type == hipJitInputLLVMBundledBitcode,
          "only PTX and device IR, as hiprtcGetBitcode gives it, can be linked");
  require(isOurs || type != hipJitInputPtx || isPtx(contents), hipErrorInvalidKernelFile,
          "line 1: PTX must start with '.version'");
  require(!contents.empty(), hipErrorInvalidImage, "the input is empty");
  inputs_.push_back(std::move(contents));
}

std::string& Linker::complete() {
  require(!inputs_.empty(), "there is nothing to link");
  if (std::ranges::any_of(inputs_, isCodeObject)) {
    require(inputs_.size() == 1, hipErrorInvalidImage,
            "an input is a finished code object; compile what is to be linked with -rdc=true");
    return code_ = inputs_[0];
  }
  const Cache cache = Cache::fromSettings();
  const std::string key = Cache::key({"link", compilerIdentity(), pack(inputs_)});
  std::optional<std::string> code = cache.load(key);
  if (!code) {
    std::string log;
    code = linkIr(inputs_, {}, log);
    if (!code && std::ranges::any_of(inputs_, isPtx))
      throw HipError(hipErrorInvalidKernelFile, "the PTX cannot be built:\n", log);
    if (!code) throw HipError(hipErrorInvalidImage, "linking failed:\n", log);
    cache.store(key, *code);
  }
  return code_ = std::move(*code);
}

std::optional<std::string> codeObjectFromText(const char* image) {
  std::optional<std::string> code = format::codeFromText(image);
  if (!code || isCodeObject(*code)) return code;
  Linker linker;
  linker.add(hipJitInputLLVMBitcode, std::move(*code));
  return std::move(linker.complete());
}

}  // namespace hipspire::rtc
