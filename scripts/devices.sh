# shellcheck shell=bash disable=SC2154 # ./dev sets root, build and the toolchain's variables
# The test devices behind ./dev's --on option, and the Debian packages that they need.

test_devices=(cpu pocl intel-cpu level0 rusticl pocl-cuda)
level_zero_root=$toolchains/level-zero-headers
intel_gpu_root=$toolchains/intel-gpu-driver
rusticl_root=$toolchains/rusticl

# unpack_packages FOLDER PACKAGE [RELEASE]: puts the /usr of a package, and of those that it needs
# and the system lacks, into the folder. This needs no root, and registers nothing with the system.
# With a release of Debian, they come from it and its backports, and none is taken to be there.
unpack_packages() {
  local folder=$1 package=$2 release=${3:-} scratch
  [[ -d $folder ]] && return
  mkdir -p "$toolchains"
  scratch=$(mktemp -d "$folder.XXXXXX")
  mkdir -p "$scratch/lists/partial" "$scratch/cache"
  local apt=(apt-get -qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache")
  if [[ -n $release ]]; then
    local mirror
    # shellcheck disable=SC2016 # the field is apt's
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$')
    printf "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror %s main\n" \
      "$release" "$release-backports" >"$scratch/sources.list"
    touch "$scratch/status"
    apt+=(-o "Dir::Etc::SourceList=$scratch/sources.list" -o Dir::Etc::SourceParts=-
      -o "Dir::State::Status=$scratch/status" -o Acquire::Languages=none
      -o "APT::Default-Release=$release-backports")
  fi
  (
    cd "$scratch" && "${apt[@]}" update || exit
    mapfile -t needed < <("${apt[@]}" install --simulate --no-install-recommends "$package" |
      awk '$1 == "Inst" { print $2 }')
    "${apt[@]}" download "$package" "${needed[@]}" || exit
    for archive in *.deb; do dpkg -x "$archive" files || exit; done
    mv -T files/usr "$folder"
  ) >/dev/null 2>&1 || true
  rm -rf "$scratch"
  [[ -d $folder ]]
}

# conda-forge has the loader but not its headers.
provide_level_zero_headers() {
  unpack_packages "$level_zero_root" libze-dev ||
    say "could not download the Level Zero headers (Debian's libze-dev)"
}

# Intel's Level Zero driver for GPUs, with its offline compiler.
provide_intel_gpu_driver() { unpack_packages "$intel_gpu_root" intel-opencl-icd; }

pick_device() {
  export HIPSPIRE_TEST_DEVICE=$1 # for tests/expected_failures.txt
  case $1 in
    cpu) export CHIP_BE=cpu ;;
    pocl) export CHIP_BE=opencl CHIP_DEVICE_TYPE=pocl ;;
    intel-cpu)
      # The tests also need DPC++, which is large and brings the same runtime.
      if [[ $verb == test ]]; then
        provide_environment "$root/environments/dpcpp.yml"
        set_cmake_path HIPSPIRE_DPCPP "$environment"
      else
        provide_environment "$root/environments/intel-cpu.yml"
      fi
      # Naming its folder hides every other driver from the ICD loader.
      export CHIP_BE=opencl CHIP_DEVICE_TYPE=cpu OCL_ICD_VENDORS=$environment/etc/OpenCL/vendors
      ;;
    level0)
      build_targets ze_strict || fail "the Level Zero test driver could not be built"
      export CHIP_BE=level0 ZE_ENABLE_ALT_DRIVERS=$build/lib/libze_strict.so
      export ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1
      ;;
    rusticl)
      unpack_packages "$rusticl_root" mesa-opencl-icd trixie ||
        fail "apt could not download Mesa from Debian's trixie-backports"
      mkdir -p "$rusticl_root/vendors"
      echo libRusticlOpenCL.so.1 >"$rusticl_root/vendors/rusticl.icd"
      export CHIP_BE=opencl OCL_ICD_VENDORS=$rusticl_root/vendors
      export RUSTICL_ENABLE=llvmpipe
      # shellcheck disable=SC2034 # ./dev starts programs through it
      launcher=("$root/scripts/with_newer_system" "$rusticl_root")
      ;;
    pocl-cuda)
      # Its SVM is managed memory, which is slow.
      export CHIP_BE=opencl POCL_DEVICES=cuda CHIP_OCL_USE_ALLOC_STRATEGY=bufferdevaddr
      export POCL_CUDA_GPU_ARCH=${POCL_CUDA_GPU_ARCH:-sm_90}
      export POCL_CUDA_TOOLKIT_PATH=${CUDA_HOME:-/usr/local/cuda}
      ;;
    *) fail "unknown device '$1'; choose from: ${test_devices[*]}" ;;
  esac
}
