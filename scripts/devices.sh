# shellcheck shell=bash disable=SC2154 # ./dev sets root, build and the toolchain's variables
# The test devices behind ./dev's --on option.

test_devices=(pocl intel-cpu level0)
level_zero_root=$toolchains/level-zero-headers

# conda-forge has the loader but not its headers. Debian's package unpacks without root.
provide_level_zero_headers() {
  [[ -d $level_zero_root ]] && return
  local scratch
  scratch=$(mktemp -d "$level_zero_root.XXXXXX")
  mkdir -p "$scratch/lists/partial" "$scratch/cache"
  local apt=(apt-get -qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache")
  if (cd "$scratch" && "${apt[@]}" update && "${apt[@]}" download libze-dev &&
    dpkg -x libze-dev_*.deb files) >/dev/null 2>&1; then
    mv -T "$scratch/files/usr" "$level_zero_root"
  else
    say "could not download the Level Zero headers (Debian's libze-dev)"
  fi
  rm -rf "$scratch"
}

pick_device() {
  case $1 in
    pocl) export CHIP_BE=opencl CHIP_DEVICE_TYPE=pocl ;;
    intel-cpu)
      provide_environment "$root/environments/intel-cpu.yml"
      # Naming its folder hides every other driver from the ICD loader.
      export CHIP_BE=opencl CHIP_DEVICE_TYPE=cpu OCL_ICD_VENDORS=$environment/etc/OpenCL/vendors
      ;;
    *) fail "unknown device '$1'; choose from: ${test_devices[*]}" ;;
  esac
}
