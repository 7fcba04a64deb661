#include "compiler/variant_job.h"

#include "format/cache.h"
#include "spirv/module.h"
#include "support/files.h"

namespace hipspire::compiler {

format::FatBinary readOneKernel(const std::string& path) {
  format::FatBinary binary = format::FatBinary::parse(readFile(path));
  if (binary.record.kernels.size() != 1)
    throw Error(Failure::InvalidValue, "--variants needs a record with one kernel");
  binary.spirv = spirv::Module(binary.spirv).sliceKernels({binary.record.kernels[0].name}).binary;
  return binary;
}

void storeVariants(const std::string& cacheKey, std::vector<format::ModuleImage> variants) {
  format::FatBinary result;
  result.driverModules = std::move(variants);
  format::Cache::fromSettings().store(cacheKey, result.serialise());
}

}  // namespace hipspire::compiler
