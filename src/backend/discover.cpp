#include "backend/discover.h"

namespace hipspire::backend {

std::vector<Platform> discover(std::string_view backend) {
  if (backend == "opencl") return discoverOpenCl();
  if (backend == "cuda") return discoverCuda();
  throw Error(Failure::NotSupported, "this build has no backend named ", backend);
}

}  // namespace hipspire::backend
